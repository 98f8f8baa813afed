//! Identify and resume.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    account::{Link, Session},
    intents, objects,
};
use crate::{
    Disruption, Effect, Event, Platform, Target, clock,
    json::merged,
    state::{State, User},
};

const IDENTIFY_WINDOW_MS: i64 = 5000;
const NO_SESSION: Disruption = Disruption::InvalidSession { resumable: false };

#[derive(Deserialize)]
pub struct Identify {
    intents: u64,
    shard: Option<(u32, u32)>,
    #[serde(rename = "properties")]
    _properties: serde_json::Map<String, Value>,
}

#[derive(Deserialize)]
pub struct Resume {
    session_id: String,
    pub seq: u64,
}

/// The disruption that a fault brings about now, if any does.
pub fn injected(state: &mut State, bot: &User, targets: &[Target]) -> Result<(), Disruption> {
    match state.faults.draw(targets, Some(&bot.name)) {
        Some(Effect::Disrupt(disruption)) => Err(disruption),
        _ => Ok(()),
    }
}

impl Identify {
    pub fn event(&self, bot: &User, accepted: bool) -> Event {
        let (shard, shards) = self.shard.unwrap_or((0, 1));
        Event::Identify { bot: bot.name.clone(), shard, shards, intents: self.intents, accepted }
    }

    /// Starts a session on `link`, with `READY` and the guilds in its backlog.
    pub fn start(&self, state: &mut State, bot: &User, link: &Link, resume_url: &str) -> Result<(), Disruption> {
        let (shard, shards) = self.shard.unwrap_or((0, 1));
        self.admit(state, bot, shard, shards)?;
        let mut session = Session::new(shard, shards, self.intents, link.clone());
        let application = json!({"id": bot.discord.to_string(), "flags": state.discord_account(bot).flags()});
        let guilds = state.chats_on(Platform::Discord).filter(|guild| guild.standing(bot).is_in());
        let guilds: Vec<_> = guilds.filter(|guild| session.covers(Some(guild.id))).collect();
        let unavailable = guilds.iter().map(|guild| json!({"id": guild.id.to_string(), "unavailable": true}));
        let ready = json!({
            "v": 10, "user": objects::own_user(bot), "guilds": unavailable.collect::<Value>(),
            "session_id": session.id, "resume_gateway_url": resume_url, "shard": [shard, shards],
            "application": application, "private_channels": [],
        });
        session.dispatch("READY", &ready, usize::MAX);
        for guild in guilds.into_iter().filter(|_| self.intents & intents::GUILDS != 0) {
            let data = merged(objects::whole_guild(state, guild, bot), json!({"unavailable": false}));
            session.dispatch("GUILD_CREATE", &data, usize::MAX);
        }
        state.discord_account(bot).open(session);
        Ok(())
    }

    fn admit(&self, state: &mut State, bot: &User, shard: u32, shards: u32) -> Result<(), Disruption> {
        let account = state.discord_account(bot).age();
        let Some(left) = account.identifies_left.checked_sub(1) else {
            state.revoke(bot);
            return Err(Disruption::Close(4004));
        };
        account.identifies_left = left;
        let malformed = (shard >= shards).then_some(4010).or((self.intents & !intents::KNOWN != 0).then_some(4013));
        if let Some(code) = malformed.or(account.objection(shards, self.intents)) {
            return Err(Disruption::Close(code));
        }
        let last = account.identified.entry(shard % account.max_concurrency).or_default();
        if clock::now() < *last + IDENTIFY_WINDOW_MS {
            return Err(NO_SESSION);
        }
        *last = clock::now();
        injected(state, bot, &[Target::Connect])
    }
}

impl Resume {
    /// Moves the session to `link`, with `RESUMED` at the end of its backlog.
    pub fn take_over(&self, state: &mut State, bot: &User, link: &Link, at_resume_url: bool) -> Result<(), Disruption> {
        let fault = injected(state, bot, &[Target::Connect, Target::Resume]);
        let sessions = &mut state.discord_account(bot).age().sessions;
        let outcome = fault.and_then(|()| {
            let session = sessions.iter_mut().find(|session| session.id == self.session_id);
            let session = session.filter(|_| at_resume_url).ok_or(NO_SESSION)?;
            if session.frames_after(self.seq).is_none() {
                return Err(if self.seq > session.seq { Disruption::Close(4007) } else { NO_SESSION });
            }
            session.attach(link);
            session.dispatch("RESUMED", &json!({}), usize::MAX);
            Ok(())
        });
        if outcome.is_err_and(Disruption::ends_session) {
            let ended = sessions.extract_if(.., |session| session.id == self.session_id);
            ended.filter(Session::is_attached).for_each(|session| session.order(Disruption::Drop));
        }
        outcome
    }
}
