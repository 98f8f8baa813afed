//! The server's settings.

use secrecy::SecretString;
use url::Url;

/// How the server is reached, and whom it trusts.
#[derive(Clone, Debug)]
pub struct Config {
    /// Where browsers reach it. With `https`, cookies are marked secure.
    pub origin: Url,
    /// Answer to loopback host names alone, and show the metrics without a token.
    pub local_mode: bool,
    /// Outside local mode, `/metrics` needs this bearer token, and is closed without one.
    pub metrics_token: Option<SecretString>,
    pub discord_sign_in: Option<SignInApp>,
    pub telegram_sign_in: Option<SignInApp>,
}

/// The installation's own application on a platform, through which people sign in.
#[derive(Clone, Debug)]
pub struct SignInApp {
    pub client_id: String,
    pub client_secret: SecretString,
    /// `https://discord.com`, `https://oauth.telegram.org`, or a stand-in.
    pub origin: Url,
}

/// Who may read a process's metrics. The fields mean what they do in [`Config`].
#[derive(Clone, Debug)]
pub struct ProbeConfig {
    pub local_mode: bool,
    pub metrics_token: Option<SecretString>,
}
