//! Decisions, incidents and the audit log.

use actix_web::{
    get,
    web::{self, Data, Json},
};
use postern_api::{
    AuditEntry, DecisionDetail, DecisionFilter, Incident, LoggedDecision, Page, Paging, ReplyReport, TurnReport,
};
use postern_policy::{Event, Id, Outcome, Reason};
use postern_store::{decisions, turns::Fate};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use crate::{
    auth::Viewer,
    error::{ApiError, Result},
    input::{Key, Params},
    state::State,
    wire,
};

const MOST_INCIDENTS: u64 = 200;

/// List decisions, newest first.
#[utoipa::path(tag = "activity", params(DecisionFilter, Paging), responses((status = 200, body = Page<LoggedDecision>)))]
#[get("/decisions")]
pub async fn list_decisions(
    viewer: Viewer,
    state: Data<State>,
    Params(filter): Params<DecisionFilter>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<LoggedDecision>>> {
    let DecisionFilter { bot, outcome, reason, sender, chat } = filter;
    // A slip would otherwise look like a quiet log.
    check::<Outcome>("outcome", outcome.as_deref())?;
    check::<Id>("sender", sender.as_deref())?;
    check::<Id>("chat", chat.as_deref())?;
    let filter =
        decisions::Filter { bot, sender, chat, outcome, reason, before: paging.cursor.clone(), ..Default::default() };
    // A rare filter reads the whole log, so a tenant gets one connection at a time.
    let _lane = state.lanes.enter(&viewer.tenant).await;
    let rows = state.store().decisions(&viewer.tenant, &filter, wire::rows_for(&paging).into()).await?;
    let logged = rows.into_iter().map(|row| Ok(describe(wire::json(&row.event)?, row)));
    Ok(Json(wire::page(logged.collect::<Result<_>>()?, &paging, |decision| decision.id.clone())))
}

/// Get a decision, with its trace and what became of its turn and reply.
#[utoipa::path(tag = "activity", responses((status = 200, body = DecisionDetail)))]
#[get("/decisions/{id}")]
pub async fn get_decision(viewer: Viewer, state: Data<State>, id: Key<String>) -> Result<Json<DecisionDetail>> {
    let row = state.store().decision(&viewer.tenant, &id.0).await?.ok_or_else(|| ApiError::not_found("decision"))?;
    let turn = match row.inbox_seq {
        Some(seq) => state.store().fate(&viewer.tenant, seq).await?.map(report),
        None => None,
    };
    let event: Event = wire::json(&row.event)?;
    let decision = describe(event.clone(), row);
    let _lane = state.lanes.enter(&viewer.tenant).await;
    let revision = state.gate.revision(&viewer.tenant, decision.revision).await?;
    let detail = web::block(move || {
        let replay = revision.policy().ok().map(|policy| policy.explain(&event, decision.at));
        // A replay that ends elsewhere, for want of the text, would explain something that never happened.
        let explanation = replay.filter(|replay| {
            replay.outcome.as_str() == decision.outcome
                && replay.reason.map(Reason::as_str) == decision.reason.as_deref()
        });
        DecisionDetail { decision, event, explanation, turn }
    });
    Ok(Json(detail.await?))
}

/// List the latest incidents: model failures, refused replies, gaps, hook errors and sampling.
#[utoipa::path(tag = "activity", responses((status = 200, body = Page<Incident>)))]
#[get("/incidents")]
pub async fn list_incidents(viewer: Viewer, state: Data<State>) -> Result<Json<Page<Incident>>> {
    let incidents = state.store().incidents(&viewer.tenant, MOST_INCIDENTS).await?.into_iter().map(|row| Incident {
        at: wire::time(row.last_at),
        bot: row.bot,
        kind: row.code,
        detail: row.message,
        count: row.count,
    });
    Ok(Json(incidents.collect()))
}

/// List changes, newest first, with those that staff made to this tenant.
#[utoipa::path(tag = "activity", params(Paging), responses((status = 200, body = Page<AuditEntry>)))]
#[get("/audit")]
pub async fn list_audit(
    viewer: Viewer,
    state: Data<State>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<AuditEntry>>> {
    let mut rows =
        state.store().audit(&viewer.tenant, paging.cursor.as_deref(), wire::rows_for(&paging).into()).await?;
    // Which of the staff it was is in their own log.
    rows.iter_mut().filter(|row| row.by_staff).for_each(|row| "Staff".clone_into(&mut row.actor));
    Ok(Json(wire::audit_page(rows, &paging)))
}

fn check<T: DeserializeOwned>(parameter: &str, text: Option<&str>) -> Result<()> {
    let read = text.map(|text| T::deserialize(text.into_deserializer())).transpose();
    read.map(drop).map_err(|cause: value::Error| ApiError::bad_parameter(parameter, cause))
}

fn describe(event: Event, row: decisions::Model) -> LoggedDecision {
    let (chat, chat_name) = event.chat.map(|chat| (chat.id, chat.name)).unzip();
    let (channel, channel_name) = event.channel.map(|channel| (channel.id, channel.name)).unzip();
    LoggedDecision {
        id: row.id,
        at: wire::time(row.at),
        bot: row.bot,
        revision: row.revision,
        outcome: row.outcome,
        reason: row.reason,
        tier: row.tier,
        agent: row.agent,
        sender: event.sender.id,
        sender_name: event.sender.name,
        chat,
        chat_name,
        channel,
        channel_name,
        message_id: event.message_id,
        text: Some(event.text).filter(|text| !text.is_empty()),
        press: event.press,
    }
}

fn report(Fate { message, replies }: Fate) -> TurnReport {
    let replies = replies.into_iter().map(|reply| ReplyReport { state: reply.state, error: reply.note });
    TurnReport { state: message.state, error: message.note, replies: replies.collect() }
}
