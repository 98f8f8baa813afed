//! Documents, contexts and backfills.

use postern_policy::Id;
use reqwest::Method;

use super::{Result, TenantClient};
use crate::{Backfill, ContextKey, ContextText, DocumentInfo, Page, Paging, Text};

impl TenantClient {
    /// The tenant's documents, by collection and name.
    pub async fn documents(&self, paging: &Paging) -> Result<Page<DocumentInfo>> {
        self.call(Method::GET, &["documents"]).query(paging).read().await
    }

    /// A document's text.
    pub async fn document(&self, collection: &str, name: &str) -> Result<Text> {
        self.call(Method::GET, &["documents", collection, name]).read().await
    }

    /// Adds or replaces a text or Markdown file.
    pub async fn put_document(&self, collection: &str, name: &str, file: Vec<u8>) -> Result<DocumentInfo> {
        self.call(Method::PUT, &["documents", collection, name]).file("text/plain", file).read().await
    }

    /// Deletes a document, and whatever agents kept of it.
    pub async fn delete_document(&self, collection: &str, name: &str) -> Result<()> {
        self.call(Method::DELETE, &["documents", collection, name]).done().await
    }

    /// The tenant's contexts, by name and key.
    pub async fn contexts(&self, paging: &Paging) -> Result<Page<ContextText>> {
        self.call(Method::GET, &["contexts"]).query(paging).read().await
    }

    /// Sets a context's general text, or that of an entity.
    pub async fn put_context(&self, name: &str, key: Option<String>, text: String) -> Result<ContextText> {
        self.call(Method::PUT, &["contexts", name]).query(&ContextKey { key }).json(&Text { text }).read().await
    }

    /// Deletes one text of a context.
    pub async fn delete_context(&self, name: &str, key: Option<String>) -> Result<()> {
        self.call(Method::DELETE, &["contexts", name]).query(&ContextKey { key }).done().await
    }

    /// Reads a served Discord channel's past into a bot's chat log.
    pub async fn backfill(&self, bot: &str, channel: Id) -> Result<Backfill> {
        self.call(Method::PUT, &["bots", bot, "backfills", &channel.to_string()]).read().await
    }

    /// Takes that past out of the chat log.
    pub async fn drop_backfill(&self, bot: &str, channel: Id) -> Result<()> {
        self.call(Method::DELETE, &["bots", bot, "backfills", &channel.to_string()]).done().await
    }
}
