//! Two people editing at once, and editors' proposals.

use postern_api::{ClientError, Paging, ProposalState, Submitted};
use postern_store::accounts::Role;
use serde_json::{Value, json};

use crate::support::{App, POLICY, Tenant, refusal, typed};

async fn submit(tenant: &Tenant<'_>, draft: Value) -> Result<Submitted, ClientError> {
    tenant.api.submit_draft(&typed(json!({ "draft": draft, "widen": true }))).await
}

fn on(base: i64, edit: Value) -> Value {
    json!({ "base": base, "edits": [edit] })
}

fn admit(user: u64) -> Value {
    json!({ "op": "set_tier", "person": format!("tg:user:{user}"), "tier": "member" })
}

fn grant(user: u64) -> Value {
    json!({ "op": "add_grant", "grant": { "to": format!("tg:user:{user}"), "level": "write" } })
}

async fn text(tenant: &Tenant<'_>) -> String {
    tenant.api.policy().await.unwrap().text
}

#[tokio::test]
async fn edits_from_one_base_all_land_and_keep_the_comments() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_policy().await;
    let drafts = [admit(11), admit(12), grant(13), grant(14)].map(|edit| submit(&tenant, on(1, edit)));
    futures_util::future::try_join_all(drafts).await.unwrap();
    let text = text(&tenant).await;
    for kept in ["tg:user:11", "tg:user:12", "tg:user:13", "tg:user:14", "# that's me"] {
        assert!(text.contains(kept), "{kept}: {text}");
    }
}

#[tokio::test]
async fn an_index_still_means_the_item_that_its_author_saw() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_policy().await;
    submit(&tenant, json!({ "edits": [grant(11), grant(12), grant(13)] })).await.unwrap();
    for index in [0, 1] {
        submit(&tenant, on(2, json!({ "op": "remove_grant", "index": index }))).await.unwrap();
    }
    let grants = &tenant.api.policy_document().await.unwrap()["grants"];
    assert_eq!((grants.as_array().unwrap().len(), &grants[0]["to"]), (1, &json!("tg:user:13")));
    let of_the_removed = on(2, json!({ "op": "set", "path": ["grants", "0", "level"], "value": "destructive" }));
    assert_eq!(refusal(submit(&tenant, of_the_removed).await).conflicts, ["grants"]);
}

#[tokio::test]
async fn two_changes_to_one_field_conflict_and_publish_nothing() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_policy().await;
    submit(&tenant, on(1, json!({ "op": "remove_person", "person": "tg:user:7002" }))).await.unwrap();
    let promoted = on(1, json!({ "op": "set_tier", "person": "tg:user:7002", "tier": "owner" }));
    let problem = refusal(submit(&tenant, promoted.clone()).await);
    assert_eq!((problem.status, problem.code.as_str()), (409, "draft_conflict"));
    assert_eq!(problem.conflicts, ["people.tg:user:7002"]);
    assert_eq!(refusal(tenant.api.review_draft(&typed(promoted)).await), problem);
    assert_eq!(tenant.api.policy().await.unwrap().revision, 2);
}

#[tokio::test]
async fn typed_texts_merge_by_line_unless_the_lines_or_their_meanings_meet() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_policy().await;
    let typed_in = |from, to| json!({ "base": 1, "text": POLICY.replace(from, to) });
    submit(&tenant, typed_in("that's me", "Ada")).await.unwrap();
    submit(&tenant, typed_in("members: listed }", "members: owners } # for now")).await.unwrap();
    assert_eq!(text(&tenant).await, POLICY.replace("that's me", "Ada").replace("listed }", "owners } # for now"));
    assert_eq!(refusal(submit(&tenant, typed_in("that's me", "Ben")).await).conflicts, ["line 4"]);
    assert_eq!(refusal(submit(&tenant, typed_in("version: 1", "version: [")).await).code, "policy_invalid");

    // Far apart in the text, these would still be one key twice.
    submit(&tenant, typed_in("agents:", "default: { engage: never }\nagents:")).await.unwrap();
    let twice = json!({ "base": 1, "text": format!("{POLICY}default: {{ pairing: false }}\n") });
    assert_eq!(refusal(submit(&tenant, twice).await).code, "draft_conflict");
}

#[tokio::test]
async fn a_yes_to_a_widening_holds_only_for_the_revision_that_was_reviewed() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_policy().await;
    let submission =
        |widen, reviewed| typed(json!({ "draft": on(1, admit(12)), "widen": widen, "reviewed": reviewed }));
    submit(&tenant, on(1, admit(11))).await.unwrap();
    assert_eq!(refusal(tenant.api.submit_draft(&submission(false, 2)).await).code, "policy_widens");
    assert_eq!(refusal(tenant.api.submit_draft(&submission(true, 1)).await).code, "policy_stale");
    assert_eq!(tenant.api.review_draft(&typed(on(1, admit(12)))).await.unwrap().base, 2);
    assert!(matches!(tenant.api.submit_draft(&submission(true, 2)).await, Ok(Submitted::Published(_))));
}

#[tokio::test]
async fn an_editors_widening_waits_for_an_admin() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_policy().await;
    let (editor, colleague) = (tenant.member(1, Role::Editor).await, tenant.member(2, Role::Editor).await);
    let mut ids = Vec::new();
    for user in [11, 12, 13] {
        let body = json!({ "draft": { "edits": [admit(user)] }, "widen": true });
        let proposal = editor.post(&tenant.path("/policy/draft/submit"), body).await.expect(200).json();
        assert_eq!((&proposal["kind"], &proposal["own"]), (&json!("proposed"), &json!(true)));
        ids.push(proposal["id"].as_str().unwrap().to_owned());
    }
    assert_eq!(text(&tenant).await, POLICY);
    let narrowing = json!({ "draft": on(1, json!({ "op": "remove_person", "person": "tg:user:7002" })) });
    assert_eq!(editor.post(&tenant.path("/policy/draft/submit"), narrowing).await.json()["kind"], "published");

    let draft = tenant.api.proposal(&ids[0]).await.unwrap().draft;
    assert!(tenant.api.review_draft(&draft).await.unwrap().diff.unwrap().widens);
    let (yes, no) = (typed(json!({ "approve": true })), typed(json!({ "approve": false, "note": "not yet" })));
    assert_eq!(tenant.api.decide_proposal(&ids[0], &yes).await.unwrap().revision, Some(3));
    assert_eq!(tenant.api.decide_proposal(&ids[1], &no).await.unwrap().note.unwrap(), "not yet");
    let third = tenant.path(&format!("/policy/proposals/{}", ids[2]));
    colleague.call("DELETE", &third, Value::Null).await.refused(403, "forbidden");
    editor.call("DELETE", &third, Value::Null).await.expect(204);
    for id in &ids {
        assert_eq!(refusal(tenant.api.decide_proposal(id, &yes).await).code, "not_pending");
    }

    let text = text(&tenant).await;
    assert_eq!(["user:11", "user:12", "user:13", "user:7002"].map(|id| text.contains(id)), [true, false, false, false]);
    let all = tenant.api.proposals(false, &Paging::default()).await.unwrap().items;
    let states = Vec::from_iter(all.iter().map(|proposal| proposal.state));
    assert_eq!(states, [ProposalState::Withdrawn, ProposalState::Rejected, ProposalState::Approved]);
    assert_eq!(tenant.api.proposals(true, &Paging::default()).await.unwrap().items, []);
}
