//! Model endpoints.

use postern_api::{ProviderKind, ProviderSettings, ProviderTest};
use postern_store::accounts::Role;
use postern_test_services::{Canned, Http};

use crate::support::{App, Setup, refusal};

fn trial(settings: Option<ProviderSettings>, model: Option<&str>) -> ProviderTest {
    ProviderTest { settings, model: model.map(Into::into) }
}

fn at(base_url: &str, api_key: Option<&str>) -> ProviderSettings {
    ProviderSettings { kind: ProviderKind::Openai, base_url: base_url.into(), api_key: api_key.map(Into::into) }
}

#[tokio::test]
async fn an_endpoint_of_either_kind_is_tested_before_and_after_it_is_saved() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    for (name, kind) in [("one", ProviderKind::Openai), ("other", ProviderKind::Anthropic)] {
        let settings = ProviderSettings { kind, ..tenant.provider() };
        let listed = tenant.api.test_provider(name, &trial(Some(settings.clone()), None)).await.unwrap();
        assert_eq!((listed.models, listed.error), (vec!["scripted".to_owned(), "scripted-fallback".to_owned()], None));
        assert_eq!(refusal(tenant.api.provider(name).await).status, 404);

        assert_eq!(tenant.api.put_provider(name, &settings).await.unwrap().kind, kind);
        let answered = tenant.api.test_provider(name, &trial(None, Some("scripted"))).await.unwrap();
        assert!(answered.reply.unwrap().contains("connection test"));
    }
    assert_eq!(tenant.api.providers().await.unwrap().len(), 2);
}

#[tokio::test]
async fn a_failed_test_gives_the_cause_without_the_key() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    let endpoint =
        Http::start([Canned::new(401, r#"{"error": {"message": "Incorrect key: sk-mistyped-0123456789"}}"#)]);
    let settings = at(&endpoint.url(), Some("sk-mistyped-0123456789"));
    let cause = tenant.api.test_provider("main", &trial(Some(settings), None)).await.unwrap().error.unwrap();
    assert!(cause.contains("401") && !cause.contains("sk-mistyped-0123456789"), "{cause}");
}

#[tokio::test]
async fn a_key_is_kept_with_its_url_and_never_follows_to_another() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    let [first, second] = [(); 2].map(|()| Http::start([Canned::new(200, r#"{"data": []}"#)]));
    let pasted = at(&format!(" {}/\n", first.url()), Some(" sk-first\n"));
    assert_eq!(tenant.api.put_provider("main", &pasted).await.unwrap().base_url, first.url());
    assert!(tenant.api.put_provider("main", &at(&first.url(), Some(""))).await.unwrap().has_key);

    for endpoint in [&first, &second] {
        tenant.api.test_provider("main", &trial(Some(at(&endpoint.url(), None)), None)).await.unwrap();
    }
    assert_eq!(first.requests()[0].headers["authorization"], "Bearer sk-first");
    assert_eq!(second.requests()[0].headers.get("authorization"), None);
    assert!(!tenant.api.put_provider("main", &at(&second.url(), None)).await.unwrap().has_key);

    let labelled = refusal(tenant.api.put_provider("main", &at(&first.url(), Some("Bearer sk-first"))).await);
    assert!(labelled.detail.contains("paste the key alone"));
}

#[tokio::test]
async fn a_private_address_is_neither_saved_nor_called_unless_the_installation_allows_it() {
    let app = App::with(Setup { public_urls_only: true, ..Setup::default() }).await;
    let (tenant, ours) = (app.tenant("acme").await, Http::start([Canned::new(200, "")]));
    for url in [ours.url(), ours.url().replace("127.0.0.1", "localhost")] {
        for problem in [
            refusal(tenant.api.put_provider("main", &at(&url, None)).await),
            refusal(tenant.api.test_provider("main", &trial(Some(at(&url, None)), None)).await),
            refusal(tenant.api.put_alert_webhook(&url).await.map(drop)),
        ] {
            assert!(
                problem.code == "url_refused" && problem.detail.contains("POSTERN_ALLOW_PRIVATE_URLS"),
                "{problem:?}"
            );
        }
    }
    let posing = ProviderSettings { kind: ProviderKind::Sandbox, ..at(&ours.url(), None) };
    assert_eq!(refusal(tenant.api.put_provider("main", &posing).await).code, "invalid_body");
    assert!(ours.requests().is_empty());
}

#[tokio::test]
async fn a_provider_stays_while_an_agent_uses_it() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_policy().await;
    let problem = refusal(tenant.api.delete_provider("main").await);
    assert!(problem.code == "provider_in_use" && problem.detail.contains("`assistant`"));

    tenant.api.roll_back(0, None, true).await.unwrap();
    tenant.api.delete_provider("main").await.unwrap();
    assert_eq!(tenant.api.providers().await.unwrap(), []);
}

#[tokio::test]
async fn only_an_admin_sees_the_query_of_a_url() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    let url = format!("{}?key=secret", tenant.provider().base_url);
    assert_eq!(tenant.api.put_provider("main", &at(&url, None)).await.unwrap().base_url, url);
    let seen = tenant.member(1, Role::Editor).await.get(&tenant.path("/providers/main")).await.json();
    assert_eq!(seen["base_url"], tenant.provider().base_url);
}

#[tokio::test]
async fn a_webhook_needs_a_secret_with_which_its_ping_is_signed() {
    let app = App::start().await;
    let (tenant, service) = (app.tenant("acme").await, Http::start([Canned::new(200, "")]));
    let url = format!("{}/turns/", service.url());
    let webhook = |url: &str, secret| ProviderSettings { kind: ProviderKind::Webhook, ..at(url, secret) };
    for (secret, why) in [(None, "signing secret"), (Some("whsec_not-base64"), "Base64")] {
        assert!(refusal(tenant.api.put_provider("own", &webhook(&url, secret)).await).detail.contains(why));
    }
    tenant.api.put_provider("own", &webhook(&url, Some("whsec_c2VjcmV0"))).await.unwrap();
    let kept = tenant.api.put_provider("own", &webhook(&url, None)).await.unwrap();
    assert_eq!((kept.kind, kept.base_url, kept.has_key), (ProviderKind::Webhook, url, true));
    assert_eq!(refusal(tenant.api.put_provider("own", &webhook(&service.url(), None)).await).code, "invalid_body");

    assert_eq!(tenant.api.test_provider("own", &trial(None, None)).await.unwrap().models, ["default"]);
    let ping = service.requests().remove(0);
    assert!(ping.json()["type"] == "ping" && ping.headers["webhook-signature"].starts_with("v1,"));
}
