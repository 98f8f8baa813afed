//! Each platform tool's capability, platforms and schema.

use std::sync::LazyLock;

use postern_policy::{Id, Platform};
use schemars::{JsonSchema, generate::SchemaSettings};
use serde_json::{Value, json};

use super::{Act, Action};

/// Which of the arguments `chat` and `channel` a tool takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Scope {
    Bot,
    Chat,
    Channel,
    /// The tool is too drastic to act on the current channel unless it is named.
    NamedChannel,
}

/// One tool that acts on a platform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tool {
    pub name: &'static str,
    pub capability: &'static str,
    scope: Scope,
    on_telegram: bool,
}

const fn both(name: &'static str, capability: &'static str, scope: Scope) -> Tool {
    Tool { name, capability, scope, on_telegram: true }
}

const fn discord(name: &'static str, capability: &'static str, scope: Scope) -> Tool {
    Tool { name, capability, scope, on_telegram: false }
}

const TOOLS: &[Tool] = &[
    discord("read_messages", "messages:read", Scope::Channel),
    discord("search_messages", "messages:search", Scope::Chat),
    both("send_message", "messages:send", Scope::Channel),
    both("send_file", "messages:send", Scope::Channel),
    both("edit_message", "messages:edit", Scope::Channel),
    both("delete_message", "messages:delete", Scope::Channel),
    discord("list_reactions", "reactions:read", Scope::Channel),
    discord("list_emojis", "reactions:read", Scope::Chat),
    discord("list_stickers", "reactions:read", Scope::Chat),
    both("add_reaction", "reactions:add", Scope::Channel),
    both("list_pins", "pins:read", Scope::Channel),
    both("pin_message", "pins:edit", Scope::Channel),
    both("unpin_message", "pins:edit", Scope::Channel),
    discord("list_threads", "threads:read", Scope::Chat),
    both("create_thread", "threads:create", Scope::Channel),
    discord("read_poll", "polls:read", Scope::Channel),
    both("create_poll", "polls:create", Scope::Channel),
    discord("list_events", "events:read", Scope::Chat),
    discord("create_event", "events:create", Scope::Chat),
    both("send_sticker", "stickers:send", Scope::Channel),
    discord("upload_emoji", "emojis:upload", Scope::Chat),
    discord("upload_sticker", "stickers:upload", Scope::Chat),
    both("get_member", "members:read", Scope::Chat),
    both("find_members", "members:read", Scope::Chat),
    discord("list_roles", "roles:read", Scope::Chat),
    both("list_channels", "channels:read", Scope::Chat),
    both("get_permissions", "permissions:read", Scope::Channel),
    discord("get_voice_state", "voice:read", Scope::Chat),
    discord("create_channel", "channels:create", Scope::Chat),
    both("edit_channel", "channels:edit", Scope::NamedChannel),
    discord("move_channel", "channels:move", Scope::NamedChannel),
    both("delete_channel", "channels:delete", Scope::NamedChannel),
    discord("create_role", "roles:create", Scope::Chat),
    discord("edit_role", "roles:edit", Scope::Chat),
    discord("assign_roles", "roles:assign", Scope::Chat),
    discord("delete_role", "roles:delete", Scope::Chat),
    both("timeout_member", "moderation:timeout", Scope::Chat),
    both("kick_member", "moderation:kick", Scope::Chat),
    both("ban_member", "moderation:ban", Scope::Chat),
    both("unban_member", "moderation:ban", Scope::Chat),
    discord("set_presence", "presence:set", Scope::Bot),
];

static ACTIONS: LazyLock<Value> = LazyLock::new(schema_of::<Action>);

/// A type's JSON Schema with no references, which not every model server follows.
pub fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

/// The description and the arguments' schema of one variant of an enum that is tagged as [`Action`] is.
pub fn variant_of(schema: &Value, name: &str) -> Option<(String, Value)> {
    let mut variants = schema.get("oneOf")?.as_array()?.iter();
    let variant = variants.find(|variant| variant.pointer("/properties/tool/const").is_some_and(|tag| tag == name))?;
    let mut arguments = variant.pointer("/properties/arguments")?.clone();
    arguments.as_object_mut()?.entry("properties").or_insert_with(|| json!({}));
    Some((variant.get("description")?.as_str()?.to_owned(), arguments))
}

impl Tool {
    /// The tools that `platform` has.
    pub fn on(platform: Platform) -> impl Iterator<Item = Self> {
        TOOLS.iter().copied().filter(move |tool| tool.on_telegram || platform == Platform::Discord)
    }

    /// What it does, and the JSON Schema of its arguments.
    pub fn describe(self, platform: Platform) -> Option<(String, Value)> {
        let (description, mut schema) = variant_of(&ACTIONS, self.name)?;
        let (chat, channel) = match platform {
            Platform::Discord => ("`discord:guild:N`", "`discord:channel:N`, also for a thread"),
            Platform::Telegram => ("`tg:chat:-N`", "A topic, `tg:topic:N`"),
        };
        let id = |form: &str, default: &str| json!({"type": "string", "description": format!("{form}.{default}")});
        let here = " The current one if left out.";
        let properties = schema.get_mut("properties")?.as_object_mut()?;
        // A Discord channel's id tells its guild.
        if self.scope == Scope::Chat || (self.scope != Scope::Bot && platform == Platform::Telegram) {
            properties.insert("chat".to_owned(), id(chat, here));
        }
        if self.scope == Scope::Channel {
            properties.insert("channel".to_owned(), id(channel, here));
        } else if self.scope == Scope::NamedChannel {
            properties.insert("channel".to_owned(), id(channel, ""));
            schema.as_object_mut()?.insert("required".to_owned(), json!(["channel"]));
        }
        Some((description, schema))
    }

    /// Reads a model's arguments, or says what is wrong with them.
    pub fn read(self, arguments: &Value) -> Result<Act, String> {
        let mut arguments = arguments.as_object().cloned().ok_or("the arguments must be a JSON object")?;
        let mut take = |name: &str, is_taken: bool, fits: fn(Id) -> bool| {
            let Some(given) = is_taken.then(|| arguments.shift_remove(name)).flatten() else { return Ok(None) };
            match serde_json::from_value::<Option<Id>>(given) {
                Ok(Some(id)) if !fits(id) => Err(format!("`{id}` is not a {name}")),
                read => read.map_err(|error| format!("`{name}`: {error}")),
            }
        };
        let chat = take("chat", self.scope != Scope::Bot, Id::is_chat)?;
        let channel = take("channel", matches!(self.scope, Scope::Channel | Scope::NamedChannel), Id::is_channel)?;
        if self.scope == Scope::NamedChannel && channel.is_none() {
            return Err("missing field `channel`".to_owned());
        }
        let action = serde_json::from_value(json!({"tool": self.name, "arguments": arguments}));
        Ok(Act { chat, channel, action: action.map_err(|error| error.to_string())? })
    }
}

#[cfg(test)]
mod tests {
    use postern_policy::Capability;

    use super::*;

    fn tool(name: &str) -> Tool {
        Tool::on(Platform::Discord).find(|tool| tool.name == name).unwrap()
    }

    #[test]
    fn every_gated_capability_has_a_tool_and_every_action_a_schema() {
        for capability in Capability::BUILT_IN.iter().filter(|capability| capability.gate.is_some()) {
            assert!(TOOLS.iter().any(|tool| tool.capability == capability.name), "{}", capability.name);
        }
        assert_eq!(ACTIONS["oneOf"].as_array().unwrap().len(), TOOLS.len());
        for tool in TOOLS {
            assert!(Capability::built_in(tool.capability).is_some(), "{}", tool.name);
            assert_eq!(tool.describe(Platform::Discord).unwrap().1["type"], "object", "{}", tool.name);
        }
    }

    #[test]
    fn bad_arguments_are_named() {
        for (name, arguments, cause) in [
            ("delete_channel", json!({}), "missing field `channel`"),
            ("send_message", json!({"text": "hi", "as": "owner"}), "unknown field `as`"),
            ("send_message", json!({"text": "hi", "channel": "discord:user:1"}), "is not a channel"),
            ("list_roles", json!({"channel": "discord:channel:1"}), "unknown field `channel`"),
            ("kick_member", json!({"user": "ada"}), "is not an id"),
            ("list_pins", json!("{"), "must be a JSON object"),
        ] {
            let error = tool(name).read(&arguments).unwrap_err();
            assert!(error.contains(cause), "{name}: {error}");
        }
    }
}
