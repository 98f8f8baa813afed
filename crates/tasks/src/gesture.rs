//! Tasks that a widget's button or form starts. A proposal is a task of one call, in which no model has a part.

use postern_gate::{Result, literal, widgets::Gesture};
use postern_policy::Id;
use postern_store::{
    sources,
    tasks::{Call, CallState, Step},
};
use serde_json::{Map, json};

use crate::{Ended, Request, Standing, Turn, ending::Halt, run::Run};

impl Turn<'_> {
    /// Starts the task with the widget's sources, unless the widget has closed since.
    pub(crate) async fn start_gesture(self, widget: &str, request: Request, standing: Standing) -> Result<Ended> {
        match self.gate.widget(&self.bot.row, widget).await? {
            Some(open) => self.start_from(request, standing, sources::read(Some(&open.item.sources))).await,
            None => Ok(self.dropped("widget_closed".to_owned())),
        }
    }
}

impl Request {
    pub(crate) fn is_proposal(&self) -> bool {
        self.last.gesture.as_ref().is_some_and(|gesture| gesture.send.is_some())
    }

    /// The step that a proposal starts with.
    pub(crate) fn proposed(&self) -> Option<Step> {
        let Some(Gesture { send: Some(text), channel, .. }) = &self.last.gesture else { return None };
        let event = self.event();
        // A private task has to name even its own place.
        let own = event.thread.as_ref().map(|it| it.id).or(event.channel.as_ref().map(|it| it.id));
        let channel: Option<Id> = channel.or(own.filter(|_| self.is_private()));
        let mut arguments = Map::from_iter([("text".to_owned(), json!(text))]);
        arguments.extend(channel.map(|channel| ("channel".to_owned(), json!(channel))));
        let call = Call {
            id: "proposal".to_owned(),
            tool: "send_message".to_owned(),
            arguments: arguments.into(),
            state: CallState::Pending,
            result: String::new(),
            card: None,
            started_at: None,
        };
        Some(Step::Agent { text: String::new(), calls: vec![call] })
    }
}

impl Run<'_> {
    /// How a proposal ends once its call has. It says only what the chat does not show already.
    pub(crate) fn end_of_proposal(&self) -> Option<Halt> {
        let call = self.progress.calls().next().filter(|_| self.request.is_proposal())?;
        let whose = format!("The message that {} proposed", literal(&self.task.requester_name));
        Some(Halt::Ended(match call.state {
            CallState::Done => call.arguments.get("channel").map(|_| format!("{whose} was sent.")),
            CallState::Refused | CallState::Failed => Some(format!("{whose} was not sent. {}", call.result)),
            _ => Some(format!("{whose} was not sent.")),
        }))
    }
}
