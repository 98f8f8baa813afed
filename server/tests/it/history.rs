//! A policy's revisions.

use postern_policy::STARTER;
use postern_store::{Actor, revisions};
use serde_json::json;

use crate::support::{App, POLICY, Tenant, page, refusal, typed};

/// Revision 2 blocks the member, and revision 3 adds a comment.
async fn with_history(app: &App) -> Tenant<'_> {
    let tenant = app.tenant("acme").await.with_policy().await;
    let block = typed(json!([{ "op": "set_tier", "person": "tg:user:7002", "tier": "blocked" }]));
    tenant.api.edit_policy(block, None, false).await.unwrap();
    let text = tenant.api.policy().await.unwrap().text;
    tenant.api.put_policy(&format!("{text}# the end\n"), None, false).await.unwrap();
    tenant
}

#[tokio::test]
async fn the_history_is_paged_newest_first_and_says_who_did_what() {
    let app = App::start().await;
    let tenant = with_history(&app).await;
    let first = tenant.api.revisions(&page(2, None)).await.unwrap();
    let last = tenant.api.revisions(&page(2, first.next)).await.unwrap();
    assert_eq!(last.next, None);
    let all = [first.items, last.items].concat();
    assert_eq!(
        Vec::from_iter(all.iter().map(|info| (info.revision, info.widens))),
        [(3, false), (2, false), (1, true)]
    );
    assert_eq!(all[1].summary, "set tg:user:7002 to blocked");

    let oldest = tenant.api.revision(1).await.unwrap();
    assert_eq!((oldest.text.as_str(), oldest.info.author.as_str()), (POLICY, "command line (token first)"));
    assert_eq!(refusal(tenant.api.revision(4).await).status, 404);
}

#[tokio::test]
async fn any_two_revisions_compare_in_either_direction() {
    let app = App::start().await;
    let tenant = with_history(&app).await;
    for (from, to, widens, narrows) in
        [(1, 3, false, true), (3, 1, true, false), (2, 3, false, false), (0, 1, true, false)]
    {
        let diff = tenant.api.compare(from, to).await.unwrap().diff;
        assert_eq!((diff.widens, !diff.narrowings.is_empty()), (widens, narrows), "{from} to {to}: {diff:?}");
    }
    let lines = tenant.api.compare(1, 2).await.unwrap().hunks.remove(0).lines;
    let changed = lines.iter().filter(|line| line.old.is_none() || line.new.is_none());
    assert_eq!(
        Vec::from_iter(changed.map(|line| (line.old, line.new, line.text.trim()))),
        [(Some(5), None, "tg:user:7002: { tier: member }"), (None, Some(5), "tg:user:7002: { tier: blocked }")]
    );
    assert_eq!(refusal(tenant.api.compare(1, 9).await).status, 404);
}

#[tokio::test]
async fn a_roll_back_is_a_new_revision_under_the_same_checks() {
    let app = App::start().await;
    let tenant = with_history(&app).await;
    assert_eq!(refusal(tenant.api.roll_back(1, Some(2), true).await).code, "policy_stale");
    assert_eq!(refusal(tenant.api.roll_back(1, Some(3), false).await).code, "policy_widens");
    assert_eq!(tenant.api.roll_back(1, Some(3), true).await.unwrap().revision, 4);
    let rolled_back = tenant.api.revision(4).await.unwrap();
    assert_eq!((rolled_back.text.as_str(), rolled_back.info.summary.as_str()), (POLICY, "rolled back to revision 1"));

    tenant.api.roll_back(0, None, true).await.unwrap();
    tenant.api.delete_provider("main").await.unwrap();
    assert!(refusal(tenant.api.roll_back(1, None, true).await).detail.contains("no provider `main`"));
    assert_eq!(tenant.api.policy().await.unwrap().text, STARTER);
}

#[tokio::test]
async fn a_revision_that_does_not_compile_can_be_read_and_its_repair_widens() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_policy().await;
    let text = format!("{POLICY}from_a_later_release: true\n");
    let draft = revisions::Draft { parent: 1, text: &text, summary: "", widens: false };
    app.store().append_revision(&tenant.id, draft, &Actor::named("a later release")).await.unwrap();

    assert_eq!(tenant.api.policy().await.unwrap().text, text);
    assert_eq!(refusal(tenant.api.warnings().await).code, "policy_unreadable");
    assert_eq!(refusal(tenant.api.roll_back(1, Some(2), false).await).code, "policy_widens");
    assert_eq!(tenant.api.roll_back(1, Some(2), true).await.unwrap().revision, 3);
}
