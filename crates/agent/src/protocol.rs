use reqwest::header::HeaderName;
use serde_json::Value;

use crate::draft::Draft;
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
