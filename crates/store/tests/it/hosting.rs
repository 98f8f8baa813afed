use postern_store::{
    DAY, HOUR, Store, bots,
    hosting::{ExportCursor, Quotas, Terms, proposals::State},
    inbox::Source,
    mcp_servers, now, providers,
    turns::Finish,
    usage::Spent,
};
use secrecy::ExposeSecret;

use crate::support::{Db, MINUTE, actor, arrival, keys};

on_both_databases!(
    the_staffs_model_follows_the_token_quota_and_a_rotation,
    reports_add_up,
    a_proposal_is_settled_once,
    an_export_and_an_erasure_cover_every_table,
    a_deletion_leaves_no_row,
    the_limit_on_mcp_servers_holds_in_a_race
);

const KIM: &str = "tg:user:7";

/// A bot that has answered Kim once, with something of Kim's in each table that can hold it.
async fn busy_bot(db: &Db) -> bots::Model {
    let (bot, holder) = (db.new_bot(1).await, db.take("worker").await.unwrap());
    db.take_in(Source::Webhook(&bot.id), &[arrival(&bot, "hello", KIM)]).await.unwrap();
    let turn = db.waiting_messages(&holder.fence, "dm", 1).await.unwrap()[0].seq;
    db.claim_turn(&holder, turn, MINUTE).await.unwrap();
    let spent = Some(Spent { bot: bot.name.clone(), chat: String::new(), tokens: 40 });
    let finish = Finish { conversation: "dm".into(), spent, ..Finish::default() };
    assert!(db.finish_turn(&holder, &bot.tenant_id, &[turn], &finish).await.unwrap());
    db.import_list(&bot.tenant_id, "paid", [(KIM.into(), None), ("tg:user:8".into(), Some(i64::MAX))].into(), &actor())
        .await
        .unwrap();
    let (tenant, id) = (&bot.tenant_id, &bot.id);
    for row in [
        format!("lines (tenant_id, bot_id, conversation, text, at) VALUES ('{tenant}', '{id}', 'dm', 'a reply', 1)"),
        format!(
            "chat_log VALUES (1, '{tenant}', '{id}', 'c', NULL, 'c', '1', '{KIM}', 'kim', 'Kim', 'member', 'hi', FALSE, FALSE, FALSE, 1, NULL)"
        ),
        format!(
            "petitions VALUES ('p', '{tenant}', '{id}', 'pairing', '{KIM}', NULL, 'Kim', '', '', '', NULL, NULL, 'closed', NULL, 1, 1)"
        ),
        format!("name_pins VALUES ('{id}', 1, 'user/kim', 'tg:user:77 {KIM}')"),
        format!("dm_choices VALUES ('{KIM}', '{tenant}', '{id}')"),
        format!("bound_guilds VALUES ('discord:guild:1', '{tenant}', '{id}', 'Guild', 1)"),
        format!("managed_bots VALUES ('{tenant}', 'new', '', '', '{KIM}', NULL, 1)"),
    ] {
        db.raw(&format!("INSERT INTO {row}")).await;
    }
    bot
}

async fn export(db: &Db, tenant: &str) -> Vec<serde_json::Value> {
    let (mut cursor, mut lines) = (ExportCursor::default(), Vec::new());
    while let Some(part) = db.export_part(tenant, &mut cursor).await.unwrap() {
        lines.extend(part.lines().map(|line| line.parse::<serde_json::Value>().unwrap()));
    }
    lines
}

async fn the_staffs_model_follows_the_token_quota_and_a_rotation(db: Db) {
    let (tenant, key) = (db.create_tenant("Acme", &actor()).await.unwrap().id, "sk-staff".into());
    let settings = providers::Settings { kind: "openai", base_url: "https://a.invalid", api_key: Some(&key) };
    db.put_hosted_model(settings, &["small".into()], &actor()).await.unwrap();
    assert_eq!(db.provider(&tenant, "hosted").await.unwrap(), None);
    let quotas = Quotas { bots: Some(1), tokens_per_month: Some(9), ..Quotas::default() };
    db.set_terms(Terms { by_invitation: true, quotas }, &actor()).await.unwrap();
    assert!(db.set_quota_overrides(&tenant, Quotas { bots: Some(3), ..Quotas::default() }, &actor()).await.unwrap());
    assert_eq!(db.quotas(&tenant).await.unwrap(), Quotas { bots: Some(3), ..quotas });

    Store::open(&db.url, keys('b', &['a'])).await.unwrap().reseal().await.unwrap();
    let rotated = Store::open(&db.url, keys('b', &[])).await.unwrap();
    let provider = rotated.provider(&tenant, "hosted").await.unwrap().unwrap();
    assert_eq!(rotated.provider_key(&provider).unwrap().unwrap().expose_secret(), "sk-staff");
    for (model, is_offered) in [("small", true), ("huge", false)] {
        assert_eq!(rotated.provider_of(&tenant, "hosted", model).await.unwrap().is_some(), is_offered);
    }
    let moved = providers::Settings { kind: "openai", base_url: "https://b.invalid", api_key: None };
    rotated.put_hosted_model(moved, &[], &actor()).await.unwrap();
    assert!(!rotated.provider(&tenant, "hosted").await.unwrap().unwrap().has_key());
}

async fn reports_add_up(db: Db) {
    let (tenant, since) = (busy_bot(&db).await.tenant_id, now() - DAY);
    for bot in [None, Some("nova")] {
        let tallies = db.tallies(&tenant, bot, since).await.unwrap();
        assert_eq!(tallies.iter().fold((0, 0), |sum, tally| (sum.0 + tally.turns, sum.1 + tally.tokens)), (1, 40));
        assert_eq!(db.tokens_by_day(&tenant, bot, since).await.unwrap()[0].1, 40);
        assert_eq!(db.tokens_by_chat(&tenant, bot, since).await.unwrap()[0].tokens, 40);
    }
    assert_eq!(db.tallies(&tenant, Some("other"), since).await.unwrap(), []);
    assert_eq!(db.turns_ended_since(&tenant, since).await.unwrap(), 1);
    assert_eq!(db.stored_bytes(&tenant).await.unwrap(), "paidtg:user:7paidtg:user:8a replyhi".len() as u64);
    assert_eq!(db.speakers(&tenant, 9).await.unwrap()[0].name, "Kim");
    assert_eq!(db.latest_events(&tenant, 9).await.unwrap(), ["{}"]);
    db.set_prices(&tenant, "{}", &actor()).await.unwrap();
    assert_eq!(db.prices(&tenant).await.unwrap().unwrap(), "{}");

    db.sweep(now()).await.unwrap();
    assert!(db.raw("SELECT id FROM petitions UNION SELECT name FROM managed_bots").await.is_empty());
}

async fn a_proposal_is_settled_once(db: Db) {
    let (tenant, by) = (db.create_tenant("Acme", &actor()).await.unwrap().id, actor());
    let id = db.propose((&tenant, "kim"), "more", "{}", &by).await.unwrap().unwrap();
    let seen = db.proposal(&tenant, &id).await.unwrap().unwrap();
    assert_eq!(db.proposals(&tenant, true, None, 9).await.unwrap().len(), 1);
    assert!(db.settle_proposal(&seen, (State::Approved, Some(2)), None, &by).await.unwrap());
    assert!(!db.settle_proposal(&seen, (State::Rejected, None), Some("no"), &by).await.unwrap());
    assert_eq!(db.proposals(&tenant, true, None, 9).await.unwrap(), []);
}

async fn an_export_and_an_erasure_cover_every_table(db: Db) {
    let tenant = busy_bot(&db).await.tenant_id;
    let holding_kim = async || {
        let lines = export(&db, &tenant).await.into_iter().filter(|line| line.to_string().contains(KIM));
        Vec::from_iter(lines.map(|line| line["table"].as_str().unwrap().to_owned()))
    };
    assert_eq!(holding_kim().await, ["dm_choices", "list_entries", "decisions", "inbox", "chat_log", "petitions"]);
    db.erase_person(&tenant, KIM, &actor()).await.unwrap();
    assert_eq!(holding_kim().await, ["audit"]);
    assert_eq!(db.raw("SELECT ids FROM name_pins").await, ["tg:user:77"]);
    assert!(
        db.raw("SELECT text FROM lines UNION SELECT person FROM managed_bots WHERE person IS NOT NULL")
            .await
            .is_empty()
    );
}

async fn a_deletion_leaves_no_row(db: Db) {
    let tenant = busy_bot(&db).await.tenant_id;
    db.delete_tenant(&tenant).await.unwrap();
    assert_eq!(db.all_tenants().await.unwrap(), []);
    db.record_incident(&tenant, "nova", "late", "", 1).await.unwrap();
    db.sweep(now() + HOUR + 1).await.unwrap();
    let tables = match db.url.starts_with("sqlite") {
        true => "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'",
        false => "SELECT CAST(tablename AS TEXT) FROM pg_tables WHERE schemaname = 'public'",
    };
    let mut left = db.raw(tables).await;
    // SQLite's full-text indexes keep rows of their own, which hold no text.
    left.retain(|table| !table.contains("_words_"));
    left.retain(|table| !["seaql_migrations", "settings", "workers"].contains(&table.as_str()));
    let rows = Vec::from_iter(left.iter().map(|table| format!("SELECT '{table}' FROM {table}")));
    assert_eq!(db.raw(&rows.join(" UNION ALL ")).await, ["audit"]);
    assert_eq!(db.raw("SELECT action FROM audit").await, ["tenant.delete"]);
}

async fn the_limit_on_mcp_servers_holds_in_a_race(db: Db) {
    let (tenant, mut racers) = (db.create_tenant("Acme", &actor()).await.unwrap().id, tokio::task::JoinSet::new());
    for number in 0..mcp_servers::MOST_SERVERS + 5 {
        let (store, tenant) = (Store::clone(&db), tenant.clone());
        racers.spawn(async move {
            let settings = mcp_servers::Settings { url: "https://a.invalid", token: None, tools: &[] };
            store.put_mcp_server((&tenant, &number.to_string()), None, settings, &actor()).await.unwrap()
        });
    }
    assert_eq!(racers.join_all().await.into_iter().filter(|saved| *saved).count(), mcp_servers::MOST_SERVERS);
}
