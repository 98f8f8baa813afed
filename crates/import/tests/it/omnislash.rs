use postern_import::Source;
use serde_json::json;

use crate::{Imported, dm, mention, with};

pub const ACCESS: &str = r#"
identities:
  "tg:user:1": { tier: Owner, note: "Ada: founder" }
  "tg:user:2": { tier: member }
  "tg:user:3": { tier: banned }
  "@ada": { tier: owner }
bots:
  vega:
    unknownChats: leave
    default: { members: everyone, role: leaky, limit: { turnsPerHour: 2 }, context: { from: all } }
    dm: { members: { memberOf: ["tg:chat:-10"] }, role: desk, decline: Members only. }
    chats:
      "tg:chat:-10":
        title: Desk
        role: desk
        engage: always
        commands: [help, connect]
        capabilities: [memory:read, research:read]
        contexts: { client: acme }
        browser: off
      "tg:chat:-11": { members: everyone }
      "tg:chat:-12": { role: desk, member: owners }
      "tg:chat:-13": { role: desk, members: friends }
      "tg:chat:14": { role: desk }
"#;

#[test]
fn rules_keep_their_ladder() {
    let imported = Imported::new(Source::Omnislash, ACCESS);
    let event = mention("vega", "tg:user:9", "tg:chat:-10");
    assert_eq!(imported.answer(&with(event.clone(), json!({"mentions_bot": false}))), "desk");
    assert_eq!(imported.answer(&with(event.clone(), json!({"turns_this_hour": 2}))), "limited");
    assert_eq!(
        ["help", "new"].map(|command| imported.answer(&with(event.clone(), json!({"command": command})))),
        ["command", "refuse"]
    );
    for line in ["unknown_chats: leave", "capabilities: [memory:read]", "client: acme", "browser: \"off\"", "from: all"]
    {
        assert!(imported.result.policy.contains(line), "{line} in {}", imported.result.policy);
    }
}

#[test]
fn direct_messages_admit_a_groups_members_and_those_listed() {
    let imported = Imported::new(Source::Omnislash, ACCESS);
    assert_eq!(imported.answer(&dm("vega", "tg:user:9")), "decline");
    assert_eq!(
        imported.answer(&with(dm("vega", "tg:user:9"), json!({"facts": {"member-of:tg:chat:-10": true}}))),
        "desk"
    );
    assert_eq!(imported.answer(&dm("vega", "tg:user:2")), "desk");
}

#[test]
fn what_is_unsound_is_closed_and_reported() {
    let imported = Imported::new(Source::Omnislash, ACCESS);
    assert_eq!(imported.answer(&mention("vega", "tg:user:3", "tg:chat:-10")), "ignore");
    for chat in ["tg:chat:-11", "tg:chat:-12", "tg:chat:-13"] {
        assert_eq!(imported.answer(&mention("vega", "tg:user:9", chat)), "ignore", "{chat}");
    }
    imported.notes("tg:user:3.tier", "counts as `blocked`");
    imported.notes("@ada", "no id");
    imported.notes("default.role", "left out");
    imported.notes("commands[1]", "`connect`");
    imported.notes("capabilities[1]", "`research:read`");
    imported.notes("tg:chat:14", "private chats");
    imported.notes("identities", "TELEGRAM_ALLOWED_IDS");
}
