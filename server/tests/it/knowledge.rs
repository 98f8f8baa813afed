//! Documents and contexts.

use postern_api::Paging;

use crate::support::App;

#[tokio::test]
async fn documents_are_read_as_people_save_them() {
    let app = App::start().await;
    let (tenant, other) = (app.tenant("acme").await, app.tenant("other").await);
    let utf16 = "\u{feff}# Café\r\n\r\nOpen late.\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let name = "menu 100% a/b #1?.md";
    for file in ["# Café\n\nOpen late.".into(), "\u{feff}# Café\r\rOpen late.\r".into(), utf16] {
        tenant.api.put_document("faq", name, file).await.unwrap();
        assert_eq!(tenant.api.document("faq", name).await.unwrap().text, "# Café\n\nOpen late.");
    }
    for (file, expected) in [
        (b"Caf\xe9".to_vec(), (422, "not_text")),
        (b"%PDF\0\0".to_vec(), (422, "not_text")),
        (b" \n".to_vec(), (422, "invalid_body")),
        (vec![b'x'; (512 << 10) + 1], (413, "too_large")),
    ] {
        let error = tenant.api.put_document("faq", name, file).await.unwrap_err();
        assert_eq!((error.problem().unwrap().status, error.code().unwrap()), expected);
    }
    assert!(other.api.document("faq", name).await.is_err());

    tenant.api.put_document("faq", "a", "word ".repeat(100_000).into()).await.unwrap();
    let first = tenant.api.documents(&Paging { cursor: None, limit: Some(1) }).await.unwrap();
    let rest = tenant.api.documents(&Paging { cursor: first.next, limit: None }).await.unwrap();
    assert_eq!((first.items[0].bytes, rest.items[0].name.as_str(), rest.items.len()), (499_999, name, 1));
    tenant.api.delete_document("faq", name).await.unwrap();
    assert_eq!(tenant.api.delete_document("faq", name).await.unwrap_err().code(), Some("not_found"));
}

#[tokio::test]
async fn the_doctor_warns_of_a_pinned_context_until_it_has_a_text() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    let policy = "version: 1\nbots:\n  nova:\n    platform: telegram\n    chats:\n      tg:chat:-1:\n        \
        agent: none\n        contexts:\n          client: acme\n          rota:\n";
    tenant.api.put_policy(policy, None, true).await.unwrap();
    let unknown = async || {
        let warnings = tenant.api.warnings().await.unwrap().into_iter();
        warnings.filter(|warning| warning.code == "context_unknown").map(|warning| warning.message).collect::<Vec<_>>()
    };
    let put =
        async |name, key: Option<&str>| tenant.api.put_context(name, key.map(Into::into), "text".into()).await.unwrap();
    assert_eq!(unknown().await.len(), 2);
    put("client", None).await;
    put("rota", Some("night")).await;
    let misfits = [
        "The context `client` has no text for `acme`.",
        "The context `rota` has texts only for entities, and none is named.",
    ];
    assert_eq!(unknown().await, misfits);
    put("client", Some("acme")).await;
    put("rota", None).await;
    assert_eq!((unknown().await.len(), tenant.api.contexts(&Paging::default()).await.unwrap().items.len()), (0, 4));
    tenant.api.delete_context("client", Some("acme".into())).await.unwrap();
    assert_eq!(unknown().await, misfits[..1]);
    assert_eq!(tenant.api.put_context("long", None, "x".repeat(8001)).await.unwrap_err().code(), Some("invalid_body"));
}
