//! The tools that act on Discord or Telegram. The adapter checks the requester's own permissions.

use postern_chat::{
    File,
    tools::{self, Act, Action, ActionError, Plan, Requester},
};
use postern_gate::{Result, Viewers, planned_place, to_json};
use postern_policy::{Id, Target};
use postern_store::{
    chat_log::{self, Change},
    sources::{self, Place, Sources},
    tasks::Call,
};
use reqwest::{Method, Request, header::CONTENT_TYPE};
use serde_json::Value;

use super::{Attempt, Job, Output, Work, lock_here};
use crate::{
    Standing,
    executor::{Disclosure, Manner},
    run::Run,
};

/// As much as the guarded client reads from a URL.
const LARGEST_UPLOAD: usize = 4 << 20;

impl Run<'_> {
    pub(crate) fn requester<'s>(&'s self, standing: &'s Standing) -> Requester<'s> {
        Requester { event: &standing.event, address: &self.request.last.message.address }
    }

    pub(super) async fn prepare_action(
        &self,
        standing: &Standing,
        tool: tools::Tool,
        arguments: &Value,
    ) -> Result<Result<Job, ActionError>> {
        let planned = async {
            let act = tool.read(arguments).map_err(ActionError::Failed)?;
            let posts = matches!(
                act.action,
                Action::SendMessage { .. }
                    | Action::SendFile { .. }
                    | Action::CreatePoll { .. }
                    | Action::SendSticker { .. }
                    | Action::CreateThread { .. }
            );
            if posts && self.request.is_private() && act.chat.or(act.channel).is_none() {
                return Err(ActionError::Failed(
                    "this task is private; name the `chat` or `channel` to post in public".to_owned(),
                ));
            }
            if let Some(image) = act.action.image().filter(|image| self.attachment(image).is_none()) {
                self.turn.gate.egress.check_url(image).map_err(bad_image)?;
            }
            let plan = self.turn.bot.api.plan(&act, self.requester(standing)).await?;
            if self.request.is_proposal() && plan.chat != standing.event.chat.as_ref().map(|chat| chat.id) {
                return Err(ActionError::Forbidden(super::widgets::STAYS.to_owned()));
            }
            Ok((act, plan))
        };
        let (act, mut plan) = match planned.await {
            Ok(planned) => planned,
            Err(error) => return Ok(Err(error)),
        };
        if let Some(refusal) = self.check_message(&act.action, &mut plan).await? {
            return Ok(Err(ActionError::Forbidden(refusal.to_owned())));
        }
        let job = Job {
            targets: plan.targets.clone(),
            subject: Some(plan.subject.clone()).into_iter().filter(|subject| !subject.is_empty()).collect(),
            lock: plan.chat.map_or_else(|| lock_here(&standing.event), |chat| chat.to_string()),
            disclosure: disclosure_of(&act.action, &plan, Place::of(&standing.event)),
            work: Work::Platform(act, plan),
        };
        Ok(self.with_file(job).await)
    }

    /// What only Postern's own records know of the message that an action names.
    async fn check_message(&self, action: &Action, plan: &mut Plan) -> Result<Option<&'static str>> {
        let (store, bot) = (&self.turn.gate.store, &self.turn.bot.row);
        let (Some(message), Some(address)) = (action.message(), &plan.address) else { return Ok(None) };
        if !message.bytes().all(|byte| byte.is_ascii_digit()) || message.starts_with('0') {
            return Ok(Some("a message's id is a plain number"));
        }
        let rewrites = matches!(action, Action::EditMessage { .. } | Action::DeleteMessage { .. });
        if rewrites && store.shows_card(&bot.id, &to_json(address), message).await? {
            return Ok(Some("that message is a card, which no tool may change"));
        }
        // Telegram numbers messages by chat, and can't be asked which topic one is in.
        let Some(chat @ Id::TelegramChat(_)) = plan.chat else { return Ok(None) };
        let name = chat.to_string();
        // The message may have come a moment ago.
        self.turn.gate.flush_chat_log().await?;
        match store.logged_message(&bot.id, &name, message).await? {
            Some(logged) => {
                let topic = logged.channel.and_then(|topic| topic.parse().ok());
                plan.targets.extend(topic.map(|id| Target { id, chat: Some(chat), channel: Some(id) }));
                Ok(None)
            }
            None => {
                let has_topics = store.chat(bot, &name).await?.is_some_and(|known| known.kind == "forum");
                Ok(has_topics.then_some("that message is not in the chat log, so its topic is unknown"))
            }
        }
    }

    pub(super) async fn act(&self, standing: &Standing, act: &Act, plan: &Plan, run: &tools::Run) -> Attempt<Output> {
        let mut result = self.turn.bot.api.perform(act, self.requester(standing), run).await?;
        let sources = self.trace_result(standing, &act.action, plan, &mut result).await?;
        if let Some(change) = self.change_to_log(&act.action, plan, &result) {
            self.turn.gate.log_chat(change);
            // A deletion must hold for the next check of sources. After a failure it waits for the next batch.
            self.turn.gate.flush_chat_log().await.ok();
        }
        Ok(Output { text: result.to_string(), sources })
    }

    /// Where a place lies, if the requester could read it themselves.
    pub(super) async fn plan_reading(
        &self,
        standing: &Standing,
        chat: Option<Id>,
        channel: Option<Id>,
    ) -> Result<Plan, ActionError> {
        let act = Act { chat, channel, action: Action::ReadMessages { before: None, limit: None } };
        self.turn.bot.api.plan(&act, self.requester(standing)).await
    }

    /// A bot hears nothing of its own doings, and on Telegram of no deletion.
    fn change_to_log(&self, action: &Action, plan: &Plan, result: &Value) -> Option<Change> {
        let (bot, address) = (self.turn.bot, plan.address.as_ref()?);
        let text = match action {
            Action::DeleteMessage { message } => return Some(Change::Delete(bot.key_of(address, message))),
            Action::EditMessage { message, text } => {
                return Some(Change::Edit {
                    key: bot.key_of(address, message),
                    text: text.clone(),
                    line: text.clone(),
                });
            }
            Action::SendMessage { text, .. } => text.clone(),
            Action::CreatePoll { question, .. } => format!("(a poll) {question}"),
            Action::SendFile { name } => format!("[attachment: {name}]"),
            Action::SendSticker { .. } => "(a sticker)".to_owned(),
            _ => return None,
        };
        let channel = plan.targets.iter().find(|target| target.id.is_channel());
        let channel = channel.map(|target| target.channel.unwrap_or(target.id).to_string());
        let line = bot.own_line(plan.chat?.to_string(), &to_json(address), result.get("message")?.as_str()?, &text);
        // Its destination has been checked, so only a deletion can still take it back.
        let things = self.progress.sources.iter().filter(|source| source.thing().is_some()).cloned().collect();
        Some(Change::Add(Box::new(chat_log::Model { channel, sources: sources::stored(&things), ..line })))
    }

    /// Whether a call with an unknown outcome took effect, if its platform can tell.
    pub(crate) async fn verify(&self, call: &Call, run: &tools::Run) -> Option<bool> {
        let (bot, message) = (self.turn.bot, &self.request.last.message);
        let act = tools::Tool::on(bot.platform).find(|tool| tool.name == call.tool)?.read(&call.arguments).ok()?;
        bot.api.verify(&act, Requester { event: &message.event, address: &message.address }, run).await
    }

    /// Fetches the image or file that a job uploads, if it has one.
    pub(crate) async fn image_for(&self, job: &Job) -> Result<Option<File>, ActionError> {
        let Work::Platform(act, _) = &job.work else { return Ok(None) };
        let Some(image) = act.action.image() else { return self.upload_of(job).await };
        let file = if let Some(attachment) = self.attachment(image) {
            let bytes = self.turn.bot.api.download(attachment, LARGEST_UPLOAD).await.map_err(bad_image)?;
            File { media_type: attachment.media_type.clone(), bytes }
        } else {
            let egress = &self.turn.gate.egress;
            let reply = egress
                .send(Request::new(Method::GET, egress.check_url(image).map_err(bad_image)?))
                .await
                .map_err(bad_image)?;
            let media_type = reply.headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()?.split(';').next());
            let media_type =
                media_type.filter(|_| reply.status.is_success()).unwrap_or_default().trim().to_ascii_lowercase();
            File { media_type, bytes: reply.body }
        };
        if file.media_type.starts_with("image/") { Ok(Some(file)) } else { Err(bad_image("that gave no image")) }
    }

    fn attachment(&self, name: &str) -> Option<&postern_chat::Attachment> {
        self.request.messages().flat_map(|message| &message.attachments).find(|file| file.name == name)
    }
}

/// A moderation's reason is for moderators alone, and the other actions that are not named here hold no text.
fn disclosure_of(action: &Action, plan: &Plan, here: Option<Place>) -> Option<Disclosure> {
    use Action::*;
    let manner = match action {
        SendMessage { .. } | SendFile { .. } | EditMessage { .. } | CreatePoll { .. } => Manner::Post,
        CreateThread { .. } | CreateEvent { .. } | CreateChannel { .. } | EditChannel { .. } => Manner::Label,
        CreateRole { .. } | EditRole { name: Some(_), .. } | UploadEmoji { .. } | UploadSticker { .. } => Manner::Label,
        SetPresence { text: Some(_), .. } => Manner::Label,
        _ => return None,
    };
    // An address in no chat is where the requester asked: their DM, or a group DM.
    let elsewhere = if plan.address.is_some() { here.map_or(Viewers::Reader, Viewers::Place) } else { Viewers::Anyone };
    Some(Disclosure { viewers: planned_place(plan).map_or(elsewhere, Viewers::Place), manner, sources: Sources::new() })
}

fn bad_image(cause: impl std::fmt::Display) -> ActionError {
    ActionError::Failed(format!("`image` must be an attached file's name or an image's URL: {cause}"))
}
