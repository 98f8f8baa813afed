//! Where a text came from. A place or a person limits who may see it, and a thing takes it along when it is deleted.

use std::collections::BTreeSet;

use postern_policy::{Event, Id};
use sea_orm::{ConnectionTrait, Value};
use serde::{Deserialize, Serialize};

use crate::{Result, Store, json, now, storable};

/// One source. It is stored, so a later release must still read it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Place(Place),
    /// It is for this person alone.
    Person(String),
    /// It repeats a private fact of this person's, so not even the word of who asked what may carry it further.
    Confided(String),
    /// A message, or the id of something kept.
    Thing(String),
}

/// A Discord channel or thread, or with neither a whole guild or group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub chat: Id,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub channel: Option<Id>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thread: Option<Id>,
}

/// All the sources of one text.
pub type Sources = BTreeSet<Source>;

impl Place {
    /// Everyone in a Telegram group sees all of its topics, so the group is the place.
    pub fn new(chat: Id, channel: Option<Id>, thread: Option<Id>) -> Self {
        match chat {
            Id::TelegramChat(_) => Self::whole(chat),
            _ => Self { chat, channel, thread },
        }
    }

    /// What everyone in a guild or group can see.
    pub fn whole(chat: Id) -> Self {
        Self { chat, channel: None, thread: None }
    }

    /// Where an event happened. `None` in a DM.
    pub fn of(event: &Event) -> Option<Self> {
        let chat = event.chat.as_ref().filter(|_| !event.business)?;
        let (channel, thread) = (event.channel.as_ref(), event.thread.as_ref());
        Some(Self::new(chat.id, channel.map(|channel| channel.id), thread.map(|thread| thread.id)))
    }

    /// The thread, or else the channel.
    pub fn innermost(self) -> Option<Id> {
        self.thread.or(self.channel)
    }
}

impl Source {
    /// A message of a conversation.
    pub fn message(conversation: &str, id: &str) -> Self {
        Self::Thing(thing_of(conversation, id))
    }

    /// Whether it is a message of this conversation.
    pub fn is_message_of(&self, conversation: &str) -> bool {
        self.thing().and_then(|thing| thing.strip_prefix(conversation)).is_some_and(|rest| rest.starts_with('#'))
    }

    /// Its name, if it can be deleted.
    pub fn thing(&self) -> Option<&str> {
        if let Self::Thing(thing) = self { Some(thing) } else { None }
    }
}

/// Reads a stored set. One that this release can't read is for nobody.
pub fn read(stored: Option<&str>) -> Sources {
    let unreadable = |_| Sources::from([Source::Person(String::new())]);
    stored.map(|stored| serde_json::from_str(stored).unwrap_or_else(unreadable)).unwrap_or_default()
}

/// A set as a column holds it.
pub fn stored(sources: &Sources) -> Option<String> {
    (!sources.is_empty()).then(|| json(sources))
}

pub(crate) fn thing_of(conversation: &str, message: &str) -> String {
    storable(&format!("{conversation}#{message}"))
}

/// `$first`, and so on, for `count` values.
pub(crate) fn placeholders(first: usize, count: usize) -> String {
    (first..first + count).map(|number| format!("${number}")).collect::<Vec<_>>().join(", ")
}

impl Store {
    /// Those of these sources that have been deleted.
    pub async fn withdrawn(&self, tenant: &str, sources: &Sources) -> Result<Sources> {
        self.withdrawn_in(&self.reader, tenant, sources).await
    }

    pub(crate) async fn withdrawn_in(
        &self,
        db: &impl ConnectionTrait,
        tenant: &str,
        sources: &Sources,
    ) -> Result<Sources> {
        let things: Vec<_> = sources.iter().filter_map(Source::thing).collect();
        if things.is_empty() {
            return Ok(Sources::new());
        }
        // As one JSON value, so that every number of them takes the same prepared statement.
        let each = if self.is_postgres() { "json_array_elements_text(CAST($2 AS json))" } else { "json_each($2)" };
        let select =
            format!("SELECT thing FROM withdrawn WHERE tenant_id = $1 AND thing IN (SELECT value FROM {each})");
        let rows = db.query_all_raw(self.sql(&select, [tenant.into(), json(&things).into()])).await?;
        rows.iter().map(|row| Ok(Source::Thing(row.try_get_by_index(0)?))).collect()
    }

    /// Records that the things which `select` gives, as `tenant_id, thing`, are deleted, and deletes whatever is kept
    /// of them. Each kept item names all that lies behind it, so one pass finds everything.
    pub(crate) async fn withdraw(&self, db: &impl ConnectionTrait, select: &str, values: &[Value]) -> Result<()> {
        let doomed = format!(
            "SELECT kept.id FROM ({select}) AS gone JOIN kept_from USING (thing)
            JOIN kept ON kept.id = kept_id AND kept.tenant_id = gone.tenant_id"
        );
        let record = format!(
            "INSERT INTO withdrawn (tenant_id, thing, at) SELECT tenant_id, thing, {} FROM ({select}) AS gone
            WHERE TRUE ON CONFLICT DO NOTHING",
            now()
        );
        // A schedule is emptied and made due, so that a worker reports its end.
        let empty = format!("UPDATE kept SET text = '', due_at = 0 WHERE kind = 'schedule' AND id IN ({doomed})");
        for write in [record, empty, format!("DELETE FROM kept WHERE kind <> 'schedule' AND id IN ({doomed})")] {
            db.execute_raw(self.sql(&write, values.to_vec())).await?;
        }
        Ok(())
    }
}
