use postern_migrations::Migrator;
use postern_store::{
    Store, StoreError,
    chat_log::{self, Change, KEPT},
    intents::Intent,
    new_id, now,
    tasks::{Begun, Hold, Model, Progress, State},
};
use sea_orm::{ConnectionTrait, Database};
use sea_orm_migration::MigratorTrait;

use crate::support::{Db, MINUTE, actor, arrival, keys};

on_both_databases!(an_intent_needs_the_claim_the_revision_and_an_untouched_task, the_chat_log_is_capped_for_each_chat);

async fn an_intent_needs_the_claim_the_revision_and_an_untouched_task(db: Db) {
    let bot = db.new_bot(1).await;
    let holder = db.take("first").await.unwrap();
    db.bring(&holder, "1", &[arrival(&bot, "m1", "ada")]).await.unwrap();
    let turn = db.waiting_messages(&holder.fence, "dm", 1).await.unwrap()[0].seq;
    db.claim_turn(&holder, turn, MINUTE).await.unwrap();
    let (hold, text) = (Hold { claimant: &holder, turn, longest: MINUTE }, String::new);
    #[rustfmt::skip]
    let task = Model {
        id: new_id(), tenant_id: bot.tenant_id.clone(), bot_id: bot.id.clone(), bot: bot.name.clone(), shard: 0, turn,
        queue: "dm".into(), conversation: "dm".into(), requester: "ada".into(), requester_name: text(), place: text(),
        title: "\0".into(), request: text(), asks: false,
        collaborators: text(), co_steered: false,
        state: State::Running, progress: text(), steering: text(),
        tokens: 0, created_at: now(), updated_at: now(),
    };
    db.start_task(hold, &task).await.unwrap();
    let begin = async |seen: &Model, revision, id, chat| {
        let intent = Intent { id, tenant: &bot.tenant_id, chat, action: "ban_member", longest: MINUTE };
        db.begin_call(hold, (seen, revision), &Progress::default(), intent).await
    };

    assert_eq!(begin(&task, 7, "a", "guild").await.unwrap(), Begun::Outdated);
    assert_eq!(begin(&task, 0, "a", "guild").await.unwrap(), Begun::Yes);
    assert_eq!(begin(&task, 0, "a", "elsewhere").await.unwrap(), Begun::Busy);
    assert_eq!(begin(&task, 0, "b", "guild").await.unwrap(), Begun::Busy);
    db.steer_task(&task, postern_store::tasks::Steer { text: "wait", ..Default::default() }).await.unwrap();
    assert_eq!(begin(&task, 0, "b", "elsewhere").await.unwrap(), Begun::Outdated);

    // While its first turn could be taken over, it must stay, or that would start it afresh.
    assert!(db.stop_task(&task, &actor()).await.unwrap() && !db.forget_task(&task).await.unwrap());
    db.silence_worker("first").await;
    assert!(db.claim_turn(&db.take("second").await.unwrap(), turn, MINUTE).await.unwrap());
    assert!(matches!(begin(&task, 0, "b", "elsewhere").await, Err(StoreError::Fenced)));
}

async fn the_chat_log_is_capped_for_each_chat(db: Db) {
    let bot = db.new_bot(1).await;
    #[rustfmt::skip]
    let line = |chat: &str, number: i64| Change::Add(Box::new(chat_log::Model {
        seq: 0, tenant_id: bot.tenant_id.clone(), bot_id: bot.id.clone(), chat: chat.into(), channel: None,
        conversation: chat.into(), message: number.to_string(), sender: "ada".into(), username: "Ada".into(),
        name: "\0".into(), tier: "member".into(), text: None, overheard: true, edited: false, deleted: false, sources: None, at: now(),
    }));
    let lines: Vec<_> = [line("calm", 0)].into_iter().chain((0..KEPT + 5).map(|number| line("busy", number))).collect();
    db.change_chat_log(&lines).await.unwrap();
    let busy = db.chat_log(&bot.id, "busy", None, 5000).await.unwrap();
    assert_eq!((busy.len(), busy.last().unwrap().message.as_str()), (KEPT as usize, "5"));
    assert_eq!(db.chat_log(&bot.id, "calm", None, 5000).await.unwrap().len(), 1);
    db.sweep(now() + 31 * postern_store::DAY).await.unwrap();
    assert_eq!(db.bearers_of(&bot, "ada").await.unwrap(), Vec::<String>::new());
}

#[tokio::test]
async fn what_the_first_release_stored_opens_whole() {
    let directory = tempfile::tempdir().unwrap();
    let sqlite = format!("sqlite://{}/old.db?mode=rwc", directory.path().display());
    for url in [sqlite, postern_test_services::Postgres::shared().create_database()] {
        let old = Database::connect(&url).await.unwrap();
        Migrator::up(&old, Some(2)).await.unwrap();
        let rows = "INSERT INTO tenants (id, name, created_at, suspended, revision, sandbox_key) VALUES ('t', 'Acme', 0, FALSE, 0, 'k');
            INSERT INTO bots (id, tenant_id, name, platform, platform_id, username, sandbox, token, hears_everything,
                invite_url, findings, created_at) VALUES ('b', 't', 'nova', 'telegram', 'tg:user:1', 'u', FALSE, '', TRUE, '', '[]', 0);
            INSERT INTO lines (tenant_id, bot_id, conversation, sender, text, at) VALUES ('t', 'b', 'dm', 'ada', 'hello', 0);
            INSERT INTO outbox (tenant_id, bot_id, shard, conversation, turn, chunk, nonce, state, doubts, created_at)
                VALUES ('t', 'b', 0, 'dm', 1, 'unsent', 'n', 'waiting', 0, 0)";
        old.execute_unprepared(rows).await.unwrap();
        old.close().await.unwrap();

        let store = Store::open(&url, keys('a', &[])).await.unwrap();
        let fence = postern_store::Fence { bot_id: "b".into(), shard: 0, epoch: 0 };
        assert_eq!(store.tenant("t").await.unwrap().unwrap().name, "Acme");
        assert_eq!(store.lines(&fence, "dm").await.unwrap()[0].text, "hello");
        assert_eq!(store.next_reply(&fence, "dm").await.unwrap().unwrap().chunk, "unsent");
    }
}
