//! Health, metrics, host names and the dashboard's files.

use std::net::TcpListener;

use postern_server::ProbeConfig;
use postern_test_services::Postgres;

use crate::support::{App, METRICS_TOKEN, OWNER, Setup, dm, logged};

#[tokio::test]
async fn metrics_need_their_token_and_name_no_tenant() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    tenant.decide(dm(1, OWNER, "hello")).await;
    tenant.raw.get(&tenant.path("/nothing")).await.expect(404);
    for caller in [&app.visitor(), &app.bearer("wrong"), &tenant.raw, &app.staff().await] {
        caller.get("/metrics").await.refused(401, "unauthenticated");
    }
    let metrics = app.bearer(METRICS_TOKEN).get("/metrics").await.expect(200).text;
    for line in [
        r#"postern_decisions_total{outcome="answer",reason="none"} 1"#,
        r#"postern_dependency_up{dependency="database"} 1"#,
        r#"postern_http_request_seconds_count{route="/api/v1/tenants/{tenant}/bots/{name}",status="200"} 1"#,
    ] {
        assert!(metrics.contains(line), "{line} is not in {metrics}");
    }
    assert!(!metrics.contains(&tenant.id) && !metrics.contains(&tenant.stored_bot("telegram").await.id));
}

#[tokio::test]
async fn a_worker_serves_its_probes_alone_and_no_metrics_without_a_token() {
    let app = App::start().await;
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let config = ProbeConfig { local_mode: false, metrics_token: None };
    tokio::spawn(postern_server::start_probes(config, app.gate.clone(), listener).unwrap());
    let http = reqwest::Client::builder().no_proxy().build().unwrap();
    for (path, status) in [("/healthz", 200), ("/readyz", 200), ("/metrics", 401), ("/", 404), ("/api/v1/me", 404)] {
        assert_eq!(
            http.get(format!("{origin}{path}")).bearer_auth("").send().await.unwrap().status(),
            status,
            "{path}"
        );
    }
}

#[tokio::test]
async fn without_its_database_a_server_is_alive_but_not_ready() {
    let postgres = Postgres::start();
    let app = App::with(Setup { database_url: Some(postgres.create_database()), ..Setup::default() }).await;
    let tenant = app.tenant("acme").await.with_bot().await;
    let ((path, secret), visitor) = (tenant.webhook().await, app.visitor());
    visitor.get("/readyz").await.expect(200);

    postgres.stop();
    let update = visitor.request("POST", &path).header("x-telegram-bot-api-secret-token", secret);
    let (ready, call, update) = tokio::join!(
        visitor.get("/readyz"),
        tenant.raw.get("/api/v1/me"),
        visitor.send(update.json(&dm(1, OWNER, "hi")))
    );
    for reply in [ready, call, update] {
        reply.refused(503, "database_unavailable");
    }
    visitor.get("/healthz").await.expect(200);
    assert!(logged().lines().any(|line| line.contains("a query failed") && line.contains(r#"route="/api/v1/me""#)));
}

#[tokio::test]
async fn local_mode_answers_to_loopback_names_alone_and_shows_its_metrics() {
    let app = App::with(Setup { local: true, ..Setup::default() }).await;
    let visitor = app.visitor();
    for (host, status) in
        [("localhost:8080", 200), ("127.0.0.1", 200), ("[::1]:8080", 200), ("localhost.other.invalid", 403)]
    {
        for path in ["/", "/metrics", "/api/v1/auth/options"] {
            visitor.send(visitor.request("GET", path).header("host", host)).await.expect(status);
        }
    }
}

#[tokio::test]
async fn each_address_of_the_dashboard_gets_its_page_under_a_strict_policy() {
    let app = App::start().await;
    let visitor = app.visitor();
    let page = visitor.get("/").await.expect(200);
    assert!(
        page.header("content-type").starts_with("text/html") && page.headers.contains_key("strict-transport-security")
    );
    assert!(
        ["default-src 'none'", "frame-ancestors 'none'"]
            .iter()
            .all(|rule| page.header("content-security-policy").contains(rule))
    );
    assert_eq!(visitor.get("/tenants/1/activity").await.text, page.text);
    visitor.send(visitor.request("GET", "/").header("if-none-match", page.header("etag"))).await.expect(304);
    visitor.get("/assets/..%2FCargo.toml").await.refused(404, "not_found");

    let problem = visitor.get("/api/v1/me").await;
    assert_eq!((problem.header("cache-control"), problem.header("x-content-type-options")), ("no-store", "nosniff"));
}
