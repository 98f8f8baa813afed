//! The decision log, incidents and live events.

use std::time::Duration;

use postern_api::{DecisionFilter, LiveEvent, Paging};
use postern_cluster::Notice;
use postern_policy::Outcome;
use postern_store::{accounts::Role, cards::Kind};
use serde_json::json;

use crate::support::{App, MEMBER, OWNER, POLICY, STRANGER, Tenant, dm, page, typed};

struct Events {
    response: reqwest::Response,
    unread: String,
}

impl Events {
    async fn of(tenant: &Tenant<'_>) -> Self {
        let request = tenant.raw.request("GET", &tenant.path("/events")).timeout(Duration::from_secs(90));
        let mut events = Self { response: request.send().await.unwrap(), unread: String::new() };
        assert_eq!(events.response.headers()["content-type"], "text/event-stream");
        assert_eq!(events.next().await, LiveEvent::Reload);
        events
    }

    async fn next(&mut self) -> LiveEvent {
        loop {
            let Some(end) = self.unread.find("\n\n") else {
                self.unread += str::from_utf8(&self.response.chunk().await.unwrap().unwrap()).unwrap();
                continue;
            };
            if let Some(data) = String::from_iter(self.unread.drain(..end + 2)).strip_prefix("data: ") {
                return serde_json::from_str(data).unwrap();
            }
        }
    }
}

#[tokio::test]
async fn a_person_has_256_streams_open_and_no_more() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    let mut open = Vec::new();
    for _ in 0..256 {
        open.push(Events::of(&tenant).await);
    }
    assert!(tenant.raw.get(&tenant.path("/events")).await.refused(429, "rate_limited").contains("open streams"));
    let colleague = tenant.member(77, Role::Viewer).await;
    assert_eq!(colleague.request("GET", &tenant.path("/events")).send().await.unwrap().status(), 200);

    // The server learns that they are closed as it writes to them.
    drop(open);
    let reopened = async {
        while tenant.raw.request("GET", &tenant.path("/events")).send().await.unwrap().status() != 200 {
            app.gate.cluster.publish(Notice::Bots { tenant: tenant.id.clone() }).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(90), reopened).await.unwrap();
}

#[tokio::test]
async fn a_stream_tells_of_its_own_tenants_changes_alone() {
    let app = App::start().await;
    let (tenant, other) = (app.tenant("acme").await, app.tenant("other").await);
    let (mut ours, mut theirs) = (Events::of(&tenant).await, Events::of(&other).await);
    let tenant = tenant.with_bot().await;
    assert_eq!([ours.next().await, ours.next().await], [LiveEvent::Bots, LiveEvent::Published { revision: 1 }]);
    tenant.deliver(dm(1, STRANGER, "hello")).await.expect(200);
    assert_eq!(ours.next().await, LiveEvent::Decisions);
    assert_eq!(tenant.api.decisions(&DecisionFilter::default(), &Paging::default()).await.unwrap().items.len(), 1);

    other.api.put_policy("version: 1", None, false).await.unwrap();
    assert_eq!(theirs.next().await, LiveEvent::Published { revision: 1 });
}

#[tokio::test]
async fn a_stream_tells_of_a_decided_approval() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    let card = app.waiting_task(&tenant, 1, OWNER, Kind::Ask).await.card;
    let mut events = Events::of(&tenant).await;
    tenant.api.decide_approval(&card, true, None).await.unwrap();
    assert_eq!(events.next().await, LiveEvent::Tasks);
}

#[tokio::test]
async fn decisions_are_filtered_and_paged_and_keep_no_strangers_text() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    for (update, sender, text) in [(1, OWNER, "first"), (2, STRANGER, "not for us"), (3, MEMBER, "third")] {
        tenant.decide(dm(update, sender, text)).await;
    }
    let first = tenant.api.decisions(&DecisionFilter::default(), &page(2, None)).await.unwrap();
    let last = tenant.api.decisions(&DecisionFilter::default(), &page(2, first.next)).await.unwrap();
    let all = [first.items, last.items].concat();
    assert_eq!(
        Vec::from_iter(all.iter().map(|it| (it.tier.as_str(), it.reason.as_deref(), it.text.as_deref()))),
        [("member", None, Some("third")), ("stranger", Some("stranger"), None), ("owner", None, Some("first"))]
    );
    assert!(last.next.is_none() && !app.stored().contains("not for us"));

    for (filter, count) in [
        (json!({ "outcome": "answer" }), 2),
        (json!({ "outcome": "answer", "sender": "tg:user:7001" }), 1),
        (json!({ "reason": "stranger", "bot": "telegram" }), 1),
        (json!({ "chat": "tg:chat:-5" }), 0),
        (json!({ "bot": "' OR 1=1 --" }), 0),
    ] {
        let found = tenant.api.decisions(&typed(filter.clone()), &Paging::default()).await.unwrap();
        assert_eq!(found.items.len(), count, "{filter}");
    }
}

#[tokio::test]
async fn a_decision_is_explained_under_the_revision_that_made_it() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    let admitted = tenant.decide(dm(1, MEMBER, "hello")).await;
    tenant.api.put_policy(&POLICY.replace("tier: member", "tier: stranger"), None, true).await.unwrap();
    let ignored = tenant.decide(dm(2, MEMBER, "hello")).await;

    for (logged, outcome, turn) in [(admitted, Outcome::Answer, Some("waiting")), (ignored, Outcome::Ignore, None)] {
        let detail = tenant.api.decision(&logged.id).await.unwrap();
        assert_eq!((detail.decision, detail.explanation.unwrap().outcome), (logged, outcome));
        assert_eq!(detail.turn.map(|turn| turn.state).as_deref(), turn);
    }
}

#[tokio::test]
async fn a_blocked_person_is_only_counted() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    tenant.api.put_policy(&POLICY.replace("tier: member", "tier: blocked"), None, true).await.unwrap();
    let mut events = Events::of(&tenant).await;
    tenant.deliver(dm(1, MEMBER, "let me in")).await.expect(200);
    assert_eq!(events.next().await, LiveEvent::Decisions);
    let incident = tenant.api.incidents().await.unwrap().remove(0);
    assert_eq!((incident.kind.as_str(), incident.count, tenant.decisions().await), ("blocked", 1, Vec::new()));
}
