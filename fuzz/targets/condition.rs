//! Any text as a hook's condition, and as a mention pattern.
#![no_main]

use postern_fuzz::{examine, now};
use postern_policy::{Event, Outcome};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let bot = |bot| json!({"version": 1, "agents": {"a": {}}, "bots": {"n": bot}}).to_string();
    let event = Event::parse("{ bot: n, sender: { id: tg:user:3 }, text: é }").unwrap();
    let hook = json!({"when": text, "set": {"agent": "a", "members": "everyone"}});
    if let Some(policy) = examine(&bot(json!({"platform": "telegram", "hooks": {"chat": [hook]}}))) {
        let ruling = policy.decide(&event, now());
        assert!(ruling.hook_error.is_none() || ruling.outcome == Outcome::Ignore, "a failure admitted someone");
    }
    examine(&bot(json!({"platform": "telegram", "mention_patterns": [text]})));
});
