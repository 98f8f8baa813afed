//! What changes while a message waits for its turn.

use std::time::Duration;

use postern_sandbox::{Effect, Event, Fault, Script, Target};
use tokio::time::sleep;

use crate::rig::{Site, Tenant, until};

/// Has `person` write behind a turn that lasts until the world releases it, and gives the decision's id.
async fn queue(tenant: &Tenant, person: &str, place: &str) -> String {
    tenant.world.script(Script { when: Some("slow".into()), hold: true, times: Some(1), ..Script::default() });
    tenant.decision_on("ada", place, "@demo_bot slow").await;
    tenant.world.wait_for(|entry| matches!(entry.event, Event::Typing { .. })).await.unwrap();
    let queued = tenant.decision_on(person, place, "@demo_bot waiting").await;
    assert_eq!(queued.outcome, "answer");
    // Until then, the roles that came with the message count as fresh.
    sleep(Duration::from_secs(1)).await;
    queued.id
}

async fn ending(tenant: &Tenant, decision: &str) -> String {
    until(
        async || tenant.api.decision(decision).await.unwrap().turn.unwrap().state,
        |state| ["done", "failed", "dropped"].contains(&state.as_str()),
    )
    .await
}

async fn admit_supporters(tenant: &Tenant) {
    let roles = tenant.world.chat("guild").unwrap().roles;
    let supporters = &roles.iter().find(|role| role.name == "supporters").unwrap().id;
    tenant.publish(&tenant.policy().replace("    members: listed\n", &format!("    members: [{supporters}]\n"))).await;
}

#[tokio::test]
async fn it_is_dropped_once_its_sender_loses_access() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("queued", &postern).await.ready().await;
    let queued = queue(&tenant, "ben", "general").await;
    tenant.publish(&tenant.policy().replace("tier: member", "tier: stranger")).await;
    tenant.world.release();
    assert_eq!((ending(&tenant, &queued).await.as_str(), tenant.turns_on("waiting")), ("dropped", 0));
}

#[tokio::test]
async fn it_is_dropped_once_its_sender_loses_the_role_that_admitted_it() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("demoted", &postern).await.ready().await;
    admit_supporters(&tenant).await;
    let queued = queue(&tenant, "cleo", "general").await;
    tenant.world.set_roles("guild", "cleo", &[]).unwrap();
    tenant.world.release();
    assert_eq!((ending(&tenant, &queued).await.as_str(), tenant.turns_on("waiting")), ("dropped", 0));
}

#[tokio::test]
async fn it_outlasts_a_slow_look_up_of_roles() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("doubted", &postern).await.ready().await;
    admit_supporters(&tenant).await;
    let queued = queue(&tenant, "cleo", "general").await;
    tenant.world.inject(Fault::new(Target::Request, Effect::Delay(6_000)).bot("discord")).unwrap();
    tenant.world.release();
    let asks_for_roles =
        |event: &Event| matches!(event, Event::Request { operation, .. } if operation == "get_guild_member");
    tenant.world.wait_for(|entry| asks_for_roles(&entry.event)).await.unwrap();
    tenant.world.clear_faults();
    assert_eq!((ending(&tenant, &queued).await.as_str(), tenant.turns_on("waiting")), ("done", 1));
}

#[tokio::test]
async fn it_follows_a_group_to_its_new_id_with_the_policy_and_the_history() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("moving", &postern).await.ready().await;
    tenant.ask("ben", "group", "@demo_bot before the move").await;
    queue(&tenant, "ben", "group").await;
    let moved = tenant.world.migrate("group").unwrap();
    until(async || tenant.api.policy().await.unwrap().text, |policy| policy.contains(&moved.id)).await;
    tenant.world.release();
    tenant.reply_with("group", "waiting").await;
    // Three turns: one before the move, one during it, and one that had queued.
    assert!(tenant.ask("ben", "group", "@demo_bot and now").await.contains("I can see 6 earlier messages"));
}
