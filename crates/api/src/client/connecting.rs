//! The installation's own bots and model, and pairings.

use postern_policy::Id;
use reqwest::Method;

use super::{Result, TenantClient};
use crate::{BoundGuild, ConnectOptions, Departure, Link, ModelOffer, Page, Paging, Pairing, PairingDecision};

impl TenantClient {
    /// The ways to get a bot without copying a token.
    pub async fn connect_options(&self) -> Result<ConnectOptions> {
        self.call(Method::GET, &["connect"]).read().await
    }

    /// Begins "Add to Discord". It ends at `return_to?done=BOT`, with the bot's name.
    pub async fn add_to_discord(&self, return_to: &str) -> Result<Link> {
        self.call(Method::POST, &["guilds"]).json(&Departure { return_to: return_to.to_owned() }).read().await
    }

    /// The guilds that the shared bot serves for this tenant.
    pub async fn bound_guilds(&self) -> Result<Vec<BoundGuild>> {
        self.call(Method::GET, &["guilds"]).items().await
    }

    /// A page of them.
    pub async fn bound_guilds_page(&self, paging: &Paging) -> Result<Page<BoundGuild>> {
        self.call(Method::GET, &["guilds"]).query(paging).read().await
    }

    /// Gives a guild up.
    pub async fn unbind_guild(&self, guild: Id) -> Result<()> {
        self.call(Method::DELETE, &["guilds", &guild.to_string()]).done().await
    }

    /// Gives the Telegram link that creates a bot, which then appears under `name` by itself.
    pub async fn create_managed_bot(&self, name: &str) -> Result<Link> {
        self.call(Method::POST, &["bots", name, "managed"]).read().await
    }

    /// The link that installs a bot with just the permissions that its policy needs.
    pub async fn install_link(&self, name: &str) -> Result<Link> {
        self.call(Method::GET, &["bots", name, "install-link"]).read().await
    }

    /// The staff's model, if this tenant can use one with no key of its own.
    pub async fn model_offer(&self) -> Result<Option<ModelOffer>> {
        self.call(Method::GET, &["model-offer"]).optional().await
    }

    /// The pairings that wait for an answer, newest first.
    pub async fn pairings(&self, paging: &Paging) -> Result<Page<Pairing>> {
        self.call(Method::GET, &["pairings"]).query(paging).read().await
    }

    /// Admits a stranger, or turns them down.
    pub async fn decide_pairing(&self, id: &str, approve: bool) -> Result<()> {
        self.call(Method::POST, &["pairings", id, "decision"]).json(&PairingDecision { approve }).done().await
    }
}
