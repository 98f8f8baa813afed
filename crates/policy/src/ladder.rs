//! A place's rule, with the level that each field's value comes from.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    Policy, Rule,
    document::{Entries, EntryKey, Settings},
    rule::Rung,
};

/// One level of the ladder, where a rule can be edited.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RulePlace {
    /// None means the levels that all bots share.
    pub bot: Option<String>,
    /// DMs. With neither this nor a chat, the place is the `default`.
    pub dm: bool,
    /// A key of `chats`: an id, `name:…` or `*`. It need not have an entry yet.
    pub chat: Option<String>,
    /// A key of that chat's `channels`.
    pub channel: Option<String>,
}

/// The rule of one place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlaceRule {
    /// Where its fields are written. An edit's path is this and a field's name.
    pub path: Vec<String>,
    /// Whether the policy has an entry of its own for this chat or channel. If not, the fields are those that a
    /// new, empty entry would have.
    pub has_entry: bool,
    pub fields: Vec<RuleField>,
}

/// One field of a rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleField {
    pub name: String,
    /// The value in force, as a policy writes it.
    pub value: Value,
    /// Where that comes from: `built-in`, `default`, `bot.default`, `dm`, `bot.dm`, `chat` or `channel`.
    pub level: String,
    /// Whether this place's own level writes the field, so that it can be reset.
    pub set_here: bool,
    /// The value after a reset.
    pub inherited: Value,
    /// The level that `inherited` comes from.
    pub inherited_level: String,
}

/// The rule of `place`. None if the policy has no such bot, or the place's parts do not go together.
pub fn rule_at(policy: &Policy, place: &RulePlace) -> Option<PlaceRule> {
    let (document, empty) = (policy.document(), Settings::default());
    let bot = place.bot.as_ref().map(|name| document.bots.get(name).ok_or(())).transpose().ok()?;
    let mut path = place.bot.as_deref().map_or(Vec::new(), |name| vec!["bots", name]);
    let mut levels = vec![(Rung::Default, &document.default)];
    levels.extend(bot.map(|bot| (Rung::BotDefault, &bot.default)));
    let mut has_entry = true;
    match (place.dm, &place.chat, &place.channel) {
        (false, None, None) => path.push("default"),
        (true, None, None) => {
            path.push("dm");
            levels.push((Rung::Dm, &document.dm));
            levels.extend(bot.map(|bot| (Rung::BotDm, &bot.dm)));
        }
        (false, Some(chat_key), channel_key) => {
            let chat = entry(&bot?.chats, chat_key);
            path.extend(["chats", chat_key]);
            levels.push((Rung::Chat, chat.map_or(&empty, |chat| &chat.settings)));
            has_entry = chat.is_some();
            if let Some(channel_key) = channel_key {
                let channel = chat.and_then(|chat| entry(&chat.channels, channel_key));
                path.extend(["channels", channel_key]);
                levels.push((Rung::Channel, channel.unwrap_or(&empty)));
                has_entry = channel.is_some();
            }
        }
        _ => return None,
    }
    let ((_, own), above) = levels.split_last()?;
    let fields = Settings::KEYS.iter().map(|key| {
        let ((value, level), (inherited, inherited_level)) = (fold(&levels, key), fold(above, key));
        RuleField { name: (*key).to_owned(), value, level, set_here: own.sets(key), inherited, inherited_level }
    });
    Some(PlaceRule { path: path.into_iter().map(str::to_owned).collect(), has_entry, fields: fields.collect() })
}

fn entry<'p, T>(entries: &'p Entries<T>, key: &str) -> Option<&'p T> {
    let key = match (key.parse(), key.strip_prefix("name:")) {
        (Ok(id), _) => EntryKey::Id(id),
        (_, Some(name)) => EntryKey::Name(crate::document::slug(name)),
        _ => (key == "*").then_some(EntryKey::Any)?,
    };
    entries.get(&key).map(|entry| &entry.value)
}

/// A field's value under `levels`, and the level that gives it.
fn fold(levels: &[(Rung, &Settings)], key: &str) -> (Value, String) {
    let rule = levels.iter().fold(Rule::default(), |rule, (rung, settings)| rule.with(*rung, settings));
    // No later level opens what an earlier one closed.
    let closer = rule.closed_by().filter(|_| key == "enabled").map(|(rung, _)| rung);
    let rung = closer.or_else(|| levels.iter().rev().find(|(_, settings)| settings.sets(key)).map(|(rung, _)| *rung));
    (rule.field(key), rung.map_or("built-in", Rung::as_str).to_owned())
}
