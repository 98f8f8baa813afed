use postern_store::{
    accounts::{NewToken, Role},
    chats::Sighting,
    hosting::{SlotCounts, TokenScope, Window},
    inbox::Source,
    providers,
    slots::Condition,
};

use crate::support::{Db, actor, arrival};

on_both_databases!(a_tenants_collections_go_on_after_a_row, the_staffs_lists_are_searched_paged_and_counted);

fn after(name: &str, id: &str) -> Window {
    Window { after: (name.into(), id.into()), rows: Some(1) }
}

async fn a_tenants_collections_go_on_after_a_row(db: Db) {
    let (bot, user) = (db.new_bot(1).await, db.operator().await.unwrap());
    let (tenant, mut tokens) = (&bot.tenant_id, Vec::new());
    for id in ["a", "b", "c"] {
        let (chat, name, kind) = (id.into(), "same".into(), "group".into());
        let seen = Sighting { chat, name, kind, added_by: None, bot_is_admin: None, size: None, channels: None };
        db.record_chat(&bot, seen).await.unwrap();
        db.bind_guild(&bot, id, "same", &actor()).await.unwrap();
        let settings = providers::Settings { kind: "openai", base_url: "https://a.invalid", api_key: None };
        db.put_provider(tenant, id, settings, &actor()).await.unwrap();
        db.import_list(tenant, id, [("tg:user:1".into(), None)].into(), &actor()).await.unwrap();
        let token = NewToken { name: id, role: Role::Viewer, expires_at: None };
        tokens.push(db.create_api_token(tenant, &user, token, &actor()).await.unwrap().id);
    }
    let (all, second) = (Window::default(), after("same", "a"));
    assert_eq!(db.chats_in(&bot, None, &second).await.unwrap(), db.chats_in(&bot, Some("b"), &all).await.unwrap());
    assert_eq!(db.bound_guilds_in(tenant, &second).await.unwrap(), db.bound_guilds(tenant).await.unwrap()[1..2]);
    assert_eq!(db.providers_in(tenant, &after("a", "")).await.unwrap(), db.providers(tenant).await.unwrap()[1..2]);
    assert_eq!(db.bots_in(tenant, &all).await.unwrap(), std::slice::from_ref(&bot));
    assert_eq!(db.bots_in(tenant, &after("nova", "")).await.unwrap(), []);
    assert_eq!(db.lists_in(tenant, &after("a", "")).await.unwrap()[0].list, "b");
    let [own, others] = [user.id.as_str(), "another"].map(|maker| TokenScope { maker: Some(maker), id: None });
    assert_eq!(db.api_tokens_in(tenant, own, &after("", &tokens[0])).await.unwrap()[0].name, "b");
    assert_eq!(db.api_tokens_in(tenant, others, &all).await.unwrap(), []);
}

async fn the_staffs_lists_are_searched_paged_and_counted(db: Db) {
    let (bot, holder) = (db.new_bot(1).await, db.take("worker").await.unwrap());
    let connected = Condition { state: "connected".into(), finding: None, latency_ms: None, parked: false };
    assert!(db.report_condition(&holder.fence, 0, &connected).await.unwrap());
    db.take_in(Source::Webhook(&bot.id), &[arrival(&bot, "hello", "tg:user:7")]).await.unwrap();
    let other = db.new_bot(2).await;
    db.raise_shards(&other, 11, &actor()).await.unwrap();
    db.create_tenant("100% Club_house!", &actor()).await.unwrap();

    let all = Window::default();
    for (wanted, count) in [("", 3), (" ACME ", 2), ("%", 1), ("club house!", 1), ("a_me", 0), (&bot.tenant_id, 1)] {
        assert_eq!(db.tenants_in(wanted, &all).await.unwrap().len(), count, "{wanted}");
    }
    let next = db.tenants_in("", &after("", &bot.tenant_id)).await.unwrap();
    assert_eq!((next.len(), &next[0].id, next[0].bots), (1, &other.tenant_id, 1));
    assert_eq!(db.slots_in("", &after(&other.id, "9")).await.unwrap()[0].shard, 10);
    let up = db.slots_in("Connected", &all).await.unwrap();
    assert_eq!((up.len(), &up[0].bot_id, up[0].inbox, up[0].outbox), (1, &bot.id, 1, 0));
    assert_eq!(db.slot_counts().await.unwrap(), SlotCounts { slots: 12, connected: 1, behind: 0, queued: 1 });
    assert_eq!(db.slots_held("worker").await.unwrap(), 1);

    db.silence_worker("worker").await;
    assert_eq!(db.slots_in("connecting", &all).await.unwrap().len(), 12);
}
