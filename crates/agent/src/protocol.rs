use reqwest::header::HeaderName;
use serde_json::Value;

use crate::Kind;
use crate::anthropic::Anthropic;
use crate::draft::Draft;
use crate::openai::OpenAi;
use crate::outgoing::Outgoing;

/// What differs between the APIs of models.
///
/// Replies are read as loose JSON, since compatible servers leave out fields that the original always sends.
pub(crate) trait Protocol: Sync {
    /// The path of a chat request, under the base URL.
    fn chat_path(&self) -> &'static str;

    /// What the path of a base URL must end in, where the provider's own manual leaves that out.
    fn version(&self) -> &'static str;

    /// The query that gets all models in one page.
    fn whole_list(&self) -> &'static [(&'static str, &'static str)];

    fn headers(&self, key: Option<&str>) -> Vec<(HeaderName, String)>;

    fn request(&self, model: &str, outgoing: &Outgoing<'_>) -> Value;

    /// Reads an answer that came in one piece. `None` if the reply is no chat reply at all.
    fn read_whole(&self, reply: &Value) -> Option<Draft>;

    /// Adds one event of a streamed answer.
    fn read_event(&self, event: &Value, draft: &mut Draft);
}

impl Kind {
    /// `None` for a webhook, which is no model's API.
    pub(crate) fn protocol(self) -> Option<&'static dyn Protocol> {
        match self {
            Self::OpenAi => Some(&OpenAi),
            Self::Anthropic => Some(&Anthropic),
            Self::Webhook => None,
        }
    }
}

/// The string at a JSON pointer, or else an empty one.
pub(crate) fn string<'a>(json: &'a Value, pointer: &str) -> &'a str {
    json.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

/// A call's arguments as text, whether they were sent as text or as JSON.
pub(crate) fn arguments_text(arguments: Option<&Value>) -> String {
    match arguments {
        None | Some(Value::Null) => String::new(),
        Some(Value::String(text)) => text.clone(),
        Some(json) => json.to_string(),
    }
}

/// An object of the fields that are not null.
pub(crate) fn object<const N: usize>(fields: [(&str, Value); N]) -> Value {
    fields.into_iter().filter(|(_, value)| !value.is_null()).collect()
}

/// A list, or null for an empty one, which endpoints refuse.
pub(crate) fn some_or_null(items: impl Iterator<Item = Value>) -> Value {
    Some(items.collect::<Vec<_>>()).filter(|items| !items.is_empty()).into()
}

/// Content is a string, or a list of blocks of which some are text.
pub(crate) fn text_of(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(blocks) => blocks.iter().filter_map(|block| block.get("text")?.as_str()).collect(),
        _ => String::new(),
    }
}

/// Adds up counts in the reply's `usage`, passing over absurd ones.
pub(crate) fn usage(reply: &Value, counts: &[&str]) -> u64 {
    let count = |name| reply.get("usage")?.get(name)?.as_u64().filter(|&count| count <= u32::MAX.into());
    counts.iter().filter_map(count).sum()
}
