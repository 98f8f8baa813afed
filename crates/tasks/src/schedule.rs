//! Prompts that run later, for the person who asked and under the access that they have by then.

use chrono::{DateTime, TimeDelta, Utc};
use chrono_tz::Tz;
use croner::Cron;
use postern_chat::{
    Message,
    tools::{Act, Action, ActionError, Requester},
};
use postern_gate::{Admitted, Gate, Result, Viewers, chat_of, to_json};
use postern_policy::{Call, Outcome, Verdict};
use postern_store::{
    kept::{self, Firing},
    sources::{self, Place},
};
use serde::{Deserialize, Serialize};

use crate::{Ended, Request, Standing, Turn};

const SHORTEST_GAP: TimeDelta = TimeDelta::minutes(15);
/// How many of a pattern's next times are measured against that.
const GAPS_MEASURED: usize = 100;

/// The text of a kept schedule. It is stored, so a later release must still read it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Schedule {
    /// Five fields; `None` for one that fires once.
    pub cron: Option<String>,
    pub time_zone: String,
    /// Where it answers, in words.
    pub place: String,
    pub shard: i64,
    /// The prompt, as a message of its owner's in that place.
    pub admitted: Admitted,
}

/// Why a schedule does not run.
enum Hindrance {
    ForNow(&'static str),
    ForGood(&'static str),
}

impl Schedule {
    /// The schedule that an item holds, unless this release can't read it.
    pub fn of(item: &kept::Model) -> Option<Self> {
        serde_json::from_str(&item.text).ok()
    }

    /// When and where it runs, and what it asks.
    pub fn summary(&self, due_at: Option<i64>) -> String {
        let due = due_at.and_then(DateTime::from_timestamp_millis).zip(self.time_zone.parse::<Tz>().ok());
        let due =
            due.map_or("ended".to_owned(), |(at, zone)| format!("next {}", at.with_timezone(&zone).format("%F %R")));
        let pattern = self.cron.as_deref().unwrap_or("once");
        format!("{pattern}, {due} ({}), in {}: {}", self.time_zone, self.place, self.admitted.message.body)
    }
}

/// The first time after now that a pattern names, or what is wrong with it.
pub(crate) fn next_time(pattern: &str, zone: Tz) -> Result<i64, String> {
    let cron: Cron = pattern.parse().map_err(|error| format!("`cron`: {error}"))?;
    let times: Vec<_> = cron.iter_after(Utc::now().with_timezone(&zone)).take(GAPS_MEASURED).collect();
    if times.array_windows().any(|[one, next]| *next - *one < SHORTEST_GAP) {
        return Err(format!("a schedule fires at most every {} minutes", SHORTEST_GAP.num_minutes()));
    }
    times.first().map(DateTime::timestamp_millis).ok_or_else(|| "`cron` names no time in the future".to_owned())
}

/// Queues a turn for each of `worker`'s schedules that is due, and names the bots that now have work.
/// Times that passed while no worker ran count as one.
pub async fn fire_schedules(gate: &Gate, worker: &str) -> Result<Vec<String>> {
    let mut bots = Vec::new();
    for item in gate.store.due_schedules(worker).await? {
        if item.text.is_empty() {
            end_emptied(gate, &item).await?;
        }
        let Some(Schedule { cron, time_zone, shard, admitted, .. }) = Schedule::of(&item) else { continue };
        let firing = Firing {
            shard,
            conversation: to_json(&admitted.message.address),
            chat: chat_of(&admitted.message.event),
            next: cron.zip(time_zone.parse().ok()).and_then(|(pattern, zone)| next_time(&pattern, zone).ok()),
            payload: to_json(&Admitted { schedule: Some(item.id.clone()), ..admitted }),
        };
        if gate.store.fire(&item, &firing).await? {
            bots.extend(item.bot_id);
        }
    }
    Ok(bots)
}

async fn end_emptied(gate: &Gate, item: &kept::Model) -> Result<()> {
    if let Some(bot) = gate.store.bot_by_id(item.bot_id.as_deref().unwrap_or_default()).await? {
        let news = format!("schedule {} of {}: what it was made from has been deleted", item.short_id(), item.author);
        gate.note_incident(&gate.live_bot(bot)?, "schedule_stopped", &news);
    }
    Ok(gate.store.end_schedule(&item.tenant_id, &item.id).await?)
}

impl Turn<'_> {
    /// Starts the task of a schedule that has fired, or ends the schedule if its owner's access has.
    pub async fn start_scheduled(self, id: &str, mut request: Request) -> Result<Ended> {
        let (gate, tenant) = (self.gate, &self.bot.row.tenant_id);
        let Some(item) = gate.store.kept(tenant, id).await? else {
            return Ok(self.dropped("schedule_cancelled".to_owned()));
        };
        self.follow_move(&mut request).await?;
        let standing = Standing::of(self, request.event()).await?;
        gate.log_decision(self.bot.record_of(standing.head.number, &standing.event, &standing.ruling()?));
        let (code, cause) = match self.hindrance(&item, &request.last.message, &standing).await? {
            None => return self.start_from(request, standing, sources::read(Some(&item.sources))).await,
            Some(Hindrance::ForNow(cause)) => {
                gate.store.put_off_schedule(&item, (Utc::now() + SHORTEST_GAP).timestamp_millis()).await?;
                ("schedule_skipped", cause)
            }
            Some(Hindrance::ForGood(cause)) => {
                gate.store.end_schedule(tenant, id).await?;
                ("schedule_stopped", cause)
            }
        };
        gate.note_incident(self.bot, code, &format!("schedule {} of {}: {cause}", item.short_id(), item.author));
        Ok(self.dropped(code.to_owned()))
    }

    async fn hindrance(self, item: &kept::Model, asked: &Message, standing: &Standing) -> Result<Option<Hindrance>> {
        let scheduling = Call { capability: "schedules:write".to_owned(), ..Call::default() };
        if standing.in_doubt {
            return Ok(Some(Hindrance::ForNow("the platform did not say whether its owner is still admitted")));
        } else if standing.ruling()?.outcome == Outcome::Limited {
            return Ok(Some(Hindrance::ForNow("a budget is used up")));
        } else if standing.verdict(scheduling)? == Verdict::Deny {
            // Unknown roles deny what they might not.
            let hindrance = if standing.event.sender.roles.is_some() { Hindrance::ForGood } else { Hindrance::ForNow };
            return Ok(Some(hindrance("the policy no longer lets its owner schedule there")));
        }
        let (reader, place) =
            (Requester { event: &standing.event, address: &asked.address }, Place::of(&standing.event));
        if place.is_some() {
            let reading = Act { chat: None, channel: None, action: Action::ReadMessages { before: None, limit: None } };
            match self.bot.api.plan(&reading, reader).await {
                Ok(_) => {}
                Err(ActionError::Forbidden(_)) => {
                    return Ok(Some(Hindrance::ForGood("its owner can't read its place")));
                }
                Err(_) => return Ok(Some(Hindrance::ForNow("the platform did not say whether its owner is there"))),
            }
        }
        let is_private = Schedule::of(item).is_none_or(|schedule| schedule.admitted.options.ephemeral);
        let viewers = place.filter(|_| !is_private).map_or(Viewers::Reader, Viewers::Place);
        let barred = self.gate.audience(self.bot, standing.policy()?, reader, viewers).bars(&item.sources()).await?;
        Ok((!barred.is_empty()).then_some(Hindrance::ForNow("what it was made from is not open to its owner there")))
    }
}
