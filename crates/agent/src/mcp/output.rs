//! A tool's result as a model reads it.

use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};

use crate::text::without_nul;

/// What a tool gave back. None of it is to be trusted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    pub text: String,
    /// The tool ran, and says that it failed.
    pub failed: bool,
}

impl From<CallToolResult> for Output {
    fn from(result: CallToolResult) -> Self {
        let has_text =
            |block: &ContentBlock| matches!(block, ContentBlock::Text(block) if !block.text.trim().is_empty());
        // A server that has both says the same in each.
        let structured = result.structured_content.filter(|_| !result.content.iter().any(has_text));
        let parts = structured.map(|json| json.to_string()).into_iter().chain(result.content.into_iter().map(describe));
        let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
        Self { text: without_nul(&parts.join("\n")), failed: result.is_error == Some(true) }
    }
}

fn describe(block: ContentBlock) -> String {
    match block {
        ContentBlock::Text(block) => block.text,
        ContentBlock::Image(image) => format!("[image: {}]", image.mime_type),
        ContentBlock::Audio(audio) => format!("[audio: {}]", audio.mime_type),
        ContentBlock::ResourceLink(link) => format!("[link: {}]", link.uri),
        ContentBlock::Resource(embedded) => match embedded.resource {
            ResourceContents::TextResourceContents { uri, text, .. } => format!("[resource: {uri}]\n{text}"),
            ResourceContents::BlobResourceContents { uri, .. } => format!("[resource: {uri}]"),
            _ => "[resource]".to_owned(),
        },
        _ => "[content of an unknown kind]".to_owned(),
    }
}
