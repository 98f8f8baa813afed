//! A tenant's demo world.

use postern_api::{ButtonPress, FormSubmission, ProviderTest, Utterance};
use postern_policy::Platform;
use secrecy::ExposeSecret;
use serde_json::{Value, json};

use crate::support::{App, Setup, refusal};

fn utterance(person: &str, place: &str) -> Utterance {
    Utterance { person: person.into(), place: place.into(), text: "<b>hello</b>".into(), reply_to: None }
}

#[tokio::test]
async fn the_sandbox_needs_no_token_no_key_and_no_leave_for_private_urls() {
    let app = App::with(Setup { public_urls_only: true, ..Setup::default() }).await;
    let tenant = app.tenant("acme").await;
    assert!(tenant.api.start_sandbox().await.unwrap().people.iter().all(|person| person.discord_id.is_made_up()));
    assert_eq!(tenant.api.add_sandbox_model().await.unwrap().model, "sandbox/scripted");
    let trial = ProviderTest { settings: None, model: Some("scripted".into()) };
    assert!(
        tenant.api.test_provider("sandbox", &trial).await.unwrap().reply.unwrap().to_lowercase().contains("scripted")
    );
    for platform in [Platform::Discord, Platform::Telegram] {
        assert!(tenant.api.add_sandbox_bot(platform.as_str(), platform).await.unwrap().sandbox);
    }
}

#[tokio::test]
async fn each_tenant_talks_in_a_world_of_its_own() {
    let app = App::start().await;
    let (tenant, other) = (app.tenant("acme").await, app.tenant("other").await);
    tenant.api.say(&utterance("ada", "general")).await.unwrap();
    let line = tenant.api.transcript("general").await.unwrap().messages.remove(0);
    assert_eq!((line.from.as_str(), line.spans[0].text.as_str()), ("ada", "<b>hello</b>"));
    assert_eq!(other.api.transcript("general").await.unwrap().messages, []);

    assert!(refusal(tenant.api.say(&utterance("zed", "general")).await).detail.contains("zed"));
    assert_eq!(refusal(tenant.api.say(&utterance("eve", "general")).await).code, "refused");
    assert_eq!(refusal(tenant.api.transcript("nowhere").await).status, 404);
}

#[tokio::test]
async fn trying_the_sandbox_overwrites_nothing_real() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    tenant.api.put_provider("sandbox", &tenant.provider()).await.unwrap();
    assert_eq!(refusal(tenant.api.add_sandbox_model().await).code, "name_taken");
    assert_eq!(refusal(tenant.api.add_sandbox_bot("telegram", Platform::Telegram).await).code, "name_taken");
}

#[tokio::test]
async fn an_installation_without_a_sandbox_says_so() {
    let app = App::with(Setup { no_sandbox: true, ..Setup::default() }).await;
    let tenant = app.tenant("acme").await;
    assert_eq!(tenant.raw.get("/api/v1/me").await.json()["sandbox"], false);
    assert_eq!(refusal(tenant.api.start_sandbox().await).detail, "this installation has no sandbox");
}

#[tokio::test]
async fn a_press_gives_what_the_bot_told_that_person() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    tenant.api.add_sandbox_bot("demo", Platform::Telegram).await.unwrap();
    let token = app.store().bot_token(&tenant.stored_bot("demo").await).unwrap();
    let telegram = async |method: &str, body: Value| -> Value {
        let url = format!("{}/bot{}/{method}", app.sandbox.origin(), token.expose_secret());
        let http = reqwest::Client::builder().no_proxy().build().unwrap();
        http.post(url).json(&body).send().await.unwrap().json().await.unwrap()
    };
    let world = tenant.api.start_sandbox().await.unwrap();
    let ada = world.people[0].telegram_id.to_string().replace("tg:user:", "").parse::<i64>().unwrap();
    let buttons = json!({ "inline_keyboard": [[{ "text": "Approve", "callback_data": "yes" }]] });
    telegram("sendMessage", json!({ "chat_id": ada, "text": "May I?", "reply_markup": buttons })).await;
    let card = tenant.api.transcript("telegram-dm-ada").await.unwrap().messages.remove(0);
    assert_eq!(card.buttons, ["Approve"]);

    let press = ButtonPress {
        person: "ada".into(),
        place: "telegram-dm-ada".into(),
        message: card.id,
        label: "Approve".into(),
    };
    let bot = async {
        let updates = telegram("getUpdates", json!({ "timeout": 30 })).await;
        let id = &updates["result"][0]["callback_query"]["id"];
        telegram("answerCallbackQuery", json!({ "callback_query_id": id, "text": "Approved." })).await
    };
    assert_eq!(tokio::join!(tenant.api.press(&press), bot).0.unwrap().note.unwrap(), "Approved.");

    assert_eq!(refusal(tenant.api.press(&ButtonPress { label: "Deny".into(), ..press }).await).status, 404);
    let unasked = FormSubmission { person: "ada".into(), text: "no".into() };
    assert_eq!(refusal(tenant.api.submit_form(&unasked).await).code, "refused");
}
