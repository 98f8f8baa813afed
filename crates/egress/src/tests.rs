use aws_lc_rs::hmac;
use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::StreamExt;
use postern_test_services::{Canned, Http};
use reqwest::Method;

use super::*;

fn get(url: &str) -> Request {
    Request::new(Method::GET, url.parse().unwrap())
}

#[test]
fn a_bad_url_is_refused_with_its_cause() {
    let egress = Egress::new(false).unwrap();
    let private = |host: &str| EgressError::NotPublic(host.to_owned());
    for (url, expected) in [
        ("models.example/v1", EgressError::Scheme),
        ("models.example:8000/v1", EgressError::Scheme),
        ("ftp://models.example", EgressError::Scheme),
        ("https://", EgressError::Malformed(ParseError::EmptyHost)),
        ("https://ada:secret@models.example", EgressError::Credentials),
        ("http://10.0.0.1:8000", private("10.0.0.1")),
        ("http://2130706433", private("127.0.0.1")),
        ("http://0x7f.1", private("127.0.0.1")),
        ("http://[::ffff:7f00:1]", private("::ffff:127.0.0.1")),
        ("http://LocalHost.:11434", private("localhost.")),
    ] {
        assert_eq!(egress.check_url(url), Err(expected), "{url}");
    }
    assert_eq!(egress.check_url(" https://models.example/v1\n").unwrap().as_str(), "https://models.example/v1");
    assert!(egress.trusting().check_url("http://localhost:11434").is_ok());
}

#[tokio::test]
async fn a_private_address_is_never_reached_by_number_or_name() {
    let server = Http::start([Canned::new(200, "hello")]);
    let egress = Egress::new(false).unwrap();
    for host in ["127.0.0.1", "localhost"] {
        let url = server.url().replace("127.0.0.1", host);
        assert_eq!(egress.trusting().send(get(&url)).await.unwrap().body, b"hello");
        assert_eq!(egress.send(get(&url)).await.unwrap_err(), EgressError::NotPublic(host.to_owned()));
    }
    assert_eq!(server.requests().len(), 2);
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let server = Http::start([Canned::new(307, "").header("Location", "/elsewhere")]);
    let error = Egress::new(true).unwrap().send(get(&server.url())).await.unwrap_err();
    assert_eq!((error, server.requests().len()), (EgressError::Redirect(StatusCode::TEMPORARY_REDIRECT), 1));
}

#[tokio::test]
async fn size_and_time_are_bounded() {
    let (endless, silent) = (Http::start([Canned::Endless]), Http::start([Canned::Silence]));
    let egress = Egress::new(true).unwrap();
    assert_eq!(egress.send(get(&endless.url())).await.unwrap_err(), EgressError::TooLarge);
    let mut request = get(&format!("{}/?key=secret", silent.url()));
    *request.timeout_mut() = Some(Duration::from_millis(50));
    assert_eq!(egress.send(request).await.unwrap_err().to_string(), "`127.0.0.1` did not answer in time");
}

#[tokio::test]
async fn a_receiver_can_verify_a_webhook() {
    let server = Http::start([Canned::new(204, ""), Canned::new(200, ""), Canned::new(410, "")]);
    let egress = Egress::new(true).unwrap();
    let post = async |secret: &str| egress.post_signed(&server.url(), &secret.into(), "alert_1", r#"{"a":1}"#).await;
    post("whsec_dGhlIGtleQ==").await.unwrap();
    post("the key").await.unwrap();
    assert_eq!(post("the key").await, Err(EgressError::Refused(StatusCode::GONE)));
    assert_eq!(post("whsec_?").await, Err(EgressError::Signing("its secret is not Base64")));
    for request in server.requests() {
        let signed = format!(r#"alert_1.{}.{{"a":1}}"#, request.headers["webhook-timestamp"]);
        let tag = BASE64_STANDARD.decode(request.headers["webhook-signature"].strip_prefix("v1,").unwrap()).unwrap();
        hmac::verify(&hmac::Key::new(hmac::HMAC_SHA256, b"the key"), signed.as_bytes(), &tag).unwrap();
        assert_eq!((request.headers["webhook-id"].as_str(), request.text().as_str()), ("alert_1", r#"{"a":1}"#));
    }
}

#[tokio::test]
async fn an_event_stream_is_bounded_in_size_and_time() {
    let egress = Egress::new(true).unwrap();
    let endless = egress.open(get(&Http::start([Canned::Endless]).url())).await.unwrap();
    assert_eq!(endless.events().collect::<Vec<_>>().await, [Err(EgressError::StreamTooLarge)]);

    let mut request = get(&Http::start([Canned::events(["one"]).stalled()]).url());
    *request.timeout_mut() = Some(Duration::from_secs(2));
    let stalled = egress.open(request).await.unwrap();
    assert!(stalled.has_events());
    let data: Vec<_> = stalled.events().map(|event| event.map(|event| event.data)).collect().await;
    assert_eq!(data, [Ok(Some("one".into())), Err(EgressError::TimedOut("127.0.0.1".into()))]);
}

#[tokio::test]
async fn says_whether_a_request_without_a_reply_may_have_been_handled() {
    let maybe_handled = async |allow_private, url: &str| {
        Egress::new(allow_private).unwrap().open(get(url)).await.err().unwrap().maybe_handled
    };
    let hangs_up = Http::start([Canned::Raw(String::new())]).url();
    assert!(maybe_handled(true, &hangs_up).await);
    assert!(!maybe_handled(false, &hangs_up).await);
    assert!(!maybe_handled(false, &hangs_up.replace("127.0.0.1", "localhost")).await);

    let deaf = tokio::net::TcpSocket::new_v4().unwrap();
    deaf.bind(([127, 0, 0, 1], 0).into()).unwrap();
    assert!(!maybe_handled(true, &format!("http://{}", deaf.local_addr().unwrap())).await);
}
