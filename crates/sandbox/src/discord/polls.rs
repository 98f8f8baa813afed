//! The poll in a message.

use serde_json::{Value, json};

use super::refusal::{bounded, invalid, sized};
use crate::{
    clock,
    exchange::Outcome,
    json::{flag, list},
    state::Poll,
};

const HOUR_MS: i64 = 3_600_000;

pub fn read(poll: &Value) -> Outcome<Poll> {
    let words = |holder: &Value, field, most| {
        sized(holder.get(field).unwrap_or(&Value::Null), "text", 1..=most).map(str::to_owned)
    };
    let answers = list(poll, "/answers");
    if !(1..=10).contains(&answers.len()) {
        return Err(invalid("answers", "Must be between 1 and 10 in length."));
    }
    Ok(Poll {
        question: words(poll, "question", 300)?,
        answers: answers.iter().map(|it| Ok((words(it, "poll_media", 55)?, Vec::new()))).collect::<Outcome<_>>()?,
        multiple: flag(poll, "/allow_multiselect") == Some(true),
        anonymous: false,
        ends_at: Some(clock::now() + bounded(poll, "duration", 1..=768, 24)? * HOUR_MS),
    })
}

/// The results leave out an answer without votes.
pub fn object(poll: &Poll) -> Value {
    let numbered = || poll.answers.iter().zip(1..);
    let answers = numbered().map(|((text, _), id)| json!({"answer_id": id, "poll_media": {"text": text}}));
    let chosen = numbered().filter(|((_, voters), _)| !voters.is_empty());
    let counts = chosen.map(|((_, voters), id)| json!({"id": id, "count": voters.len(), "me_voted": false}));
    json!({
        "question": {"text": poll.question}, "answers": answers.collect::<Value>(), "layout_type": 1,
        "expiry": poll.ends_at.map(clock::iso), "allow_multiselect": poll.multiple,
        "results": {"answer_counts": counts.collect::<Value>(), "is_finalized": poll.is_over()},
    })
}
