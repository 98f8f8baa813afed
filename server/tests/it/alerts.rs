//! The alert webhook.

use aws_lc_rs::hmac;
use base64::prelude::{BASE64_STANDARD, Engine};
use postern_test_services::{Canned, Http, Received};

use crate::support::{App, refusal};

fn is_signed(request: &Received, secret: &str) -> bool {
    let key =
        hmac::Key::new(hmac::HMAC_SHA256, &BASE64_STANDARD.decode(secret.strip_prefix("whsec_").unwrap()).unwrap());
    let content =
        format!("{}.{}.{}", request.headers["webhook-id"], request.headers["webhook-timestamp"], request.text());
    request.headers["webhook-signature"]
        == format!("v1,{}", BASE64_STANDARD.encode(hmac::sign(&key, content.as_bytes())))
}

#[tokio::test]
async fn a_test_alert_is_signed_with_the_latest_secret_and_a_failure_is_named() {
    let app = App::start().await;
    let (tenant, receiver) = (app.tenant("acme").await, Http::start([Canned::new(204, ""), Canned::new(500, "")]));
    let url = format!("{}/alerts", receiver.url());
    let (old, new) =
        (tenant.api.put_alert_webhook(&url).await.unwrap(), tenant.api.put_alert_webhook(&url).await.unwrap());
    assert_eq!(tenant.api.alert_webhook().await.unwrap().unwrap().url, url);

    assert_eq!(tenant.api.test_alert_webhook().await.unwrap().error, None);
    let request = &receiver.requests()[0];
    assert!(request.line == "POST /alerts" && request.text().contains(&tenant.id));
    assert!(is_signed(request, &new.secret) && !is_signed(request, &old.secret));
    assert!(tenant.api.test_alert_webhook().await.unwrap().error.unwrap().contains("500"));
}

#[tokio::test]
async fn a_bad_url_changes_nothing_and_a_removed_webhook_is_gone() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    tenant.api.put_alert_webhook("https://alerts.invalid/").await.unwrap();
    assert!(refusal(tenant.api.put_alert_webhook("alerts.invalid").await.map(drop)).detail.contains("https://"));
    assert_eq!(tenant.api.alert_webhook().await.unwrap().unwrap().url, "https://alerts.invalid/");

    tenant.api.delete_alert_webhook().await.unwrap();
    assert_eq!(tenant.api.alert_webhook().await.unwrap(), None);
    assert_eq!(refusal(tenant.api.test_alert_webhook().await).status, 404);
}
