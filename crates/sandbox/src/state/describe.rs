//! A world's state in the control API's terms.

use super::{Community, Message, Room, State, User};
use crate::{Bot, Chat, Description, Line, Model, Person, Place, PlaceKind, Platform, Role, discord, model};

fn user_id(user: &User, platform: Platform) -> String {
    match platform {
        Platform::Discord => format!("discord:user:{}", user.discord),
        Platform::Telegram => format!("tg:user:{}", user.telegram),
    }
}

impl Community {
    pub fn describe(&self) -> Chat {
        let platform = self.kind.platform();
        let prefix = if platform == Platform::Discord { "discord:guild" } else { "tg:chat" };
        let roles = self.roles.iter();
        Chat {
            name: self.name.clone(),
            label: self.label.clone(),
            platform,
            kind: self.kind,
            id: format!("{prefix}:{}", self.id),
            linked_channel: self.linked_channel().map(|id| format!("tg:chat:{id}")),
            roles: roles
                .map(|(name, role)| Role { name: name.clone(), id: format!("discord:role:{}", role.id) })
                .collect(),
        }
    }
}

impl State {
    pub fn describe(&self) -> Description {
        Description {
            bots: self.users.values().filter_map(|user| Some(self.describe_bot(user, user.bot?))).collect(),
            people: self.people().map(|person| self.describe_person(person)).collect(),
            chats: self.chats.values().map(Community::describe).collect(),
            places: self.rooms.values().map(|room| self.describe_room(room)).collect(),
            model: Model { api_key: self.seed.api_key(), names: model::NAMES.map(str::to_owned).into() },
        }
    }

    pub fn describe_bot(&self, bot: &User, platform: Platform) -> Bot {
        Bot {
            name: bot.name.clone(),
            platform,
            id: user_id(bot, platform),
            username: bot.username.clone(),
            token: self.seed.token(platform, bot.id(platform), self.generation(bot)),
            client_id: bot.id(platform).to_string(),
            client_secret: self.seed.client_secret(&bot.name),
        }
    }

    pub fn describe_person(&self, person: &User) -> Person {
        let roles = self.chats.values().flat_map(|chat| {
            let held = chat.roles.iter().filter(|(_, role)| chat.roles_of(person).contains(&role.id));
            held.map(|(name, _)| name.clone())
        });
        Person {
            name: person.name.clone(),
            label: person.label.clone(),
            discord_id: user_id(person, Platform::Discord),
            telegram_id: user_id(person, Platform::Telegram),
            own_channel: format!("tg:chat:{}", self.own_channel(person)),
            roles: roles.collect(),
        }
    }

    pub fn describe_room(&self, room: &Room) -> Place {
        let chat = self.chat_of(room);
        let channel_id = |room: &Room| format!("discord:channel:{}", room.id);
        let (channel, thread) = match room.kind {
            PlaceKind::Dm | PlaceKind::Group => (None, None),
            PlaceKind::Channel => (Some(channel_id(room)), None),
            PlaceKind::Thread => (self.parent_of(room).map(channel_id), Some(channel_id(room))),
            PlaceKind::Topic => (Some(format!("tg:topic:{}", room.id)), None),
        };
        let people = self.people().filter(|person| self.can_write(room, person));
        Place {
            name: room.name.clone(),
            label: self.label(room),
            platform: room.platform,
            kind: room.kind,
            chat: chat.map(|chat| chat.describe().id),
            channel,
            thread,
            address: chat.filter(|_| room.platform == Platform::Telegram).map_or(room.id, |chat| chat.id).to_string(),
            topic: room.topic().map(|topic| topic.to_string()),
            people: people.map(|person| person.name.clone()).collect(),
        }
    }

    fn label(&self, room: &Room) -> String {
        let Some(chat) = self.chat_of(room) else { return room.label.clone() };
        match (room.kind, self.parent_of(room)) {
            (_, Some(parent)) => format!("{} › {}", self.label(parent), room.label),
            (PlaceKind::Channel, _) => format!("{} › #{}", chat.label, room.label),
            (PlaceKind::Topic, _) => format!("{} › {}", chat.label, room.topic().map_or("General", |_| &room.label)),
            _ => chat.label.clone(),
        }
    }

    pub fn describe_message(&self, room: &Room, message: &Message) -> Line {
        Line {
            id: message.id.to_string(),
            from: message.author.name.clone(),
            label: message.author.label.clone(),
            bot: message.author.is_bot(),
            at: message.at,
            reply_to: message.reply_to.map(|id| id.to_string()),
            text: message.content.text.clone(),
            spans: match room.platform {
                Platform::Discord => discord::markdown::render(self, room, &message.content.text).spans(),
                Platform::Telegram => message.content.spans(),
            },
            buttons: message.keyboard.buttons.iter().map(|button| button.label.clone()).collect(),
            links: message.keyboard.buttons.iter().filter_map(|button| button.link.clone()).collect(),
            edited: message.edited_at.is_some(),
            reactions: message.reactions.keys().filter_map(|it| it.split(':').next()).map(str::to_owned).collect(),
            pinned: message.pinned_at.is_some(),
            attachments: message.files.iter().map(|file| file.name.clone()).collect(),
            stickers: message.stickers.iter().map(|(name, _)| name.clone()).collect(),
            poll: message.poll.as_ref().map(|poll| poll.question.clone()),
        }
    }
}
