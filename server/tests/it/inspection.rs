//! What the forms, the matrix and the simulator ask of a draft.

use postern_api::{MatrixQuery, Paging, WorkingDraft};
use postern_policy::{Outcome, Tier, Verdict};
use postern_store::chats::Sighting;
use serde_json::{Value, json};

use crate::support::{App, GROUP, MEMBER, STRANGER, in_group, page, refusal, typed};

fn setting(fields: &[(&str, Value)]) -> WorkingDraft {
    let set =
        |(path, value): &(&str, Value)| json!({ "op": "set", "path": Vec::from_iter(path.split('.')), "value": value });
    typed(json!({ "edits": Vec::from_iter(fields.iter().map(set)) }))
}

#[tokio::test]
async fn each_field_names_its_level_and_what_a_reset_would_give() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_policy().await;
    let draft = setting(&[
        ("default", json!({ "engage": "always", "members": "everyone", "enabled": false })),
        ("bots.telegram.default.enabled", json!(true)),
    ]);
    let chat = format!("tg:chat:{GROUP}");
    let places = json!([{ "bot": "telegram", "chat": chat }, { "bot": "telegram", "chat": chat, "channel": "tg:topic:5" }, { "bot": "telegram", "dm": true }]);
    let rules = tenant.api.rules(&draft, typed(places)).await.unwrap();
    let field = |place: usize, name| {
        let field = rules[place].fields.iter().find(|field| field.name == name).unwrap();
        json!([field.value, field.level, field.set_here, field.inherited, field.inherited_level])
    };
    assert_eq!(field(0, "members"), json!([["listed"], "chat", true, ["everyone"], "default"]));
    assert_eq!(field(0, "engage"), json!(["always", "default", false, "always", "default"]));
    assert_eq!(field(0, "enabled"), json!([false, "default", false, false, "default"]));
    assert_eq!(field(1, "agent"), json!(["assistant", "chat", false, "assistant", "chat"]));
    assert_eq!(field(2, "agent"), json!(["assistant", "bot.dm", true, "none", "built-in"]));
    assert_eq!((rules[0].has_entry, rules[1].has_entry), (true, false));
    assert_eq!(rules[1].path, ["bots", "telegram", "chats", &chat, "channels", "tg:topic:5"]);
    assert_eq!(refusal(tenant.api.rules(&draft, typed(json!([{ "bot": "other" }]))).await).status, 404);
}

#[tokio::test]
async fn a_draft_with_problems_still_shows_what_it_writes() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_policy().await;
    let view = tenant.api.view_draft(&setting(&[("default.engage", json!("often"))])).await.unwrap();
    assert_eq!((view.base, view.document, view.problems.len()), (1, None, 1));
    assert_eq!(view.written.unwrap()["default"], json!({ "engage": "often" }));
    let live = tenant.api.view_draft(&WorkingDraft::default()).await.unwrap();
    assert_eq!(live.document.unwrap(), tenant.api.policy_document().await.unwrap());
}

#[tokio::test]
async fn an_agents_reach_and_the_matrix_show_before_saving() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_policy().await;
    let draft = setting(&[
        ("agents.assistant.capabilities", json!(["moderation:*", "pins:read"])),
        ("agents.assistant.memory", json!({ "write": "club" })),
        ("agents.scribe", json!({ "model": "main/scripted", "memory": { "read": ["club"] } })),
    ]);
    let agents = tenant.api.agent_reach(&draft).await.unwrap();
    let held = Vec::from_iter(agents[0].capabilities.iter().map(|held| (held.name.as_str(), held.off_for.len())));
    assert_eq!(held, [("pins:read", 0), ("moderation:timeout", 1), ("moderation:kick", 1), ("moderation:ban", 1)]);
    assert_eq!(
        json!([agents[0].read_by, agents[0].reads_from, agents[1].reads_from]),
        json!([["scribe"], [], ["assistant"]])
    );

    let query = MatrixQuery { draft, bot: None };
    let first = tenant.api.matrix(&query, &page(1, None)).await.unwrap();
    let second = tenant.api.matrix(&query, &page(1, first.next)).await.unwrap();
    assert!(first.items[0].place.dm && second.next.is_none());
    let admitted = second.items[0].admissions.admitted.iter();
    let may_read = Vec::from_iter(admitted.map(|access| (access.tier, access.capabilities.get("pins:read").copied())));
    assert_eq!(may_read, [(Tier::Owner, Some(Verdict::Allow)), (Tier::Member, None)]);
}

#[tokio::test]
async fn the_simulator_reads_lists_and_its_result_can_be_kept_as_a_test() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_policy().await;
    tenant.raw.put(&tenant.path("/lists/subscribers/tg:user:7003"), json!({})).await.expect(200);
    let dm = json!({ "bot": "telegram", "sender": { "id": "tg:user:7003" }, "text": "no: #1" });
    let mut draft = WorkingDraft::default();
    for (event, outcome) in
        [(dm.clone(), Outcome::Answer), (dm, Outcome::Answer), (in_group(STRANGER, "hi"), Outcome::Ignore)]
    {
        let result = tenant.api.simulate(&draft, typed(event)).await.unwrap();
        assert_eq!((result.decision.outcome, result.unanswered.len()), (outcome, 0));
        draft.edits.push(result.keep_as_test);
    }
    let review = tenant.api.review_draft(&draft).await.unwrap();
    assert_eq!((review.problems, review.failing_tests), (vec![], vec![]));
    draft.edits.extend(setting(&[("bots.telegram.dm.members", json!(["member-of:tg:chat:-5"]))]).edits);
    assert_eq!(tenant.api.review_draft(&draft).await.unwrap().failing_tests.len(), 2);
    let dm = typed(json!({ "bot": "telegram", "sender": { "id": format!("tg:user:{STRANGER}") } }));
    assert_eq!(tenant.api.simulate(&draft, dm).await.unwrap().unanswered, ["member-of:tg:chat:-5"]);
}

#[tokio::test]
async fn the_directory_names_and_finds_those_who_were_seen() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    let mut with_role = in_group(STRANGER, "hi");
    with_role["sender"] = json!({ "id": "discord:user:5", "name": "Zoë", "roles": ["discord:role:9"] });
    app.log(&tenant, [in_group(MEMBER, "hi"), in_group(MEMBER, "again"), with_role]).await;
    let found = async |filter| {
        let entries = tenant.api.directory(&typed(filter), &Paging::default()).await.unwrap().items;
        Vec::from_iter(entries.iter().map(|entry| format!("{} {} / {}", entry.id, entry.name, entry.detail)))
    };
    assert_eq!(found(json!({ "kind": "person" })).await.len(), 2);
    assert_eq!(found(json!({ "kind": "person", "q": "@ZOË" })).await, ["discord:user:5 Zoë / Zoë"]);
    assert_eq!(found(json!({ "kind": "role" })).await, ["discord:role:9  / held by Zoë"]);
    assert_eq!(
        found(json!({ "ids": "tg:topic:1,tg:user:7002" })).await,
        ["tg:topic:1 general / Club", "tg:user:7002 user7002 / user7002"]
    );
    tenant.raw.get(&tenant.path("/directory?ids=ada")).await.refused(400, "bad_request");
}

#[tokio::test]
async fn the_directory_has_discords_names_for_roles_or_else_their_holders() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    tenant.api.put_bot("discord", &tenant.settings("discord")).await.unwrap();
    let (bot, guild) = (tenant.stored_bot("discord").await, tenant.world.chat("guild").unwrap());
    let moderators = &guild.roles.iter().find(|role| role.name == "moderators").unwrap().id;
    // Discord refuses to tell of the second guild.
    for (chat, role) in [(guild.id.as_str(), moderators.as_str()), ("discord:guild:5", "discord:role:9")] {
        let (name, kind) = ("Club".into(), "guild".into());
        let seen =
            Sighting { chat: chat.into(), name, kind, added_by: None, bot_is_admin: None, size: None, channels: None };
        app.store().record_chat(&bot, seen).await.unwrap();
        let sender = json!({ "id": "discord:user:5", "name": "Zoë", "roles": [role] });
        app.log(&tenant, [json!({ "bot": "telegram", "sender": sender, "chat": { "id": chat } })]).await;
    }
    let found = async |q: &str| {
        let filter = typed(json!({ "kind": "role", "q": q }));
        let entries = tenant.api.directory(&filter, &Paging::default()).await.unwrap().items;
        Vec::from_iter(entries.iter().map(|entry| format!("{} {} / {}", entry.id, entry.name, entry.detail)))
    };
    assert_eq!(found("@Moder").await, [format!("{moderators} moderators / Club")]);
    assert!(found("club").await.len() > 1, "the roles that no speaker holds are offered too");
    assert_eq!(found("held by").await, ["discord:role:9  / held by Zoë"]);
    assert_eq!(found("everyone").await, [""; 0]);
}
