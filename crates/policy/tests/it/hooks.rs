use postern_policy::{LookUp, Policy};
use serde_json::json;

use crate::fixtures::{HEAD, decided, event, now, policy, refused, telegram};

const OWNER: &str = "tg:user:1";
const ANYONE: &str = "tg:user:3";
const HERE: &str = "chat: { id: tg:chat:-4 }";
const FAILS: &str = "'1 / turns_this_hour == 1'";

fn hooked(hooks: &str) -> Policy {
    policy(&telegram(&format!("chats: {{ tg:chat:-4: {{ agent: a, members: everyone }} }}, hooks: {{ {hooks} }}")))
}

fn with_condition(condition: &str) -> String {
    format!(
        "{HEAD}{}",
        telegram(&format!("agent: a, hooks: {{ engage: [{{ when: {}, engage: false }}] }}", json!(condition)))
    )
}

#[test]
fn the_first_true_chat_hook_counts_as_an_entry() {
    let policy = hooked(
        r#"chat: [{ when: 'rule.agent == "none" && chat.added_by_owner && chat.name.startsWith("[Client]")',
  set: { agent: b, members: everyone } }, { when: chat.added_by_owner, set: { enabled: false } }]"#,
    );
    let at = |chat: &str| decided(&policy, ANYONE, &format!("chat: {{ id: tg:chat:-5, {chat} }}, mentions_bot: true"));
    assert_eq!(at("name: '[Client] Acme', added_by_owner: true"), "answer/b");
    assert_eq!(at("name: Acme, added_by_owner: true"), "ignore/disabled");
    assert_eq!(at("name: '[Client] Acme'"), "ignore/not_served");
}

#[test]
fn a_sender_hook_asks_for_the_status_and_adds_commands() {
    let policy =
        hooked(r#"sender: [{ when: 'tier == "member" && sender.status in ["creator"]', add_commands: [clear] }]"#);
    let clear = format!("{HERE}, command: clear");
    assert_eq!(policy.decide(&event(ANYONE, &clear), now()).wants, [LookUp::SenderStatus]);
    assert_eq!(decided(&policy, ANYONE, &clear), "refuse/command_closed");
    assert_eq!(decided(&policy, "tg:user:3, status: creator", &clear), "command");
}

#[test]
fn a_sender_hook_changes_neither_an_owner_nor_a_blocked_person() {
    let said = format!("{HERE}, mentions_bot: true");
    let blocking = hooked("sender: [{ when: 'true', tier: blocked }]");
    assert_eq!([OWNER, ANYONE].map(|who| decided(&blocking, who, &said)), ["answer/a", "ignore/blocked"]);
    let admitting = hooked("sender: [{ when: 'true', tier: member }]");
    assert_eq!(
        ["discord:user:8", "discord:user:9"].map(|who| decided(&admitting, who, &said)),
        ["answer/a", "ignore/blocked"]
    );
}

#[test]
fn an_engage_hook_replaces_the_mention_gate_and_may_steer() {
    let policy = hooked(
        r#"engage: [{ when: 'now.getHours("Asia/Tokyo") < 8', engage: false },
  { when: 'text.matches("^urgent")', engage: true, steer: Hurry. }]"#,
    );
    assert_eq!(
        decided(&policy, ANYONE, &format!("{HERE}, mentions_bot: true, at: 2027-01-05T20:00:00Z")),
        "ignore/not_engaged"
    );
    assert_eq!(policy.decide(&event(ANYONE, &format!("{HERE}, text: urgent!")), now()).steer, Some("Hurry."));
    assert_eq!(decided(&policy, ANYONE, &format!("{HERE}, text: urgent!, turns_this_hour: 30")), "limited/turns");
}

#[test]
fn a_failed_condition_closes_all_but_an_owners_command() {
    let said = format!("{HERE}, mentions_bot: true");
    for hooks in [format!("chat: [{{ when: {FAILS}, set: {{}} }}]"), format!("sender: [{{ when: {FAILS} }}]")] {
        let policy = hooked(&hooks);
        assert_eq!(decided(&policy, "tg:user:3, bot: true", &said), "ignore/hook_error");
        assert_eq!(decided(&policy, "discord:user:9", &said), "ignore/blocked");
        assert_eq!(decided(&policy, OWNER, &format!("{HERE}, command: new")), "command");
        assert!(
            policy
                .decide(&event(ANYONE, &said), now())
                .hook_error
                .unwrap()
                .ends_with("line 6 failed: it divided by zero")
        );
    }
    assert_eq!(decided(&hooked(&format!("engage: [{{ when: {FAILS}, engage: false }}]")), ANYONE, &said), "answer/a");
}

#[test]
fn what_an_event_lacks_is_empty() {
    for condition in [
        r#"dm && chat.name == "" && channel.id == "" && !thread.opened_by_bot && command == "" && message_id == """#,
        r#"size(roster) == 0 && size(sender.roles) == 0 && sender.status == "" && sender.on_behalf_of == """#,
        r#"!facts["list:vip"] && call.capability == "" && tier == "owner" && rule.limit.turns_per_hour == 30"#,
    ] {
        let policy = Policy::compile(&with_condition(condition)).unwrap();
        assert_eq!(decided(&policy, OWNER, ""), "ignore/not_engaged", "{condition}");
    }
}

#[test]
fn a_slip_in_a_condition_is_found_before_any_message() {
    for (condition, words) in [
        ("sendr.bot", "did you mean `sender`?"),
        ("sender.nmae == 'x'", "did you mean `sender.name`?"),
        ("text.startswith('x')", "did you mean `startsWith`?"),
        ("now.getHours('Europe/Lisboa') < 8", "unknown time zone"),
        ("text == “x”", "curly quote"),
        ("tier = 'member'", "not valid CEL"),
        ("has(thread.id)", "always be true"),
        ("thread != null", "what an event lacks is empty"),
        ("text.matches('(')", "unclosed group"),
    ] {
        refused(&with_condition(condition), words);
    }
}

#[test]
fn a_condition_that_could_stall_a_worker_is_refused() {
    let ten = "[0,1,2,3,4,5,6,7,8,9]";
    for (condition, words) in [
        ("dm || ".repeat(200) + "dm", "longer than 1024"),
        ("(".repeat(500) + "dm" + &")".repeat(500), "nested"),
        ("[".repeat(1000), "nested"),
        ("1+".repeat(400) + "1 > 0", "nested"),
        ("text".to_owned() + &"[0]".repeat(300), "nested"),
        ("dm ? dm : ".repeat(100) + "dm", "nested"),
        (format!("{ten}.all(x, ").repeat(6) + "true" + &")".repeat(6), "too costly"),
        ("[text]".to_owned() + &".map(x, x + x + x)".repeat(7) + " == []", "too costly"),
        ("sender.roles.all(x, sender.roles.all(y, x == y))".to_owned(), "too costly"),
        ("text.matches('(\\\\pL{100}){100}')".to_owned(), "compiles to more than"),
        ("text.matches(text)".to_owned(), "written out"),
    ] {
        refused(&with_condition(&condition), words);
    }
}

#[test]
fn a_bots_hooks_are_bounded_together() {
    let hooks = "{ when: 'roster.exists(name, text.contains(name))', engage: true }, ".repeat(50);
    refused(&format!("{HEAD}{}", telegram(&format!("hooks: {{ engage: [{hooks}] }}"))), "steps for one message");
}
