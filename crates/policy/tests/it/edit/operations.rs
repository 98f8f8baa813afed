use postern_policy::edit::EditError;
use serde_json::json;

use super::{becomes, edit};

#[test]
fn a_policy_is_built_from_operations() {
    let edits = json!([
        {"op": "set_tier", "person": "tg:user:7001", "tier": "owner", "note": "me: the boss"},
        {"op": "set_agent", "name": "help", "agent": {"model": "main/small", "capabilities": ["*"]}},
        {"op": "add_bot", "name": "nova", "platform": "telegram", "agent": "help"},
        {"op": "serve_chat", "bot": "nova", "chat": "tg:chat:-100", "agent": "help", "members": ["everyone"],
         "title": "Team", "channels": ["tg:topic:5"]},
        {"op": "add_grant", "grant": {"to": "tg:user:7002", "level": "write"}},
        {"op": "add_override", "override": {"to": "everyone", "level": "destructive", "effect": "deny"}},
    ]);
    let after = r#"version: 1
people: # who
  tg:user:7001:
    tier: owner
    note: "me: the boss"
agents:
  help:
    model: main/small
    capabilities: ["*"]
bots:
  nova:
    platform: telegram
    agent: help
    chats:
      tg:chat:-100:
        title: Team
        agent: help
        members: [everyone]
        channels:
          tg:topic:5: {}
grants:
  - to: tg:user:7002
    level: write
overrides:
  - to: everyone
    level: destructive
    effect: deny
"#;
    becomes("version: 1\npeople: {} # who\n", edits, after);

    let undo = json!([
        {"op": "remove_person", "person": "tg:user:7001"},
        {"op": "set_agent", "name": "help", "agent": {"model": "main/large"}},
        {"op": "stop_serving", "bot": "nova", "chat": "tg:chat:-100"},
        {"op": "remove_grant", "index": 0},
        {"op": "remove_override", "index": 0},
    ]);
    let undone = "version: 1\npeople: {} # who\nagents:\n  help:\n    model: main/large\nbots:\n  nova:\n    \
        platform: telegram\n    agent: help\n    chats: {}\ngrants: []\noverrides: []\n";
    becomes(after, undo, undone);
}

#[test]
fn a_new_tier_keeps_the_note() {
    let edits = json!({"op": "set_tier", "person": "tg:user:7", "tier": "blocked"});
    becomes(
        "people:\n  tg:user:7: { tier: member, note: Kim }\n",
        edits,
        "people:\n  tg:user:7: { tier: blocked, note: Kim }\n",
    );
}

#[test]
fn what_is_absent_or_already_there_is_refused() {
    let text = "bots:\n  nova: { platform: discord }\n";
    let refused = |edits| edit(text, edits).unwrap_err();
    let missing = |path: &str| EditError::Missing(path.into());
    assert_eq!(
        refused(json!({"op": "add_bot", "name": "nova", "platform": "telegram"})),
        EditError::Exists("bots.nova".into())
    );
    assert_eq!(
        refused(json!({"op": "serve_chat", "bot": "vega", "chat": "tg:chat:-1", "agent": "a"})),
        missing("bots.vega")
    );
    assert_eq!(refused(json!({"op": "remove_person", "person": "tg:user:7"})), missing("people.tg:user:7"));
    assert_eq!(refused(json!({"op": "remove_grant", "index": 0})), missing("grants.0"));
}

#[test]
fn a_chat_moves_everywhere_but_in_prose() {
    let text = r#"# tg:chat:-12 is the team
people:
  ID: { tier: member, note: tg:chat:-12 }
groups:
  text: &team ['member-of:ID', tg:chat:-123]
bots:
  nova:
    approvals_chat: "ID"
    dm: { members: *team }
    chats:
      "ID":   # tg:chat:-12
        prompt: You are in tg:chat:-12.
      tg:chat:-123: { members: member-of:ID }
    routes:
      - { chat: ID, agent: a }
    hooks:
      engage:
        - when: >
            chat.id == "ID"
grants: [{ to: tg:user:7, in: ID }]
overrides:
  - in: ID
tests:
  - name: tg:chat:-12
    event: { chat: { id: ID }, text: tg:chat:-12, facts: { "member-of:ID": true } }
"#;
    let edits = json!({"op": "move_chat", "from": "tg:chat:-12", "to": "tg:chat:-10099"});
    becomes(&text.replace("ID", "tg:chat:-12"), edits, &text.replace("ID", "tg:chat:-10099"));
}

#[test]
fn a_chat_does_not_move_onto_another_entry() {
    let text = "bots:\n  nova:\n    chats:\n      tg:chat:-1: {}\n      tg:chat:-2: {}\n";
    let edits = json!({"op": "move_chat", "from": "tg:chat:-1", "to": "tg:chat:-2"});
    assert_eq!(edit(text, edits), Err(EditError::Exists("tg:chat:-2".into())));
}
