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
