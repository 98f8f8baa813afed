use postern_store::{
    Actor, bots,
    chat_log::{self, Change, Key},
    kept::{Kept, Kind, Model},
    sources::{Place, Source, Sources},
};

use crate::support::Db;

on_both_databases!(
    a_search_follows_edits_and_stays_in_its_tenant,
    a_deletion_takes_what_came_from_it_and_refuses_latecomers,
    a_full_shelf_takes_only_replacements,
    an_erasure_takes_what_others_made_of_a_persons_words,
    sources_follow_a_group_to_its_new_id,
);

const LINE: (Kind, &str) = (Kind::Memory, "line");

fn memory(bot: &bots::Model, text: &str, sources: Sources) -> Model {
    Model::new(&bot.tenant_id, LINE.0, LINE.1, text, &sources)
}

fn key(bot: &bots::Model) -> Key {
    Key { bot_id: bot.id.clone(), conversation: "room".into(), message: "7".into() }
}

#[rustfmt::skip]
fn said(bot: &bots::Model, text: &str) -> Change {
    Change::Add(Box::new(chat_log::Model {
        seq: 0, tenant_id: bot.tenant_id.clone(), bot_id: bot.id.clone(), chat: "tg:chat:-1".into(), channel: None,
        conversation: "room".into(), message: "7".into(), sender: "tg:user:5".into(), username: String::new(),
        name: String::new(), tier: "member".into(), text: Some(text.into()), overheard: true, edited: false,
        deleted: false, sources: None, at: postern_store::now(),
    }))
}

async fn texts(db: &Db, bot: &bots::Model) -> Vec<String> {
    db.kept_on(&bot.tenant_id, &[LINE], 10).await.unwrap().into_iter().map(|item| item.text).collect()
}

async fn a_search_follows_edits_and_stays_in_its_tenant(db: Db) {
    let (bot, other) = (db.new_bot(1).await, db.new_bot(2).await);
    db.change_chat_log(&[said(&bot, "Write to ada@example.org\0 about Refunds"), said(&other, "refunds")])
        .await
        .unwrap();
    let hits = async |query| db.search_chat_log(&bot.id, None, query, 10).await.unwrap().len();
    for (query, count) in [("REFUND", 1), ("example", 1), ("ref", 0), ("' OR 1 & \"( NEAR refunds:*\0", 1), ("*", 0)] {
        assert_eq!(hits(query).await, count, "{query}");
    }
    db.change_chat_log(&[Change::Edit { key: key(&bot), text: "привет".into(), line: String::new() }]).await.unwrap();
    assert_eq!((hits("refunds").await, hits("привет").await), (0, 1));
    db.change_chat_log(&[Change::Delete(key(&bot))]).await.unwrap();
    assert_eq!(hits("привет").await, 0);

    for (bot, text) in [(&bot, "refunds take a week"), (&bot, "a week off"), (&other, "refunds take a week")] {
        db.keep(&memory(bot, text, Sources::new())).await.unwrap();
    }
    let found = db.search_kept(&bot.tenant_id, &[LINE], "refunds week", 10).await.unwrap();
    assert_eq!(found.iter().map(|item| item.text.as_str()).collect::<Vec<_>>(), ["refunds take a week", "a week off"]);
    assert_eq!(db.search_kept(&bot.tenant_id, &[(Kind::Fact, "line")], "week", 10).await.unwrap(), []);
}

async fn a_deletion_takes_what_came_from_it_and_refuses_latecomers(db: Db) {
    let (bot, other, message) =
        (db.new_bot(1).await, db.new_bot(2).await, Sources::from([Source::message("room", "7")]));
    let (first, root) = (memory(&bot, "first", message.clone()), memory(&bot, "root", Sources::new()));
    let (second, leaf) = (memory(&bot, "second", first.sources()), memory(&bot, "leaf", root.sources()));
    for item in [&first, &second, &root, &leaf, &memory(&other, "theirs", message)] {
        assert_eq!(db.keep(item).await.unwrap(), Kept::Yes);
    }
    db.change_chat_log(&[Change::Delete(key(&bot))]).await.unwrap();
    assert_eq!([texts(&db, &bot).await, texts(&db, &other).await], [vec!["leaf", "root"], vec!["theirs"]]);
    assert_eq!(db.keep(&second).await.unwrap(), Kept::SourceGone);
    assert!(!db.forget(&other.tenant_id, &root.id).await.unwrap());
    assert!(db.forget(&bot.tenant_id, &root.id).await.unwrap());
    assert_eq!(texts(&db, &bot).await, Vec::<String>::new());
}

async fn a_full_shelf_takes_only_replacements(db: Db) {
    let bot = db.new_bot(1).await;
    let binding = |name: u64| Model { kind: Kind::Binding, name: name.to_string(), ..memory(&bot, "", Sources::new()) };
    for name in 0..Kind::Binding.most_on_a_shelf() {
        assert_eq!(db.keep(&binding(name)).await.unwrap(), Kept::Yes);
    }
    assert_eq!(
        [db.keep(&binding(99)).await.unwrap(), db.keep(&binding(0)).await.unwrap()],
        [Kept::ShelfFull, Kept::Yes]
    );
}

async fn an_erasure_takes_what_others_made_of_a_persons_words(db: Db) {
    let bot = db.new_bot(1).await;
    db.change_chat_log(&[said(&bot, "hello")]).await.unwrap();
    let plain = |text| memory(&bot, text, Sources::new());
    for item in [
        memory(&bot, "from their message", [Source::message("room", "7")].into()),
        Model { author: "tg:user:5".into(), ..plain("their own") },
        Model { name: "tg:user:5/1".into(), ..plain("about them") },
        Model { name: "tg:user:55/1".into(), ..plain("about someone else") },
    ] {
        db.keep(&item).await.unwrap();
    }
    db.erase_person(&bot.tenant_id, "tg:user:5", &Actor::named("test")).await.unwrap();
    assert_eq!(texts(&db, &bot).await, ["about someone else"]);
}

async fn sources_follow_a_group_to_its_new_id(db: Db) {
    let bot = db.new_bot(1).await;
    let chats = |ids: [&str; 2]| Sources::from(ids.map(|id| Source::Place(Place::whole(id.parse().unwrap()))));
    let skill = Model::new(&bot.tenant_id, Kind::Skill, "tg:chat:-1", "", &chats(["tg:chat:-1", "tg:chat:-12"]));
    db.keep(&skill).await.unwrap();
    db.record_move(&bot, ["tg:chat:-1", "old"], ["tg:chat:-1001", "new"]).await.unwrap();
    let moved = db.kept(&bot.tenant_id, &skill.id).await.unwrap().unwrap();
    assert_eq!(moved.shelf, "tg:chat:-1001");
    assert!(moved.sources().is_superset(&chats(["tg:chat:-1001", "tg:chat:-12"])));
}
