//! A scheduled prompt runs under its owner's present access.

use postern_store::kept::{Kind, Model};
use serde_json::json;

use super::WORD;
use crate::{
    rig::until,
    stage::{Stage, call, on_both_platforms, poll},
};

on_both_platforms!(
    a_schedule_keeps_its_time_zone_and_its_limits,
    a_schedule_runs_under_the_access_of_the_moment,
    a_schedule_stops_when_its_owner_loses_the_place,
    a_scheduled_turn_is_not_an_owners,
);

async fn schedule(stage: &Stage, person: &str, place: &str, prompt: &str) {
    let arguments = json!({"prompt": prompt, "cron": "30 3 29 2 *", "time_zone": "Asia/Tokyo"});
    assert!(stage.tool(person, place, "create_schedule", arguments).await.starts_with("Kept"));
}

async fn schedules(stage: &Stage, person: &str) -> Vec<Model> {
    stage.site.store().await.kept_on(&stage.id, &[(Kind::Schedule, &stage.id(person))], 10).await.unwrap()
}

/// Makes a person's newest schedule overdue, and gives a mark from before that.
async fn bring_forward(stage: &Stage, person: &str) -> u64 {
    let (schedule, mark) = (schedules(stage, person).await.remove(0), stage.mark());
    stage.site.store().await.keep(&Model { due_at: Some(postern_store::now()), ..schedule }).await.unwrap();
    mark
}

async fn a_schedule_keeps_its_time_zone_and_its_limits(stage: Stage) {
    let dm = stage.dm("ben");
    stage.open_up(|_| {}).await;
    for (mut arguments, cause) in [
        (json!({"cron": "*/5 * * * *"}), "every 15 minutes"),
        (json!({"cron": "at nine"}), "`cron`"),
        (json!({"cron": format!("0{} 9 * * *", ",0".repeat(100))}), "1 to 200 characters"),
        (json!({"cron": "0 9 31 2 *"}), "no time in the future"),
        (json!({"at": "2001-01-01T09:00:00"}), "has passed"),
        (json!({"at": "2099-03-29T01:30:00"}), "skip that time"),
        (json!({"at": "2099-01-01T09:00:00", "time_zone": "Mars"}), "`time_zone`"),
        (json!({}), "either"),
    ] {
        arguments["prompt"] = json!("hello");
        arguments.as_object_mut().unwrap().entry("time_zone").or_insert(json!("Europe/Lisbon"));
        let result = stage.tool("ben", &dm, "create_schedule", arguments).await;
        assert!(result.starts_with("Failed") && result.contains(cause), "{result}");
    }
    let once = json!({"prompt": format!("wake me in {WORD}"), "at": "2099-01-01T09:00:00", "time_zone": "Asia/Tokyo"});
    stage.tool("ben", &dm, "create_schedule", once).await;
    let kept = schedules(&stage, "ben").await.remove(0);
    assert_eq!(
        chrono::DateTime::from_timestamp_millis(kept.due_at.unwrap()).unwrap().to_string(),
        "2099-01-01 00:00:00 UTC"
    );
    assert!(stage.tool("ben", &dm, "list_schedules", json!({})).await.contains("next 2099-01-01 09:00 (Asia/Tokyo)"));
    let (mark, id) = (stage.mark(), json!({"id": kept.short_id()}));
    assert_eq!(stage.tool("ben", stage.room, "list_schedules", json!({})).await, "[]");
    assert!(stage.tool("cleo", stage.room, "cancel_schedule", id.clone()).await.starts_with("Failed"));
    stage.assert_no_leak_after(mark);
    assert_eq!(stage.tool("ben", &dm, "cancel_schedule", id).await, "It is gone.");
    assert_eq!(schedules(&stage, "ben").await, []);
}

async fn a_schedule_runs_under_the_access_of_the_moment(stage: Stage) {
    let room = stage.room;
    stage.open_up(|_| {}).await;
    schedule(&stage, "ben", room, &poll("Daily?")).await;
    let mark = bring_forward(&stage, "ben").await;
    assert!(stage.results_after(mark).await.contains("message"));
    assert!(schedules(&stage, "ben").await[0].due_at > Some(postern_store::now()));
    stage.task(postern_api::TaskState::Done).await;

    stage.open_up(|policy| policy["default"]["capabilities"] = json!(["schedules:*"])).await;
    let mark = bring_forward(&stage, "ben").await;
    assert!(stage.results_after(mark).await.contains("no such tool"));
    stage.open_up(|policy| policy["default"]["capabilities"] = json!(["polls:*"])).await;
    bring_forward(&stage, "ben").await;
    assert!(stage.incident("schedule_stopped").await.detail.contains("no longer lets"));
    assert_eq!((stage.polls(room), schedules(&stage, "ben").await), (vec!["Daily?".to_owned()], vec![]));
}

async fn a_schedule_stops_when_its_owner_loses_the_place(stage: Stage) {
    stage.open_up(|_| {}).await;
    stage.plant().await;
    schedule(&stage, "ben", stage.vault(), "sum up").await;
    stage.shut_ben_out();
    let mark = bring_forward(&stage, "ben").await;
    assert!(stage.incident("schedule_stopped").await.detail.contains("can't read"));
    stage.assert_no_leak_after(mark);
}

async fn a_scheduled_turn_is_not_an_owners(stage: Stage) {
    stage.open_up(|_| {}).await;
    schedule(&stage, "ada", &stage.dm("ada"), &call("access_overview", json!({}))).await;
    let (_, tools) = stage.request_after(bring_forward(&stage, "ada").await, "user").await;
    assert!(!tools.iter().any(|tool| tool.starts_with("access_") || tool == "audit_list"), "{tools:?}");
    assert!(tools.contains(&"list_schedules".to_owned()) && !tools.contains(&"create_schedule".to_owned()));
    stage.reply_with(&stage.dm("ada"), "no such tool").await;
}

#[tokio::test]
async fn a_schedule_fires_once_among_many_workers() {
    let stage = Stage::new("telegram").await;
    stage.open_up(|_| {}).await;
    schedule(&stage, "ben", stage.room, "good morning").await;
    let (store, schedule) = (stage.site.store().await, schedules(&stage, "ben").await.remove(0));
    let admitted = serde_json::from_str::<serde_json::Value>(&schedule.text).unwrap()["admitted"].take();
    let (conversation, payload) = (admitted["message"]["address"].to_string(), admitted.to_string());
    let firing = postern_store::kept::Firing { shard: 0, conversation, chat: stage.chat(), payload, next: None };
    let (one, two, three) =
        tokio::join!(store.fire(&schedule, &firing), store.fire(&schedule, &firing), store.fire(&schedule, &firing));
    assert_eq!([one, two, three].into_iter().filter(|fired| *fired.as_ref().unwrap()).count(), 1);
    stage.ask("ben", stage.room, "@demo_bot later").await;
    until(async || stage.turns_on("later"), |turns| *turns == 1).await;
    assert_eq!(stage.replies(stage.room).iter().filter(|reply| reply.contains("good morning")).count(), 1);
}
