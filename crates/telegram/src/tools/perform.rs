//! Running an action. A change is one request, made once.

use std::time::Duration;

use postern_chat::{
    kit::{Undelivered, now_ms},
    tools::{Act, ActionError, Requester, Run},
};
use postern_cluster::Budget;
use postern_policy::Id;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::{
    deed::{Change, Deed, Measure},
    failed,
    place::Place,
};
use crate::{account::Account, api::Failure, compose, method::Call};

/// The caller holds the chat's lock meanwhile.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

/// A restriction is lifted only by granting every one of them.
const PERMISSIONS: [&str; 16] = [
    "can_send_messages",
    "can_send_audios",
    "can_send_documents",
    "can_send_photos",
    "can_send_videos",
    "can_send_video_notes",
    "can_send_voice_notes",
    "can_send_polls",
    "can_send_other_messages",
    "can_add_web_page_previews",
    "can_react_to_messages",
    "can_edit_tag",
    "can_change_info",
    "can_invite_users",
    "can_pin_messages",
    "can_manage_topics",
];

impl Account {
    pub(crate) async fn perform(&self, act: &Act, requester: Requester<'_>, run: &Run) -> Result<Value, ActionError> {
        let place = Place::of(act, requester)?;
        match Deed::of(&act.action)? {
            Deed::Read(read) => self.read(read, place, requester).await,
            Deed::Change(change) => self.change(&change, place, run).await,
        }
    }

    /// It does not follow a group that has moved, since the plan was for this one.
    async fn change(&self, change: &Change, place: Place, run: &Run) -> Result<Value, ActionError> {
        let posts =
            matches!(change, Change::Send { .. } | Change::Poll { .. } | Change::Sticker(_) | Change::Document(_));
        let writes = posts || matches!(change, Change::Edit { .. });
        self.take_soon(&if writes { self.budgets.send(place.chat) } else { self.budgets.manage(place.chat) }).await?;

        let mut call = self.call_for(change, place).await?;
        if let Change::Document(name) = change {
            call = call.with_document(name, run.image.clone().ok_or_else(|| failed("there is no file to send"))?.bytes);
        }
        let result = match self.call(place.chat, &call).await {
            Ok(result) => result,
            Err(failure) if compose::changes_nothing(&failure) => Value::Null,
            Err(Failure::Undelivered(cause @ (Undelivered::Unanswered(_) | Undelivered::ServerError(_)))) => {
                return Err(ActionError::Unknown(format!("Telegram did not confirm it: {cause}")));
            }
            Err(failure) => return Err(failure.into()),
        };
        Ok(match change {
            Change::CreateTopic(_) => {
                json!({"channel": result.get("message_thread_id").and_then(Value::as_u64).map(Id::TelegramTopic)})
            }
            _ if posts => json!({"message": compose::message_id(&result)}),
            _ => json!({"done": true}),
        })
    }

    async fn take_soon(&self, budgets: &[Budget]) -> Result<(), ActionError> {
        let started = Instant::now();
        while let Err(wait) = self.api.cluster().take(budgets).await {
            if started.elapsed() + wait > LONGEST_WAIT {
                return Err(failed(format!("Telegram's rate limit leaves no room for another {wait:.0?}")));
            }
            sleep(wait).await;
        }
        Ok(())
    }

    async fn call_for(&self, change: &Change, Place { chat, topic }: Place) -> Result<Call, Failure> {
        let on_message = |method, message: &i32| Call::in_chat(method, chat).with("message_id", *message);
        let in_topic = |method| Call::in_chat(method, chat).with("message_thread_id", topic);
        Ok(match change {
            Change::Send { text, reply_to } => compose::message(chat, topic, text, *reply_to),
            Change::Edit { message, text } => compose::edit(chat, *message, text),
            Change::Delete(message) => on_message("deleteMessage", message),
            Change::React { message, emoji } => {
                on_message("setMessageReaction", message).with("reaction", json!([{"type": "emoji", "emoji": emoji}]))
            }
            // A pin would otherwise ping the whole group.
            Change::Pin(message) => on_message("pinChatMessage", message).with("disable_notification", true),
            Change::Unpin(message) => on_message("unpinChatMessage", message),
            Change::Poll { question, options, multiple } => in_topic("sendPoll")
                .with("question", question.as_str())
                .with("options", options.iter().map(|text| json!({"text": text})).collect::<Value>())
                .with("allows_multiple_answers", *multiple),
            Change::Sticker(sticker) => in_topic("sendSticker").with("sticker", sticker.as_str()),
            Change::Document(_) => in_topic("sendDocument"),
            Change::CreateTopic(name) => Call::in_chat("createForumTopic", chat).with("name", name.as_str()),
            Change::RenameTopic(name) => {
                in_topic(topic.map_or("editGeneralForumTopic", |_| "editForumTopic")).with("name", name.as_str())
            }
            Change::DeleteTopic => in_topic("deleteForumTopic"),
            Change::Moderate(user, measure) => self.call_for_measure(*measure, chat).await?.with("user_id", *user),
        })
    }

    async fn call_for_measure(&self, measure: Measure, chat: i64) -> Result<Call, Failure> {
        let permit = |granted: bool| {
            let permissions: Value = PERMISSIONS.into_iter().map(|name| (name, granted)).collect();
            Call::in_chat("restrictChatMember", chat).with("permissions", permissions)
        };
        Ok(match measure {
            Measure::Mute { minutes } => permit(false).with("until_date", now_ms() / 1000 + i64::from(minutes) * 60),
            Measure::Unmute => permit(true),
            // A basic group keeps no bans. Elsewhere, to unban a member removes them, with no ban to lift afterwards.
            Measure::Kick if self.chat(chat).await?.basics.is_basic_group() => Call::in_chat("banChatMember", chat),
            Measure::Kick => Call::in_chat("unbanChatMember", chat),
            Measure::Ban => Call::in_chat("banChatMember", chat),
            Measure::Unban => Call::in_chat("unbanChatMember", chat).with("only_if_banned", true),
        })
    }
}
