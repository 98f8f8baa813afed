//! What the model says when no script applies.

use serde_json::{Deserializer, Value};

use super::{
    ToolCall, Turn,
    conversation::{results, unanswered},
};

const LABEL: &str = "Scripted reply, not a real model.";
const MARKDOWN: &str = "Here is **bold**, *italic*, ~~struck~~ and `code`, and a [link](https://example.com).

- one item
- another item

> A quotation.

```rust
fn main() {
    println!(\"1 < 2 && 3 > 2\");
}
```";
const PARAGRAPH: &str = "This answer is too long for one message on either platform, so it has to be split. \
    A good split falls between paragraphs, and never inside a character such as 🦀 or inside a block of code.";
const LONG_ANSWER_PARAGRAPHS: usize = 24;

/// The calls that the last message asks for, each as `call TOOL {json}`.
pub fn calls(turns: &[Turn]) -> Vec<ToolCall> {
    let Some(Turn { text, .. }) = unanswered(turns).last().filter(|turn| turn.role == "user") else {
        return Vec::new();
    };
    let (mut calls, mut rest) = (Vec::new(), text.as_str());
    while let Some((_, after)) = rest.split_once("call ") {
        let end = after.find(|c: char| !c.is_ascii_alphanumeric() && !"_-.".contains(c));
        let (name, after) = after.split_at(end.unwrap_or(after.len()));
        let mut values = Deserializer::from_str(after).into_iter::<Value>();
        rest = after;
        if let Some(Ok(arguments @ Value::Object(_))) = values.next().filter(|_| !name.is_empty()) {
            calls.push(ToolCall { name: name.to_owned(), arguments });
            rest = after.get(values.byte_offset()..).unwrap_or_default();
        }
    }
    calls
}

pub fn reply(turns: &[Turn]) -> String {
    let results = results(turns);
    if !results.is_empty() {
        return format!("Tool result: {}", results.join("\n"));
    }
    let newest = unanswered(turns);
    let said = newest.iter().map(|turn| turn.text.as_str()).collect::<Vec<_>>().join("\n");
    let conversation = turns.iter().filter(|turn| turn.role != "system");
    let earlier: Vec<&Turn> = conversation.rev().skip(newest.len()).collect();
    let asks = |phrase| said.to_lowercase().contains(phrase);
    let answer = if asks("show markdown") {
        MARKDOWN.to_owned()
    } else if asks("long answer") {
        (1..=LONG_ANSWER_PARAGRAPHS).map(|number| format!("**Part {number}.** {PARAGRAPH}\n\n")).collect()
    } else if asks("ping everyone") {
        "@everyone, this should notify nobody.".to_owned()
    } else if asks("what did i say") {
        let previous = earlier.iter().find(|turn| turn.role == "user");
        previous.map_or("Nothing, so far.".to_owned(), |turn| format!("Before this, you said: “{}”", turn.text))
    } else {
        let memory = match earlier.len() {
            0 => "This is the start of our conversation.".to_owned(),
            1 => "I can see 1 earlier message.".to_owned(),
            count => format!("I can see {count} earlier messages."),
        };
        format!("You said: “{said}”\n\n{memory}")
    };
    format!("{LABEL}\n\n{}", answer.trim_end())
}
