use postern_sandbox::{Options, Sandbox, Script};

use crate::*;

#[tokio::test]
async fn the_sandbox_lists_fails_and_answers_in_both_protocols() {
    let sandbox = Sandbox::start(Options::default()).await.unwrap();
    let world = sandbox.world("agent");
    world.script(Script { model: Some("scripted".into()), status: Some(503), ..Script::default() });
    world.script(Script { reply: Some("Hello".into()), ..Script::default() });
    let saved = Endpoint::saved("sandbox", "", Some(world.api_key().into()), Some(sandbox.origin())).unwrap();
    for kind in [Kind::OpenAi, Kind::Anthropic] {
        let endpoint = Endpoint { kind, ..saved.clone() };
        let names = models().list(&endpoint).await.unwrap();
        let candidates: Vec<_> = names.into_iter().map(|name| Model { endpoint: endpoint.clone(), name }).collect();
        let answer = ask(&candidates).await.unwrap();
        assert_eq!((answer.text.as_str(), answer.model.as_str()), ("Hello", "scripted-fallback"));
        assert!(answer.failures[0].starts_with("`scripted`: the endpoint answered 503"), "{:?}", answer.failures);
        let wrong_key = Endpoint { api_key: Some(KEY.into()), ..endpoint };
        assert!(models().list(&wrong_key).await.unwrap_err().cause.ends_with("(check the API key)"));
    }
}

#[tokio::test]
async fn the_sandbox_streams_a_call_and_takes_its_result_with_or_without_tools() {
    let sandbox = Sandbox::start(Options::default()).await.unwrap();
    for (kind, name) in [(Kind::OpenAi, "openai"), (Kind::Anthropic, "anthropic")] {
        let world = sandbox.world(name);
        let mut model = model(kind, format!("{}/v1", sandbox.origin()), "scripted");
        model.endpoint.api_key = Some(world.api_key().into());
        let step = async |prompt: &Prompt| {
            models().step(std::slice::from_ref(&model), prompt, &watch::Sender::default()).await.unwrap()
        };
        let arguments = json!({"customer": "Acme", "deep": {"a": [1]}});
        let call = json!({"name": "lookup", "arguments": arguments});
        world.script(serde_json::from_value(json!({"reply": "Let me see.", "tool_calls": [call, call]})).unwrap());

        let mut prompt = prompt();
        let Step { text, calls, .. } = step(&prompt).await;
        assert_eq!((text.as_str(), &calls[0].arguments, &calls[1].arguments), ("Let me see.", &arguments, &arguments));
        prompt.task.push(Entry::Assistant { text, calls: calls.clone() });
        prompt.task.extend(calls.into_iter().map(|call| Entry::Result {
            call_id: call.id,
            text: "Gold".into(),
            failed: false,
        }));
        step(&prompt).await;
        step(&Prompt { tools: vec![], ..prompt }).await;
    }
}
