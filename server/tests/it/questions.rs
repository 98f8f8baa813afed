//! What can be asked of a policy.

use postern_api::{ImportFile, ImportSource};
use postern_policy::{Outcome, Tier};
use serde_json::json;

use crate::support::{App, GROUP, POLICY, Tenant, joined_group, refusal, typed};

async fn warnings(tenant: &Tenant<'_>) -> Vec<String> {
    tenant.api.warnings().await.unwrap().into_iter().map(|warning| warning.code).collect()
}

#[tokio::test]
async fn an_event_is_explained_under_the_policy_in_force_or_a_draft() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_policy().await;
    let event = json!({ "bot": "telegram", "sender": { "id": "tg:user:7003" }, "text": "hi" });
    let explain = async |text: Option<&str>| tenant.api.explain(&typed(json!({ "event": event, "text": text }))).await;

    let now = explain(None).await.unwrap();
    assert!(now.outcome == Outcome::Ignore && now.tier == Tier::Stranger && !now.trace.is_empty());
    assert_eq!(explain(Some(&POLICY.replace("7002", "7003"))).await.unwrap().outcome, Outcome::Answer);
    assert_eq!(refusal(explain(Some("version: 1\nbost: {}")).await).problems[0].line, 2);
    assert_eq!(tenant.decisions().await, []);
}

#[tokio::test]
async fn who_can_answers_for_a_place_and_for_a_person() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_policy().await;
    let place = typed(json!({ "bot": "telegram", "chat": format!("tg:chat:{GROUP}") }));
    let admitted = tenant.api.who_at(&place).await.unwrap().admitted;
    let mut people = Vec::from_iter(admitted.iter().map(|access| (access.example.sender.id.to_string(), access.tier)));
    people.sort();
    assert_eq!(people, [("tg:user:7001".to_owned(), Tier::Owner), ("tg:user:7002".to_owned(), Tier::Member)]);

    for (person, places) in [
        (json!({ "id": "tg:user:7002" }), 2),
        (json!({ "id": "tg:user:7003" }), 0),
        (json!({ "id": "tg:user:7003", "facts": { "list:subscribers": true } }), 1),
    ] {
        assert_eq!(tenant.api.where_for(&typed(person.clone())).await.unwrap().admitted.len(), places, "{person}");
    }
}

#[tokio::test]
async fn the_doctor_knows_what_the_bot_can_do_on_its_platform() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    let policy = POLICY.replace("list:subscribers", &format!("member-of:tg:chat:{GROUP}"));
    tenant.api.put_policy(&policy, None, true).await.unwrap();
    assert_eq!(warnings(&tenant).await, [""; 0]);

    tenant.world.configure("telegram", typed(json!({ "privacy_mode": true }))).unwrap();
    tenant.api.restart_bot("telegram").await.unwrap();
    tenant.deliver(joined_group(GROUP, "Club", "member")).await.expect(200);
    assert_eq!(warnings(&tenant).await, ["bot_not_admin", "bot_cannot_hear"]);
    tenant.deliver(joined_group(GROUP, "Club", "administrator")).await.expect(200);
    assert_eq!(warnings(&tenant).await, [""; 0]);
}

#[tokio::test]
async fn an_import_gives_a_policy_and_notes_and_keeps_nothing() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    let text =
        r#"{ channels: { telegram: { botToken: "123:imported-secret", dmPolicy: "allowlist", allowFrom: [7002] } } }"#;
    let imported = tenant.api.import(&ImportFile { source: ImportSource::Openclaw, text: text.into() }).await.unwrap();
    assert!(
        imported.policy.contains("tg:user:7002") && imported.notes.iter().any(|note| note.key.contains("botToken"))
    );
    assert!(postern_policy::Policy::compile(&imported.policy).is_ok());
    assert!(![format!("{imported:?}"), app.stored()].concat().contains("imported-secret"));
    assert_eq!(tenant.api.policy().await.unwrap().revision, 0);

    for source in [ImportSource::Openclaw, ImportSource::Omnislash, ImportSource::Sophia] {
        let problem = refusal(tenant.api.import(&ImportFile { source, text: "{ channels: [".into() }).await);
        assert_eq!((problem.status, problem.code.as_str()), (422, "import_failed"));
    }
}
