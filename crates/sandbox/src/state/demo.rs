//! What every world starts as.

use super::{Community, Overwrite, Room, State, chat::BOT_POSITION};
use crate::{
    ChatKind, Platform, Standing,
    discord::{
        expressions,
        permissions::{CREATOR, MODERATOR, VIEW_CHANNEL},
    },
    seed::Seed,
};

const KEEP_BY_DEFAULT: usize = 200;

impl State {
    pub fn demo(seed: Seed) -> Self {
        let mut state = Self::empty(seed);
        let ordinary = seed.is_ordinary();
        let people = ["ada", "ben", "cleo", "dev", "eve"].map(|name| state.add_user(name, name, None, ordinary));
        let [discord, telegram] =
            [("discord", Platform::Discord), ("telegram", Platform::Telegram)].map(|(name, on)| {
                let bot = state.add_user(name, "demo_bot", Some(on), ordinary);
                people.iter().for_each(|person| drop(state.open_dm(on, &bot, person)));
                bot
            });
        let [ada, ben, cleo, dev, _] = &people;
        let [mut guild, mut group, mut forum] = [
            ("guild", ChatKind::Guild, &discord),
            ("group", ChatKind::Group, &telegram),
            ("forum", ChatKind::Forum, &telegram),
        ]
        .map(|(name, kind, bot)| {
            let mut chat = Community::new(seed, name, kind, ada.clone());
            [ada, ben, cleo, dev, bot].into_iter().for_each(|user| chat.set_standing_by(user, Standing::Member, ada));
            chat
        });

        guild.set_roles(ben, ["moderators"]);
        guild.set_roles(cleo, ["supporters"]);
        for (name, position, permissions) in [
            ("moderators", BOT_POSITION + 1, MODERATOR),
            ("discord-role", BOT_POSITION, MODERATOR | CREATOR),
            ("supporters", BOT_POSITION - 1, 0),
        ] {
            let role = guild.role(name);
            (role.position, role.permissions) = (position, permissions);
        }
        guild.emojis = ["shipit", "party", "blob"]
            .map(|name| expressions::emoji(seed.snowflake("emoji", name), name, false))
            .into();
        guild.stickers =
            vec![expressions::sticker(&guild, seed.snowflake("sticker", "wave"), "wave", "wave", "A wave")];
        let general = state.add_room_to(&guild, "general");
        state.add_room_to(&guild, "support");
        let staff = state.add_room_to(&guild, "staff");
        let view = |id, allow, deny| Overwrite { id, is_member: false, allow, deny };
        let overwrites = vec![
            view(guild.id, 0, VIEW_CHANNEL),
            view(guild.role("moderators").id, VIEW_CHANNEL, 0),
            view(guild.role("discord-role").id, VIEW_CHANNEL, 0),
        ];
        state.add_room(Room { overwrites, ..staff });
        state.add_room(general.thread("ideas", seed.snowflake("channel", "ideas"), ada));

        group.set_standing(ben, Standing::Admin);
        forum.set_standing(ben, Standing::Admin);
        state.add_room_to(&group, "group");
        for topic in ["forum", "help", "news"] {
            state.add_room_to(&forum, topic);
        }
        state.chats.extend([guild, group, forum].map(|chat| (chat.name.clone(), chat)));
        state
    }

    fn empty(seed: Seed) -> Self {
        Self {
            seed,
            keep: KEEP_BY_DEFAULT,
            users: Default::default(),
            chats: Default::default(),
            rooms: Default::default(),
            logs: Default::default(),
            arrivals: Default::default(),
            files: Default::default(),
            interactions: Default::default(),
            whispers: Default::default(),
            businesses: Default::default(),
            forms: Default::default(),
            revocations: Default::default(),
            discord: Default::default(),
            telegram: Default::default(),
            invalid_requests: Default::default(),
            grants: Default::default(),
            scripts: Default::default(),
            faults: Default::default(),
            record: Default::default(),
            violations: Default::default(),
        }
    }
}
