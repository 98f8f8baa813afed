use postern_store::{StoreError, chats::Sighting, lists, now, revisions::Draft};

use crate::support::{Db, actor, checked};

on_both_databases!(
    of_two_publications_on_one_parent_one_wins,
    a_bot_belongs_to_one_tenant,
    an_owner_code_works_for_one_message_until_it_expires,
    a_list_entry_counts_for_its_tenant_until_it_expires,
    news_of_a_chat_keeps_what_it_does_not_mention,
);

async fn of_two_publications_on_one_parent_one_wins(db: Db) {
    let tenant = db.create_tenant("Acme", &actor()).await.unwrap().id;
    let publish = async |text| {
        db.append_revision(&tenant, Draft { parent: 0, text, summary: "", widens: false }, &actor()).await.unwrap()
    };
    let (one, other) = tokio::join!(publish("one"), publish("other"));
    assert_eq!(one.xor(other), Some(1));
    assert_eq!(db.revision(&tenant, 1).await.unwrap().unwrap().text, if one.is_some() { "one" } else { "other" });
    assert_eq!(db.revisions(&tenant, None, 9).await.unwrap().len(), 1);
    let audit = db.audit(&tenant, None, 9).await.unwrap();
    assert_eq!(audit.iter().map(|entry| &entry.action).collect::<Vec<_>>(), ["policy.publish", "tenant.create"]);
}

async fn a_bot_belongs_to_one_tenant(db: Db) {
    let (first, second) = (db.new_bot(1).await.tenant_id, db.new_bot(2).await.tenant_id);
    for name in ["nova", "copy"] {
        assert!(matches!(db.put_bot(&second, name, checked(1, "token"), &actor()).await, Err(StoreError::BotTaken)));
    }
    assert!(db.delete_bot(&first, "nova", &actor()).await.unwrap());
    assert_eq!(db.slots(&first).await.unwrap(), []);
    db.put_bot(&second, "copy", checked(1, "token"), &actor()).await.unwrap();
}

async fn an_owner_code_works_for_one_message_until_it_expires(db: Db) {
    let (bot, other) = (db.new_bot(1).await, db.new_bot(2).await);
    let works = async |bot, code, key| db.use_owner_code(bot, code, "ada", key).await.unwrap().is_some();
    db.put_owner_code(&bot, "OLD", now() - 1, &actor()).await.unwrap();
    assert!(!works(&bot, "OLD", "m1").await);
    db.put_owner_code(&bot, "NEW", now() + 600_000, &actor()).await.unwrap();
    assert!(!works(&bot, "WRONG", "m2").await && !works(&other, "NEW", "m2").await);
    assert!(works(&bot, "NEW", "m3").await && works(&bot, "NEW", "m3").await);
    assert!(!works(&bot, "NEW", "m4").await);
}

async fn a_list_entry_counts_for_its_tenant_until_it_expires(db: Db) {
    let (tenant, other) = (db.new_bot(1).await.tenant_id, db.new_bot(2).await.tenant_id);
    for (member, expires_at) in [("ada", None), ("ben", Some(now() + 600_000)), ("cleo", Some(now()))] {
        let entry =
            lists::Model { tenant_id: tenant.clone(), list: "paying".into(), member: member.into(), expires_at };
        db.put_list_entry(entry, &actor()).await.unwrap();
    }
    let listed = async |tenant, member| db.is_listed(tenant, "paying", member).await.unwrap();
    assert!(listed(&tenant, "ada").await && listed(&tenant, "ben").await);
    assert!(!listed(&tenant, "cleo").await && !listed(&other, "ada").await);
    assert_eq!(db.lists(&tenant).await.unwrap()[0].entries, 3);
}

async fn news_of_a_chat_keeps_what_it_does_not_mention(db: Db) {
    let bot = db.new_bot(1).await;
    let seen = |name: &str, added_by: Option<&str>| Sighting {
        chat: "tg:chat:-1".into(),
        name: name.into(),
        kind: "group".into(),
        added_by: added_by.map(Into::into),
        bot_is_admin: None,
        size: None,
        channels: None,
    };
    db.record_chat(&bot, seen("Old", Some("ada"))).await.unwrap();
    db.record_chat(&bot, seen("New", None)).await.unwrap();
    assert_eq!(db.chats(&bot).await.unwrap()[0].name, "New");
    assert_eq!(db.roster(&bot.tenant_id, "tg:chat:-1").await.unwrap()[0].added_by.as_deref(), Some("ada"));
    db.record_leaving(&bot, "tg:chat:-1").await.unwrap();
    assert_eq!(db.roster(&bot.tenant_id, "tg:chat:-1").await.unwrap(), []);
}
