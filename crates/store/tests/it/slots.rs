use postern_store::{StoreError, slots::Condition};

use crate::support::{Db, actor, arrival, checked};

on_both_databases!(
    a_slot_is_taken_only_from_a_silent_holder_who_then_writes_nothing,
    of_two_workers_that_saw_the_same_epoch_one_wins,
    a_parked_slot_waits_for_a_new_token_and_a_late_report_does_not_park_it_again,
    saving_a_bot_unchanged_restarts_nothing_and_another_bots_token_resets_the_cursor,
    shards_only_grow_and_new_ones_start_from_the_first_cursor,
    slots_are_settled_until_anything_about_one_changes,
);

async fn a_slot_is_taken_only_from_a_silent_holder_who_then_writes_nothing(db: Db) {
    let bot = db.new_bot(1).await;
    let first = db.take("first").await.unwrap();
    db.bring(&first, "7", &[]).await.unwrap();
    assert!(db.take("second").await.is_none());

    db.silence_worker("first").await;
    let second = db.take("second").await.unwrap();
    let late = db.bring(&first, "8", &[arrival(&bot, "m8", "ada")]).await;
    assert!(matches!(late, Err(StoreError::Fenced)));
    db.release_slot(&bot.id, 0, "first").await.unwrap();
    let slot = &db.all_slots().await.unwrap()[0];
    assert_eq!((slot.holder.as_deref(), slot.cursor.as_deref()), (Some("second"), Some("7")));
    assert_eq!(db.waiting_messages(&second.fence, "dm", 9).await.unwrap(), []);
}

async fn of_two_workers_that_saw_the_same_epoch_one_wins(db: Db) {
    db.new_bot(1).await;
    let seen = &db.wanted_slots().await.unwrap()[0];
    let (one, other) = tokio::join!(db.take_slot(seen, "one"), db.take_slot(seen, "other"));
    assert_ne!(one.unwrap().is_some(), other.unwrap().is_some());
}

async fn a_parked_slot_waits_for_a_new_token_and_a_late_report_does_not_park_it_again(db: Db) {
    let bot = db.new_bot(1).await;
    let holder = db.take("worker").await.unwrap();
    let revoked = Condition { state: "token_revoked".into(), finding: None, latency_ms: None, parked: true };
    assert!(db.report_condition(&holder.fence, 0, &revoked).await.unwrap());
    assert_eq!(db.wanted_slots().await.unwrap(), []);

    db.put_bot(&bot.tenant_id, "nova", checked(1, "new token"), &actor()).await.unwrap();
    assert!(!db.report_condition(&holder.fence, 0, &revoked).await.unwrap());
    assert_eq!(db.wanted_slots().await.unwrap().len(), 1);
}

async fn saving_a_bot_unchanged_restarts_nothing_and_another_bots_token_resets_the_cursor(db: Db) {
    let bot = db.new_bot(1).await;
    let holder = db.take("worker").await.unwrap();
    db.bring(&holder, "900", &[]).await.unwrap();
    let after_saving = async |id, token| {
        db.put_bot(&bot.tenant_id, "nova", checked(id, token), &actor()).await.unwrap();
        let slot = db.all_slots().await.unwrap().remove(0);
        (slot.generation, slot.cursor)
    };
    assert_eq!(after_saving(1, "token").await, (0, Some("900".into())));
    assert_eq!(after_saving(1, "rotated").await, (1, Some("900".into())));
    assert_eq!(after_saving(2, "another's").await, (2, None));
    assert!(matches!(db.bring(&holder, "901", &[]).await, Err(StoreError::Fenced)));
}

async fn shards_only_grow_and_new_ones_start_from_the_first_cursor(db: Db) {
    let bot = db.new_bot(1).await;
    db.bring(&db.take("worker").await.unwrap(), "session", &[]).await.unwrap();
    assert!(db.raise_shards(&bot, 3, &actor()).await.unwrap());
    assert!(!db.raise_shards(&bot, 2, &actor()).await.unwrap());
    let slots = db.slots(&bot.tenant_id).await.unwrap();
    let shapes: Vec<_> = slots.iter().map(|slot| (slot.shard, slot.shards, slot.cursor.as_deref().unwrap())).collect();
    assert_eq!(shapes, [(0, 3, "session"), (1, 3, "session"), (2, 3, "session")]);
}

async fn slots_are_settled_until_anything_about_one_changes(db: Db) {
    let bot = db.new_bot(1).await;
    assert!(!db.slots_are_settled("other", &[]).await.unwrap());
    db.take("holder").await.unwrap();
    db.report_revision(&bot.tenant_id, "holder", 0).await.unwrap();
    let slot = db.all_slots().await.unwrap().remove(0);
    assert!(!db.slots_are_settled("holder", &[]).await.unwrap());
    for (table, change, back) in [
        ("slots", "generation = generation + 1", "generation = generation - 1"),
        ("slots", "epoch = epoch + 1", "epoch = epoch - 1"),
        ("slots", "holder = NULL", "holder = 'holder'"),
        ("slots", "pinned_to = 'other'", "pinned_to = NULL"),
        ("slots", "parked = TRUE", "parked = FALSE"),
        ("tenants", "suspended = TRUE", "suspended = FALSE"),
        ("tenants", "revision = 1", "revision = 0"),
    ] {
        assert!(db.slots_are_settled("holder", &[&slot]).await.unwrap(), "before {change}");
        db.raw(&format!("UPDATE {table} SET {change}")).await;
        assert!(!db.slots_are_settled("holder", &[&slot]).await.unwrap(), "after {change}");
        db.raw(&format!("UPDATE {table} SET {back}")).await;
    }
    assert!(db.slots_are_settled("other", &[]).await.unwrap());
    db.silence_worker("holder").await;
    assert!(!db.slots_are_settled("other", &[]).await.unwrap());
}
