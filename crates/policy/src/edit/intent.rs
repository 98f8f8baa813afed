//! What each operation does to a policy's meaning.

use serde_json::{Map, Value, json};

use super::{Edit, EditError, chat_move::ChatMove};
use crate::yaml::MAX_DEPTH;

impl Edit {
    /// Makes the change in the document's tree.
    pub(super) fn change(&self, document: &mut Value) -> Result<(), EditError> {
        match self {
            Self::SetTier { person, tier, note } => {
                let person = person.to_string();
                let written = slot(document, &["people", &person, "tier"])?;
                if !written.as_str().is_some_and(|written| written.eq_ignore_ascii_case(tier.as_str())) {
                    *written = json!(tier);
                }
                if let Some(note) = note {
                    *slot(document, &["people", &person, "note"])? = json!(note);
                }
            }
            Self::RemovePerson { person } => remove(document, &["people", &person.to_string()])?,
            Self::SetAgent { name, agent } => *slot(document, &["agents", name])? = agent.clone(),
            Self::AddBot { name, platform, agent } => {
                if find(document, &["bots", name]).is_some() {
                    return Err(EditError::Exists(format!("bots.{name}")));
                }
                *slot(document, &["bots", name, "platform"])? = json!(platform);
                if let Some(agent) = agent {
                    *slot(document, &["bots", name, "agent"])? = json!(agent);
                }
            }
            Self::ServeChat { bot, chat, agent, members, title, channels } => {
                find(document, &["bots", bot]).ok_or_else(|| EditError::Missing(format!("bots.{bot}")))?;
                let chat = chat.to_string();
                let entry = ["bots", bot, "chats", &chat];
                let field = |name| [&entry[..], &[name]].concat();
                if let Some(title) = title {
                    *slot(document, &field("title"))? = json!(title);
                }
                *slot(document, &field("agent"))? = json!(agent);
                if !members.is_empty() {
                    *slot(document, &field("members"))? = json!(members);
                }
                for channel in channels.iter().map(ToString::to_string) {
                    let rule = slot(document, &[&entry[..], &["channels", &channel]].concat())?;
                    if rule.is_null() {
                        *rule = json!({});
                    }
                }
            }
            Self::StopServing { bot, chat } => remove(document, &["bots", bot, "chats", &chat.to_string()])?,
            Self::Set { path, value } => *slot(document, &keys(path)?)? = value.clone(),
            Self::Unset { path } => _ = take(document, &keys(path)?),
            Self::AddGrant { grant } => append(document, "grants", grant)?,
            Self::RemoveGrant { index } => remove(document, &["grants", &index.to_string()])?,
            Self::AddOverride { r#override } => append(document, "overrides", r#override)?,
            Self::RemoveOverride { index } => remove(document, &["overrides", &index.to_string()])?,
            Self::MoveChat { from, to } => ChatMove::new(*from, *to).document(document)?,
        }
        Ok(())
    }

    /// What the edit is about, for an error message.
    pub(super) fn subject(&self) -> String {
        match self {
            Self::SetTier { person, .. } | Self::RemovePerson { person } => format!("people.{person}"),
            Self::SetAgent { name, .. } => format!("agents.{name}"),
            Self::AddBot { name, .. } => format!("bots.{name}"),
            Self::ServeChat { bot, chat, .. } | Self::StopServing { bot, chat } => format!("bots.{bot}.chats.{chat}"),
            Self::Set { path, .. } | Self::Unset { path } => path.join("."),
            Self::AddGrant { .. } | Self::RemoveGrant { .. } => "grants".to_owned(),
            Self::AddOverride { .. } | Self::RemoveOverride { .. } => "overrides".to_owned(),
            Self::MoveChat { from, .. } => from.to_string(),
        }
    }
}

fn keys(path: &[String]) -> Result<Vec<&str>, EditError> {
    if !(1..=MAX_DEPTH).contains(&path.len()) {
        return Err(EditError::PathLength);
    }
    Ok(path.iter().map(String::as_str).collect())
}

fn find<'a>(document: &'a mut Value, path: &[&str]) -> Option<&'a mut Value> {
    path.iter().try_fold(document, |value, &key| match value {
        Value::Array(items) => items.get_mut(key.parse::<usize>().ok()?),
        _ => value.get_mut(key),
    })
}

/// The value at `path`, which is made as a null, with its parents, if it is absent.
fn slot<'a>(document: &'a mut Value, path: &[&str]) -> Result<&'a mut Value, EditError> {
    let named = |length| path.get(..length).unwrap_or(path).join(".");
    path.iter().enumerate().try_fold(document, |value, (depth, &key)| {
        if value.is_null() {
            *value = if key == "0" { Value::Array(Vec::new()) } else { Value::Object(Map::new()) };
        }
        match value {
            Value::Object(fields) => Ok(fields.entry(key).or_insert(Value::Null)),
            Value::Array(items) => {
                let index = key.parse().ok();
                if index == Some(items.len()) {
                    items.push(Value::Null);
                }
                index.and_then(|index: usize| items.get_mut(index)).ok_or_else(|| EditError::Missing(named(depth + 1)))
            }
            _ => Err(EditError::NoFields(named(depth))),
        }
    })
}

fn take(document: &mut Value, path: &[&str]) -> Option<Value> {
    let (&key, parent) = path.split_last()?;
    match find(document, parent)? {
        Value::Object(fields) => fields.shift_remove(key),
        Value::Array(items) => key.parse().ok().filter(|&index| index < items.len()).map(|index| items.remove(index)),
        _ => None,
    }
}

fn remove(document: &mut Value, path: &[&str]) -> Result<(), EditError> {
    take(document, path).map(drop).ok_or_else(|| EditError::Missing(path.join(".")))
}

fn append(document: &mut Value, list: &str, item: &Value) -> Result<(), EditError> {
    let length = document.get(list).and_then(Value::as_array).map_or(0, Vec::len);
    *slot(document, &[list, &length.to_string()])? = item.clone();
    Ok(())
}
