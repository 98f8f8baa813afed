mod discord;
mod routing;
mod telegram;

use postern_import::Source;
use serde_json::{Value, json};

use crate::{Imported, mention, with};

const BOT: &str = "discord-default";
const KIM: &str = "discord:user:1300000000000000123";
const LEE: &str = "discord:user:1300000000000000124";

/// Imports a file in which `KIM` and `LEE` stand for those people's numbers.
fn openclaw(text: &str) -> Imported {
    let text = text
        .replace("KIM", KIM.trim_start_matches("discord:user:"))
        .replace("LEE", LEE.trim_start_matches("discord:user:"));
    Imported::new(Source::OpenClaw, &text)
}

/// A mention in guild 1, Acme Corp.
fn in_channel(sender: &str, channel: u64) -> Value {
    let place = json!({"chat": {"name": "Acme Corp"}, "channel": {"id": format!("discord:channel:{channel}"), "name": "café-fr"}});
    with(mention(BOT, sender, "discord:guild:1"), place)
}

fn holding(role: u64, event: Value) -> Value {
    with(event, json!({"sender": {"roles": [format!("discord:role:{role}")]}}))
}

#[test]
fn the_policy_says_only_what_differs_from_the_defaults() {
    let imported = openclaw(
        r#"{
          agents: { entries: { help: { model: { primary: "main/small", fallbacks: ["spare/small"] } } } },
          commands: { ownerAllowFrom: ["discord:KIM"] },
          channels: { discord: {
            dmPolicy: "allowlist", allowFrom: ["LEE"], allowBots: false, actions: { pins: true, moderation: true },
            guilds: { "1": { requireMention: true, channels: { "*": { enabled: true }, "10": { requireMention: false } } } },
          } },
        }"#,
    );
    let uncommented: Vec<_> = imported.result.policy.lines().filter(|line| !line.starts_with('#')).collect();
    let expected = r#"version: 1

people:
  discord:user:1300000000000000123:
    tier: owner

agents:
  help:
    model: main/small
    fallback: spare/small

default:
  limit:
    turns_per_hour: 0

bots:
  discord-default:
    platform: discord
    agent: help
    gates:
      moderation: true
    dm:
      agent: help
      members: [discord:user:1300000000000000124]
    chats:
      discord:guild:1:
        agent: help
        members: everyone
        channels:
          discord:channel:10:
            engage: always
          "*": {}"#;
    assert_eq!(uncommented.join("\n"), expected);
    imported.notes("ownerAllowFrom", "admitted wherever a bot serves");
}

#[test]
fn every_key_that_is_left_out_is_reported() {
    let imported = openclaw(
        r#"{ gateway: { port: 1 }, channels: { slack: {}, discord: {
          streaming: "off", invented: 1, groupPolicy: "disabled", guilds: { "1": {} },
          execApprovals: { approvers: ["<YOUR_ID>"] }, allowFrom: ["${OWNER}", "15550001234"],
        } } }"#,
    );
    imported.notes("gateway", "left out");
    imported.notes("slack", "only Discord and Telegram");
    imported.notes("streaming", "no such setting");
    imported.notes("invented", "no such key");
    imported.notes("guilds.1", "no effect");
    imported.notes("approvers[0]", "`<YOUR_ID>` is no user's id");
    imported.notes("allowFrom[0]", "environment variable");
    imported.notes("allowFrom[1]", "`15550001234` is no Discord user's id");
}

#[test]
fn no_secret_is_copied() {
    let imported = openclaw(
        r#"{ env: { SHOP_API_KEY: "hush-one-1234" }, channels: { telegram: {
          botToken: "77:hush-two", allowFrom: ["77:hush-two", "123456789:hushAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"],
          "77:hush-two": 1, groups: { "-5": { systemPrompt: "Use key=hush-one-1234." } },
        } } }"#,
    );
    assert!(!format!("{:?}", imported.result).contains("hush"), "{:?}", imported.result);
    imported.notes("systemPrompt", "a secret was taken out");
    imported.notes("botToken", "holds no secrets");
}
