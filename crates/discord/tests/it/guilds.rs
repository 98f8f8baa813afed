use std::{collections::HashMap, sync::Arc};

use postern_chat::{Adapter, ChatInfo, ChatKind, PlatformError, SendError};
use postern_cluster::LocalCluster;
use postern_policy::Id;
use postern_sandbox::{Effect, Scope, Standing, Target};
use postern_test_services::{Canned, Http};
use serde_json::json;
use serenity::model::Permissions;

use crate::{
    adapter,
    rig::{Rig, bot_at},
};

fn bare(id: Id) -> ChatInfo {
    let (name, kind) = (String::new(), ChatKind::Guild);
    ChatInfo { id, name, kind, added_by: None, bot_is_admin: None, size: None, channels: None }
}

#[tokio::test]
async fn the_inviter_is_asked_for_only_with_leave_and_never_taken_from_an_earlier_stay() {
    for (permissions, joined_at, inviter, requests) in [
        ("128", "2015-01-01T00:00:00Z", Some(Id::DiscordUser(7)), 3),
        ("128", "2026-01-01T00:00:00Z", None, 3),
        ("0", "2015-01-01T00:00:00Z", None, 2),
    ] {
        let guild =
            json!({"id": "1", "approximate_member_count": 9, "roles": [{"id": "1", "permissions": permissions}]});
        let added = |id, by, bot| json!({"id": id, "action_type": 28, "user_id": by, "target_id": bot});
        let log = json!({"audit_log_entries": [added("5", "8", "50"), added("4", "7", "42"), added("3", "8", "42")]});
        let replies = [guild, json!({"roles": [], "joined_at": joined_at}), log];
        let server = Http::start(replies.map(|reply| Canned::new(200, reply)));
        let mut chat = bare(Id::DiscordGuild(1));
        bot_at(&server.url()).complete(&mut chat).await;
        assert_eq!((chat.size, chat.added_by, server.requests().len()), (Some(9), inviter, requests));
    }
}

#[tokio::test]
async fn a_guild_is_completed_searched_and_left_without_a_socket_or_a_403() {
    let rig = Rig::start().await;
    rig.world.add_chat("club", postern_sandbox::ChatKind::Guild).unwrap();
    rig.world.set_member("club", "discord", Standing::Member, "ada").unwrap();
    let mut chat = bare(rig.chat("club"));
    rig.bot.complete(&mut chat).await;
    assert_eq!((chat.size.is_some(), chat.added_by), (true, None));
    rig.world.set_role_permissions("club", "discord-role", Permissions::VIEW_AUDIT_LOG.bits()).unwrap();
    rig.bot.complete(&mut chat).await;
    assert_eq!(chat.added_by, Some(rig.person("ada")));

    assert_eq!(rig.bot.members_named(chat.id, "cle").await.unwrap()[0].0, rig.person("cleo"));
    for _ in 0..2 {
        rig.bot.leave(chat.id).await.unwrap();
    }
    assert_eq!(rig.answered_with(403).len(), 0);
}

#[tokio::test]
async fn a_nickname_is_no_name() {
    let members =
        json!([{"user": {"id": "7", "username": "ada"}}, {"user": {"id": "8", "username": "x"}, "nick": "Ada"}]);
    let bot = bot_at(&Http::start([Canned::new(200, members)]).url());
    assert_eq!(bot.members_named(Id::DiscordGuild(1), "Ad").await, Ok(vec![(Id::DiscordUser(7), "ada".into())]));
    assert!(matches!(bot.members_named(Id::DiscordGroupDms, "a").await, Err(PlatformError::Refused(_))));
}

#[tokio::test]
async fn handles_that_never_connect_share_one_bots_budgets() {
    let rig = Rig::start().await;
    rig.inject(Target::Send, Effect::RateLimit { retry_after: 120.0, scope: Scope::Global }, 1);
    assert_eq!(rig.send(&rig.outgoing("general", "hi")).await, Err(SendError::RateLimited));
    let other = rig.other_worker();
    assert_eq!(other.send(&rig.outgoing("support", "hi")).await, Err(SendError::RateLimited));
    assert!(matches!(other.leave(rig.chat("guild")).await, Err(PlatformError::Unavailable(_))));
    assert_eq!(rig.answered_with(429).len(), 1);
}

#[test]
fn an_install_link_asks_for_just_what_is_used() {
    let adapter = adapter("http://127.0.0.1", Arc::new(LocalCluster::new())).unwrap();
    let asked = |capabilities: &[&str], opens_threads| {
        let invite = "http://127.0.0.1/oauth2/authorize?client_id=43&scope=bot&permissions=8";
        let link: url::Url = adapter.install_link(invite, capabilities, opens_threads).unwrap().parse().unwrap();
        let query: HashMap<_, _> = link.query_pairs().collect();
        assert_eq!((&*query["client_id"], &*query["scope"]), ("43", "bot applications.commands"));
        Permissions::from_bits_retain(query["permissions"].parse().unwrap())
    };
    let chat = asked(&["messages:read", "members:read", "mcp:other"], false);
    assert!(chat.send_messages() && chat.send_messages_in_threads() && !chat.administrator());
    assert_eq!(asked(&[], true) - chat, Permissions::CREATE_PUBLIC_THREADS);
    let moderation = Permissions::BAN_MEMBERS | Permissions::MANAGE_ROLES;
    assert_eq!(asked(&["moderation:ban", "roles:assign"], false) - chat, moderation);
}
