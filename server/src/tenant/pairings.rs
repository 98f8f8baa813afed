//! Strangers' requests to be admitted.

use actix_web::{
    HttpResponse, get, post,
    web::{Data, Json},
};
use postern_api::{Page, Paging, Pairing, PairingDecision};
use postern_gate::GateError;
use postern_policy::Tier;
use postern_store::petitions::Kind;

use crate::{
    auth::Admin,
    error::{ApiError, Result},
    input::{Key, Params},
    state::State,
    wire,
};

/// List the pairings that wait for an answer, newest first.
#[utoipa::path(tag = "tasks", params(Paging), responses((status = 200, body = Page<Pairing>)))]
#[get("/pairings")]
pub async fn list_pairings(
    admin: Admin,
    state: Data<State>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<Pairing>>> {
    let (before, limit) = (wire::id_cursor(&paging)?, wire::rows_for(&paging).into());
    let rows = state.store().petitions(&admin.tenant, Kind::Pairing, before, limit).await?;
    let (head, bots) = (state.gate.head(&admin.tenant).await?, state.store().bots(&admin.tenant).await?);
    let pairings = rows.into_iter().map(|row| {
        let person = wire::word(&row.subject)?;
        Ok(Pairing {
            bot: bots.iter().find(|bot| bot.id == row.bot_id).map(|bot| bot.name.clone()).unwrap_or_default(),
            marked_stranger: head
                .policy()
                .is_ok_and(|policy| policy.document().tier_of(person) == Some(Tier::Stranger)),
            id: row.id,
            person,
            name: row.name,
            code: row.detail,
            expires_at: wire::time(row.expires_at),
        })
    });
    Ok(Json(wire::page(pairings.collect::<Result<_>>()?, &paging, |pairing| pairing.id.clone())))
}

/// Admit a stranger to a bot's DMs, or turn them down.
#[utoipa::path(tag = "tasks", responses((status = 204)))]
#[post("/pairings/{id}/decision")]
pub async fn decide_pairing(
    admin: Admin,
    state: Data<State>,
    Key(id): Key<String>,
    decision: Json<PairingDecision>,
) -> Result<HttpResponse> {
    let _lane = state.lanes.enter(&admin.tenant).await;
    match state.gate.decide_pairing(&admin.tenant, &id, decision.approve, &admin.actor()).await {
        Ok(()) => Ok(HttpResponse::NoContent().finish()),
        Err(GateError::Refused(why))
            if !state.store().petition(&admin.tenant, &id).await?.is_some_and(|row| row.is_open()) =>
        {
            Err(ApiError::conflict("not_pending", why))
        }
        Err(error) => Err(error.into()),
    }
}
