//! Polls, stickers and documents.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{api::Call, refusal, send};
use crate::{
    Platform, clock,
    exchange::Outcome,
    json::{flag, integer, list, text},
    state::{Message, Poll, State},
    transcript::Styled,
};

const STICKER_SET: &str = "sandbox";
/// The name and the `file_id` of the one sticker in it.
const STICKER: &str = "wave";

pub fn poll(id: i64, poll: &Poll) -> Value {
    let options = poll.answers.iter().enumerate().map(|(index, (text, voters))| {
        json!({"persistent_id": index.to_string(), "text": text, "voter_count": voters.len()})
    });
    let voters: HashSet<_> = poll.answers.iter().flat_map(|(_, voters)| voters).collect();
    json!({
        "id": id.to_string(), "question": poll.question, "options": options.collect::<Value>(), "type": "regular",
        "total_voter_count": voters.len(), "is_closed": poll.is_over(), "is_anonymous": poll.anonymous,
        "allows_multiple_answers": poll.multiple, "allows_revoting": true, "members_only": false,
    })
}

pub fn send_poll(state: &mut State, call: &Call) -> Outcome {
    let room = send::writable_room(state, call)?;
    let question = text(call.parameters, "/question").trim();
    let options: Vec<&str> = list(call.parameters, "/options").iter().map(|it| text(it, "/text").trim()).collect();
    let period = integer(call.parameters, "/open_period");
    if !(1..=300).contains(&question.chars().count()) {
        return Err(refusal(400, "poll question must be 1 to 300 characters long"));
    } else if !(1..=12).contains(&options.len()) {
        return Err(refusal(400, "poll must have 1 to 12 options"));
    } else if options.iter().any(|option| !(1..=100).contains(&option.chars().count())) {
        return Err(refusal(400, "poll options must be 1 to 100 characters long"));
    } else if period.is_some_and(|seconds| !(5..=2_628_000).contains(&seconds)) {
        return Err(refusal(400, "wrong open_period specified"));
    }
    let poll = Poll {
        question: question.to_owned(),
        answers: options.into_iter().map(|option| (option.to_owned(), Vec::new())).collect(),
        multiple: flag(call.parameters, "/allows_multiple_answers") == Some(true),
        anonymous: flag(call.parameters, "/is_anonymous") != Some(false),
        ends_at: period.map(|seconds| clock::now() + seconds * 1000),
    };
    let sent = send::post(state, call, &room, Message { poll: Some(poll.into()), ..blank(call) })?;
    call.acted(state, &room, question);
    Ok(sent)
}

fn blank(call: &Call) -> Message {
    Message::new(Platform::Telegram, call.bot, Styled::default(), None)
}

fn sticker() -> Value {
    json!({
        "file_id": STICKER, "file_unique_id": STICKER, "type": "regular", "width": 512, "height": 512,
        "is_animated": false, "is_video": false, "emoji": "👋", "set_name": STICKER_SET,
    })
}

pub fn sticker_set(_: &mut State, call: &Call) -> Outcome {
    if text(call.parameters, "/name") != STICKER_SET {
        return Err(refusal(400, "STICKERSET_INVALID"));
    }
    Ok(json!({"name": STICKER_SET, "title": "Sandbox", "sticker_type": "regular", "stickers": [sticker()]}))
}

pub fn send_sticker(state: &mut State, call: &Call) -> Outcome {
    let room = send::writable_room(state, call)?;
    if text(call.parameters, "/sticker") != STICKER {
        return Err(refusal(400, "wrong file identifier/HTTP URL specified"));
    }
    let message =
        Message { stickers: vec![(STICKER.to_owned(), 0)], extra: json!({"sticker": sticker()}), ..blank(call) };
    let sent = send::post(state, call, &room, message)?;
    call.acted(state, &room, STICKER);
    Ok(sent)
}

pub fn send_document(state: &mut State, call: &Call) -> Outcome {
    let room = send::writable_room(state, call)?;
    let upload = call.parameters.get("document").and_then(crate::upload::file).filter(|file| !file.bytes.is_empty());
    let file = state.add_file(upload.ok_or_else(|| refusal(400, "file must be non-empty"))?);
    let sent = send::post(state, call, &room, Message { files: vec![file.clone()], ..blank(call) })?;
    call.acted(state, &room, &file.name);
    Ok(sent)
}
