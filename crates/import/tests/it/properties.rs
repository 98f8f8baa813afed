use postern_import::{ImportError, Source, import};
use postern_policy::Policy;
use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};
use serde_json::{Value, json};

const OPENCLAW: &str = r#"{
  accessGroups: {
    staff: { type: "message.senders", members: { "*": ["7"], discord: ["1300000000000000123", "kim"] } },
    viewers: { type: "discord.channelAudience", guildId: "1", channelId: "10" },
  },
  agents: { defaults: { model: "main/small" }, entries: {
    a: { default: true, identity: { name: "Crow", emoji: "🐦" } }, b: { groupChat: { mentionPatterns: ["hey"] } },
  } },
  commands: { ownerAllowFrom: ["telegram:7"], allowFrom: { "*": ["7"] }, native: false },
  bindings: [
    { agentId: "b", match: { channel: "discord", guildId: "1", roles: ["7"], peer: { kind: "channel", id: "10" } } },
    { agentId: "b", match: { channel: "telegram", accountId: "*", peer: { kind: "group", id: "-5:topic:2" } } },
    { agentId: "b", match: { channel: "telegram", accountId: "shop", peer: { kind: "direct", id: "7" } } },
  ],
  channels: {
    discord: {
      token: "invented", dangerouslyAllowNameMatching: true, allowBots: "mentions", actions: { roles: true },
      allowFrom: ["accessGroup:staff", "accessGroup:viewers"], dm: { groupEnabled: true, groupChannels: ["plans"] },
      guilds: { "1": { users: ["kim"], roles: ["7"], channels: { "10": { systemPrompt: "Hi", agentId: "a" }, "*": {} } } },
      accounts: { work: { guilds: { "*": { channels: { help: { allow: true } } } } } },
    },
    telegram: {
      allowFrom: ["accessGroup:staff"], direct: { "8": { dmPolicy: "disabled" } }, actions: { sendMessage: false },
      groups: { "-5": { allowFrom: [7], topics: { "2": { systemPrompt: "Hi" }, "*": { requireMention: false } } } },
      accounts: { shop: { allowFrom: ["*"] } },
    },
  },
}"#;

const OMNISLASH: &str = r#"{
  identities: { "tg:user:1": { tier: "owner", note: "Ada" } },
  bots: { vega: {
    unknownChats: "leave", default: { limit: { turnsPerHour: 2 }, context: { from: "all", peers: true }, decline: "No." },
    dm: { members: { memberOf: ["tg:chat:-10"] }, role: "desk" },
    chats: { "tg:chat:-10": {
      title: "Desk", role: "desk", commands: ["help"], capabilities: ["memory:*"], contexts: { client: "acme" },
    } },
  } },
}"#;

fn samples() -> impl Strategy<Value = (Source, &'static str)> {
    select(vec![
        (Source::OpenClaw, OPENCLAW),
        (Source::Omnislash, OMNISLASH),
        (Source::Sophia, crate::sophia::SETTINGS),
    ])
}

fn words() -> impl Strategy<Value = String> {
    let odd = "* none None <<  0 -5 07 ${X} $include a:b #x 日本語 ( open accessGroup:staff tg:chat:-10 tg:chat:5 99999999999999999999";
    prop_oneof![select(odd.split(' ').collect::<Vec<_>>()).prop_map(str::to_owned), "(?s).{0,5}", "[a -]{90,120}"]
}

fn values() -> impl Strategy<Value = Value> {
    let odd = select(vec![
        json!(null),
        json!(true),
        json!(false),
        json!([]),
        json!({}),
        json!(-1),
        json!(1.5),
        json!(u64::MAX),
    ]);
    prop_oneof![odd, words().prop_map(Value::from)].prop_recursive(2, 4, 2, |inner| {
        prop_oneof![
            inner.clone().prop_map(|item| json!([item])),
            (words(), inner).prop_map(|(key, value)| json!({key: value}))
        ]
    })
}

fn pointers(value: &Value, pointer: &str) -> Vec<String> {
    let fields =
        value.as_object().into_iter().flatten().map(|(key, value)| (key.replace('~', "~0").replace('/', "~1"), value));
    let items = value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (index.to_string(), item));
    fields
        .chain(items)
        .flat_map(|(key, value)| pointers(value, &format!("{pointer}/{key}")))
        .chain([pointer.to_owned()])
        .collect()
}

/// Any text is imported or refused as unreadable. None yields a policy that does not compile.
fn check(source: Source, text: &str) {
    match import(source, text) {
        Ok(imported) => assert!(Policy::compile(&imported.policy).is_ok()),
        Err(error) => {
            assert!(matches!(error, ImportError::Unreadable(_) | ImportError::Unrecognised(_)), "{error}: {text}")
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_values_and_keys_give_a_policy_that_compiles(
        (source, text) in samples(),
        changes in prop::collection::vec((any::<Index>(), values(), prop::option::of(words())), 0..6),
    ) {
        let mut settings: Value = json5::from_str(text).unwrap();
        for (place, value, new_key) in changes {
            let pointer = place.get(&pointers(&settings, "")).clone();
            match (settings.pointer_mut(&pointer).unwrap(), new_key) {
                (Value::Object(fields), Some(key)) => _ = fields.insert(key, fields.values().next().cloned().unwrap_or(value)),
                (other, _) => *other = value,
            }
        }
        check(source, &settings.to_string());
    }

    #[test]
    fn damaged_text_makes_no_importer_panic((source, text) in samples(), at: Index, cut in 0..20usize, noise in "(?s).{0,4}") {
        let characters: Vec<_> = text.chars().collect();
        let (before, after) = characters.split_at(at.index(characters.len()));
        check(source, &before.iter().copied().chain(noise.chars()).chain(after.iter().copied().skip(cut)).collect::<String>());
    }
}
