//! The bot's own status, which only a socket can set.

use std::time::Duration;

use postern_chat::tools::{Plan, Presence};
use postern_cluster::Rate;
use serde_json::json;

use super::{
    Call, Checked, Outcome,
    arguments::{self, ensure},
    checked,
};

const LONGEST_STATUS: usize = 128;
const CUSTOM_STATUS: u8 = 4;
/// Discord's limit. It also keeps a socket far from the number of frames at which it is closed.
const CHANGES: Rate = Rate::Window { limit: 5, per: Duration::from_secs(20) };

impl<'a> Call<'a> {
    pub(super) async fn set_presence(self, status: Presence, text: Option<&'a str>) -> Outcome<Checked<'a>> {
        let text = arguments::optional("text", text, LONGEST_STATUS)?.filter(|text| !text.is_empty());
        let status = match status {
            Presence::Online => "online",
            Presence::Idle => "idle",
            Presence::Dnd => "dnd",
            Presence::Invisible => "invisible",
        };
        checked(Plan { subject: "the bot's status".into(), ..Plan::default() }, async move {
            let (presence, limiter) = (&self.bot.presence, &self.bot.rest.limiter);
            ensure(!presence.is_closed(), "this worker holds no connection of the bot")?;
            let has_room = limiter.cluster().take(&[limiter.budget("presence", CHANGES)]).await.is_ok();
            ensure(has_room, "the status was changed too often; try again shortly")?;
            let activity = text.map(|text| json!({"type": CUSTOM_STATUS, "name": "Custom Status", "state": text}));
            presence.send_replace(Some(json!({
                "since": null, "afk": false, "status": status, "activities": activity.as_slice(),
            })));
            Ok(json!({"status": status, "text": text}))
        })
    }
}
