//! What people do to a task.

use postern_api::{Paging, TaskFilter, TaskState};
use postern_sandbox::Script;

use crate::stage::{Stage, call, on_both_platforms, poll};

on_both_platforms!(
    only_its_requester_or_an_owner_stops_a_task,
    steering_reaches_a_model_at_work_and_withdraws_cards,
    ask_mode_sticks_until_it_is_lifted,
    an_export_is_private_and_forgetting_is_whole,
    what_is_said_in_private_stays_there,
    a_failure_after_a_change_names_the_change,
);

fn slow(stage: &Stage) {
    stage.world.script(Script { when: Some("slow".into()), hold: true, times: Some(1), ..Script::default() });
}

async fn only_its_requester_or_an_owner_stops_a_task(stage: Stage) {
    let room = stage.room;
    slow(&stage);
    stage.world.say("ben", room, "@demo_bot slow").unwrap();
    let id = stage.task(TaskState::Running).await.task.short_id;
    assert_eq!(stage.ask("cleo", room, "/stop").await, "I am doing nothing for you here.");
    let others = [
        ("cleo", format!("/stop {id}")),
        ("ada", format!("/tasks pause {id}")),
        ("ada", format!("/steer task_id:{id} x")),
    ];
    for (person, command) in others {
        assert!(stage.ask(person, &stage.dm(person), &command).await.starts_with("You have no task with that id"));
    }
    assert_eq!(stage.ask("ada", room, "/stop").await, format!("Stopped {id}."));
    // The model still holds its answer back, so this gets through only if that turn has ended.
    assert!(stage.ask("cleo", room, "@demo_bot next").await.contains("This is the start of our conversation"));

    stage.world.say("ben", room, &poll("Moot?")).unwrap();
    let card = stage.card(&stage.dm("ada"), "Moot?").await;
    stage.world.say("ben", room, "/stop").unwrap();
    assert!(stage.closed(&stage.dm("ada"), &card).await.contains("Withdrawn"));
}

async fn steering_reaches_a_model_at_work_and_withdraws_cards(stage: Stage) {
    let dm = stage.dm("ada");
    slow(&stage);
    stage.world.say("ada", &dm, "slow").unwrap();
    stage.task(TaskState::Running).await;
    stage.world.wait_for(|entry| matches!(entry.event, postern_sandbox::Event::Model { .. })).await.unwrap();
    stage.world.say("ada", &dm, "/steer in French").unwrap();
    assert!(stage.reply_with(&dm, "in French").await.contains("slow"));

    stage.world.say("ada", &dm, &poll("Old plan?")).unwrap();
    let card = stage.card(&dm, "Old plan?").await;
    stage.world.say("ada", &dm, "/steer a new plan").unwrap();
    assert!(stage.closed(&dm, &card).await.contains("Withdrawn"));
    let steps = serde_json::to_string(&stage.task(TaskState::Done).await.steps).unwrap();
    assert!(steps.contains("skipped") && steps.contains("a new plan"), "{steps}");
    assert_eq!(stage.polls(&dm), Vec::<String>::new());
}

async fn ask_mode_sticks_until_it_is_lifted(stage: Stage) {
    let dm = stage.dm("ben");
    stage.grant("ben", "auto").await;
    assert!(stage.ask("ben", &dm, "/talk approval_mode:aks hi").await.contains("takes ask or inherit"));
    stage.world.say("ben", &dm, &format!("/talk approval_mode:ask {}", poll("One?"))).unwrap();
    let card = stage.card(&dm, "One?").await;
    let id = stage.task(TaskState::Waiting).await.task.short_id;
    assert_eq!(stage.ask("ben", &dm, &format!("/tasks pause {id}")).await, format!("Task {id} is paused."));
    stage.press("ben", &dm, &card, "Approve").await;
    assert!(stage.ask("ben", &dm, "/tasks").await.contains("paused, asks first"));
    assert_eq!(stage.polls(&dm), Vec::<String>::new());
    stage.result("ben", &dm, &format!("/tasks resume {id}")).await;
    stage.task(TaskState::Done).await;

    stage.world.say("ben", &dm, &format!("/talk task_id:{id} {}", poll("Two?"))).unwrap();
    stage.card(&dm, "Two?").await;
    stage.result("ben", &dm, &format!("/steer approval_mode:inherit {}", poll("Three?"))).await;
    assert_eq!(stage.polls(&dm), ["One?", "Three?"]);
}

async fn an_export_is_private_and_forgetting_is_whole(stage: Stage) {
    let room = stage.room;
    stage.grant("ben", "auto").await;
    stage.result("ben", room, &poll("Kept?")).await;
    stage.reply_with(room, "Tool result").await;
    let task = stage.task(TaskState::Done).await.task;
    assert!(task.tokens > 0);
    let id = task.short_id;
    assert!(stage.ask("cleo", room, "/tasks").await.starts_with("You have no tasks"));
    assert_eq!(stage.ask("ben", room, &format!("/tasks export {id}")).await, "I am sending it to your DM.");
    let export: serde_json::Value = serde_json::from_str(&stage.reply_with(&stage.dm("ben"), "Kept?").await).unwrap();
    assert_eq!(
        (&export["approval_mode"], &export["steps"][0]["calls"][0]["state"]),
        (&"inherit".into(), &"done".into())
    );

    stage.ask("ben", room, &format!("/tasks forget {id}")).await;
    assert!(!stage.prompt("ben", room, "@demo_bot and now").await.0.contains("Kept?"));
    assert_eq!(stage.api.tasks(&TaskFilter::default(), &Paging::default()).await.unwrap().items, []);
}

async fn what_is_said_in_private_stays_there(stage: Stage) {
    let (room, dm) = (stage.room, stage.dm("ben"));
    stage.world.say("ben", room, &call("ask_user", serde_json::json!({"question": "Which day?"}))).unwrap();
    stage.card(room, "Which day?").await;
    let id = stage.task(TaskState::Waiting).await.task.short_id;
    assert!(
        stage
            .ask("ben", &dm, &format!("/steer task_id:{id} a secret"))
            .await
            .starts_with("That task answers in a group")
    );

    // His DM is not served, and the pending question is not what this answers.
    let change = |policy: &mut serde_json::Value| {
        (policy["dm"], policy["grants"]) = (serde_json::json!({}), stage.grant_of("ben", "ask"))
    };
    stage.amend(change).await;
    assert!(
        stage
            .result("ben", room, &format!("/talk ephemeral:true {}", poll("Here?")))
            .await
            .contains("this task is private")
    );
    let place = stage.world.place(room).unwrap();
    let named = call(
        "send_message",
        serde_json::json!({"text": "meant for all", "chat": place.chat, "channel": place.channel}),
    );
    stage.world.say("ben", room, &format!("/talk ephemeral:true {named}")).unwrap();
    stage.approve("ben", &dm, &stage.card(&dm, "meant for all").await).await;
    assert_eq!(stage.replies(room).split_off(1), ["meant for all"]);
}

async fn a_failure_after_a_change_names_the_change(stage: Stage) {
    stage.grant("ben", "auto").await;
    stage.world.script(Script { after_tool: Some(String::new()), status: Some(401), ..Script::default() });
    stage.world.say("ben", stage.room, &poll("Once?")).unwrap();
    stage.reply_with(stage.room, "this has been done: create_poll").await;
}
