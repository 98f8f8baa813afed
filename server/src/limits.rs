//! How often one caller may do what costs the installation something. All servers share these budgets.

use std::{net::IpAddr, time::Duration};

use actix_web::HttpRequest;
use postern_cluster::{Budget, Rate};

use crate::{
    error::{ApiError, Result},
    state::State,
};

/// One kind of request, and its allowance.
pub struct Limit {
    key: &'static str,
    what: &'static str,
    rate: Rate,
}

/// Any request but a read.
pub const CHANGES: Limit =
    Limit { key: "changes", what: "changes", rate: Rate::Steady { burst: 1000, every: Duration::from_millis(20) } };

/// Any read.
pub const READS: Limit =
    Limit { key: "reads", what: "reads", rate: Rate::Steady { burst: 5000, every: Duration::from_millis(5) } };

/// Requests that go through a whole log or table.
pub const SCANS: Limit = Limit {
    key: "scans",
    what: "replays, exports and erasures",
    rate: Rate::Steady { burst: 60, every: Duration::from_secs(2) },
};

/// Requests that make us call a platform or a tenant's URL, where abuse would count against our address.
pub const CHECKS: Limit = Limit {
    key: "checks",
    what: "checks of bots, providers, MCP servers and webhooks",
    rate: Rate::Steady { burst: 120, every: Duration::from_secs(1) },
};

/// Pictures that are not in the cache, each of which costs a bot a request.
pub const AVATARS: Limit =
    Limit { key: "avatars", what: "new avatars", rate: Rate::Steady { burst: 200, every: Duration::from_millis(500) } };

/// Trading a code with a platform, which anyone can ask for.
pub const SIGN_INS: Limit =
    Limit { key: "sign-ins", what: "sign-ins", rate: Rate::Steady { burst: 30, every: Duration::from_secs(2) } };

impl Limit {
    /// Counts one request by `who`: a user's id, so that more tokens or tenants bring no more allowance.
    pub async fn spend(&self, state: &State, who: &str) -> Result<()> {
        let budget = Budget { key: format!("api:{}:{who}", self.key), rate: self.rate };
        state.gate.cluster.take(&[budget]).await.map_err(|wait| ApiError::too_many(self.what, wait))
    }
}

/// Stands in for a user who is not signed in. Behind a proxy it is the address that the proxy added last.
pub fn address_of(request: &HttpRequest) -> String {
    let peer = request.peer_addr().map(|peer| peer.ip().to_canonical());
    let from_proxy = peer.is_some_and(|peer| match peer {
        IpAddr::V4(peer) => peer.is_loopback() || peer.is_private(),
        IpAddr::V6(peer) => peer.is_loopback() || peer.is_unique_local(),
    });
    let list = request.headers().get_all("x-forwarded-for").last().filter(|_| from_proxy);
    let forwarded = list.and_then(|list| list.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
    forwarded.or(peer).map(|address| address.to_string()).unwrap_or_default()
}
