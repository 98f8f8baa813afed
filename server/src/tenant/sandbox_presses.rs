//! Presses in the tenant's demo world, and what its bots answer in private.

use std::time::Duration;

use actix_web::{
    post,
    web::{Data, Json},
};
use postern_api::{ButtonPress, FormSubmission, PressAnswer};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::{
    sandbox::world,
    sandbox_control::{Happening, World},
};
use crate::{auth::Admin, error::Result, state::State};

/// Discord gives a bot three seconds.
const LONGEST_WAIT: Duration = Duration::from_secs(5);
const LOOK_EVERY: Duration = Duration::from_millis(100);

/// Press a button as a made-up person, and wait for the bot's answer. It is for admins, as speaking is.
#[utoipa::path(tag = "sandbox", responses((status = 200, body = PressAnswer)))]
#[post("/sandbox/presses")]
pub async fn press_in_sandbox(admin: Admin, state: Data<State>, press: Json<ButtonPress>) -> Result<Json<PressAnswer>> {
    let ButtonPress { person, place, message, label } = &*press;
    let change = json!({ "op": "press", "person": person, "place": place, "message": message, "label": label });
    answer_to(&world(&admin, &state).await?, person, &change).await.map(Json)
}

/// Submit the Discord form that a made-up person was last shown, and wait for the bot's answer.
#[utoipa::path(tag = "sandbox", responses((status = 200, body = PressAnswer)))]
#[post("/sandbox/forms")]
pub async fn submit_in_sandbox(
    admin: Admin,
    state: Data<State>,
    form: Json<FormSubmission>,
) -> Result<Json<PressAnswer>> {
    let change = json!({ "op": "submit", "person": form.person, "text": form.text });
    answer_to(&world(&admin, &state).await?, &form.person, &change).await.map(Json)
}

/// A private answer is in no transcript, so it is looked for in the world's record.
async fn answer_to(world: &World<'_>, presser: &str, change: &Value) -> Result<PressAnswer> {
    let mut seen = world.record_after(0).await?.last().map_or(0, |entry| entry.seq);
    world.change(change).await?;
    let (deadline, none) = (Instant::now() + LONGEST_WAIT, PressAnswer::default());
    while Instant::now() < deadline {
        sleep(LOOK_EVERY).await;
        for entry in world.record_after(seen).await? {
            match entry.event {
                Happening::Told { person, text } if person == presser => {
                    return Ok(PressAnswer { note: Some(text), ..none });
                }
                Happening::Form { person, title } if person == presser => {
                    return Ok(PressAnswer { form: Some(title), ..none });
                }
                _ => seen = entry.seq,
            }
        }
    }
    Ok(none)
}
