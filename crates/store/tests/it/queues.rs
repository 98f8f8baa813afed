use std::{collections::BTreeSet, future::poll_fn, task::Poll, time::Duration};

use futures_util::{FutureExt, future::join_all};
use postern_store::{
    Claimant, DAY, StoreError, bots,
    decisions::Filter,
    inbox::{SENDER_LIMIT, Taken},
    intents::Receipt,
    lines::{KEPT, Line},
    now,
    outbox::Attempt,
    turns::Finish,
    usage::Spent,
};

use crate::support::{Db, MINUTE, arrival};

on_both_databases!(
    a_redelivery_adds_neither_a_message_nor_a_decision,
    one_sender_cannot_fill_a_conversations_queue,
    writes_that_come_together_stand_or_fall_alone,
    a_turn_outlives_its_slot_but_not_its_worker,
    a_reply_is_unsure_only_after_an_attempt_that_may_have_arrived,
    a_conversation_keeps_its_newest_lines_whatever_they_hold,
    turn_after_turn_the_oldest_lines_go_and_all_is_counted,
    replies_are_due_before_messages_and_tell_what_is_behind_them,
    decisions_are_recorded_whole_in_any_number,
    a_dropped_read_leaves_later_ones_their_own_rows,
    one_intent_is_open_at_a_time_until_its_deadline,
    a_sweep_takes_only_what_has_aged_out,
);

/// A bot whose holder has one message waiting.
async fn one_message(db: &Db) -> (bots::Model, Claimant, i64) {
    let bot = db.new_bot(1).await;
    let holder = db.take("first").await.unwrap();
    db.bring(&holder, "1", &[arrival(&bot, "m1", "ada")]).await.unwrap();
    let seq = db.waiting_messages(&holder.fence, "dm", 1).await.unwrap()[0].seq;
    (bot, holder, seq)
}

fn answer(text: &str) -> Finish {
    Finish {
        conversation: "dm".into(),
        lines: vec![Line { sender: None, text: text.into() }],
        chunks: vec![text.into()],
        spent: Some(Spent { bot: "nova".into(), chat: String::new(), tokens: 40 }),
        ..Finish::default()
    }
}

async fn a_redelivery_adds_neither_a_message_nor_a_decision(db: Db) {
    let (bot, holder, _) = one_message(&db).await;
    let taken = db.bring(&holder, "2", &[arrival(&bot, "m1", "ada"), arrival(&bot, "m2", "ada")]).await.unwrap();
    assert_eq!(taken, [Taken::Repeat, Taken::New]);
    assert_eq!(db.decisions(&bot.tenant_id, &Filter::default(), 9).await.unwrap().len(), 2);
    assert_eq!(db.turns_since(&bot.id, "ada", "", 0).await.unwrap(), 2);
    assert_eq!(db.known_dms(&holder.fence, 9).await.unwrap(), ["dm"]);
    assert_eq!(db.backlog("first").await.unwrap(), db.slot_backlog(&holder.fence).await.unwrap());
    assert_eq!(db.queue_depths().await.unwrap()[0].inbox, 2);
}

async fn one_sender_cannot_fill_a_conversations_queue(db: Db) {
    let (bot, holder, _) = one_message(&db).await;
    let mut flood: Vec<_> = (0..SENDER_LIMIT).map(|number| arrival(&bot, &number.to_string(), "ada")).collect();
    flood.push(arrival(&bot, "other", "ben"));
    let taken = db.bring(&holder, "2", &flood).await.unwrap();
    assert_eq!(taken.last_chunk(), Some(&[Taken::New, Taken::QueueFull, Taken::New]));
}

async fn writes_that_come_together_stand_or_fall_alone(db: Db) {
    let bot = db.new_bot(1).await;
    let holder = db.take("first").await.unwrap();
    let is_sound = |number: &usize| !number.is_multiple_of(3);
    let outcomes = join_all((0..100).map(async |number| {
        let mut pair = ["a", "b"].map(|half| arrival(&bot, &format!("{number}{half}"), "ada"));
        if !is_sound(&number) {
            // The database refuses it, after it has taken the first of the pair.
            pair[1].decision.tenant_id = "no such tenant".into();
        }
        db.bring(&holder, "1", &pair).await.is_ok()
    }))
    .await;
    assert_eq!(outcomes, Vec::from_iter((0..100).map(|number| is_sound(&number))));
    let kept = (0..100).filter(is_sound).flat_map(|number| [format!("{number}a"), format!("{number}b")]);
    assert_eq!(BTreeSet::from_iter(db.raw("SELECT key FROM inbox").await), kept.collect());
}

#[tokio::test]
async fn a_write_that_is_dropped_halfway_takes_no_sharer_of_its_commit_along() {
    let db = Db::sqlite().await;
    let bot = db.new_bot(1).await;
    let holder = db.take("first").await.unwrap();
    // Each is dropped after that many polls, so that some end at every point of the write.
    let confirmed = join_all((0..40).map(async |polls| {
        let pair = ["a", "b"].map(|half| arrival(&bot, &format!("{polls}{half}"), &polls.to_string()));
        let (mut write, mut left) =
            (Box::pin(db.bring(&holder, "1", &pair)), 0..if polls % 2 == 0 { polls } else { i32::MAX });
        poll_fn(|context| match left.next() {
            Some(_) => write.as_mut().poll(context).map(|taken| taken.is_ok()),
            None => Poll::Ready(false),
        })
        .await
    }))
    .await;
    let kept = db.raw("SELECT key FROM inbox").await;
    for (polls, is_confirmed) in confirmed.into_iter().enumerate() {
        let [a, b] = ["a", "b"].map(|half| kept.contains(&format!("{polls}{half}")));
        assert!(a == b && (a || !is_confirmed) && (is_confirmed || polls % 2 == 0), "after {polls} polls");
    }
}

async fn a_turn_outlives_its_slot_but_not_its_worker(db: Db) {
    let (bot, first, seq) = one_message(&db).await;
    assert!(db.claim_turn(&first, seq, MINUTE).await.unwrap());
    db.release_slot(&bot.id, 0, "first").await.unwrap();
    let second = db.take("second").await.unwrap();
    assert!(!db.claim_turn(&second, seq, MINUTE).await.unwrap());
    assert!(matches!(db.claim_turn(&first, seq, MINUTE).await, Err(StoreError::Fenced)));

    db.silence_worker("first").await;
    assert!(db.claim_turn(&second, seq, MINUTE).await.unwrap());
    assert!(!db.finish_turn(&first, &bot.tenant_id, &[seq], &answer("late")).await.unwrap());
    db.release_slot(&bot.id, 0, "second").await.unwrap();
    assert!(db.finish_turn(&second, &bot.tenant_id, &[seq], &answer("once")).await.unwrap());
    assert!(!db.finish_turn(&second, &bot.tenant_id, &[seq], &answer("twice")).await.unwrap());

    let fate = db.fate(&bot.tenant_id, seq).await.unwrap().unwrap();
    assert_eq!((fate.message.state.as_str(), fate.message.payload.as_str()), ("done", ""));
    assert_eq!(fate.replies.iter().map(|reply| &reply.chunk).collect::<Vec<_>>(), ["once"]);
    assert_eq!(db.tokens_since(&bot.tenant_id, Some("nova"), None, now() - DAY).await.unwrap(), 40);
    assert_eq!(db.fate("another tenant", seq).await.unwrap(), None);
}

async fn a_reply_is_unsure_only_after_an_attempt_that_may_have_arrived(db: Db) {
    let (bot, first, seq) = one_message(&db).await;
    db.claim_turn(&first, seq, MINUTE).await.unwrap();
    db.finish_turn(&first, &bot.tenant_id, &[seq], &answer("hello")).await.unwrap();
    let seq = db.next_reply(&first.fence, "dm").await.unwrap().unwrap().seq;

    let refused = db.claim_reply(&first, seq, MINUTE).await.unwrap().unwrap();
    db.settle_reply(&first, &refused, &Attempt::NotSent("429".into())).await.unwrap();
    let crashed = db.claim_reply(&first, seq, MINUTE).await.unwrap().unwrap();
    assert_eq!((refused.unsure_since, crashed.unsure_since), (None, None));

    db.silence_worker("first").await;
    let second = db.take("second").await.unwrap();
    let again = db.claim_reply(&second, seq, MINUTE).await.unwrap().unwrap();
    db.settle_reply(&second, &again, &Attempt::NotSent("429".into())).await.unwrap();
    let last = db.claim_reply(&second, seq, MINUTE).await.unwrap().unwrap();
    assert!(again.unsure_since.is_some());
    assert_eq!((last.unsure_since, &last.nonce), (again.unsure_since, &refused.nonce));
    db.settle_reply(&second, &last, &Attempt::Sent).await.unwrap();
    assert_eq!(db.next_reply(&second.fence, "dm").await.unwrap(), None);
}

async fn a_conversation_keeps_its_newest_lines_whatever_they_hold(db: Db) {
    let (bot, holder, seq) = one_message(&db).await;
    let lines = (0..KEPT + 5).map(|number| Line { sender: None, text: format!("{number}\0';--") }).collect();
    db.claim_turn(&holder, seq, MINUTE).await.unwrap();
    db.finish_turn(&holder, &bot.tenant_id, &[seq], &Finish { lines, ..answer("\0") }).await.unwrap();
    let kept = db.lines(&holder.fence, "dm").await.unwrap();
    assert_eq!((kept.len() as i64, kept[0].text.as_str()), (KEPT, "5\u{fffd}';--"));
}

async fn turn_after_turn_the_oldest_lines_go_and_all_is_counted(db: Db) {
    let (bot, holder) = (db.new_bot(1).await, db.take("first").await.unwrap());
    let mut said = Vec::new();
    for turn in 0..10 {
        db.bring(&holder, "1", &[arrival(&bot, &format!("m{turn}"), "ada")]).await.unwrap();
        let seq = db.waiting_messages(&holder.fence, "dm", 1).await.unwrap()[0].seq;
        let lines: Vec<_> = (0..7).map(|line| Line { sender: None, text: format!("$1 {turn}.{line}") }).collect();
        said.extend(lines.clone());
        db.claim_turn(&holder, seq, MINUTE).await.unwrap();
        assert!(db.finish_turn(&holder, &bot.tenant_id, &[seq], &Finish { lines, ..answer("hi") }).await.unwrap());
        assert_eq!(db.lines(&holder.fence, "dm").await.unwrap(), said[said.len().saturating_sub(KEPT as usize)..]);
    }
    assert_eq!(db.tokens_since(&bot.tenant_id, None, None, now() - DAY).await.unwrap(), 400);
    assert_eq!(db.turns_ended_since(&bot.tenant_id, now() - DAY).await.unwrap(), 10);
}

async fn replies_are_due_before_messages_and_tell_what_is_behind_them(db: Db) {
    let (bot, holder, seq) = one_message(&db).await;
    let messages = async || db.due_messages(&holder.fence, "dm", 9).await.unwrap().len();
    let due = async || db.due_reply(&holder.fence, "dm").await.unwrap().map(|due| (due.reply.chunk, due.is_last));
    let send = async || {
        let seq = db.next_reply(&holder.fence, "dm").await.unwrap().unwrap().seq;
        let reply = db.claim_reply(&holder, seq, MINUTE).await.unwrap().unwrap();
        db.settle_reply(&holder, &reply, &Attempt::Sent).await.unwrap();
    };
    assert_eq!((messages().await, due().await), (1, None));
    db.claim_turn(&holder, seq, MINUTE).await.unwrap();
    let finish = Finish { chunks: vec!["one".into(), "two".into()], ..answer("") };
    db.finish_turn(&holder, &bot.tenant_id, &[seq], &finish).await.unwrap();
    assert_eq!(due().await, Some(("one".into(), false)));
    send().await;
    assert_eq!(due().await, Some(("two".into(), true)));
    db.bring(&holder, "2", &[arrival(&bot, "m2", "ada")]).await.unwrap();
    assert_eq!((messages().await, due().await), (0, Some(("two".into(), false))));
    send().await;
    assert_eq!((messages().await, due().await), (1, None));
}

async fn decisions_are_recorded_whole_in_any_number(db: Db) {
    let bot = db.new_bot(1).await;
    let mut all: Vec<_> = (0..600).map(|sender| arrival(&bot, "", &sender.to_string()).decision).collect();
    for count in [0, 1, 7, 39, 600] {
        db.record_decisions(&all[..count]).await.unwrap();
    }
    all.sort_by(|one, other| other.id.cmp(&one.id));
    assert_eq!(db.decisions(&bot.tenant_id, &Filter::default(), 1000).await.unwrap(), all);
}

async fn a_dropped_read_leaves_later_ones_their_own_rows(db: Db) {
    let (one, other) = (db.new_bot(1).await.tenant_id, db.new_bot(2).await.tenant_id);
    for _ in 0..30 {
        db.tenant(&one).now_or_never();
        assert_eq!(db.tenant(&other).await.unwrap().unwrap().id, other);
    }
}

async fn one_intent_is_open_at_a_time_until_its_deadline(db: Db) {
    let (tenant, other) = (db.new_bot(1).await.tenant_id, db.new_bot(2).await.tenant_id);
    let open = async |tenant: &str, chat, longest| db.open_intent(tenant, chat, "test", longest).await.unwrap();
    let first = open(&tenant, "guild", MINUTE).await.unwrap();
    assert_eq!(open(&tenant, "guild", MINUTE).await, None);
    assert!(open(&tenant, "elsewhere", MINUTE).await.is_some() && open(&other, "guild", MINUTE).await.is_some());
    assert!(db.close_intent(&tenant, &first, Receipt::Done).await.unwrap());

    let overdue = open(&tenant, "guild", Duration::ZERO).await.unwrap();
    while open(&tenant, "guild", MINUTE).await.is_none() {}
    assert!(!db.close_intent(&tenant, &overdue, Receipt::Done).await.unwrap());
}

async fn a_sweep_takes_only_what_has_aged_out(db: Db) {
    let (bot, holder, seq) = one_message(&db).await;
    db.claim_turn(&holder, seq, MINUTE).await.unwrap();
    db.finish_turn(&holder, &bot.tenant_id, &[seq], &answer("hello")).await.unwrap();
    db.record_incident(&bot.tenant_id, "nova", "gap", "", 1).await.unwrap();
    let left_after = async |days: i64| {
        db.sweep(now() + days * DAY).await.unwrap();
        let tables = ["decisions", "incidents", "inbox", "outbox", "lines", "token_usage", "audit", "bots"];
        let selects = tables.map(|table| format!("SELECT DISTINCT '{table}' FROM {table}"));
        db.raw(&selects.join(" UNION ALL ")).await.join(" ")
    };
    assert_eq!(left_after(6).await, "decisions incidents inbox outbox lines token_usage audit bots");
    assert_eq!(left_after(8).await, "inbox outbox lines token_usage audit bots");
    assert_eq!(left_after(31).await, "token_usage audit bots");
    assert_eq!(left_after(402).await, "bots");
}
