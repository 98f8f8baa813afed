//! The pictures of people and chats.

use postern_sandbox::{Effect, Event, Fault, Target};
use postern_store::chats::Sighting;
use serde_json::json;

use crate::support::{App, Reply, Tenant};

async fn avatar(tenant: &Tenant<'_>, id: &str) -> Reply {
    tenant.raw.get(&tenant.path(&format!("/directory/{id}/avatar"))).await
}

fn requests(tenant: &Tenant<'_>) -> usize {
    tenant.world.record().iter().filter(|entry| matches!(entry.event, Event::Request { .. })).count()
}

/// Both bots have seen Ben, Cleo and one chat. Gives the ids of Ben and of the chats.
async fn acquainted(app: &App) -> (Tenant<'_>, Vec<String>) {
    let tenant = app.tenant("acme").await.with_bot().await;
    tenant.api.put_bot("discord", &tenant.settings("discord")).await.unwrap();
    let [ben, cleo] = ["ben", "cleo"].map(|name| tenant.world.person(name).unwrap());
    let mut pictured = vec![ben.discord_id.clone(), ben.telegram_id.clone()];
    for (bot, kind, people) in [
        ("discord", "guild", [ben.discord_id, cleo.discord_id]),
        ("telegram", "group", [ben.telegram_id, cleo.telegram_id]),
    ] {
        app.log(&tenant, people.map(|id| json!({ "bot": bot, "text": "hi", "sender": { "id": id } }))).await;
        let (chat, name) = (tenant.world.chat(kind).unwrap().id, "Club".to_owned());
        pictured.push(chat.clone());
        let seen =
            Sighting { chat, name, kind: kind.into(), added_by: None, bot_is_admin: None, size: None, channels: None };
        app.store().record_chat(&tenant.stored_bot(bot).await, seen).await.unwrap();
    }
    (tenant, pictured)
}

#[tokio::test]
async fn each_platforms_people_and_chats_are_fetched_once() {
    let app = App::start().await;
    let (tenant, pictured) = acquainted(&app).await;
    for id in &pictured {
        let (first, asked) = (avatar(&tenant, id).await.expect(200), requests(&tenant));
        assert_eq!(first.header("content-type"), "image/png", "{id}");
        assert!(first.text.contains("IHDR") && first.header("cache-control").starts_with("private, max-age="));
        assert_eq!((avatar(&tenant, id).await.text, requests(&tenant)), (first.text, asked));
    }
    let cleo = tenant.world.person("cleo").unwrap();
    for without_one in [cleo.discord_id, cleo.telegram_id] {
        assert!(avatar(&tenant, &without_one).await.expect(204).header("cache-control").contains("max-age"));
    }
}

#[tokio::test]
async fn no_platform_is_asked_about_someone_until_the_tenant_has_seen_them() {
    let app = App::start().await;
    let ((tenant, pictured), other) = (acquainted(&app).await, app.tenant("other").await.with_bot().await);
    avatar(&tenant, &pictured[1]).await.expect(200);
    let (dev, asked) = (tenant.world.person("dev").unwrap(), [requests(&tenant), requests(&other)]);
    for (asker, id) in [(&tenant, &dev.discord_id), (&tenant, &dev.telegram_id), (&other, &pictured[1])] {
        assert_eq!(avatar(asker, id).await.expect(204).header("cache-control"), "no-store");
    }
    assert_eq!([requests(&tenant), requests(&other)], asked);
    app.log(&tenant, [json!({ "bot": "telegram", "text": "hi", "sender": { "id": dev.telegram_id } })]).await;
    avatar(&tenant, &dev.telegram_id).await.expect(200);
    avatar(&tenant, "nobody").await.refused(422, "invalid_id");
}

#[tokio::test]
async fn an_outage_gives_no_picture_and_is_not_asked_about_again_at_once() {
    let app = App::start().await;
    let (tenant, pictured) = acquainted(&app).await;
    tenant.world.inject(Fault::new(Target::Request, Effect::Status(502)).bot("telegram")).unwrap();
    avatar(&tenant, &pictured[1]).await.expect(204);
    let asked = requests(&tenant);
    avatar(&tenant, &pictured[1]).await.expect(204);
    assert_eq!(requests(&tenant), asked);
}

#[tokio::test]
async fn an_adapter_refuses_a_picture_that_is_too_large() {
    let app = App::start().await;
    let (tenant, pictured) = acquainted(&app).await;
    for (bot, id) in ["discord", "telegram"].into_iter().zip(pictured) {
        let bot = app.gate.live_bot(tenant.stored_bot(bot).await).unwrap();
        assert!(bot.api.avatar(id.parse().unwrap(), 10).await.unwrap_err().to_string().contains("more than 10 bytes"));
    }
}
