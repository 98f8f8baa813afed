//! What a new revision does to bots that are running.

use postern_sandbox::{Event, Script};
use postern_test_services::Postgres;

use crate::rig::{BOTS, Site, Tenant, until};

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

#[tokio::test]
async fn a_queued_message_is_dropped_once_its_sender_loses_access() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("queued", &postern).await.ready().await;
    tenant.world.script(Script { when: Some("slow".into()), hold: true, ..Script::default() });
    tenant.decision_on("ada", "general", "@demo_bot slow").await;
    let queued = tenant.decision_on("ben", "general", "@demo_bot waiting").await;

    tenant.publish(&tenant.policy().replace("tier: member", "tier: stranger")).await;
    tenant.world.release();
    until(async || tenant.api.decision(&queued.id).await.unwrap().turn.unwrap().state, |state| state == "dropped")
        .await;
    assert_eq!(tenant.turns_on("waiting"), 0);
}

#[tokio::test]
async fn a_queued_message_is_dropped_once_its_sender_loses_the_role_that_admitted_it() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("demoted", &postern).await.ready().await;
    let roles = tenant.world.chat("guild").unwrap().roles;
    let supporters = &roles.iter().find(|role| role.name == "supporters").unwrap().id;
    tenant.publish(&tenant.policy().replace("    members: listed\n", &format!("    members: [{supporters}]\n"))).await;
    tenant.world.script(Script { when: Some("slow".into()), hold: true, ..Script::default() });
    tenant.decision_on("ada", "general", "@demo_bot slow").await;
    let queued = tenant.decision_on("cleo", "general", "@demo_bot waiting").await;
    assert_eq!(queued.outcome, "answer");

    tenant.world.set_roles("guild", "cleo", &[]).unwrap();
    // Until then, the roles that came with the message count as fresh.
    tokio::time::sleep(std::time::Duration::from_secs(1)).await;
    tenant.world.release();
    until(async || tenant.api.decision(&queued.id).await.unwrap().turn.unwrap().state, |state| state == "dropped")
        .await;
    assert_eq!(tenant.turns_on("waiting"), 0);
}

#[tokio::test]
async fn the_policy_follows_a_group_that_telegram_gives_a_new_id() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("moving", &postern).await.ready().await;
    let moved = tenant.world.migrate("group").unwrap();
    assert!(tenant.ask("ben", "group", "@demo_bot after the move").await.contains("after the move"));
    assert!(tenant.api.policy().await.unwrap().text.contains(&moved.id));
}
