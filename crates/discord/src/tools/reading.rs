//! Reading one channel.

use serde::Deserialize;
use serde_json::{Value, json};
use serenity::model::id::MessageId;

use super::{
    Call, Checked, LONGEST_LIST, Outcome,
    arguments::{bare_id, failed, within},
    checked,
    objects::{PollAnswer, Posted},
};
use crate::rest::Request;

const USUAL_PAGE: usize = 20;

#[derive(Deserialize)]
struct Pins {
    items: Vec<Pin>,
    #[serde(default)]
    has_more: bool,
}

#[derive(Deserialize)]
struct Pin {
    message: Posted,
}

impl<'a> Call<'a> {
    pub(super) async fn read_messages(self, before: Option<&str>, limit: Option<u8>) -> Outcome<Checked<'a>> {
        let limit = within("`limit`", limit.map_or(USUAL_PAGE, usize::from), 1..=LONGEST_LIST)?;
        let before = before.map(bare_id::<MessageId>).transpose()?;
        let place = self.readable_place().await?;
        let request = Request::get(place.path("messages")).query("limit", Some(limit)).query("before", before);
        checked(place.plan(), async move {
            let page: Vec<Value> = self.fetch(request).await?;
            // One message that cannot be read does not take the others with it.
            let messages = page.iter().filter_map(|raw| Posted::deserialize(raw).ok());
            Ok(json!({"messages": messages.map(|posted| posted.shown(self.bot.id)).collect::<Vec<_>>()}))
        })
    }

    pub(super) async fn list_pins(self) -> Outcome<Checked<'a>> {
        let place = self.readable_place().await?;
        checked(place.plan(), async move {
            let pins: Pins = self.get(place.path("messages/pins")).await?;
            let messages: Vec<_> = pins.items.iter().map(|pin| pin.message.shown(self.bot.id)).collect();
            Ok(json!({"pins": messages, "has_more": pins.has_more}))
        })
    }

    pub(super) async fn read_poll(self, message: &str) -> Outcome<Checked<'a>> {
        let place = self.place().await?;
        let poll = self.message(&place, message).await?.poll.ok_or_else(|| failed("that message has no poll"))?;
        let answer = |answer: &PollAnswer| {
            let votes = poll.results.as_ref().map(|results| {
                results.answer_counts.iter().find(|counted| counted.id == answer.answer_id).map_or(0, |it| it.count)
            });
            json!({"text": answer.poll_media.text, "votes": votes})
        };
        let result = json!({
            "question": poll.question.text,
            "answers": poll.answers.iter().map(answer).collect::<Vec<_>>(),
            "multiple": poll.allow_multiselect,
            "ends_at": poll.expiry,
            "closed": poll.results.as_ref().is_some_and(|results| results.is_finalized),
        });
        checked(place.plan(), async { Ok(result) })
    }
}
