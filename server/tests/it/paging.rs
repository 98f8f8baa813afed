//! The collections that come whole unless a page is asked for, and the caps on those that menus hold.

use postern_server::admin;
use postern_store::{bots, chats::Sighting, providers};
use serde_json::{Value, json};

use crate::support::{App, Tenant, refusal};

async fn add_bots_and_providers(app: &App, tenant: &Tenant<'_>, count: u64) {
    for number in 1..=count {
        let (name, actor) = (format!("extra-{number}"), admin::command_line());
        let checked = bots::Checked {
            platform: "telegram".into(),
            platform_id: format!("tg:user:{number}"),
            username: name.clone(),
            sandbox: false,
            token: "1:unused".into(),
            webhook: false,
            hears_everything: true,
            invite_url: String::new(),
            findings: "[]".into(),
            shards: 1,
        };
        app.store().put_bot(&tenant.id, &name, checked, &actor).await.unwrap();
        let settings = providers::Settings { kind: "openai", base_url: "https://a.invalid", api_key: None };
        app.store().put_provider(&tenant.id, &name, settings, &actor).await.unwrap();
    }
}

#[tokio::test]
async fn pages_add_up_to_the_whole_even_where_names_repeat() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    let bot = tenant.stored_bot("telegram").await;
    add_bots_and_providers(&app, &tenant, 54).await;
    for number in 1..=55 {
        let (chat, name) = (format!("tg:chat:-{number}"), format!("Clüb \"{}\"", number % 3));
        let guild = format!("discord:guild:{number}");
        app.store().bind_guild(&bot, &guild, &name, &admin::command_line()).await.unwrap();
        let seen = Sighting {
            chat,
            name,
            kind: "group".into(),
            added_by: None,
            bot_is_admin: None,
            size: None,
            channels: None,
        };
        app.store().record_chat(&bot, seen).await.unwrap();
        tenant.raw.put(&tenant.path(&format!("/lists/list-{number}/tg:user:5")), json!({})).await.expect(200);
        if number > 1 {
            tenant.raw.post(&tenant.path("/tokens"), json!({ "name": "ci", "role": "viewer" })).await.expect(201);
        }
    }
    let get = async |path: String| tenant.raw.get(&tenant.path(&path)).await;
    for path in ["/bots", "/providers", "/tokens", "/guilds", "/lists", "/bots/telegram/chats"] {
        let whole = get(path.into()).await.expect(200).json();
        assert_eq!((whole["items"].as_array().unwrap().len(), &whole["next"]), (55, &Value::Null), "{path}");
        let mut pages = vec![get(format!("{path}?limit=20")).await.json()];
        while let Some(next) = pages.last().unwrap()["next"].as_str() {
            pages.push(get(format!("{path}?limit=20&cursor={next}")).await.json());
        }
        let items = Vec::from_iter(pages.iter().flat_map(|page| page["items"].as_array().unwrap()));
        assert_eq!((pages.len(), &json!(items)), (3, &whole["items"]), "{path}");
        get(format!("{path}?cursor=20")).await.refused(400, "bad_request");
    }
    let one = get("/bots/telegram/chats?id=tg:chat:-5".into()).await.json();
    assert_eq!((&one["items"][0]["id"], &one["items"][1]), (&json!("tg:chat:-5"), &Value::Null));
}

#[tokio::test]
async fn at_two_hundred_bots_or_providers_only_those_that_exist_are_saved() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    add_bots_and_providers(&app, &tenant, 199).await;
    assert_eq!(refusal(tenant.api.put_bot("discord", &tenant.settings("discord")).await).code, "quota_exceeded");
    assert_eq!(refusal(tenant.api.put_provider("more", &tenant.provider()).await).code, "too_many_providers");
    tenant.api.put_bot("telegram", &tenant.settings("telegram")).await.unwrap();
    tenant.api.put_provider("main", &tenant.provider()).await.unwrap();
}
