use crate::*;

fn delta(delta: Value) -> String {
    json!({"choices": [{"delta": delta}]}).to_string()
}

fn words(text: &str) -> String {
    delta(json!({"content": text}))
}

fn piece(index: Option<u64>, id: &str, name: &str, arguments: &str) -> String {
    delta(json!({"tool_calls": [{"index": index, "id": id, "function": {"name": name, "arguments": arguments}}]}))
}

fn stop(reason: &str) -> String {
    json!({"choices": [{"delta": {}, "finish_reason": reason}]}).to_string()
}

async fn streamed(kind: Kind, events: &[impl ToString], prompt: &Prompt) -> Result<Step, ModelError> {
    step(kind, Http::start([Canned::events(events.iter().map(ToString::to_string))]).url(), prompt).await
}

#[tokio::test]
async fn assembles_text_calls_and_usage() {
    let events = [
        words("<think>Hm</think>Let me "),
        words("s\0ee."),
        piece(Some(0), "a", "lookup", ""),
        piece(Some(1), "a", "lookup", r#"{"n":"#),
        piece(Some(0), "", "", r#"{"x\u0000":"y\u0000"}"#),
        piece(Some(1), "a", "lookup", "2}"),
        piece(Some(2), "", "lookup", ""),
        piece(Some(3), "old", "lookup", "{oops"),
        piece(Some(4), "b", "lookup", "[1]"),
        stop("tool_calls"),
        json!({"choices": [], "usage": {"total_tokens": 77}}).to_string(),
        "[DONE]".into(),
    ];
    let prompt = Prompt { task: [[user("Hi")].as_slice(), &exchange("old", "Gold")].concat(), ..prompt() };
    let step = streamed(Kind::OpenAi, &events, &prompt).await.unwrap();
    let calls = vec![
        lookup("a", json!({"x": "y"})),
        lookup("call00001", json!({"n": 2})),
        lookup("call00002", json!({})),
        lookup("call00003", json!("{oops")),
        lookup("b", json!("[1]")),
    ];
    assert_eq!(step, Step { text: "Let me see.".into(), calls, tokens: 77, model: "m".into(), failures: vec![] });
}

#[tokio::test]
async fn tells_calls_apart_that_share_an_index_or_have_none() {
    for index in [None, Some(0)] {
        let [one, two] = [r#"{"n":1}"#, r#"{"n":"#].map(|arguments| piece(index, "", "lookup", arguments));
        let events = [one, two, piece(index, "", "", "2}"), stop("stop")];
        let calls = streamed(Kind::OpenAi, &events, &prompt()).await.unwrap().calls;
        assert_eq!(calls, [lookup("call00001", json!({"n": 1})), lookup("call00002", json!({"n": 2}))]);
    }
}

#[tokio::test]
async fn reads_anthropics_events() {
    let start =
        |index: u8, block: Value| json!({"type": "content_block_start", "index": index, "content_block": block});
    let more = |index: u8, delta: Value| json!({"type": "content_block_delta", "index": index, "delta": delta});
    let mut events = vec![
        json!({"type": "message_start", "message": {"usage": {"input_tokens": 30, "output_tokens": 1}}}),
        more(0, json!({"type": "thinking_delta", "thinking": "Hm"})),
        json!({"type": "ping"}),
        more(1, json!({"type": "text_delta", "text": "Hello"})),
        start(2, json!({"type": "tool_use", "id": "a", "name": "lookup", "input": {}})),
        more(2, json!({"type": "input_json_delta", "partial_json": r#"{"n":"#})),
        more(2, json!({"type": "input_json_delta", "partial_json": "1}"})),
        json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 9}}),
        json!({"type": "message_stop"}),
    ];
    let step = streamed(Kind::Anthropic, &events, &prompt()).await.unwrap();
    assert_eq!((step.text.as_str(), step.calls, step.tokens), ("Hello", vec![lookup("a", json!({"n": 1}))], 39));

    events[7]["delta"]["stop_reason"] = "max_tokens".into();
    let cut = streamed(Kind::Anthropic, &events, &prompt()).await.unwrap_err();
    assert_eq!((cut.cause.as_str(), cut.tokens), ("`m`: the answer was cut short in a tool call: max_tokens", 39));

    let unfinished = [events[0].clone(), more(0, json!({"type": "text_delta", "text": "x".repeat(400)}))];
    assert_eq!(streamed(Kind::Anthropic, &unfinished, &prompt()).await.unwrap_err().tokens, 3 * 130);
}

#[tokio::test]
async fn half_an_answer_is_a_failure_that_costs_tokens() {
    let error = json!({"error": {"message": format!("Overloaded, {KEY}")}}).to_string();
    let many = (0..200).map(|index| piece(Some(index), "", "lookup", "")).collect();
    for (events, cause) in [
        (vec![], "the answer broke off"),
        (vec![error, "[DONE]".into()], "the answer broke off: Overloaded, [key]"),
        (vec![stop("error")], "the answer broke off: error"),
        (vec![r#"{"choi"#.into(), stop("stop")], "is not a stream of JSON"),
        (vec![piece(Some(0), "a", "lookup", ""), stop("length")], "cut short in a tool call: length"),
        (vec![piece(Some(0), "a", "", "{}"), stop("stop")], "a tool call without a name"),
        (vec![words(&"x".repeat(4 << 20))], "larger than 4 MiB"),
        (many, "more than 128 tool calls"),
    ] {
        let error = streamed(Kind::OpenAi, &[vec![words("Hal")], events].concat(), &prompt()).await.unwrap_err();
        assert!(error.cause.contains(cause) && error.tokens > 0, "{error:?}");
    }
}

#[tokio::test]
async fn shows_the_text_as_it_comes_and_starts_again_after_a_failure() {
    let cut = Canned::events([words("First")]);
    let server = Http::start([cut, Canned::events([words("<think>Hm</think>Sec"), words("ond")]).stalled()]);
    let (so_far, mut shown) = watch::channel("left over".to_owned());
    let (models, candidates, prompt) = (models(), [model(Kind::OpenAi, server.url(), "m")], prompt());
    let watching = async {
        let mut seen = Vec::new();
        while seen.last().is_none_or(|text| text != "Second") {
            shown.changed().await.unwrap();
            seen.push(shown.borrow_and_update().clone());
        }
        seen
    };
    tokio::select! {
        step = models.step(&candidates, &prompt, &so_far) => panic!("{step:?}"),
        seen = watching => assert!(seen.iter().all(|text| ["", "First", "Sec", "Second"].contains(&text.as_str())), "{seen:?}"),
    }

    let failing = [model(Kind::OpenAi, Http::start([Canned::events([words("Half"), "?".into()])]).url(), "m")];
    models.step(&failing, &prompt, &so_far).await.unwrap_err();
    assert_eq!(*so_far.borrow(), "");
}

#[tokio::test]
async fn reads_calls_that_come_in_one_piece() {
    let call = json!({"id": "a", "function": {"name": "lookup", "arguments": r#"{"n":1}"#}});
    let block = json!({"type": "tool_use", "id": "a", "name": "lookup", "input": {"n": 1}});
    for (kind, reply) in [
        (Kind::OpenAi, json!({"choices": [{"message": {"content": null, "tool_calls": [call, call]}}]})),
        (Kind::Anthropic, json!({"content": [block, block]})),
    ] {
        let step = step(kind, Http::start([Canned::new(200, reply)]).url(), &prompt()).await.unwrap();
        assert_eq!(step.calls, ["a", "call00001"].map(|id| lookup(id, json!({"n": 1}))));
    }
}
