use postern_agent::LONGEST_ANSWER;
use tokio::time::Instant;

use crate::*;

#[tokio::test]
async fn names_the_cause_retries_only_what_may_pass_and_falls_back() {
    let fallback = Http::start([says("Hello")]);
    let echo = json!({"error": {"message": format!("Bad key\n{KEY}.")}});
    let cases = [
        (Canned::new(401, echo), 1, "answered 401 Unauthorized: Bad key [key]. (check the API key)"),
        (Canned::new(400, format!("{}{KEY}", "x".repeat(290))), 1, "x[key]"),
        (Canned::new(200, json!({"error": "no credit"})), 1, ": no credit"),
        (Canned::new(502, "<html>down</html>"), 3, "answered 502 Bad Gateway"),
        (Canned::new(429, "").header("Retry-After", "3600"), 1, "429 Too Many Requests"),
        (Canned::Raw(String::new()), 3, "connection closed before message completed"),
        (Canned::new(200, "<html></html>"), 1, "is not JSON; check the base URL and the kind"),
        (Canned::new(200, "{}"), 1, "is not a model's answer; check the base URL and the kind"),
        (says(" "), 1, "the answer was empty"),
        (says(Value::Null), 1, "the answer was empty"),
        (Canned::Endless, 1, "larger than 4 MiB"),
    ];
    for (reply, tries, cause) in cases {
        let server = Http::start([reply]);
        let candidates = [model(Kind::OpenAi, server.url(), "first"), model(Kind::OpenAi, fallback.url(), "second")];
        let answer = ask(&candidates).await.unwrap();
        assert!(answer.failures[0].ends_with(cause), "{:?}", answer.failures);
        assert_eq!((answer.model.as_str(), server.requests().len()), ("second", tries), "{cause}");
    }
}

#[tokio::test]
async fn counts_the_tokens_of_empty_answers() {
    let costly =
        |text| Canned::new(200, json!({"choices": [{"message": {"content": text}}], "usage": {"total_tokens": 500}}));
    let (empty, full) = (Http::start([costly("")]), Http::start([costly("Hello")]));
    let [empty, full] = [&empty, &full].map(|server| model(Kind::OpenAi, server.url(), "m"));
    assert_eq!(ask(&[empty.clone(), empty.clone()]).await.unwrap_err().tokens, 1000);
    assert_eq!(ask(&[empty, full]).await.unwrap().tokens, 1000);
}

#[tokio::test]
async fn waits_as_long_as_it_is_told() {
    let server = Http::start([Canned::new(429, "").header("Retry-After", "1"), says("Hello")]);
    let started = Instant::now();
    assert_eq!(ask(&[model(Kind::OpenAi, server.url(), "m")]).await.unwrap().failures, [""; 0]);
    assert!(started.elapsed() >= Duration::from_secs(1));
}

#[tokio::test]
async fn gives_up_on_silent_models_in_time() {
    let server = Http::start([Canned::Silence]);
    let candidates = ["a", "b"].map(|name| model(Kind::OpenAi, server.url(), name));
    let skip_the_waits = async {
        for asked in 1..=2 {
            skip_wait(&server, asked, LONGEST_ANSWER / 2).await;
        }
    };
    let (answer, ()) = tokio::join!(ask(&candidates), skip_the_waits);
    assert_eq!(
        answer.unwrap_err().cause,
        "`a`: no answer came within 90 seconds; `b`: no answer came within 90 seconds"
    );
}

#[tokio::test]
async fn a_tenants_endpoint_is_guarded() {
    let server = Http::start([says("Hello")]);
    let mut model = model(Kind::OpenAi, server.url(), "m");
    model.endpoint.trusted = false;
    assert!(models().list(&model.endpoint).await.unwrap_err().cause.contains("not a public address"));
    assert!(ask(&[model]).await.unwrap_err().cause.contains("not a public address"));
    assert!(server.requests().is_empty());
}

#[tokio::test]
async fn a_confidential_endpoint_is_neither_quoted_nor_named() {
    let cases = [
        (vec![refusal(402, "org-staff has no credit")], "answered 402"),
        (vec![Canned::new(200, json!({"error": "org-staff has no credit"}))], "the hosted model"),
        (vec![Canned::Raw(String::new())], "could not be reached"),
        (vec![refusal(400, "org-staff does not support tools"), says("Hello")], "without tools: the hosted model"),
    ];
    for (replies, cause) in cases {
        let server = Http::start(replies);
        let mut staffs = model(Kind::OpenAi, server.url(), "small");
        staffs.endpoint.confidential = true;
        let outcome = models().step(&[staffs], &prompt(), &watch::Sender::default()).await;
        let told = outcome.map_or_else(|error| error.cause, |step| step.failures.concat());
        assert!(told.contains(cause) && !told.contains("org-staff") && !told.contains("127.0.0.1"), "{told}");
    }
}
