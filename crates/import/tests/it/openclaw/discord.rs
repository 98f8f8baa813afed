use serde_json::json;

use super::{BOT, KIM, LEE, holding, in_channel, openclaw};
use crate::{Imported, dm, mention, unaddressed, with};

fn discord(settings: &str) -> Imported {
    openclaw(&format!("{{ channels: {{ discord: {{ {settings} }} }} }}"))
}

#[test]
fn one_channel_entry_still_closes_the_others_and_says_so() {
    let imported = discord(r#"guilds: { "1": { channels: { "10": { systemPrompt: "Be brief." } } } }"#);
    assert_eq!(imported.answer(&in_channel(KIM, 10)), "main");
    assert_eq!(imported.answer(&in_channel(KIM, 11)), "ignore");
    imported.notes("guilds.1.channels", "not listed stays closed");
}

#[test]
fn an_unquoted_id_keeps_its_digits() {
    let imported = discord(r#"dmPolicy: "allowlist", allowFrom: [KIM, 1.300000000000000124e18]"#);
    assert_eq!(imported.answer(&dm(BOT, KIM)), "main");
    assert_eq!(imported.answer(&dm(BOT, LEE)), "ignore");
}

#[test]
fn open_serves_every_guild_only_where_none_is_listed() {
    assert_eq!(discord(r#"groupPolicy: "open""#).answer(&in_channel(KIM, 10)), "main");
    for settings in
        ["", r#"groupPolicy: "open", guilds: { "2": {} }"#, r#"groupPolicy: "disabled", guilds: { "1": {} }"#]
    {
        assert_eq!(discord(settings).answer(&in_channel(KIM, 10)), "ignore", "{settings}");
    }
}

#[test]
fn users_and_roles_each_fall_back_on_the_guilds() {
    let imported = discord(
        r#"guilds: { "1": { users: ["<@KIM>"], roles: ["role:7"], channels: {
          "10": { users: ["user:LEE"] }, "11": { users: [], roles: [] }, "12": { users: ["accessGroup:x", "lee"], roles: [] },
        } } }"#,
    );
    assert_eq!(imported.answer(&in_channel(KIM, 10)), "ignore");
    assert_eq!(imported.answer(&in_channel(LEE, 10)), "main");
    assert_eq!(imported.answer(&holding(7, in_channel(KIM, 10))), "main");
    assert_eq!(imported.answer(&in_channel(LEE, 11)), "main");
    assert_eq!(imported.answer(&with(in_channel(LEE, 12), json!({"sender": {"name": "lee"}}))), "ignore");
}

#[test]
fn places_match_by_name_and_people_only_with_the_flag() {
    let guilds = r##"guilds: { "Acme Corp": { users: ["Lee"], channels: { "#café-fr": {} } } }"##;
    let event = with(in_channel(LEE, 10), json!({"sender": {"name": "lee"}}));
    assert_eq!(discord(guilds).answer(&event), "ignore");
    assert_eq!(discord(&format!("dangerouslyAllowNameMatching: true, {guilds}")).answer(&event), "main");
    assert_eq!(discord(r##"guilds: { "*": { channels: { "#café-fr": {} } } }"##).answer(&event), "ignore");
}

#[test]
fn what_may_have_been_a_restriction_closes_the_place() {
    for guild in
        ["{ user: ['KIM'] }", "{ $include: './a.json5' }", "{ channels: ['10'] }", "{ users: {} }", "null", "false"]
    {
        assert_eq!(discord(&format!("guilds: {{ '1': {guild} }}")).answer(&in_channel(LEE, 10)), "ignore", "{guild}");
    }
    assert_eq!(discord("guilds: { '1': { colour: 'red' } }").answer(&in_channel(LEE, 10)), "main");
}

#[test]
fn direct_messages_follow_their_policy() {
    let cases = [
        ("allowFrom: ['KIM']", "main", "pair"),
        ("dmPolicy: 'open', allowFrom: ['KIM']", "main", "ignore"),
        ("dmPolicy: 'allowlist', allowFrom: ['*']", "main", "main"),
        ("dmPolicy: 'disabled', allowFrom: ['*']", "ignore", "ignore"),
        ("dmPolicy: 'respond', allowFrom: ['*']", "ignore", "ignore"),
        ("dm: { enabled: false }, allowFrom: ['*']", "ignore", "ignore"),
        (
            "allowFrom: ['KIM'], accounts: { default: { dm: { policy: 'allowlist', allowFrom: ['LEE'] } } }",
            "ignore",
            "main",
        ),
    ];
    for (settings, kim, lee) in cases {
        let imported = discord(settings);
        assert_eq!([imported.answer(&dm(BOT, KIM)), imported.answer(&dm(BOT, LEE))], [kim, lee], "{settings}");
    }
    discord("").notes("dmPolicy", "pairings that OpenClaw approved");
}

#[test]
fn access_groups_admit_their_members_and_audiences() {
    let imported = openclaw(
        r#"{
          accessGroups: {
            staff: { type: "message.senders", members: { discord: ["KIM"], telegram: ["7"] } },
            viewers: { type: "discord.channelAudience", guildId: "1", channelId: "10" },
          },
          channels: { discord: { dmPolicy: "allowlist", allowFrom: ["accessGroup:staff", "accessGroup:viewers", "accessGroup:gone"] } },
        }"#,
    );
    assert_eq!(imported.answer(&dm(BOT, KIM)), "main");
    assert_eq!(imported.answer(&dm(BOT, LEE)), "ignore");
    assert_eq!(imported.answer(&with(dm(BOT, LEE), json!({"facts": {"can-view:discord:channel:10": true}}))), "main");
    imported.notes("allowFrom[2]", "matches nobody");
}

#[test]
fn group_dms_need_no_mention_and_no_list_of_senders() {
    let imported =
        discord("groupPolicy: 'disabled', dm: { enabled: false, groupEnabled: true, groupChannels: ['10'] }");
    let event =
        |channel| unaddressed(with(mention(BOT, LEE, "discord:group-dms"), json!({"channel": {"id": channel}})));
    assert_eq!(imported.answer(&event("discord:channel:10")), "main");
    assert_eq!(imported.answer(&event("discord:channel:11")), "ignore");
}

#[test]
fn an_account_replaces_what_it_sets_and_shares_no_token() {
    let imported = discord(
        "token: 'Bot first-token', guilds: { '1': {} }, accounts: {
          Work: { token: 'second-token' }, empty: { token: 'third-token', guilds: {} }, twin: { token: 'first-token' },
        }",
    );
    let answer = |bot| imported.answer(&with(in_channel(KIM, 10), json!({"bot": bot})));
    assert_eq!(
        [BOT, "discord-work", "discord-empty", "discord-twin"].map(answer),
        ["main", "main", "ignore", "ignore"]
    );
    imported.notes("accounts.twin", "token of an earlier account");
}

#[test]
fn other_bots_are_heard_as_allowed() {
    let from_bot = with(in_channel(LEE, 10), json!({"sender": {"bot": true}}));
    let answers = |value| {
        let imported = discord(&format!("allowBots: {value}, guilds: {{ '1': {{ requireMention: false }} }}"));
        [imported.answer(&from_bot), imported.answer(&unaddressed(from_bot.clone()))]
    };
    assert_eq!(
        ["false", "'mentions'", "true"].map(answers),
        [["ignore", "ignore"], ["main", "ignore"], ["main", "main"]]
    );
}
