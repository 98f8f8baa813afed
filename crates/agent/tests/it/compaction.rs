use crate::*;

fn contents(body: &Value) -> Vec<&str> {
    body["messages"].as_array().unwrap().iter().map(|message| message["content"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn the_oldest_entries_give_way_and_a_result_goes_with_its_call() {
    let [_, result] = exchange("a", "Gold");
    let call = Entry::Assistant { text: "x".repeat(24_000), calls: vec![lookup("a", json!({}))] };
    let prompt = Prompt { earlier: vec![user("old"), call, result, user("new")], ..prompt() };
    assert_eq!(contents(&sent(Kind::OpenAi, &prompt).await), ["[3 earlier messages were left out.]\n\nnew\n\nHi"]);
}

#[tokio::test]
async fn older_results_are_shortened_first_and_the_request_never() {
    let (request, result) = ("r".repeat(60_000), "é".repeat(50_000));
    let steps = ["a", "b", "c"].into_iter().flat_map(|id| exchange(id, &result));
    let prompt =
        Prompt { earlier: vec![user("old")], task: [user(&request)].into_iter().chain(steps).collect(), ..prompt() };
    let body = sent(Kind::OpenAi, &prompt).await;
    let [first, _, oldest, _, older, _, newest] = contents(&body)[..] else { panic!("a message is missing") };
    assert_eq!(first, format!("[1 earlier message was left out.]\n\n{request}"));
    assert!(oldest.len() < 300 && oldest.ends_with("left out to save space.]"));
    assert!((39_000..40_000).contains(&older.len()));
    assert_eq!(newest, result);
}

#[tokio::test]
async fn halves_a_prompt_that_is_too_long() {
    let prompt = Prompt { earlier: vec![user(&"x".repeat(1000)); 16], ..prompt() };
    for words in [
        "This model's maximum context length is 8192 tokens. However, your messages resulted in 9000 tokens.",
        "Your input exceeds the context window of this model.",
        "prompt is too long: 210000 tokens > 200000 maximum",
        "the request exceeds the available context size, try increasing it",
        "The decoder prompt (length 5000) is longer than the maximum model length of 4096.",
    ] {
        let server = Http::start([refusal(400, words), refusal(400, words), says("Hello")]);
        step(Kind::OpenAi, server.url(), &prompt).await.unwrap();
        let kept =
            server.requests().into_iter().map(|request| contents(&request.json())[0].matches('x').count() / 1000);
        assert_eq!(kept.collect::<Vec<_>>(), [16, 8, 4], "{words}");
    }
}

#[tokio::test]
async fn gives_up_when_nothing_more_can_go() {
    let server = Http::start([refusal(400, "prompt is too long")]);
    let error = step(Kind::OpenAi, server.url(), &prompt()).await.unwrap_err();
    assert!(error.cause.ends_with("prompt is too long"));
    assert_eq!(server.requests().len(), 1);
}
