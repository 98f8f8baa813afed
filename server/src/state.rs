//! What every handler can reach.

use std::sync::Arc;

use postern_agent::Models;
use postern_gate::Gate;
use postern_policy::Platform;
use postern_store::Store;
use url::Url;

use crate::{
    Config,
    auth::{cookies::Cookies, jwt::Signer, platform::PlatformSignIn},
    tenant::{Avatars, Directories, Lanes, SandboxControl},
    under_way::UnderWay,
};

pub struct State {
    pub gate: Arc<Gate>,
    /// Where browsers reach the server.
    pub origin: Url,
    pub models: Models,
    pub cookies: Cookies,
    pub signer: Signer,
    /// Signs the trips to a platform that are no sign-in.
    pub errand_signer: Signer,
    /// Signs those for a widget.
    pub widget_signer: Signer,
    pub sign_ins: Vec<PlatformSignIn>,
    pub sandbox: Option<SandboxControl>,
    pub lanes: Lanes,
    pub uploads: UnderWay,
    pub streams: UnderWay,
    pub directories: Directories,
    pub avatars: Avatars,
}

impl State {
    pub fn new(config: &Config, gate: Arc<Gate>, models: Models) -> anyhow::Result<Self> {
        let apps = [(Platform::Discord, &config.discord_sign_in), (Platform::Telegram, &config.telegram_sign_in)];
        let sign_ins = apps
            .into_iter()
            .filter_map(|(platform, app)| Some(PlatformSignIn::new(platform, app.as_ref()?, &config.origin)));
        Ok(Self {
            models,
            origin: config.origin.clone(),
            errand_signer: Signer::new(&gate.store.keys().derive("errand"))?,
            widget_signer: Signer::new(&gate.store.keys().derive("widget-trip"))?,
            cookies: Cookies::new(&config.origin),
            signer: Signer::new(&gate.store.keys().derive("session"))?,
            sign_ins: sign_ins.collect::<Result<_, _>>()?,
            sandbox: gate.sandbox.as_ref().map(|link| SandboxControl::new(link.origin.clone())).transpose()?,
            lanes: Lanes::default(),
            uploads: UnderWay::uploads(),
            streams: UnderWay::streams(),
            directories: Directories::default(),
            avatars: Avatars::default(),
            gate,
        })
    }

    /// The installation's application on a platform.
    pub fn sign_in(&self, platform: Platform) -> Option<&PlatformSignIn> {
        self.sign_ins.iter().find(|sign_in| sign_in.platform == platform)
    }

    pub fn store(&self) -> &Store {
        &self.gate.store
    }
}
