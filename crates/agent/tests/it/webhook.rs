use postern_test_services::Node;

use crate::*;

#[tokio::test]
async fn the_example_checks_the_signature_calls_a_tool_and_answers() {
    let secret = "whsec_dGhlIGtleQ==";
    let example = Node::start("examples/webhook-agent.mjs", &[("SECRET", secret), ("TOOL", "lookup")]);
    let wrong = model(Kind::Webhook, example.url(), "m").endpoint;
    assert!(models().list(&wrong).await.unwrap_err().cause.ends_with("is wrong. (check the signing secret)"));
    let endpoint = Endpoint { api_key: Some(secret.into()), ..wrong };
    assert_eq!(models().list(&endpoint).await.unwrap(), ["default"]);

    let agent = [Model { endpoint, name: "m".into() }];
    let step = async |prompt: &Prompt| models().step(&agent, prompt, &watch::Sender::default()).await.unwrap();
    let mut prompt = Prompt { turn: json!({"requester": {"name": "Zoë"}}), ..prompt() };
    assert_eq!(
        step(&Prompt { tools: vec![], ..prompt.clone() }).await.text,
        "Hello, Zoë. You can't use `lookup` here."
    );
    let first = step(&prompt).await;
    assert_eq!((first.calls, first.tokens), (vec![lookup("call00001", json!({}))], 0));
    prompt.task.extend(exchange("call00001", "Gold"));
    assert_eq!(step(&prompt).await.text, "`lookup` says: Gold");
}

#[tokio::test]
async fn a_step_is_posted_to_the_exact_url_and_a_retry_repeats_its_id() {
    let reply = json!({"text": "Hello", "tool_calls": [{"id": "b", "name": "lookup"}], "tokens": 7});
    let server = Http::start([Canned::new(503, ""), Canned::new(200, reply)]);
    let task = [[picture("Hi")].as_slice(), &exchange("a", "Gold")].concat();
    let prompt = Prompt { system: "Be brief.".into(), task, id: "t.1".into(), turn: json!({"task": "t"}), ..prompt() };
    let step = step(Kind::Webhook, server.url() + "/hook/?a=1", &prompt).await.unwrap();
    assert_eq!((step.text.as_str(), step.calls, step.tokens), ("Hello", vec![lookup("b", json!({}))], 7));
    let expected = json!({
        "type": "turn.step", "agent": "m", "turn": {"task": "t"}, "system": "Be brief.", "tools": prompt.tools,
        "messages": [
            {"role": "user", "text": "Hi", "images": [{"media_type": "image/png", "data": "AQID"}]},
            {"role": "assistant", "text": "", "tool_calls": [{"id": "a", "name": "lookup", "arguments": {}}]},
            {"role": "tool", "tool_call_id": "a", "text": "Gold", "failed": false},
        ],
    });
    assert_eq!(server.requests().len(), 2);
    for request in server.requests() {
        assert_eq!((request.line.as_str(), request.headers["webhook-id"].as_str()), ("POST /hook/?a=1", "t.1"));
        assert_eq!(request.json(), expected);
        assert!(!format!("{:?}", request.headers).contains(KEY));
    }
}

#[tokio::test]
async fn a_bad_reply_is_named() {
    for (reply, cause) in [
        ("OK", "the webhook's reply is not `{text?, tool_calls?"),
        (r#"{"content": "Hello"}"#, "it has neither `text` nor `tool_calls`"),
        (r#"{"text": 5}"#, "expected a string"),
        (r#"{"tool_calls": [{"arguments": {}}]}"#, "missing field `name`"),
        (r#"{"tool_calls": [{"name": "lookup", "arguments": "{}"}]}"#, "expected a map"),
        (r#"{"text": " ", "tool_calls": []}"#, "the answer was empty"),
    ] {
        let error = step(Kind::Webhook, Http::start([Canned::new(200, reply)]).url(), &prompt()).await.unwrap_err();
        assert!(error.cause.contains(cause), "{error}");
    }
}

#[tokio::test]
async fn nothing_is_sent_without_a_secret_or_to_a_private_address() {
    let server = Http::start([Canned::new(200, "")]);
    for (secret, cause) in [(" ", "needs a signing secret"), (KEY, "not a public address")] {
        let endpoint = Endpoint::saved("webhook", &server.url(), Some(secret.into()), None).unwrap();
        assert!(models().list(&endpoint).await.unwrap_err().cause.contains(cause));
    }
    assert!(server.requests().is_empty());
}
