//! Posting, and changing what is posted.

use serde_json::{Value, json};
use serenity::model::{Permissions, channel::MessageFlags, id::MessageId};

use super::{
    Call, Checked, Outcome,
    arguments::{self, bare_id, ensure, within},
    place::Place,
};
use crate::{
    ids::Typed,
    payload::new_message,
    permissions::PIN_MESSAGES,
    rest::Request,
    send::{creation, revision},
};

const LONGEST_QUESTION: usize = 300;
const LONGEST_OPTION: usize = 55;
const USUAL_POLL_HOURS: u16 = 24;
const MOST_POLL_HOURS: u16 = 768;

impl<'a> Call<'a> {
    pub(super) async fn send_message(self, text: &str, reply_to: Option<&str>) -> Outcome<Checked<'a>> {
        let content = arguments::content(text)?;
        let place = self.place().await?;
        place.require_to_post(Permissions::empty())?;
        let reply_to = match reply_to {
            Some(answered) => Some(self.message(&place, answered).await?.message.id),
            None => None,
        };
        self.posting(&place, text_fields(&place, &content), reply_to)
    }

    pub(super) async fn send_file(self, name: &'a str) -> Outcome<Checked<'a>> {
        let place = self.place().await?;
        place.require_to_post(Permissions::ATTACH_FILES)?;
        super::checked(place.plan(), async move {
            let file = self.run.image.clone().ok_or_else(|| arguments::failed("there is no file to send"))?;
            let request = creation(place.channel.id).attach(new_message(json!({}), &self.run.nonce, None), name, file);
            Ok(json!({"message": self.change(request).await?.map(|id| id.to_string())}))
        })
    }

    pub(super) async fn create_poll(
        self,
        question: &str,
        options: &[String],
        multiple: bool,
        hours: Option<u16>,
    ) -> Outcome<Checked<'a>> {
        within("the number of `options`", options.len(), 2..=10)?;
        let answer = |option: &String| {
            Ok(json!({"poll_media": {"text": arguments::text("options", option, 1..=LONGEST_OPTION)?}}))
        };
        let poll = json!({
            "question": {"text": arguments::text("question", question, 1..=LONGEST_QUESTION)?},
            "answers": options.iter().map(answer).collect::<Outcome<Vec<_>>>()?,
            "allow_multiselect": multiple,
            "duration": within("`hours`", hours.unwrap_or(USUAL_POLL_HOURS), 1..=MOST_POLL_HOURS)?,
        });
        let place = self.place().await?;
        place.require_to_post(Permissions::SEND_POLLS)?;
        self.posting(&place, json!({"poll": poll}), None)
    }

    pub(super) async fn edit_message(self, message: &str, text: &str) -> Outcome<Checked<'a>> {
        let content = arguments::content(text)?;
        let place = self.place().await?;
        place.held.require_of_requester(Permissions::MANAGE_MESSAGES)?;
        place.require_to_change(Permissions::empty())?;
        let posted = self.message(&place, message).await?;
        ensure(posted.message.author.id == self.bot.id, "the bot can edit only its own messages")?;
        // Or else an agent could reword the card on which someone approves its next call.
        ensure(posted.components.is_empty(), "a message with buttons can't be edited")?;
        let request = revision(place.channel.id, posted.message.id, text_fields(&place, &content));
        self.changing(place.plan(), request, json!({"edited": posted.message.id}))
    }

    pub(super) async fn delete_message(self, message: &str) -> Outcome<Checked<'a>> {
        let place = self.place().await?;
        let posted = self.message(&place, message).await?.message;
        if posted.author.id != self.user {
            place.held.require_of_requester(Permissions::MANAGE_MESSAGES)?;
        }
        if posted.author.id != self.bot.id {
            place.held.require_of_bot(Permissions::MANAGE_MESSAGES)?;
        }
        let mut plan = place.plan_with([posted.author.id.typed()]);
        plan.subject = format!("a message by @{} in {}", posted.author.username, plan.subject);
        self.changing(plan, Request::delete(place.message_path(message)?), json!({"deleted": posted.id}))
    }

    pub(super) async fn set_pinned(self, message: &str, pinned: bool) -> Outcome<Checked<'a>> {
        let id: MessageId = bare_id(message)?;
        let place = self.place().await?;
        place.require_to_change(PIN_MESSAGES)?;
        self.message(&place, message).await?;
        let path = place.path(&format!("messages/pins/{id}"));
        if pinned {
            self.changing(place.plan(), Request::put(path), json!({"pinned": id}))
        } else {
            self.changing(place.plan(), Request::delete(path), json!({"unpinned": id}))
        }
    }

    pub(super) fn posting(self, place: &Place, fields: Value, reply_to: Option<MessageId>) -> Outcome<Checked<'a>> {
        let request = creation(place.channel.id).json(new_message(fields, &self.run.nonce, reply_to));
        self.creating(place.plan(), request, |id| json!({"message": id.map(|id| id.to_string())}))
    }
}

/// Links get previews only where the requester's own would.
fn text_fields(place: &Place, content: &str) -> Value {
    let flags = (!place.held.requester.embed_links()).then_some(MessageFlags::SUPPRESS_EMBEDS.bits());
    json!({"content": content, "flags": flags})
}
