use crate::*;

fn conversation() -> Vec<Line> {
    let (user, assistant) = (Role::User, Role::Assistant);
    [(assistant, "cut off"), (user, "a"), (assistant, " "), (user, "b"), (assistant, "c"), (user, "d")]
        .map(|(role, text)| line(role, text))
        .into()
}

fn turns() -> Vec<Value> {
    [("user", "a\n\nb"), ("assistant", "c"), ("user", "d")]
        .map(|(role, text)| json!({"role": role, "content": text}))
        .into()
}

#[tokio::test]
async fn speaks_openai() {
    let reply =
        json!({"choices": [{"message": {"content": "Hello"}}], "usage": {"prompt_tokens": 30, "completion_tokens": 4}});
    let server = Http::start([Canned::new(200, reply)]);
    let name = "groq::org/gpt-5:free-high";
    let answer = models().answer(&[model(Kind::OpenAi, server.url(), name)], "Be brief.", &conversation()).await;
    assert_eq!(answer, Ok(Answer { text: "Hello".into(), tokens: 34, model: name.into(), failures: vec![] }));
    let request = &server.requests()[0];
    let messages = [vec![json!({"role": "system", "content": "Be brief."})], turns()].concat();
    assert_eq!(
        request.json(),
        json!({"model": name, "messages": messages, "stream": true, "stream_options": {"include_usage": true}})
    );
    assert_eq!(request.headers["authorization"], format!("Bearer {KEY}"));
}

#[tokio::test]
async fn speaks_anthropic() {
    let content = json!([{"type": "thinking", "thinking": "Hm"}, {"type": "text", "text": "Hello"}]);
    let server =
        Http::start([Canned::new(200, json!({"content": content, "usage": {"input_tokens": 30, "output_tokens": 4}}))]);
    let answer =
        models().answer(&[model(Kind::Anthropic, server.url(), "m")], "Be brief.", &conversation()).await.unwrap();
    assert_eq!((answer.text.as_str(), answer.tokens), ("Hello", 34));
    let request = &server.requests()[0];
    let expected =
        json!({"model": "m", "max_tokens": 4096, "system": "Be brief.", "messages": turns(), "stream": true});
    assert_eq!(request.json(), expected);
    assert_eq!([&request.headers["x-api-key"], &request.headers["anthropic-version"]], [KEY, "2023-06-01"]);
}

#[tokio::test]
async fn takes_a_base_url_as_people_paste_it() {
    let server = Http::start([Canned::new(400, "")]);
    for (kind, pasted, path) in [
        (Kind::OpenAi, "", "/chat/completions"),
        (Kind::OpenAi, "/v1", "/v1/chat/completions"),
        (Kind::OpenAi, "/api/v1/ ", "/api/v1/chat/completions"),
        (Kind::OpenAi, "/v1/chat/completions", "/v1/chat/completions"),
        (Kind::OpenAi, "/v1?api-version=1", "/v1/chat/completions?api-version=1"),
        (Kind::Anthropic, "/", "/v1/messages"),
        (Kind::Anthropic, "/proxy/v1/", "/proxy/v1/messages"),
        (Kind::Anthropic, "/v1/messages", "/v1/messages"),
    ] {
        ask(&[model(kind, server.url() + pasted, "m")]).await.unwrap_err();
        assert_eq!(server.requests().pop().unwrap().line, format!("POST {path}"));
    }
}

#[tokio::test]
async fn sends_a_key_trimmed_and_a_blank_one_not_at_all() {
    let server = Http::start([says("Hello")]);
    let mut model = model(Kind::OpenAi, server.url(), "m");
    for (key, header) in [(None, None), (Some(" "), None), (Some("key\r\n"), Some("Bearer key"))] {
        model.endpoint.api_key = key.map(Into::into);
        ask(std::slice::from_ref(&model)).await.unwrap();
        assert_eq!(server.requests().pop().unwrap().headers.get("authorization").map(String::as_str), header);
    }
}

#[tokio::test]
async fn reads_what_compatible_servers_send() {
    let parts = json!([{"type": "text", "text": "Hel"}, {"type": "text", "text": "lo"}]);
    for (reply, tokens) in [(says("Hello"), 4), (says(parts), 4), (says("<think>Hm</think>\n\nHel\0lo"), 9)] {
        let answer = ask(&[model(Kind::OpenAi, Http::start([reply]).url(), "m")]).await.unwrap();
        assert_eq!((answer.text.as_str(), answer.tokens), ("Hello", tokens));
    }
}

#[tokio::test]
async fn lists_models() {
    let server = Http::start([Canned::new(200, json!({"data": [{"id": "b"}, {"id": "a/x:1"}]}))]);
    for (kind, asked) in [(Kind::OpenAi, "GET /v1/models"), (Kind::Anthropic, "GET /v1/models?limit=1000")] {
        assert_eq!(models().list(&model(kind, server.url() + "/v1", "").endpoint).await.unwrap(), ["a/x:1", "b"]);
        assert_eq!(server.requests().pop().unwrap().line, asked);
    }
}
