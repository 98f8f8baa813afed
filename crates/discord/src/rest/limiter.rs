//! Discord's rate limits, kept in the cluster.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use postern_chat::kit::{gate, retry_after};
use postern_cluster::{Budget, Cluster, Rate, Report};
use reqwest012::header::HeaderMap;
use serde::Deserialize;

use super::Request;
use crate::adapter::Shared;

/// Discord allows 50 a second. The longer span absorbs uneven delays on the way there.
const GLOBAL: Rate = Rate::Window { limit: 50, per: Duration::from_millis(1200) };

/// Discord bans an address that gets 10,000 answers of 401, 403 or 429 in this span.
const INVALID_SPAN: Duration = Duration::from_secs(600);
const INVALID_PER_BOT: Rate = Rate::Window { limit: 500, per: INVALID_SPAN };
/// More than the API lets one person try, and too few to pause any bot.
const FAILED_CHECKS: Rate = Rate::Window { limit: 2_000, per: INVALID_SPAN };
/// Past this, each invalid request pauses the bot that made it, and the others go on.
const INVALID_BEFORE_STRICT: Rate = Rate::Window { limit: 5_000, per: INVALID_SPAN };
const STRICT_PAUSE: Duration = Duration::from_secs(60);
const INVALID_PER_ADDRESS: Rate = Rate::Window { limit: 9_000, per: INVALID_SPAN };

/// What previews share with finished messages.
const WRITING_ROUTES: [&str; 2] = ["POST/channels/messages", "PATCH/channels/messages/*"];

/// Which bucket Discord has put each route in. Several routes can share one.
#[derive(Default)]
pub(crate) struct Buckets(Mutex<HashMap<String, String>>);

#[derive(Default, Deserialize)]
#[serde(default)]
struct SlowDown {
    retry_after: Option<f64>,
    global: bool,
}

/// The budgets of one bot at one origin.
pub(crate) struct Limiter {
    shared: Arc<Shared>,
    /// Starts the keys of what all bots share. The workers are taken to have one egress address.
    address: String,
    bot: String,
}

impl Limiter {
    pub(super) fn new(shared: Arc<Shared>, bot: &str) -> Self {
        let address = format!("discord:{}", shared.transport.origin);
        Self { bot: format!("{address}:{bot}"), address, shared }
    }

    pub(crate) fn cluster(&self) -> &dyn Cluster {
        &*self.shared.transport.cluster
    }

    /// One of this bot's budgets.
    pub(crate) fn budget(&self, name: &str, rate: Rate) -> Budget {
        Budget { key: format!("{}:{name}", self.bot), rate }
    }

    /// What all checks of wrong tokens share, so that no stream of them can use up the address's invalid requests.
    pub(crate) fn failed_checks(&self) -> Budget {
        Budget { key: format!("{}:failed-checks", self.address), rate: FAILED_CHECKS }
    }

    /// Everything that one such request spends or must find open.
    pub(crate) fn budgets(&self, request: &Request) -> Vec<Budget> {
        [self.budget("global", GLOBAL)].into_iter().chain(self.route_budgets(request)).collect()
    }

    /// The same, for a request whose share of the global limit is already taken.
    pub(crate) fn route_budgets(&self, request: &Request) -> Vec<Budget> {
        self.pauses(request).into_iter().chain(self.reported(request)).collect()
    }

    /// The same for an interaction's follow-up, which Discord exempts from the global limit and its 429.
    pub(crate) fn follow_up_budgets(&self, request: &Request) -> Vec<Budget> {
        let [address, bot, _, route] = self.pauses(request);
        [address, bot, route].into_iter().chain(self.reported(request)).collect()
    }

    /// Closed while a channel has room for just one more new message, or one more edit.
    pub(crate) fn spare(&self, request: &Request) -> Budget {
        let (route, resource) = request.route_and_resource();
        gate(format!("{}:spare:{route}:{resource}", self.bot))
    }

    pub(crate) async fn take(&self, request: &Request) -> Result<(), Duration> {
        self.cluster().take(&self.budgets(request)).await
    }

    /// Whether a 429 still forbids such a request.
    pub(crate) async fn is_paused(&self, request: &Request) -> bool {
        !self.cluster().wait_for(&self.pauses(request)).await.is_zero()
    }

    /// Forbids such requests for a while, as a 429 would.
    pub(crate) async fn pause(&self, request: &Request, wait: Duration) {
        let [.., route] = self.pauses(request);
        self.cluster().pause(&route.key, wait).await;
    }

    /// Records what an answer says about the limits.
    pub(super) async fn learn(&self, request: &Request, status: u16, headers: &HeaderMap, body: &[u8]) {
        let text = |name| headers.get(name).and_then(|value| value.to_str().ok());
        let count = |name| text(name).and_then(|value| value.parse::<u32>().ok());
        let seconds = |name| text(name).and_then(|value| value.parse::<f64>().ok());

        if let Some(bucket) = text("x-ratelimit-bucket") {
            self.shared.buckets.0.lock().insert(request.route_and_resource().0, bucket.to_owned());
        }
        if let (Some(limit), Some(remaining), reset_after @ Some(_)) =
            (count("x-ratelimit-limit"), count("x-ratelimit-remaining"), seconds("x-ratelimit-reset-after"))
        {
            let report = Report { limit, remaining, reset_after: retry_after(reset_after) };
            for budget in self.reported(request) {
                self.cluster().observe(&budget.key, report).await;
            }
            let writes = WRITING_ROUTES.contains(&request.route_and_resource().0.as_str());
            if writes && remaining <= 1 {
                self.cluster().pause(&self.spare(request).key, report.reset_after).await;
            }
        }

        let [address, bot, global, route] = self.pauses(request);
        let scope = text("x-ratelimit-scope");
        if status == 429 {
            let said: SlowDown = serde_json::from_slice(body).unwrap_or_default();
            let is_ban_page = text("content-type").is_some_and(|kind| kind.starts_with("text/html"));
            let is_global = said.global || scope == Some("global") || headers.contains_key("x-ratelimit-global");
            let (paused, wait) = match said.retry_after.or(seconds("retry-after")) {
                wait if is_ban_page => (vec![&address], wait.or(Some(STRICT_PAUSE.as_secs_f64()))),
                // With its route, or a follow-up that got this would be tried again at once.
                wait if is_global => (vec![&global, &route], wait),
                wait => (vec![&route], wait),
            };
            for budget in paused {
                self.cluster().pause(&budget.key, retry_after(wait)).await;
            }
        }
        if matches!(status, 401 | 403 | 429) && scope != Some("shared") {
            self.count_invalid(&address, &bot).await;
        }
    }

    async fn count_invalid(&self, address: &Budget, bot: &Budget) {
        let cluster = self.cluster();
        let of_address = |name, rate| [Budget { key: format!("{}:{name}", self.address), rate }];
        if let Err(wait) = cluster.take(&[self.budget("invalid", INVALID_PER_BOT)]).await {
            cluster.pause(&bot.key, wait).await;
        }
        if cluster.take(&of_address("invalid-strict", INVALID_BEFORE_STRICT)).await.is_err() {
            cluster.pause(&bot.key, STRICT_PAUSE).await;
        }
        if let Err(wait) = cluster.take(&of_address("invalid", INVALID_PER_ADDRESS)).await {
            cluster.pause(&address.key, wait).await;
        }
    }

    /// What refusals can close: the address, the bot, its requests under the global limit, or the route.
    fn pauses(&self, request: &Request) -> [Budget; 4] {
        let (route, resource) = request.route_and_resource();
        [
            gate(format!("{}:pause", self.address)),
            gate(format!("{}:pause", self.bot)),
            gate(format!("{}:pause:global", self.bot)),
            gate(format!("{}:pause:{route}:{resource}", self.bot)),
        ]
    }

    /// A count is kept under the route as well as the bucket, for a worker that has not yet learned the bucket.
    fn reported(&self, request: &Request) -> Vec<Budget> {
        let (route, resource) = request.route_and_resource();
        let bucket = self.shared.buckets.0.lock().get(&route).cloned();
        [Some(route), bucket]
            .into_iter()
            .flatten()
            .map(|name| gate(format!("{}:{name}:{resource}", self.bot)))
            .collect()
    }
}
