//! What the model says when no script applies.

use super::{Turn, script::unanswered};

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

pub fn reply(turns: &[Turn]) -> String {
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
