//! Linking accounts, "Add to Discord", "Create a bot" and pairings.

use postern_api::Paging;
use postern_policy::Platform;
use postern_server::admin;
use postern_store::{Fence, accounts::Role, slots::Condition};
use serde_json::{Value, json};

use crate::support::{App, Caller, PUBLIC_URL, STRANGER, Tenant, dm, refusal, typed};

/// Begins an errand, makes a choice on the platform, and gives the path that the browser is sent back to.
async fn depart(browser: &Caller, path: &str, choice: &str) -> String {
    let link = browser.post(path, json!({ "return_to": "/back" })).await.expect(200).json();
    let back = browser.visit(&format!("{}&{choice}", link["url"].as_str().unwrap())).await;
    back.strip_prefix(PUBLIC_URL).unwrap().to_owned()
}

/// Comes back as a browser does from another site: without the strict cookies.
async fn come_back(browser: &Caller, path: &str) -> String {
    let lax = browser.copy();
    lax.cookies.lock().retain(|name, _| name.ends_with("errand"));
    lax.get(path).await.expect(303).header("location").to_owned()
}

async fn link(browser: &Caller, person: &str) -> String {
    come_back(browser, &depart(browser, "/api/v1/auth/discord/link", &format!("person={person}")).await).await
}

async fn with_hubs() -> App {
    let app = App::start().await;
    for platform in [Platform::Discord, Platform::Telegram] {
        app.gate.set_hub(platform, app.world.bot(platform.as_str()).unwrap().token.into()).await.unwrap();
    }
    app
}

async fn guilds(tenant: &Tenant<'_>) -> Vec<String> {
    tenant.api.bound_guilds().await.unwrap().iter().map(|guild| guild.id.to_string()).collect()
}

#[tokio::test]
async fn linking_makes_two_users_one_and_the_last_account_stays() {
    let app = App::start().await;
    let (first, second) = (app.tenant("first").await, app.tenant("second").await);
    let (kim, on_discord) = (first.member(1, Role::Viewer).await, app.world.person("ada").unwrap().discord_id);
    let other_self = app.store().user_for_identity(&on_discord, None).await.unwrap();
    for tenant in [&first, &second] {
        app.store().set_role(&tenant.id, &other_self, Role::Editor, &admin::command_line()).await.unwrap();
    }
    assert_eq!(link(&kim, "ada").await, "/back?done=linked");
    let me = kim.get("/api/v1/me").await.json();
    assert_eq!(me["identities"], json!([on_discord, "tg:user:1"]));
    assert_eq!([&me["tenants"][0]["role"], &me["tenants"][1]["role"]], ["editor", "editor"]);
    assert_eq!(link(&kim, "ben").await, "/back?error=cannot_link");
    assert_eq!(link(&app.staff().await, "cleo").await, "/back?error=cannot_link");

    kim.call("DELETE", "/api/v1/me/identities/tg:user:1", Value::Null).await.expect(204);
    kim.call("DELETE", &format!("/api/v1/me/identities/{on_discord}"), Value::Null).await.refused(409, "last_identity");
    for elsewhere in ["//evil.invalid", "https://evil.invalid", "/\\evil.invalid", "/a?b"] {
        kim.post("/api/v1/auth/discord/link", json!({ "return_to": elsewhere })).await.refused(422, "invalid_body");
    }
}

#[tokio::test]
async fn a_guild_is_bound_on_the_token_responses_word_alone() {
    let app = with_hubs().await;
    let tenant = app.tenant("acme").await;
    app.world.add_chat("victim", postern_sandbox::ChatKind::Guild).unwrap();
    let (admin, guild) = (tenant.member(1, Role::Admin).await, app.world.chat("guild").unwrap().id);
    let back = depart(&admin, &tenant.path("/guilds"), "person=ada&guild=guild&hint=victim").await;
    assert_eq!(app.visitor().get(&back).await.header("location"), "/sign-in?error=state_mismatch");
    let landed = come_back(&admin, &back).await;
    let name = landed.strip_prefix("/back?done=").unwrap();
    assert_eq!(guilds(&tenant).await, [guild.as_str()]);

    let bot = tenant.api.bot(name).await.unwrap();
    assert!(bot.shared && bot.user_id.to_string() == app.world.bot("discord").unwrap().id);
    assert_eq!(refusal(tenant.api.put_bot(name, &tenant.settings("discord")).await).code, "refused");
    assert_eq!(app.staff().await.get("/api/v1/staff/tenants").await.json()["items"].as_array().unwrap().len(), 1);
    assert_eq!(refusal(app.tenant("other").await.api.unbind_guild(guild.parse().unwrap()).await).status, 404);
    tenant.api.unbind_guild(guild.parse().unwrap()).await.unwrap();
    assert!(guilds(&tenant).await.is_empty());
}

#[tokio::test]
async fn an_install_binds_nothing_for_someone_who_is_no_longer_entitled() {
    let app = with_hubs().await;
    let (tenant, choice) = (app.tenant("acme").await, "person=ada&guild=guild");
    let (demoted, signed_out) = (tenant.member(1, Role::Admin).await, tenant.member(2, Role::Admin).await);
    assert_eq!(
        come_back(&demoted, &depart(&demoted, &tenant.path("/guilds"), "cancel=true").await).await,
        "/back?error=denied"
    );

    let back = depart(&demoted, &tenant.path("/guilds"), choice).await;
    tenant.member(1, Role::Editor).await;
    assert_eq!(come_back(&demoted, &back).await, "/back?error=forbidden");

    let back = depart(&signed_out, &tenant.path("/guilds"), choice).await;
    signed_out.post("/api/v1/auth/sign-out", Value::Null).await.expect(204);
    assert_eq!(come_back(&signed_out, &back).await, "/back?error=signed_out");
    assert!(guilds(&tenant).await.is_empty());
}

#[tokio::test]
async fn the_shared_bot_is_as_well_as_the_shards_that_hold_the_tenants_guilds() {
    let (app, staff) = (with_hubs().await, admin::command_line());
    let (store, hub) = (app.store(), app.gate.hub(Platform::Discord).await.unwrap().unwrap());
    store.raise_shards(&hub, 2, &staff).await.unwrap();
    let tenants = [app.tenant("on-first").await, app.tenant("on-second").await];
    for (tenant, time) in tenants.iter().zip([2, 3]) {
        app.gate.bind_guild(&tenant.id, postern_policy::Id::DiscordGuild(time << 22), "Club", &staff).await.unwrap();
    }
    let seen_with_second_shard = async |second: &str| {
        for wanted in store.wanted_slots().await.unwrap() {
            let slot = store.take_slot(&wanted, "worker").await.unwrap().unwrap();
            let state = if slot.shard == 1 { second } else { "connected" }.to_owned();
            let finding =
                (state == "degraded").then(|| json!({ "code": "x", "message": "For staff", "fix": "" }).to_string());
            let fence = Fence { bot_id: slot.bot_id, shard: slot.shard, epoch: slot.epoch };
            let condition = Condition { state, finding, latency_ms: None, parked: false };
            assert!(store.report_condition(&fence, slot.generation, &condition).await.unwrap());
        }
        assert_eq!(tenants[0].api.bot("postern").await.unwrap().status, "connected");
        let bot = tenants[1].api.bots().await.unwrap().remove(0);
        assert_eq!([&bot.status, &bot.slots[0].status], [second, second]);
        bot.finding.map(|finding| finding.code)
    };
    app.with_live_worker("worker", async {
        assert_eq!(seen_with_second_shard("connecting").await, None);
        assert_eq!(seen_with_second_shard("degraded").await.unwrap(), "shared_bot_down");
        assert_eq!(seen_with_second_shard("connected").await, None);
    })
    .await;
}

#[tokio::test]
async fn only_what_the_installation_has_is_on_offer() {
    let plain = App::start().await;
    let tenant = plain.tenant("acme").await;
    assert_eq!(tenant.api.connect_options().await.unwrap(), Default::default());
    assert_eq!(refusal(tenant.api.create_managed_bot("nova").await).status, 404);
    tenant.api.put_bot("own", &tenant.settings("discord")).await.unwrap();
    assert!(tenant.api.install_link("own").await.unwrap().url.contains("permissions="));

    let app = with_hubs().await;
    let tenant = app.tenant("acme").await;
    let manager = tenant.api.connect_options().await.unwrap().telegram_manager.unwrap();
    assert!(
        tenant.api.create_managed_bot("nova").await.unwrap().url.starts_with(&format!("https://t.me/{manager}?start="))
    );
}

#[tokio::test]
async fn an_admin_decides_a_pairing_once() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    let edits = json!([
        { "op": "set", "path": ["dm", "pairing"], "value": true },
        { "op": "set_tier", "person": "tg:user:7003", "tier": "stranger" },
    ]);
    tenant.api.edit_policy(typed(edits), None, true).await.unwrap();
    tenant.decide(dm(1, STRANGER, "let me in")).await;
    let pairing = tenant.api.pairings(&Paging::default()).await.unwrap().items.remove(0);
    assert!(pairing.marked_stranger && pairing.bot == "telegram" && !pairing.code.is_empty());

    tenant.api.decide_pairing(&pairing.id, true).await.unwrap();
    assert_eq!(refusal(tenant.api.decide_pairing(&pairing.id, false).await).code, "not_pending");
    assert_eq!(tenant.decide(dm(2, STRANGER, "thanks")).await.outcome, "answer");
    assert_eq!(tenant.api.pairings(&Paging::default()).await.unwrap().items, []);
}
