//! The tenant's demo world.

use postern_policy::Platform;
use reqwest::Method;

use super::{Result, TenantClient};
use crate::{Bot, ButtonPress, FormSubmission, PressAnswer, Sandbox, SandboxBot, SandboxModel, Transcript, Utterance};

impl TenantClient {
    /// Makes the tenant's demo world, unless it exists, and describes it.
    pub async fn start_sandbox(&self) -> Result<Sandbox> {
        self.call(Method::PUT, &["sandbox"]).read().await
    }

    /// Saves the scripted model as the provider `sandbox`.
    pub async fn add_sandbox_model(&self) -> Result<SandboxModel> {
        self.call(Method::PUT, &["sandbox", "model"]).read().await
    }

    /// Connects the demo world's bot on `platform`, under `name`.
    pub async fn add_sandbox_bot(&self, name: &str, platform: Platform) -> Result<Bot> {
        self.call(Method::PUT, &["sandbox", "bots", name]).json(&SandboxBot { platform }).read().await
    }

    /// Speaks as a made-up person.
    pub async fn say(&self, utterance: &Utterance) -> Result<()> {
        self.call(Method::POST, &["sandbox", "messages"]).json(utterance).done().await
    }

    /// Presses a button as a made-up person, and waits for the bot's answer.
    pub async fn press(&self, press: &ButtonPress) -> Result<PressAnswer> {
        self.call(Method::POST, &["sandbox", "presses"]).json(press).read().await
    }

    /// Submits the form that a press opened, and waits for the bot's answer.
    pub async fn submit_form(&self, form: &FormSubmission) -> Result<PressAnswer> {
        self.call(Method::POST, &["sandbox", "forms"]).json(form).read().await
    }

    /// What was said in a place.
    pub async fn transcript(&self, place: &str) -> Result<Transcript> {
        self.call(Method::GET, &["sandbox", "places", place]).read().await
    }
}
