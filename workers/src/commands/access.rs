//! `/access`: an owner serves or closes a place, and gives grants and rules.

use std::collections::BTreeMap;

use postern_chat::Message;
use postern_gate::{
    Admitted, GateError, PANEL_PREFIX, Result, Revision, actor_of, dm_members_with, literal, own_agent,
};
use postern_policy::{
    Id, Policy,
    document::{EntryKey, Settings, slug},
    edit::Edit,
};
use postern_store::turns::Finish;
use serde_json::{Value, json};

use super::{catalog::ACCESS_OPTIONS, grants};
use crate::conversation::Conversation;

/// An `/access` command's options, and where it was run.
pub(super) struct Asked<'a> {
    pub(super) options: BTreeMap<String, String>,
    pub(super) policy: &'a Policy,
    pub(super) bot: &'a str,
    pub(super) chat: Option<Id>,
}

impl Conversation {
    pub(super) async fn access(&self, admitted: &Admitted, head: &Revision) -> Result<Finish> {
        let (gate, bot, message) = (self.slot.gate(), &self.slot.bot, &admitted.message);
        let mut options = match options_of(message) {
            Ok(options) if options.is_empty() => {
                return Ok(Finish { card: Some(format!("{PANEL_PREFIX}0")), ..self.reply(admitted, "") });
            }
            Ok(options) => options,
            Err(mistake) => return Ok(self.reply(admitted, &mistake)),
        };
        if let Some(user) = options.get_mut("user") {
            match gate.person_named(&bot.row, user).await? {
                Ok(id) => *user = id.to_string(),
                Err(mistake) => return Ok(self.reply(admitted, &literal(&mistake))),
            }
        }
        let summary = options.iter().fold("/access".to_owned(), |text, (name, value)| format!("{text} {name}:{value}"));
        let asked = Asked {
            options,
            policy: head.policy()?,
            bot: &bot.row.name,
            chat: message.event.chat.as_ref().map(|chat| chat.id),
        };
        if asked.get("backfill").is_some() {
            return Ok(self.reply(admitted, &self.backfill(&asked, message).await?));
        }
        let reply = match asked.edits(message) {
            Ok(edits) => gate
                .change_from_chat(bot, (message, &self.key), edits, (head.number, summary))
                .await?
                .unwrap_or_default(),
            Err(mistake) => mistake,
        };
        Ok(self.reply(admitted, &reply))
    }

    async fn backfill(&self, asked: &Asked<'_>, message: &Message) -> Result<String> {
        let (gate, bot, actor) = (self.slot.gate(), &self.slot.bot, actor_of(&message.event, &message.display_name));
        let done = match (asked.flag("backfill"), &message.event.channel) {
            (Err(mistake), _) => return Ok(mistake),
            (Ok(Some(true)), Some(channel)) if asked.options.len() == 1 => {
                let count = gate.backfill(bot, channel.id, &actor).await;
                count.map(|count| format!("I can now search {count} messages of this channel's past."))
            }
            (_, Some(channel)) if asked.options.len() == 1 => gate
                .drop_backfill(bot, channel.id, &actor)
                .await
                .map(|()| "I have dropped this channel's past.".to_owned()),
            _ => return Ok("`backfill:` goes alone, in the Discord channel that it is about.".to_owned()),
        };
        match done {
            Err(error @ (GateError::Refused(_) | GateError::Platform(_) | GateError::Quota(_))) => {
                Ok(format!("Nothing was changed: {}.", literal(&error.to_string())))
            }
            done => done,
        }
    }
}

impl Asked<'_> {
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.options.get(name).map(String::as_str)
    }

    pub(super) fn flag(&self, name: &str) -> Result<Option<bool>, String> {
        let read =
            |value: &str| value.to_ascii_lowercase().parse().map_err(|_| format!("`{name}:` takes `true` or `false`."));
        self.get(name).map(read).transpose()
    }

    fn edits(&self, message: &Message) -> Result<Vec<Edit>, String> {
        let (here, dms) = (self.flag("enable_here")?, self.flag("enable_dms")?);
        if self.get("agent").is_some() && here != Some(true) && dms != Some(true) {
            return Err("`agent:` goes with `enable_here:true` or `enable_dms:true`.".to_owned());
        }
        let title = message.event.chat.as_ref().map_or("", |chat| chat.name.as_str());
        let here = here.map(|on| self.enable_here(on, title)).transpose()?;
        let dms = dms.map(|on| self.enable_dms(on)).transpose()?;
        Ok([here.unwrap_or_default(), dms.unwrap_or_default(), grants::edits(self)?].concat())
    }

    /// A chat that has an entry keeps it, and is only opened or closed.
    fn enable_here(&self, on: bool, title: &str) -> Result<Vec<Edit>, String> {
        let chat = self.chat.ok_or("`enable_here` is for a server or a group.")?;
        let chats = self.policy.document().bots.get(self.bot).map(|bot| &bot.chats);
        let keys = [EntryKey::Id(chat), EntryKey::Name(slug(title)), EntryKey::Any];
        let found = keys.iter().find_map(|key| chats?.get_key_value(key));
        let entry = found.map(|(_, entry)| entry);
        let (settings, key) = (entry.map(|entry| &entry.settings), chat.to_string());
        let path = |field: &str| ["bots", self.bot, "chats", &key, field].map(str::to_owned).to_vec();
        let set = |field: &str, value: Value| Edit::Set { path: path(field), value };
        let mut edits =
            Vec::from_iter((entry.is_none() && !title.trim().is_empty()).then(|| set("title", json!(title))));
        // An entry that other chats share is copied, so that this one alone changes.
        if let Some((_, shared)) = found.filter(|(key, _)| **key != EntryKey::Id(chat)) {
            edits.push(Edit::Set {
                path: ["bots", self.bot, "chats", &key].map(str::to_owned).into(),
                value: json!(shared),
            });
        }
        if !on {
            edits.extend(entry.is_none().then(|| set("agent", json!("none"))));
            return Ok([edits, vec![set("enabled", json!(false))]].concat());
        }
        edits.extend(self.agent(settings.into_iter())?.map(|agent| set("agent", json!(agent))));
        if agent_in(settings.into_iter()).is_none() {
            edits.extend([set("members", json!(["listed"])), set("capabilities", json!(["*"]))]);
        }
        Ok([edits, vec![Edit::Unset { path: path("enabled") }]].concat())
    }

    fn enable_dms(&self, on: bool) -> Result<Vec<Edit>, String> {
        let path = |field: &str| ["bots", self.bot, "dm", field].map(str::to_owned).to_vec();
        if !on {
            return Ok(vec![Edit::Set { path: path("enabled"), value: json!(false) }]);
        }
        let document = self.policy.document();
        let levels = || document.bots.get(self.bot).map(|bot| &bot.dm).into_iter().chain([&document.dm]);
        let mut edits = vec![dm_members_with(self.policy, self.bot, "listed"), Edit::Unset { path: path("enabled") }];
        edits.extend(self.agent(levels())?.map(|agent| Edit::Set { path: path("agent"), value: json!(agent) }));
        if agent_in(levels()).is_none() {
            edits.push(Edit::Set { path: path("capabilities"), value: json!(["*"]) });
        }
        Ok(edits)
    }

    /// The agent to write: the one that was picked, or the bot's own where these levels have none.
    fn agent<'s>(&self, levels: impl Iterator<Item = &'s Settings>) -> Result<Option<&str>, String> {
        match self.get("agent") {
            None if agent_in(levels).is_some() => Ok(None),
            picked => picked
                .or(own_agent(self.policy, self.bot))
                .map(Some)
                .ok_or("This bot has no agent of its own, so pick one with `agent:`.".to_owned()),
        }
    }
}

fn agent_in<'s>(mut levels: impl Iterator<Item = &'s Settings>) -> Option<&'s str> {
    levels.find_map(|level| level.agent.as_ref())?.name()
}

/// A native command's options, or a typed one's `name:value` words.
fn options_of(message: &Message) -> Result<BTreeMap<String, String>, String> {
    let mut options = message.extras.arguments.clone();
    let mut words = message.body.split_whitespace();
    while let Some(word) = words.next() {
        let (name, value) = word.split_once(':').unwrap_or((word, ""));
        let value = Some(value).filter(|value| !value.is_empty()).or_else(|| words.next());
        let known = ACCESS_OPTIONS.iter().find(|option| option.name.eq_ignore_ascii_case(name));
        let Some((option, value)) = known.zip(value) else {
            let names: Vec<_> = ACCESS_OPTIONS.iter().map(|option| format!("`{}`", option.name)).collect();
            return Err(format!(
                "I can't read {}. Write `name:value`, with any of {}.",
                literal(word),
                names.join(", ")
            ));
        };
        options.insert(option.name.to_owned(), value.to_owned());
    }
    Ok(options)
}
