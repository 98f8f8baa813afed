//! Publishing a policy, whole or by edits.

use futures_util::future::join_all;
use postern_api::Draft;
use postern_policy::{Outcome, Policy, STARTER, edit::Edit};
use postern_store::accounts::Role;
use serde_json::json;

use crate::support::{App, MEMBER, POLICY, dm, refusal, typed};

fn set_tier(user: u64, tier: &str) -> Vec<Edit> {
    typed(json!([{ "op": "set_tier", "person": format!("tg:user:{user}"), "tier": tier }]))
}

#[tokio::test]
async fn a_policy_comes_back_byte_for_byte_under_its_tag() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_model().await;
    let path = tenant.path("/policy");
    let start = tenant.raw.get(&path).await;
    assert_eq!((start.text.as_str(), start.header("etag")), (STARTER, "\"0\""));

    let as_saved = format!("\u{feff}{}", POLICY.replace('\n', "\r\n"));
    let put = tenant.raw.request("PUT", &format!("{path}?widen=true")).header("if-match", start.header("etag"));
    assert_eq!(tenant.raw.send(put.body(as_saved.clone())).await.expect(200).header("etag"), "\"1\"");
    let policy = tenant.api.policy().await.unwrap();
    assert_eq!((policy.revision, policy.text), (1, as_saved));
}

#[tokio::test]
async fn only_the_tag_in_force_matches() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_policy().await;
    for (tag, status) in [("\"0\"", 412), ("\"other\"", 412), ("\"1\"", 200), ("W/\"2\"", 200), ("3", 200), ("*", 200)]
    {
        let put = tenant.raw.request("PUT", &tenant.path("/policy")).header("if-match", tag);
        tenant.raw.send(put.body(format!("{POLICY}# {tag}\n"))).await.expect(status);
    }
    let stale = refusal(tenant.api.edit_policy(set_tier(MEMBER, "blocked"), Some(1), false).await);
    assert!(stale.code == "policy_stale" && stale.detail.contains("revision 5"));
}

#[tokio::test]
async fn of_publications_on_one_base_one_wins_and_edits_without_a_base_all_land() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_policy().await;
    let racing = join_all((1..=4).map(|user| tenant.api.edit_policy(set_tier(user, "blocked"), Some(1), false))).await;
    assert_eq!(racing.iter().filter(|result| result.is_ok()).count(), 1);
    let free = join_all((5..=8).map(|user| tenant.api.edit_policy(set_tier(user, "blocked"), None, false))).await;
    assert!(free.iter().all(Result::is_ok), "{free:?}");
    assert_eq!(tenant.api.policy().await.unwrap().text.matches("blocked").count(), 5);
}

#[tokio::test]
async fn an_invalid_policy_is_refused_with_line_and_cause_and_the_last_good_one_decides() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    for (from, to, line, cause) in [
        ("tier: member", "teir: member", 5, "did you mean `tier`"),
        ("tg:user:7002", "\"@kim\"", 5, "@kim"),
        ("main/scripted", "mian/scripted", 7, "no provider `mian`"),
        ("{ model: main/scripted }", "{}", 7, "has no model"),
    ] {
        let problem = refusal(tenant.api.put_policy(&POLICY.replace(from, to), Some(1), true).await);
        assert_eq!((problem.status, problem.code.as_str()), (422, "policy_invalid"));
        assert!(problem.problems.iter().any(|it| it.line == line && it.to_string().contains(cause)), "{problem:?}");
        assert!(problem.detail.contains(&format!("line {line}")));
    }
    let latin = tenant.raw.request("PUT", &tenant.path("/policy")).body(&b"version: 1 # caf\xe9"[..]);
    assert!(tenant.raw.send(latin).await.refused(422, "policy_invalid").contains("UTF-8"));
    assert_eq!(refusal(tenant.api.put_policy("", None, true).await).code, "policy_invalid");

    let decision = tenant.decide(dm(1, MEMBER, "still there?")).await;
    assert_eq!((decision.outcome.as_str(), decision.revision), ("answer", 1));
}

#[tokio::test]
async fn a_failing_test_stops_a_publication() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_model().await;
    let test = "tests:\n  - { name: kim gets in, event: { bot: telegram, sender: { id: tg:user:7002 } }, expect: { outcome: answer } }\n";
    tenant.api.put_policy(&format!("{POLICY}{test}"), None, true).await.unwrap();
    let problem = refusal(tenant.api.edit_policy(set_tier(MEMBER, "blocked"), None, true).await);
    assert_eq!((problem.code.as_str(), problem.failing_tests[0].name.as_str()), ("policy_tests_failed", "kim gets in"));
}

#[tokio::test]
async fn a_widening_is_shown_by_an_example_and_waits_for_a_yes() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_policy().await;
    let open = POLICY.replace("members: listed", "members: everyone");
    let problem = refusal(tenant.api.put_policy(&open, Some(1), false).await);
    assert_eq!((problem.status, problem.code.as_str()), (409, "policy_widens"));
    let example = problem.widenings[0].example.as_ref().unwrap();
    let outcome = |text| Policy::compile(text).unwrap().explain(example, chrono::Utc::now()).outcome;
    assert!(outcome(POLICY) == Outcome::Ignore && outcome(&open) != Outcome::Ignore);

    assert!(tenant.api.put_policy(&open, Some(1), true).await.unwrap().diff.widens);
    let closed_again = tenant.api.put_policy(POLICY, Some(2), false).await.unwrap().diff;
    assert!(!closed_again.widens && !closed_again.narrowings.is_empty());
}

#[tokio::test]
async fn an_editor_narrows_but_widens_by_no_route() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_policy().await;
    let editor = tenant.member(1, Role::Editor).await;
    editor.post(&tenant.path("/policy/edits"), json!({ "edits": set_tier(MEMBER, "blocked") })).await.expect(200);
    for (method, path, body) in [
        ("PUT", "/policy", POLICY.to_owned()),
        ("POST", "/policy/edits", json!({ "edits": set_tier(MEMBER, "owner") }).to_string()),
        ("POST", "/policy/revisions/1/roll-back", String::new()),
    ] {
        let request = editor.request(method, &tenant.path(&format!("{path}?widen=true")));
        let reply = editor.send(request.header(postern_api::CSRF_HEADER, "1").body(body)).await;
        reply.refused(403, "admin_must_widen");
        assert!(reply.json()["widenings"][0]["summary"].is_string());
    }
    assert_eq!(tenant.api.policy().await.unwrap().revision, 2);
}

#[tokio::test]
async fn an_edit_keeps_the_rest_of_the_text_and_decides_the_next_message() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    for _ in 0..2 {
        assert_eq!(tenant.api.edit_policy(set_tier(MEMBER, "stranger"), None, false).await.unwrap().revision, 2);
    }
    assert_eq!(tenant.api.policy().await.unwrap().text, POLICY.replace("tier: member", "tier: stranger"));
    let decision = tenant.decide(dm(1, MEMBER, "and now?")).await;
    assert_eq!((decision.outcome.as_str(), decision.revision), ("ignore", 2));

    let half_possible = [set_tier(MEMBER, "blocked"), typed(json!([{ "op": "remove_grant", "index": 3 }]))].concat();
    assert_eq!(refusal(tenant.api.edit_policy(half_possible, None, true).await).code, "edit_refused");
    assert_eq!(tenant.api.policy().await.unwrap().revision, 2);
}

#[tokio::test]
async fn a_review_says_that_a_first_channel_closes_the_rest_and_offers_the_wildcard() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_policy().await;
    let path = ["bots", "telegram", "chats", "tg:chat:-1005550001", "channels", "tg:topic:7"];
    let mut edits: Vec<Edit> = typed(json!([{ "op": "set", "path": path, "value": {} }]));
    let review = tenant.api.review(&Draft { text: None, edits: edits.clone() }).await.unwrap();
    assert!(review.base == 1 && review.text.contains("tg:topic:7") && !review.hunks.is_empty());
    assert!(review.warnings.iter().any(|warning| warning.code == "channels_without_wildcard"));

    edits.extend(review.diff.unwrap().narrowings.into_iter().find_map(|change| change.fix).unwrap().edits);
    assert_eq!(tenant.api.review(&Draft { text: None, edits }).await.unwrap().diff.unwrap().narrowings, []);

    let broken =
        tenant.api.review(&Draft { text: Some("version: 1\nbost: {}".into()), edits: Vec::new() }).await.unwrap();
    assert_eq!((broken.problems[0].line, broken.diff), (2, None));
    assert_eq!(tenant.api.policy().await.unwrap().text, POLICY);
}
