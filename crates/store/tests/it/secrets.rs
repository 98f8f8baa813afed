use postern_store::{Store, StoreError, providers::Settings, tenants::AlertWebhook};
use secrecy::ExposeSecret;

use crate::support::{Db, actor, checked, keys};

on_both_databases!(
    a_sealed_secret_opens_only_in_its_own_row,
    a_key_is_kept_for_the_same_url_and_erased_for_another,
    a_rotation_moves_every_secret_to_the_new_key,
);

async fn put_provider(db: &Db, tenant: &str, base_url: &str, key: Option<&str>) -> Option<String> {
    let key = key.map(Into::into);
    db.put_provider(tenant, "main", Settings { kind: "openai", base_url, api_key: key.as_ref() }, &actor())
        .await
        .unwrap();
    let saved = db.provider(tenant, "main").await.unwrap().unwrap();
    db.provider_key(&saved).unwrap().map(|key| key.expose_secret().to_owned())
}

async fn a_sealed_secret_opens_only_in_its_own_row(db: Db) {
    let (one, other) = (db.new_bot(1).await, db.new_bot(2).await);
    let sealed = db.raw(&format!("SELECT token FROM bots WHERE id = '{}'", one.id)).await.remove(0);
    assert!(!sealed.contains("token"));
    db.raw(&format!("UPDATE bots SET token = '{sealed}'")).await;
    let open = async |id| db.bot_token(&db.bot_by_id(id).await.unwrap().unwrap());
    assert_eq!(open(&one.id).await.unwrap().expose_secret(), "token");
    assert!(matches!(open(&other.id).await, Err(StoreError::WrongKey)));
}

async fn a_key_is_kept_for_the_same_url_and_erased_for_another(db: Db) {
    let tenant = db.new_bot(1).await.tenant_id;
    assert_eq!(put_provider(&db, &tenant, "https://one.example", Some("key")).await.as_deref(), Some("key"));
    assert_eq!(put_provider(&db, &tenant, "https://one.example", None).await.as_deref(), Some("key"));
    assert_eq!(put_provider(&db, &tenant, "https://two.example", None).await, None);
}

async fn a_rotation_moves_every_secret_to_the_new_key(db: Db) {
    let tenant = db.new_bot(1).await.tenant_id;
    let hooked = postern_store::bots::Checked { webhook: true, ..checked(1, "token") };
    db.put_bot(&tenant, "nova", hooked, &actor()).await.unwrap();
    put_provider(&db, &tenant, "https://one.example", Some("key")).await;
    let alerts = AlertWebhook { url: "https://alerts.example".into(), secret: "signing".into() };
    db.set_alert_webhook(&tenant, Some(&alerts), &actor()).await.unwrap();
    assert!(matches!(Store::open(&db.url, keys('b', &[])).await, Err(StoreError::WrongKey)));

    assert_eq!(Store::open(&db.url, keys('b', &['a'])).await.unwrap().reseal().await.unwrap(), 5);
    let rotated = Store::open(&db.url, keys('b', &[])).await.unwrap();
    let bot = rotated.bot(&tenant, "nova").await.unwrap().unwrap();
    let provider = rotated.provider(&tenant, "main").await.unwrap().unwrap();
    let tenant = rotated.tenant(&tenant).await.unwrap().unwrap();
    assert_eq!(rotated.bot_token(&bot).unwrap().expose_secret(), "token");
    assert!(rotated.bot_webhook_secret(&bot).unwrap().is_some());
    assert_eq!(rotated.provider_key(&provider).unwrap().unwrap().expose_secret(), "key");
    assert_eq!(rotated.alert_webhook(&tenant).unwrap().unwrap().secret.expose_secret(), "signing");
    assert!(matches!(Store::open(&db.url, keys('a', &[])).await, Err(StoreError::WrongKey)));
}
