//! The past of a channel.

use actix_web::{
    HttpResponse, delete, put,
    web::{Data, Json},
};
use postern_api::Backfill;
use postern_policy::Id;

use super::bots::saved;
use crate::{
    auth::Admin,
    error::Result,
    input::{Key, Name},
    state::State,
};

/// Read the newest 2,000 messages of a served Discord channel into the bot's chat log, in place of an earlier backfill.
#[utoipa::path(tag = "knowledge", responses((status = 200, body = Backfill)))]
#[put("/bots/{name}/backfills/{id}")]
pub async fn backfill_channel(
    admin: Admin,
    state: Data<State>,
    name: Name,
    channel: Key<Id>,
) -> Result<Json<Backfill>> {
    let bot = state.gate.live_bot(saved(&admin, &state, &name).await?)?;
    admin.count_scan(&state).await?;
    Ok(Json(Backfill { messages: state.gate.backfill(&bot, channel.0, &admin.actor()).await? as u64 }))
}

/// Take a channel's backfilled past out of the chat log.
#[utoipa::path(tag = "knowledge", responses((status = 204)))]
#[delete("/bots/{name}/backfills/{id}")]
pub async fn drop_backfill(admin: Admin, state: Data<State>, name: Name, channel: Key<Id>) -> Result<HttpResponse> {
    let bot = state.gate.live_bot(saved(&admin, &state, &name).await?)?;
    state.gate.drop_backfill(&bot, channel.0, &admin.actor()).await?;
    Ok(HttpResponse::NoContent().finish())
}
