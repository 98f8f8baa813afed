//! Requests that are malformed, too large or too many.

use serde_json::{Value, json};

use crate::support::{App, POLICY, refusal};

const MIB: usize = 1 << 20;

#[tokio::test]
async fn a_malformed_request_gets_a_problem_that_names_the_cause() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    let long_name = format!("/providers/{}", "n".repeat(65));
    for (method, path, body, status, code, cause) in [
        ("PUT", "/bots/nova", "{platform: discord}", 400, "bad_json", "line 1 column 2"),
        ("PUT", "/bots/nova", "", 400, "bad_json", "at least `{}`"),
        ("PUT", "/bots/nova", "\u{feff}{}", 400, "bad_json", "byte order mark"),
        ("PUT", "/bots/nova", r#"{"platform": "discord"}"#, 422, "invalid_body", "`token`"),
        ("PUT", "/bots/nova", r#"{"platform": "slack", "token": "x"}"#, 422, "invalid_body", "`telegram`"),
        ("PUT", "/providers/main", r#"{"kind": "openai", "url": "x"}"#, 422, "invalid_body", "`base_url`"),
        ("PUT", "/providers/my%20model", "{}", 422, "invalid_name", "letters"),
        ("GET", &long_name, "", 422, "invalid_name", "64"),
        ("POST", "/tokens", r#"{"name": " ", "role": "viewer"}"#, 422, "invalid_name", "1 to 80"),
        ("POST", "/tokens", r#"{"name": "a\nb", "role": "viewer"}"#, 422, "invalid_name", "one line"),
        ("POST", "/policy/edits", r#"{"edits": [{"op": "promote"}]}"#, 422, "invalid_body", "`set_tier`"),
        ("GET", "/policy/revisions/last", "", 422, "invalid_id", "id"),
        ("GET", "/policy/revisions?cursor=last", "", 400, "bad_request", "`cursor`"),
        ("GET", "/decisions?limit=many", "", 400, "bad_request", "`limit`"),
        ("GET", "/decisions?sender=7001", "", 400, "bad_request", "`sender`"),
        ("GET", "/decisions?outcome=answered", "", 400, "bad_request", "`answer`"),
        ("GET", "/decisions/%00", "", 400, "bad_request", "NUL"),
        ("PUT", "/policy?widen=yes", "version: 1", 400, "bad_request", "`widen`"),
        ("GET", "/nothing", "", 404, "not_found", "openapi.json"),
        ("PATCH", "/policy", "", 405, "method_not_allowed", "PATCH"),
    ] {
        let reply = tenant.raw.send(tenant.raw.request(method, &tenant.path(path)).body(body)).await;
        assert!(reply.refused(status, code).contains(cause), "{method} {path}: {}", reply.text);
    }
    assert_eq!(tenant.audited().await, ["tenant.create", "token.create"]);
}

#[tokio::test]
async fn json_is_read_as_curl_sends_it() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    let request = tenant.raw.request("POST", &tenant.path("/tokens"));
    let request = request.header("content-type", "application/x-www-form-urlencoded");
    tenant.raw.send(request.body(r#"{"name": "curl", "role": "viewer"}"#)).await.expect(201);
}

#[tokio::test]
async fn a_body_past_its_limit_is_refused_before_it_is_sent() {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    for (method, path, limit) in
        [("PUT", "/bots/nova", 64 << 10), ("PUT", "/policy", 4 * MIB), ("POST", "/policy/review", 8 * MIB)]
    {
        let head = format!(
            "{method} {} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nAuthorization: Bearer {}\r\nContent-Length: {}\r\n\r\n",
            tenant.path(path),
            tenant.token,
            limit + 1
        );
        let mut stream = tokio::net::TcpStream::connect(app.origin.trim_start_matches("http://")).await.unwrap();
        stream.write_all(head.as_bytes()).await.unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).await.unwrap();
        assert!(answer.starts_with("HTTP/1.1 413") && answer.contains(r#""code":"too_large""#), "{answer}");
    }
}

#[tokio::test]
async fn a_policy_may_have_four_mebibytes_by_any_route() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_model().await;
    let largest = format!("{POLICY}#{}", "x".repeat(4 * MIB - POLICY.len() - 1));
    tenant.api.put_policy(&largest, None, true).await.unwrap();
    assert_eq!(refusal(tenant.api.put_policy(&format!("{largest}{largest}"), None, true).await).code, "too_large");

    let review = tenant.raw.post(&tenant.path("/policy/review"), json!({ "text": format!("{largest}x") })).await;
    assert!(review.expect(200).json()["problems"][0]["message"].as_str().unwrap().contains("4 MiB"));
}

#[tokio::test]
async fn checks_that_call_out_are_limited_for_each_person() {
    let app = App::start().await;
    let (tenant, other) = (app.tenant("acme").await, app.tenant("other").await);
    let mut checks = 0;
    let refused = loop {
        let reply = tenant.raw.post(&tenant.path("/alert-webhook/test"), Value::Null).await;
        if reply.status != 404 || checks > 1000 {
            break reply;
        }
        checks += 1;
    };
    refused.refused(429, "rate_limited");
    assert!(checks >= 120 && refused.header("retry-after").parse::<u32>().unwrap() > 0);
    other.raw.post(&other.path("/alert-webhook/test"), Value::Null).await.expect(404);
}

#[tokio::test]
async fn one_person_has_at_most_fifty_tenants() {
    let app = App::start().await;
    let browser = app.browser(&app.user(1, "Ada").await).await;
    for _ in 0..50 {
        browser.post("/api/v1/tenants", json!({ "name": "one more" })).await.expect(201);
    }
    browser.post("/api/v1/tenants", json!({ "name": "one more" })).await.refused(409, "too_many_tenants");
}
