use super::{edited, opens, summaries};
use crate::fixtures::{discord, telegram};

const OPEN: &str = "chats: { tg:chat:-1: { agent: b, members: everyone, commands: [] } }";

#[test]
fn a_chat_hook_gets_an_example_that_meets_its_condition() {
    let hook = r#"{ when: 'rule.agent == "none" && chat.added_by_owner && chat.name.startsWith("[Client]")',
        set: { agent: b, members: everyone, commands: [] } }"#;
    opens(
        &discord("hooks: { chat: [?] }"),
        "",
        &hook.replace('\n', ""),
        &["In any unlisted chat, anyone can now get answers from the agent `b`. \
         This holds if the chat has a name like \"[Client]\" and if an owner added the bot to the chat."],
    );
}

#[test]
fn a_sender_hook_names_the_status() {
    let hook = r#"{ when: 'tier == "member" && sender.status in ["administrator"]', add_commands: [clear] }"#;
    opens(
        &telegram(&format!("{OPEN}, hooks: {{ sender: [?] }}")),
        "",
        hook,
        &["In tg:chat:-1, anyone whose status in the chat is \"administrator\" can now run /clear."],
    );
}

#[test]
fn shorter_quiet_hours_widen_and_longer_ones_do_not() {
    let text = telegram(&format!(
        r#"{OPEN}, hooks: {{ engage: [{{ when: 'now.getHours("Europe/Lisbon") < ?', engage: false }}] }}"#
    ));
    opens(
        &text,
        "8",
        "7",
        &[
            "In tg:chat:-1, anyone can now get answers from the agent `b`. This holds at certain times, such as 2027-01-06 07:00 UTC.",
        ],
    );
}

#[test]
fn a_condition_that_is_only_respelled_changes_nothing() {
    let text = telegram(&format!("{OPEN}, hooks: {{ engage: [{{ when: '?', engage: true }}] }}"));
    opens(&text, r#"text.contains("a") && !dm"#, r#"!( dm || !text.contains( "a" ) )"#, &[]);
}

#[test]
fn what_cannot_be_told_may_widen() {
    let text = telegram(&format!("{OPEN}, hooks: {{ engage: [{{ when: 'size(text) * ? == 1001', engage: true }}] }}"));
    let found = edited(&text, "2", "4");
    assert!(found.widens && found.widenings.iter().all(|change| !change.certain && change.example.is_none()));
    assert!(summaries(&found.widenings)[0].contains("may widen"));
}

#[test]
fn a_field_that_a_condition_reads_can_widen_through_it() {
    let text = telegram(
        r#"chats: { tg:chat:-1: { agent: b, title: ? } }, hooks: { sender: [{ when: 'rule.title == "open"', tier: member }] }"#,
    );
    assert!(edited(&text, "shut", "open").widens);
}

#[test]
fn each_new_chat_hook_is_reported() {
    let hook =
        |word| format!(r#"{{ when: 'chat.name.startsWith("{word}")', set: {{ agent: b, members: everyone }} }}"#);
    let found = edited(&discord("hooks: { chat: [?] }"), "", &format!("{}, {}", hook("Client"), hook("Partner")));
    let all = summaries(&found.widenings).concat();
    assert!(all.contains("Client") && all.contains("Partner") && !all.contains("may widen"), "{found:#?}");
}

#[test]
fn a_later_deadline_widens_between_the_two() {
    let hook = r#"{ when: 'now < timestamp("?-01-01T00:00:00Z")', add_commands: [clear] }"#;
    let found = edited(&telegram(&format!("{OPEN}, hooks: {{ sender: [{hook}] }}")), "2028", "2029");
    assert!(
        found.widenings[0].summary.ends_with("from 2028-01-01 00:00 UTC until 2029-01-01 00:00 UTC."),
        "{found:#?}"
    );
}

#[test]
fn several_statuses_share_one_sentence() {
    let hook = r#"{ when: 'sender.status in ["creator", "member", "administrator"]', add_commands: [clear] }"#;
    let found = edited(&telegram(&format!("{OPEN}, hooks: {{ sender: [?] }}")), "", hook);
    assert_eq!(found.widenings.len(), 1, "{found:#?}");
}

#[test]
fn a_blocking_hook_is_put_plainly() {
    let text = telegram("chats: { tg:chat:-1: { agent: b } }, hooks: { sender: [?] }");
    let found = edited(&text, "{ when: '!dm', tier: blocked }", "");
    assert_eq!(summaries(&found.widenings), ["In tg:chat:-1, anyone will no longer be blocked by a hook."]);
}
