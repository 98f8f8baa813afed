//! Discord at one origin.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    sync::Arc,
};

use async_trait::async_trait;
use postern_chat::{Adapter, Bot, Identity, Inspection, PlatformError, SetupError, kit::Transport};
use postern_cluster::Cluster;
use postern_policy::Id;
use secrecy::{ExposeSecret, SecretString};
use serenity::model::Permissions;
use tokio_websockets::Connector;
use url::Url;

use crate::{
    account::Account,
    bot::DiscordBot,
    findings, install,
    rest::{Buckets, Failure, Rest, unless_refused},
    wire::{Application, Gateway, User},
};

/// Where Discord's own API is.
pub const DEFAULT_ORIGIN: &str = "https://discord.com";

const FEW_IDENTIFIES: u32 = 100;
const INVITE_PERMISSIONS: Permissions = install::TO_CHAT.union(install::TO_OPEN_THREADS);

/// The Discord adapter.
pub struct Discord {
    shared: Arc<Shared>,
}

/// What all of an adapter's bots share.
pub(crate) struct Shared {
    pub transport: Transport,
    pub tls: Connector,
    pub buckets: Buckets,
}

impl Discord {
    /// An adapter that sends every request to `origin`, and opens sockets where that says.
    pub fn new(origin: Url, cluster: Arc<dyn Cluster>) -> Result<Self, SetupError> {
        // With two providers linked, rustls panics unless one is chosen. It is no fault if one already was.
        rustls::crypto::aws_lc_rs::default_provider().install_default().ok();
        let tls = Connector::new().map_err(|error| SetupError::Client(error.to_string()))?;
        let shared = Shared { transport: Transport::new(origin, cluster)?, tls, buckets: Buckets::default() };
        Ok(Self { shared: Arc::new(shared) })
    }

    /// A token can claim to be any bot's, so until it is proven it has budgets of its own.
    async fn owner_of(&self, token: &SecretString) -> Result<User, PlatformError> {
        let fingerprint = BuildHasherDefault::<DefaultHasher>::new().hash_one(token.expose_secret());
        let rest = Rest::new(self.shared.clone(), &format!("unproven:{fingerprint:x}"), token);
        let (cluster, failed_checks) = (rest.limiter.cluster(), [rest.limiter.failed_checks()]);
        if !cluster.wait_for(&failed_checks).await.is_zero() {
            let cause = "too many wrong tokens were tried on this installation, so checks pause for up to ten minutes";
            return Err(PlatformError::Unavailable(cause.into()));
        }
        let owner = rest.get("users/@me").await;
        if matches!(owner, Err(Failure::BadToken | Failure::Refused { .. })) {
            cluster.take(&failed_checks).await.ok();
        }
        Ok(owner?)
    }
}

#[async_trait]
impl Adapter for Discord {
    async fn inspect(&self, token: &SecretString) -> Result<Inspection, PlatformError> {
        let me = self.owner_of(token).await?;
        let rest = Rest::new(self.shared.clone(), &me.id.to_string(), token);
        let (application, gateway) =
            tokio::join!(rest.get::<Application>("applications/@me"), rest.get::<Gateway>("gateway/bot"));
        // A check that could not be made must not pass for one that found nothing.
        let (application, gateway) = (unless_refused(application)?, unless_refused(gateway)?);

        let lacks_content = application.as_ref().and_then(Application::reads_content) == Some(false);
        let endpoint = application.as_ref().and_then(|application| application.interactions_endpoint_url.as_ref());
        let identifies = gateway.as_ref().map(|gateway| gateway.session_start_limit.remaining);
        let findings = [
            lacks_content.then(findings::no_message_content),
            endpoint.filter(|url| !url.is_empty()).map(|_| findings::interactions_endpoint()),
            identifies.filter(|&remaining| remaining < FEW_IDENTIFIES).map(findings::few_identifies),
        ];
        let client_id = application.and_then(|application| application.id).map_or(me.id.get(), Into::into);
        let (origin, permissions) = (&self.shared.transport.origin, INVITE_PERMISSIONS.bits());
        Ok(Inspection {
            identity: Identity { id: Id::DiscordUser(me.id.get()), username: me.username },
            shards: gateway.and_then(|gateway| gateway.shards).unwrap_or(1).max(1),
            hears_everything: !lacks_content,
            invite_url: format!("{origin}oauth2/authorize?client_id={client_id}&scope=bot&permissions={permissions}"),
            findings: findings.into_iter().flatten().collect(),
        })
    }

    fn install_link(&self, invite_url: &str, capabilities: &[&str], opens_threads: bool) -> Option<String> {
        install::link(invite_url, capabilities, opens_threads)
    }

    fn bot(&self, identity: Identity, token: SecretString) -> Arc<dyn Bot> {
        Arc::new(DiscordBot(Arc::new(Account::new(self.shared.clone(), identity, &token))))
    }
}
