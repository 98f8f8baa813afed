//! Sessions, tenants and API tokens.

use postern_policy::Platform;
use reqwest::Method;

use super::{Client, Result, TenantClient};
use crate::{ApiToken, IssuedApiToken, Me, NewApiToken, NewTenant, Page, Paging, SignInLink, SignInOptions, Tenant};

impl Client {
    /// How people sign in here.
    pub async fn sign_in_options(&self) -> Result<SignInOptions> {
        self.call(Method::GET, &["auth", "options"]).read().await
    }

    /// Where a browser goes to sign in. It comes back to `/`, or to `/sign-in?error=CODE`.
    pub fn sign_in_url(&self, platform: Platform) -> String {
        self.url(&["auth", platform.as_str(), "start"]).into()
    }

    /// Signs in with the part of a one-time link after its `#`.
    pub async fn redeem_link(&self, token: &str) -> Result<()> {
        self.call(Method::POST, &["auth", "link"]).json(&SignInLink { token: token.to_owned() }).done().await
    }

    /// Ends the session.
    pub async fn sign_out(&self) -> Result<()> {
        self.call(Method::POST, &["auth", "sign-out"]).done().await
    }

    /// The caller. With nobody signed in, the error's code is `unauthenticated`.
    pub async fn me(&self) -> Result<Me> {
        self.call(Method::GET, &["me"]).read().await
    }

    /// Creates a tenant, with the caller as its admin.
    pub async fn create_tenant(&self, name: &str) -> Result<Tenant> {
        self.call(Method::POST, &["tenants"]).json(&NewTenant { name: name.to_owned() }).read().await
    }
}

impl TenantClient {
    /// The caller's API tokens; for an admin, everyone's.
    pub async fn tokens(&self) -> Result<Vec<ApiToken>> {
        self.call(Method::GET, &["tokens"]).items().await
    }

    /// A page of them.
    pub async fn tokens_page(&self, paging: &Paging) -> Result<Page<ApiToken>> {
        self.call(Method::GET, &["tokens"]).query(paging).read().await
    }

    /// Creates an API token.
    pub async fn create_token(&self, token: &NewApiToken) -> Result<IssuedApiToken> {
        self.call(Method::POST, &["tokens"]).json(token).read().await
    }

    /// Revokes an API token.
    pub async fn revoke_token(&self, id: &str) -> Result<()> {
        self.call(Method::DELETE, &["tokens", id]).done().await
    }
}
