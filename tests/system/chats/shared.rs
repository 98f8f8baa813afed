//! The installation's own bots: one on Discord that two tenants share, and Telegram's manager.

use std::sync::Arc;

use postern_chat::Adapters;
use postern_cluster::LocalCluster;
use postern_discord::Discord;
use postern_egress::Egress;
use postern_gate::{Gate, Parts};
use postern_sandbox::{BotSettings, ChatKind, Effect, Event, Fault, Say, Standing, Target};
use postern_store::{Actor, hubs::Clue};
use postern_telegram::Telegram;
use postern_test_services::Postgres;
use serde_json::{Value, json};

use crate::{
    rig::{Site, Tenant, until},
    stage::{Stage, call, poll},
};

/// `home` has the guild `guild`, and `away` has `other`. Ada owns both tenants, and everyone is in both guilds.
struct Shared {
    home: Stage,
    away: Tenant,
    gate: Arc<Gate>,
}

impl Shared {
    async fn on(site: Site) -> Self {
        let world = site.sandbox.world("ordinary-home");
        world.add_chat("other", ChatKind::Guild).unwrap();
        world.set_member("other", "discord", Standing::Member, "ada").unwrap();
        let bot = world.bot("discord").unwrap();
        for (name, value) in
            [("BOT_TOKEN", bot.token), ("CLIENT_ID", bot.client_id), ("CLIENT_SECRET", bot.client_secret)]
        {
            site.set(&format!("DISCORD_{name}"), value);
        }
        let postern = site.start("serve").await;
        let (tenant, mut away) = (site.tenant("home", &postern).await, site.tenant("away", &postern).await);
        world.connected("discord").await.unwrap();

        // The server's tests show that only Discord's token response leads to `bind_guild`.
        let (origin, cluster) =
            (site.setting("DISCORD_API").parse::<url::Url>().unwrap(), Arc::new(LocalCluster::new()));
        let adapters = Adapters {
            discord: Arc::new(Discord::new(origin.clone(), cluster.clone()).unwrap()),
            telegram: Arc::new(Telegram::new(origin, cluster.clone()).unwrap()),
        };
        let (store, egress) = (site.store().await, Egress::new(false).unwrap());
        let gate = Gate::start(Parts { store, cluster, adapters, sandbox: None, egress, public_url: None });
        away.world = world;
        let shared =
            Self { home: Stage { tenant, bot: "discord", room: "general", postern: Some(postern), site }, away, gate };
        for (tenant, guild) in [(&shared.home.tenant, "guild"), (&shared.away, "other")] {
            shared.publish(tenant, guild, |_| {}).await;
            shared.bind(tenant, guild).await;
        }
        shared
    }

    async fn bind(&self, tenant: &Tenant, guild: &str) {
        let id = tenant.world.chat(guild).unwrap().id.parse().unwrap();
        self.gate.bind_guild(&tenant.id, id, guild, &Actor::named("installer")).await.unwrap();
        tenant.status("postern", "connected").await;
    }

    /// Each tenant's policy lays claim to every chat, and its prompt names its own guild.
    async fn publish(&self, tenant: &Tenant, guild: &str, change: impl FnOnce(&mut Value)) {
        let mut policy = json!({
            "version": 1,
            "people": {self.home.id("ada"): {"tier": "owner"}},
            "agents": {"assistant": {"model": "main/scripted", "prompt": format!("I am of {guild}."), "capabilities": ["*"]}},
            "dm": {"agent": "assistant", "members": "everyone"},
            "bots": {"postern": {
                "platform": "discord", "agent": "assistant", "gates": {"presence": true},
                "chats": {"*": {"agent": "assistant", "members": "everyone"}},
            }},
        });
        change(&mut policy);
        tenant.publish(&policy.to_string()).await;
    }

    async fn choose(&self, person: &str, place: &str) {
        assert!(self.home.command(person, place, "server", &[]).await.text.starts_with("Your DMs with me now go"));
    }
}

#[tokio::test]
async fn each_guild_and_dm_is_served_by_its_own_tenant() {
    let shared = Shared::on(Site::shared(Postgres::shared()).await).await;
    let (home, dm) = (&shared.home, "discord-dm-ben");
    assert!(home.prompt("ben", "general", "@demo_bot at home").await.0.contains("I am of guild."));
    assert_eq!((home.decisions().await.len(), shared.away.decisions().await.len()), (1, 0));
    shared.away.ask("ben", "other", "@demo_bot away").await;
    assert_eq!((home.decisions().await.len(), shared.away.decisions().await.len()), (1, 1));

    assert!(home.ask("ben", dm, "anyone?").await.contains("Run /server"));
    shared.choose("ben", "other").await;
    assert!(home.ask("ben", dm, "meant for away").await.contains("meant for away"));
    shared.choose("ben", "general").await;
    let (prompt, _) = home.prompt("ben", dm, "meant for home").await;
    assert!(prompt.contains("I am of guild.") && !prompt.contains("meant for away"), "{prompt}");

    shared.choose("cleo", "other").await;
    home.world.set_member("other", "cleo", Standing::Left, "cleo").unwrap();
    assert!(home.ask("cleo", "discord-dm-cleo", "still there?").await.contains("Run /server"));
    let code = shared.away.api.create_owner_code("postern").await.unwrap().code;
    assert_eq!(home.ask("cleo", "discord-dm-cleo", &code).await, "You are now an owner of this bot.");
    assert!(home.ask("eve", "discord-dm-eve", &code).await.contains("Run /server"));
    assert!(shared.away.api.policy().await.unwrap().text.contains(&home.id("cleo")));
}

#[tokio::test]
async fn not_even_an_owner_reaches_another_tenants_guild() {
    let shared = Shared::on(Site::shared(Postgres::shared()).await).await;
    let (home, other) = (&shared.home, shared.home.world.place("other").unwrap());
    shared.choose("ada", "general").await;
    for (place, attempt) in [
        ("general", call("read_messages", json!({"channel": other.channel}))),
        ("general", call("list_roles", json!({"chat": other.chat}))),
        ("general", call("chat_history", json!({"channel": other.channel}))),
        ("general", call("set_presence", json!({"status": "dnd"}))),
        ("discord-dm-ada", call("read_messages", json!({}))),
    ] {
        assert_eq!(
            home.result("ada", place, &attempt).await,
            "Refused: the shared bot acts only in this tenant's own servers"
        );
    }
    assert!(home.result("ada", "general", &call("list_roles", json!({}))).await.contains("moderators"));

    let members = json!([format!("member-of:{}", other.chat.unwrap())]);
    shared.publish(home, "guild", |policy| policy["bots"]["postern"]["chats"]["*"]["members"] = members).await;
    assert_eq!(home.decision_on("ben", "general", "@demo_bot hi").await.reason.as_deref(), Some("stranger"));

    home.world.say("ada", "general", &poll("At home?")).unwrap();
    home.card("general", "At home?").await;
    let mark = home.mark();
    home.world.autocomplete("ada", "other", "stop", "task_id", "").unwrap();
    let offered =
        home.world.wait_for(|entry| entry.seq > mark && matches!(entry.event, Event::Choices { .. })).await.unwrap();
    assert!(matches!(offered.event, Event::Choices { values, .. } if values.is_empty()));
}

#[tokio::test]
async fn a_fresh_install_takes_a_guild_and_ends_the_former_tenants_work() {
    let shared = Shared::on(Site::local().await).await;
    let home = &shared.home;
    let asked = home.world.say("ada", "general", &poll("Too late?")).unwrap();
    let card = home.card("general", "Too late?").await;
    shared.bind(&shared.away, "guild").await;

    home.incident("guild_taken").await;
    assert!(home.closed("general", &card).await.contains("Withdrawn"));
    home.world.edit("general", &asked.id, "for the new tenant only").unwrap();
    let before = home.decisions().await.len();
    assert!(
        shared.away.ask("ben", "general", "@demo_bot whose?").await.contains("This is the start of our conversation")
    );
    assert_eq!((home.decisions().await.len(), home.polls("general").len()), (before, 0));
    let former = shared.gate.store.bot(&home.id, "postern").await.unwrap().unwrap();
    assert_eq!(
        shared.gate.store.logged_message(&former.id, &home.chat(), &asked.id).await.unwrap().unwrap().text,
        None
    );
}

#[tokio::test]
async fn the_manager_makes_a_bot_with_no_token_copied_and_follows_its_new_token() {
    let site = Site::shared(Postgres::shared()).await;
    let world = site.sandbox.world("ordinary-managed");
    world.configure("telegram", BotSettings { can_manage_bots: Some(true), ..BotSettings::default() }).unwrap();
    site.set("TELEGRAM_MANAGER_TOKEN", world.bot("telegram").unwrap().token);
    let postern = site.start("serve").await;
    let tenant = site.tenant("managed", &postern).await;
    let link = tenant.api.create_managed_bot("helper").await.unwrap().url;
    let start = format!("/start {}", link.rsplit('=').next().unwrap());
    assert!(tenant.ask("ada", "telegram-dm-ada", &start).await.contains("goes to the Postern tenant managed"));
    assert!(tenant.ask("eve", "telegram-dm-eve", &start).await.contains("follow the new link"));

    world.create_managed_bot("telegram", "eve", "intruder").unwrap();
    world.create_managed_bot("telegram", "ada", "made").unwrap();
    tenant.reply_with("telegram-dm-ada", "is connected").await;
    assert_eq!(tenant.status("helper", "connected").await.username, "made_bot");
    world.revoke_token("made").unwrap();
    until(async || tenant.replies("telegram-dm-ada").len(), |replies| *replies == 3).await;
    tenant.status("helper", "connected").await;
}

#[tokio::test]
async fn a_tenant_with_slow_look_ups_is_cut_off_and_a_reply_finds_its_card() {
    let shared = Shared::on(Site::local().await).await;
    let (home, dm) = (&shared.home, "discord-dm-ben");
    shared.choose("ben", "other").await;
    home.world
        .say("ben", "general", &format!("/talk ephemeral:true {}", call("ask_user", json!({"question": "Which?"}))))
        .unwrap();
    let (card, mark) = (home.card(dm, "Which?").await, home.mark());
    // The card shows a moment before its message's id is stored, and no person replies that fast.
    let store = home.site.store().await;
    until(async || store.handles(Some(Clue::CardMessage(&card.id))).await.unwrap().len(), |found| *found == 1).await;
    home.world.say_with(Say { reply_to: Some(card.id), ..Say::new("ben", dm, "for home") }).unwrap();
    assert_eq!(home.results_after(mark).await, "The answer: for home");
    home.reply_with(dm, "Tool result").await;
    assert_eq!(shared.away.decisions().await.len(), 0);

    let members = json!([format!("member-of:{}", home.chat())]);
    shared.publish(home, "guild", |policy| policy["bots"]["postern"]["chats"]["*"]["members"] = members).await;
    home.world.inject(Fault::new(Target::Request, Effect::Delay(5_000))).unwrap();
    let mark = home.mark();
    for _ in 0..6 {
        home.decision_on("cleo", "general", "chatter").await;
    }
    let look_ups =
        home.world.record_after(mark).into_iter().filter(|entry| matches!(entry.event, Event::Request { .. }));
    assert!(look_ups.count() <= 2);
}
