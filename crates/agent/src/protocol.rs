use reqwest::header::HeaderName;
use serde_json::Value;

use crate::anthropic::Anthropic;
use crate::openai::OpenAi;
use crate::{Kind, Line};

/// What differs between kinds of endpoint.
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

    fn request(&self, model: &str, system: Option<&str>, lines: &[Line]) -> Value;

    /// `None` if the reply is no chat reply at all.
    fn completion<'a>(&self, reply: &'a Value) -> Option<Completion<'a>>;
}

pub(crate) struct Completion<'a> {
    pub(crate) text: String,
    /// Zero if the endpoint did not count.
    pub(crate) tokens: u64,
    pub(crate) stop_reason: Option<&'a str>,
}

impl Kind {
    pub(crate) fn protocol(self) -> &'static dyn Protocol {
        match self {
            Self::OpenAi => &OpenAi,
            Self::Anthropic => &Anthropic,
        }
    }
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
