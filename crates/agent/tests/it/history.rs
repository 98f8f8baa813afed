//! How tools, calls and images are sent, and what is left out for an endpoint that refuses them.

use crate::*;

fn history() -> Prompt {
    let task = vec![
        picture("Who?"),
        Entry::Assistant { text: " ".into(), calls: vec![lookup("a:0", json!({"n": 1})), lookup("b", json!("{oops"))] },
        Entry::Result { call_id: "a:0".into(), text: String::new(), failed: false },
        Entry::Result { call_id: "b".into(), text: "No JSON".into(), failed: true },
        user("Hurry"),
    ];
    Prompt { earlier: vec![user("Hi")], task, ..prompt() }
}

#[tokio::test]
async fn sends_openai_its_form() {
    let body = sent(Kind::OpenAi, &history()).await;
    let call =
        |id, arguments| json!({"id": id, "type": "function", "function": {"name": "lookup", "arguments": arguments}});
    let image = json!({"type": "image_url", "image_url": {"url": "data:image/png;base64,AQID"}});
    let messages = json!([
        {"role": "user", "content": [{"type": "text", "text": "Hi\n\nWho?"}, image]},
        {"role": "assistant", "content": "", "tool_calls": [call("a:0", r#"{"n":1}"#), call("b", r#"{"malformed":"{oops"}"#)]},
        {"role": "tool", "tool_call_id": "a:0", "content": "(no output)"},
        {"role": "tool", "tool_call_id": "b", "content": "Error: No JSON"},
        {"role": "user", "content": "Hurry"},
    ]);
    assert_eq!(body["messages"], messages);
    assert_eq!(body["tools"], json!([{"type": "function", "function": prompt().tools[0]}]));
}

#[tokio::test]
async fn sends_anthropic_its_form() {
    let body = sent(Kind::Anthropic, &history()).await;
    let messages = json!([
        {"role": "user", "content": [
            {"type": "text", "text": "Hi\n\nWho?"},
            {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AQID"}},
        ]},
        {"role": "assistant", "content": [
            {"type": "tool_use", "id": "a-3a-0", "name": "lookup", "input": {"n": 1}},
            {"type": "tool_use", "id": "b", "name": "lookup", "input": {"malformed": "{oops"}},
        ]},
        {"role": "user", "content": [
            {"type": "tool_result", "tool_use_id": "a-3a-0", "content": "(no output)", "is_error": false},
            {"type": "tool_result", "tool_use_id": "b", "content": "No JSON", "is_error": true},
            {"type": "text", "text": "Hurry"},
        ]},
    ]);
    assert_eq!(body["messages"], messages);
    assert_eq!(body["tools"], json!([{"name": "lookup", "description": "Looks.", "input_schema": {"type": "object"}}]));
}

#[tokio::test]
async fn without_tools_calls_are_told_as_text_where_they_are_refused() {
    let prompt = Prompt { tools: vec![], ..history() };
    let server = Http::start([refusal(400, "The toolConfig field must be defined"), says("Hello")]);
    assert_eq!(step(Kind::OpenAi, server.url(), &prompt).await.unwrap().failures, [""; 0]);
    let [first, second] = [0, 1].map(|index| server.requests()[index].json());
    assert_eq!((first.get("tools"), &first["messages"][2]["role"]), (None, &json!("tool")));
    for body in [second, sent(Kind::Anthropic, &prompt).await] {
        let body = body.to_string();
        assert!(!body.contains("\"tool") && body.contains("You called `lookup`") && body.contains("No JSON"), "{body}");
    }
}

#[tokio::test]
async fn asks_again_without_images() {
    for refusal in [refusal(400, "Invalid content type"), refusal(500, "image input is not supported")] {
        let server = Http::start([refusal, says("Hello")]);
        assert_eq!(step(Kind::OpenAi, server.url(), &history()).await.unwrap().failures, [""; 0]);
        let expected = "Hi\n\nWho?\n\n[An image was attached, but could not be shown to you.]";
        assert_eq!(server.requests()[1].json()["messages"][0]["content"], expected);
    }
}

#[tokio::test]
async fn asks_again_without_tools_and_says_so() {
    for (status, words) in [
        (400, "registry.ollama.ai/library/gemma:2b does not support tools"),
        (400, r#""auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set"#),
        (404, "No endpoints found that support tool use."),
        (500, "tools param requires --jinja flag"),
    ] {
        let server = Http::start([refusal(status, words), says("Hello")]);
        let failures = step(Kind::OpenAi, server.url(), &prompt()).await.unwrap().failures;
        assert!(
            failures[0].starts_with("`m` was asked without tools: ") && failures[0].contains(words),
            "{failures:?}"
        );
        assert_eq!(server.requests()[1].json().get("tools"), None);
    }
}

#[tokio::test]
async fn asks_again_without_streaming() {
    let server = Http::start([refusal(400, "Unrecognized request argument supplied: stream_options"), says("Hello")]);
    step(Kind::OpenAi, server.url(), &prompt()).await.unwrap();
    let body = server.requests()[1].json();
    assert_eq!((&body["stream"], body.get("stream_options")), (&json!(false), None));
}

#[tokio::test]
async fn gives_way_to_each_objection_once_and_to_no_other() {
    for (words, tries) in [("cannot stream or support tools", 4), ("tools[0]: `oneOf` is not supported upstream", 2)] {
        let server = Http::start([refusal(400, words)]);
        step(Kind::OpenAi, server.url(), &history()).await.unwrap_err();
        assert_eq!(server.requests().len(), tries, "{words}");
    }
}
