//! Makes, lists and cancels a person's schedules.

use chrono::NaiveDateTime;
use chrono_tz::Tz;
use postern_chat::Message;
use postern_gate::{Admitted, Options, to_json};
use postern_policy::{Event, TaskMode};
use postern_store::{
    kept::{Kind, Model},
    now,
};
use serde_json::json;

use super::{Attempt, Job, Output, checked_text, failed, forbidden, listing};
use crate::{Schedule, Standing, run::Run, schedule::next_time};

const LONGEST_PROMPT: usize = 2_000;
const LONGEST_PATTERN: usize = 200;

impl Run<'_> {
    pub(super) async fn create_schedule(
        &self,
        standing: &Standing,
        prompt: &str,
        (cron, at): (Option<String>, Option<String>),
        time_zone: &str,
    ) -> Attempt<Job> {
        let (asked, prompt) = (&self.request.last.message, checked_text("prompt", prompt, LONGEST_PROMPT)?);
        if !asked.event.sender.id.is_user() || asked.event.sender.bot || asked.event.business {
            return Err(forbidden("only a person can own a schedule, and none runs in a business chat"));
        } else if asked.event.chat.is_some() {
            // It would be stopped for this as it fires.
            self.plan_reading(standing, None, None).await?;
        }
        let zone: Tz =
            time_zone.parse().map_err(|_| failed("`time_zone` is a name such as `Europe/Lisbon` or `UTC`"))?;
        let due_at = match (&cron, at) {
            (Some(pattern), None) => {
                next_time(checked_text("cron", pattern, LONGEST_PATTERN)?, zone).map_err(failed)?
            }
            (None, Some(at)) => local_time(&at, zone)?,
            _ => return Err(failed("give either `cron` or `at`")),
        };
        let event = Event { at: None, text: prompt.to_owned(), message_id: String::new(), ..asked.event.clone() };
        let (reply_to, attachments, extras) = Default::default();
        let message = Message { event, body: prompt.to_owned(), reply_to, attachments, extras, ..asked.clone() };
        let approval_mode = (self.task.asks || self.task.co_steered).then_some(TaskMode::Ask);
        let options = Options { approval_mode, ephemeral: self.request.is_private(), ..Options::default() };
        let admitted =
            Admitted { message, notice: None, steer: None, options, aside: None, schedule: None, gesture: None };
        let (place, shard) = (self.task.place.clone(), self.task.shard);
        let schedule = Schedule { cron, time_zone: zone.name().to_owned(), place, shard, admitted };
        let item = self.item(Kind::Schedule, &self.task.requester, &to_json(&schedule));
        let item = Model { bot_id: Some(self.task.bot_id.clone()), due_at: Some(due_at), ..item };
        Ok(self.keeping(item, format!("a schedule that answers in {}", self.task.place)))
    }

    pub(super) async fn list_schedules(&self, standing: &Standing) -> Attempt<Output> {
        let show = |item: &Model| json!({"id": item.short_id(), "schedule": Schedule::of(item).map(|it| it.summary(item.due_at))});
        Ok(listing(&self.schedules(standing).await?, show))
    }

    pub(super) async fn cancel_schedule(&self, standing: &Standing, id: &str) -> Attempt<Job> {
        let schedule = self.schedules(standing).await?.into_iter().find(|item| item.short_id() == id);
        self.removing(standing, schedule.ok_or_else(|| failed("the requester has no schedule with that id here"))?)
    }

    async fn schedules(&self, standing: &Standing) -> Attempt<Vec<Model>> {
        Ok(self.visible_on(standing, &[(Kind::Schedule, &self.task.requester)]).await?)
    }
}

fn local_time(at: &str, zone: Tz) -> Attempt<i64> {
    let local: NaiveDateTime = at.parse().map_err(|_| failed("`at` is a local time such as `2027-03-01T09:00:00`"))?;
    let time = local.and_local_timezone(zone).earliest().ok_or_else(|| failed("that zone's clocks skip that time"))?;
    Some(time.timestamp_millis()).filter(|due| *due > now()).ok_or_else(|| failed("that time has passed"))
}
