use postern_import::Source;
use serde_json::json;

use crate::{Imported, dm, mention, with};

pub const SETTINGS: &str = r#"{
  "guildAllowlist": ["1", "2"],
  "protectedChannelIds": ["10"],
  "runtime": { "autoApproveWrites": true },
  "access": {
    "directMessages": true,
    "users": [
      { "userId": "21", "level": "destructive", "mode": "ask" },
      { "userId": "22", "guildId": "1", "level": "write", "mode": "auto" },
      { "userId": "23", "expiresAt": "2026-01-01T00:00:00.000Z" },
      { "userId": "24", "expiresAt": "soon" },
      { "userId": "25", "guild": "1" }
    ],
    "roles": [{ "roleId": "7", "guildId": "1", "level": "read", "mode": "ask" }, { "roleId": "8" }],
    "rules": [
      { "subject": "user", "subjectId": "22", "guildId": "1", "tool": "send_message", "decision": "deny" },
      { "subject": "user", "subjectId": "21", "tier": "destructive", "decision": "allow" }
    ]
  }
}"#;

#[test]
fn a_grant_admits_only_where_and_while_it_holds() {
    let imported = Imported::new(Source::Sophia, SETTINGS);
    let admitted = |user: u64| {
        let user = format!("discord:user:{user}");
        let events = [1, 2, 3].map(|guild| mention("sophia", &user, &format!("discord:guild:{guild}")));
        (events.map(|event| imported.answer(&event) == "sophia"), imported.answer(&dm("sophia", &user)) == "sophia")
    };
    assert_eq!(admitted(21), ([true, true, false], true));
    assert_eq!(admitted(22), ([true, false, false], false));
    assert_eq!([23, 24, 25, 26].map(admitted), [([false; 3], false); 4]);

    let holder =
        |role| with(mention("sophia", "discord:user:26", "discord:guild:1"), json!({"sender": {"roles": [role]}}));
    assert_eq!(["discord:role:7", "discord:role:8"].map(|role| imported.answer(&holder(role))), ["sophia", "ignore"]);
    imported.notes("users[3].expiresAt", "`soon`");
    imported.notes("autoApproveWrites", "left out");
}

#[test]
fn calls_get_the_verdicts_of_grants_and_rules() {
    let imported = Imported::new(Source::Sophia, SETTINGS);
    let verdict = |user, capability, target| {
        let call = json!({"call": {"capability": capability, "targets": [{"id": target}]}});
        imported.decide(&with(mention("sophia", user, "discord:guild:1"), call)).call.unwrap().as_str()
    };
    assert_eq!(verdict("discord:user:22", "threads:create", "discord:channel:11"), "allow");
    assert_eq!(verdict("discord:user:22", "messages:send", "discord:channel:11"), "deny");
    assert_eq!(verdict("discord:user:22", "channels:delete", "discord:channel:11"), "deny");
    assert_eq!(verdict("discord:user:21", "messages:send", "discord:channel:11"), "ask");
    assert_eq!(verdict("discord:user:21", "channels:delete", "discord:channel:11"), "allow");
    assert_eq!(verdict("discord:user:21", "channels:delete", "discord:channel:10"), "deny");
}

#[test]
fn direct_messages_are_closed_unless_enabled() {
    let imported = Imported::new(Source::Sophia, r#"{"access": {"users": [{"userId": "21"}]}}"#);
    assert_eq!(imported.answer(&dm("sophia", "discord:user:21")), "ignore");
}
