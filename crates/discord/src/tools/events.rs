//! Scheduled events.

use chrono::{DateTime, Utc};
use postern_chat::kit::now_ms;
use postern_policy::Id;
use serde::Deserialize;
use serde_json::{Value, json};
use serenity::model::{
    Permissions,
    channel::ChannelType,
    id::{ChannelId, ScheduledEventId},
};

use super::{
    Call, Checked, Outcome,
    arguments::{self, ensure, failed},
    checked,
    sight::Sight,
};
use crate::{ids::Typed, payload::merged, rest::Request};

const LONGEST_DESCRIPTION: usize = 1000;
const LONGEST_LOCATION: usize = 100;
const LARGEST_COVER_KIB: usize = 10 * 1024;
const MEMBERS_ONLY: u8 = 2;
const IN_VOICE_CHANNEL: u8 = 2;
const ELSEWHERE: u8 = 3;

#[derive(Deserialize)]
struct Event {
    id: ScheduledEventId,
    name: String,
    description: Option<String>,
    channel_id: Option<ChannelId>,
    scheduled_start_time: String,
    scheduled_end_time: Option<String>,
    entity_metadata: Option<Venue>,
    user_count: Option<u32>,
}

#[derive(Deserialize)]
struct Venue {
    location: Option<String>,
}

impl<'a> Call<'a> {
    pub(super) async fn list_events(self) -> Outcome<Checked<'a>> {
        let server = self.server().await?;
        checked(server.plan(None, []), async move {
            let request = Request::get(server.path("scheduled-events")).query("with_user_count", Some(true));
            let (events, sight) = (self.fetch::<Vec<Event>>(request).await?, Sight::new(self, &server).await?);
            let seen = events.into_iter().filter(|event| event.channel_id.is_none_or(|channel| sight.sees(channel)));
            Ok(json!({"events": seen.map(shown).collect::<Vec<_>>()}))
        })
    }

    pub(super) async fn create_event(
        self,
        name: &str,
        description: Option<&str>,
        (starts_at, ends_at): (DateTime<Utc>, Option<DateTime<Utc>>),
        voice_channel: Option<Id>,
        location: Option<&str>,
    ) -> Outcome<Checked<'a>> {
        ensure(starts_at.timestamp_millis() > now_ms(), "`starts_at` must be in the future")?;
        ensure(ends_at.is_none_or(|ends_at| ends_at > starts_at), "`ends_at` must be after `starts_at`")?;
        let fields = json!({
            "name": arguments::name(name)?,
            "description": arguments::optional("description", description, LONGEST_DESCRIPTION)?,
            "scheduled_start_time": starts_at,
            "scheduled_end_time": ends_at,
            "privacy_level": MEMBERS_ONLY,
        });
        let server = self.server().await?;
        let (plan, venue) = match (voice_channel, location) {
            (Some(channel), None) => {
                let place = self.place_in(&server, channel, ChannelType::Voice).await?;
                place.held.require(Permissions::CREATE_EVENTS | Permissions::CONNECT)?;
                let plan = server.plan(Some(&format!("#{}", place.channel.name())), [channel]);
                (plan, json!({"entity_type": IN_VOICE_CHANNEL, "channel_id": place.channel.id}))
            }
            (None, Some(location)) => {
                ensure(ends_at.is_some(), "an event at a `location` needs `ends_at`")?;
                let location = arguments::text("location", location, 1..=LONGEST_LOCATION)?;
                server.held().require(Permissions::CREATE_EVENTS)?;
                (server.plan(None, []), json!({"entity_type": ELSEWHERE, "entity_metadata": {"location": location}}))
            }
            _ => return Err(failed("give either `voice_channel` or `location`")),
        };
        checked(plan, async move {
            let cover = self.act.action.image().map(|_| arguments::inline_image(self.run, LARGEST_COVER_KIB));
            let body = merged([fields, venue, json!({"image": cover.transpose()?})]);
            Ok(json!({"event": self.change(Request::post(server.path("scheduled-events")).json(body)).await?}))
        })
    }
}

fn shown(event: Event) -> Value {
    merged([json!({
        "id": event.id,
        "name": event.name,
        "description": event.description,
        "starts_at": event.scheduled_start_time,
        "ends_at": event.scheduled_end_time,
        "voice_channel": event.channel_id.map(Typed::typed),
        "location": event.entity_metadata.and_then(|venue| venue.location),
        "interested": event.user_count,
    })])
}
