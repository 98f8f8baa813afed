//! Providers, lists and the alert webhook.

use postern_policy::Id;
use reqwest::Method;

use super::{Result, TenantClient};
use crate::{
    AlertTestResult, AlertWebhook, IssuedAlertWebhook, ListEntry, ListImport, ListImportOptions, ListInfo, ListTerm,
    Page, Paging, Provider, ProviderSettings, ProviderTest, ProviderTestResult,
};

impl TenantClient {
    /// The tenant's model endpoints.
    pub async fn providers(&self) -> Result<Vec<Provider>> {
        self.call(Method::GET, &["providers"]).items().await
    }

    /// One model endpoint.
    pub async fn provider(&self, name: &str) -> Result<Provider> {
        self.call(Method::GET, &["providers", name]).read().await
    }

    /// Saves a model endpoint.
    pub async fn put_provider(&self, name: &str, settings: &ProviderSettings) -> Result<Provider> {
        self.call(Method::PUT, &["providers", name]).json(settings).read().await
    }

    /// Removes a model endpoint that no agent uses.
    pub async fn delete_provider(&self, name: &str) -> Result<()> {
        self.call(Method::DELETE, &["providers", name]).done().await
    }

    /// Lists an endpoint's models, or tries one of them.
    pub async fn test_provider(&self, name: &str, test: &ProviderTest) -> Result<ProviderTestResult> {
        self.call(Method::POST, &["providers", name, "test"]).json(test).read().await
    }

    /// The lists that have entries.
    pub async fn lists(&self) -> Result<Vec<ListInfo>> {
        self.call(Method::GET, &["lists"]).items().await
    }

    /// A page of them.
    pub async fn lists_page(&self, paging: &Paging) -> Result<Page<ListInfo>> {
        self.call(Method::GET, &["lists"]).query(paging).read().await
    }

    /// A list's entries.
    pub async fn list_entries(&self, list: &str, paging: &Paging) -> Result<Page<ListEntry>> {
        self.call(Method::GET, &["lists", list]).query(paging).read().await
    }

    /// Puts someone on a list, or changes when they leave it.
    pub async fn put_list_entry(&self, list: &str, id: Id, term: &ListTerm) -> Result<ListEntry> {
        self.call(Method::PUT, &["lists", list, &id.to_string()]).json(term).read().await
    }

    /// Puts everyone in a CSV file on a list. Pass the file's bytes as they are, up to 4 MiB.
    pub async fn import_list(&self, list: &str, file: Vec<u8>, options: &ListImportOptions) -> Result<ListImport> {
        self.call(Method::POST, &["lists", list]).query(options).file("text/csv", file).read().await
    }

    /// Takes someone off a list.
    pub async fn delete_list_entry(&self, list: &str, id: Id) -> Result<()> {
        self.call(Method::DELETE, &["lists", list, &id.to_string()]).done().await
    }

    /// Where alerts go, if anywhere.
    pub async fn alert_webhook(&self) -> Result<Option<AlertWebhook>> {
        self.call(Method::GET, &["alert-webhook"]).optional().await
    }

    /// Sets where alerts go, with a new secret.
    pub async fn put_alert_webhook(&self, url: &str) -> Result<IssuedAlertWebhook> {
        self.call(Method::PUT, &["alert-webhook"]).json(&AlertWebhook { url: url.to_owned() }).read().await
    }

    /// Stops sending alerts.
    pub async fn delete_alert_webhook(&self) -> Result<()> {
        self.call(Method::DELETE, &["alert-webhook"]).done().await
    }

    /// Sends a test alert.
    pub async fn test_alert_webhook(&self) -> Result<AlertTestResult> {
        self.call(Method::POST, &["alert-webhook", "test"]).read().await
    }
}
