//! What a new revision does to bots that are running.

use postern_sandbox::{Event, Script};
use postern_test_services::Postgres;

use crate::rig::{BOTS, Site, Tenant};

async fn a_revision_decides_the_next_message(tenant: &Tenant) {
    tenant.world.script(Script { when: Some("slow".into()), hold: true, ..Script::default() });
    tenant.decision_on("ada", "telegram-dm-ada", "slow").await;
    let (open, closed) = (tenant.policy(), tenant.policy().replace("tier: member", "tier: stranger"));
    let connections =
        || tenant.count(|event| matches!(event, Event::Identify { .. } | Event::Resume { .. } | Event::Closed { .. }));
    let before = connections();

    for (policy, outcome) in [(&closed, "ignore"), (&open, "answer"), (&closed, "ignore")] {
        let revision = tenant.publish(policy).await;
        for bot in BOTS {
            let decision = tenant.decision_on("ben", &format!("{bot}-dm-ben"), "now?").await;
            assert_eq!((decision.outcome.as_str(), decision.revision), (outcome, revision));
        }
    }
    assert_eq!(connections(), before);
    tenant.world.release();
    tenant.reply_with("telegram-dm-ada", "slow").await;
}

#[tokio::test]
async fn a_revision_is_in_force_without_a_reconnect_in_one_process() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    a_revision_decides_the_next_message(&site.tenant("alone", &postern).await.ready().await).await;
}

#[tokio::test]
async fn a_revision_reaches_workers_even_without_redis() {
    let site = Site::shared(Postgres::shared()).await;
    let (server, _one, _two) = (site.start("server").await, site.worker("one").await, site.worker("two").await);
    let tenant = site.tenant("fleet", &server).await.ready().await;
    site.redis.as_ref().unwrap().kill();
    a_revision_decides_the_next_message(&tenant).await;
}

#[tokio::test]
async fn an_invalid_revision_leaves_the_last_good_one_in_force() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("invalid", &postern).await.ready().await;

    let refused =
        tenant.api.put_policy(&tenant.policy().replace("agents:", "agnets:"), Some(1), true).await.unwrap_err();
    let problems = &refused.problem().unwrap().problems;
    assert!(problems.iter().any(|problem| problem.line == 7 && problem.message.contains("agnets")), "{problems:?}");
    let decision = tenant.decision_on("ben", "general", "@demo_bot still there?").await;
    assert_eq!((decision.outcome.as_str(), decision.revision), ("answer", 1));
}
