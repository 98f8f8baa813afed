//! Failures on demand.

use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde::{Deserialize, Serialize};

use crate::error::{Result, require};

/// A failure that strikes some of what a bot, or a model's client, does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fault {
    on: Target,
    effect: Effect,
    bot: Option<String>,
    times: Option<u32>,
    chance: Option<f64>,
    #[serde(default)]
    seed: u64,
}

/// What a fault strikes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// Any HTTP request by a bot.
    Request,
    /// Sending a message.
    Send,
    /// Editing a message, or showing a draft.
    Edit,
    /// Any request that the record would show as `acted`.
    Action,
    /// `getUpdates`.
    Poll,
    /// An identify or a resume.
    Connect,
    Resume,
    Heartbeat,
    /// A request for a completion.
    Model,
    /// Issuing an OpenID Connect token.
    IdToken,
}

/// What a fault does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// Refuses with this status.
    Status(u16),
    /// Answers 429, and keeps doing so for `retry_after` seconds.
    RateLimit {
        retry_after: f64,
        scope: Scope,
    },
    /// Answers 429 with an HTML page.
    BanPage,
    /// Carries the request out, and holds the answer back for this many milliseconds.
    Delay(u64),
    /// Carries the request out, and cuts the connection without an answer.
    Cut,
    /// Answers 409, as if another program polled.
    Conflict,
    Disrupt(Disruption),
    BadSignature,
}

/// How far a rate limit reaches. `Global` holds for all that the bot does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    User,
    Global,
    Shared,
}

/// Something that happens to a bot's connections.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Disruption {
    /// Closes the socket with this code.
    Close(u16),
    /// Cuts the socket with no code.
    Drop,
    /// Leaves the socket open and silent.
    Zombie,
    /// Op 7.
    Reconnect,
    /// Op 9.
    InvalidSession { resumable: bool },
    /// Telegram's update ids go on from a far lower one.
    RestartUpdateIds,
}

impl Fault {
    /// A fault that strikes every bot, every time.
    pub fn new(on: Target, effect: Effect) -> Self {
        Self { on, effect, bot: None, times: None, chance: None, seed: 0 }
    }

    /// Strikes only this bot.
    pub fn bot(self, name: &str) -> Self {
        Self { bot: Some(name.to_owned()), ..self }
    }

    /// Strikes this many times at most.
    pub fn times(self, times: u32) -> Self {
        Self { times: Some(times), ..self }
    }

    /// Strikes with this probability, drawn from a generator that starts at `seed`.
    pub fn chance(self, chance: f64, seed: u64) -> Self {
        Self { chance: Some(chance), seed, ..self }
    }

    pub(crate) fn victim(&self) -> Option<&str> {
        self.bot.as_deref()
    }

    fn is_possible(&self) -> bool {
        let over_http = matches!(
            self.on,
            Target::Request | Target::Send | Target::Edit | Target::Action | Target::Poll | Target::Model
        );
        match self.effect {
            Effect::Status(status) => over_http && (400..600).contains(&status),
            Effect::RateLimit { retry_after, .. } => over_http && (0.0..=86_400.0).contains(&retry_after),
            Effect::BanPage | Effect::Delay(_) | Effect::Cut => over_http,
            Effect::Conflict => self.on == Target::Poll,
            Effect::Disrupt(Disruption::RestartUpdateIds) => false,
            Effect::Disrupt(_) => matches!(self.on, Target::Connect | Target::Resume | Target::Heartbeat),
            Effect::BadSignature => self.on == Target::IdToken,
        }
    }
}

#[derive(Default)]
pub(crate) struct Faults(Vec<(Fault, StdRng)>);

impl Faults {
    pub fn add(&mut self, fault: Fault) -> Result<()> {
        require(fault.is_possible(), format!("`{:?}` cannot happen to `{:?}`", fault.effect, fault.on))?;
        require(fault.chance.is_none_or(|chance| (0.0..=1.0).contains(&chance)), "a chance lies between 0 and 1")?;
        let dice = StdRng::seed_from_u64(fault.seed);
        self.0.push((fault, dice));
        Ok(())
    }

    /// The effect of the oldest fault that strikes now.
    pub fn draw(&mut self, targets: &[Target], bot: Option<&str>) -> Option<Effect> {
        self.0.retain(|(fault, _)| fault.times != Some(0));
        self.0.iter_mut().find_map(|(fault, dice)| {
            let aimed = targets.contains(&fault.on) && (fault.bot.is_none() || fault.victim() == bot);
            (aimed && fault.chance.is_none_or(|chance| dice.random_bool(chance))).then(|| {
                fault.times = fault.times.map(|times| times - 1);
                fault.effect
            })
        })
    }
}
