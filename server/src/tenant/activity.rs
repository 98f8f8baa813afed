//! The log of decisions.

use actix_web::{
    HttpResponse, get,
    web::{self, Data, Json},
};
use postern_api::{
    DecisionDetail, DecisionFilter, DecisionSearch, LoggedDecision, Page, Paging, ReplyReport, TurnReport,
};
use postern_policy::{Event, Id, Outcome, Reason};
use postern_store::{decisions, turns::Fate};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use super::{message_link, quotas::host_hider};
use crate::{
    auth::Viewer,
    download::{self, cell},
    error::{ApiError, Result},
    input::{Key, Params},
    state::State,
    wire,
};

/// List decisions, newest first.
#[utoipa::path(tag = "activity", params(DecisionFilter, DecisionSearch, Paging), responses((status = 200, body = Page<LoggedDecision>)))]
#[get("/decisions")]
pub async fn list_decisions(
    viewer: Viewer,
    state: Data<State>,
    Params(filter): Params<DecisionFilter>,
    Params(search): Params<DecisionSearch>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<LoggedDecision>>> {
    decisions_page(&viewer, &state, (filter, search), paging).await.map(Json)
}

/// Download decisions, newest first.
#[utoipa::path(tag = "activity", params(DecisionFilter, DecisionSearch), responses((status = 200, body = String, content_type = "text/csv")))]
#[get("/decisions.csv")]
pub async fn download_decisions(
    viewer: Viewer,
    state: Data<State>,
    Params(filter): Params<DecisionFilter>,
    Params(search): Params<DecisionSearch>,
) -> Result<HttpResponse> {
    viewer.count_scan(&state).await?;
    let fetch = async move |paging| decisions_page(&viewer, &state, (filter.clone(), search.clone()), paging).await;
    let header = [
        "at",
        "bot",
        "revision",
        "outcome",
        "reason",
        "agent",
        "sender",
        "sender_name",
        "chat",
        "chat_name",
        "channel",
        "channel_name",
        "message_id",
        "text",
    ];
    download::csv("activity.csv", header, fetch, |row| {
        [
            row.at.to_rfc3339(),
            row.bot,
            row.revision.to_string(),
            row.outcome,
            cell(row.reason),
            cell(row.agent),
            row.sender.to_string(),
            row.sender_name,
            cell(row.chat),
            cell(row.chat_name),
            cell(row.channel),
            cell(row.channel_name),
            row.message_id,
            cell(row.text),
        ]
    })
    .await
}

async fn decisions_page(
    viewer: &Viewer,
    state: &State,
    (filter, search): (DecisionFilter, DecisionSearch),
    paging: Paging,
) -> Result<Page<LoggedDecision>> {
    let DecisionFilter { bot, outcome, reason, sender, chat } = filter;
    // A slip would otherwise look like a quiet log.
    check::<Outcome>("outcome", outcome.as_deref())?;
    check::<Id>("sender", sender.as_deref())?;
    check::<Id>("chat", chat.as_deref())?;
    check::<Id>("channel", search.channel.as_deref())?;
    let link = search.link.as_deref().map(message_link::read).transpose();
    let (message, its_chat) = link.map_err(|cause| ApiError::bad_parameter("link", cause))?.unzip();
    let chat = its_chat.flatten().map(|chat| chat.to_string()).or(chat);
    let before = wire::id_cursor(&paging)?.map(str::to_owned);
    let filter = decisions::Filter { bot, sender, chat, channel: search.channel, outcome, reason, message, before };
    // A rare filter reads the whole log, so a tenant gets one connection at a time.
    let _lane = state.lanes.enter(&viewer.tenant).await;
    let rows = state.store().decisions(&viewer.tenant, &filter, wire::rows_for(&paging).into()).await?;
    let logged = rows.into_iter().map(|row| Ok(describe(wire::json(&row.event)?, row)));
    Ok(wire::page(logged.collect::<Result<_>>()?, &paging, |decision| decision.id.clone()))
}

/// Get a decision, with its trace and what became of its turn and reply.
#[utoipa::path(tag = "activity", responses((status = 200, body = DecisionDetail)))]
#[get("/decisions/{id}")]
pub async fn get_decision(viewer: Viewer, state: Data<State>, id: Key<String>) -> Result<Json<DecisionDetail>> {
    let row = state.store().decision(&viewer.tenant, &id.0).await?.ok_or_else(|| ApiError::not_found("decision"))?;
    let hide_host = host_hider(&state).await?;
    let turn = match row.inbox_seq {
        Some(seq) => state.store().fate(&viewer.tenant, seq).await?.map(|fate| report(fate, hide_host)),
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
    let mut detail = detail.await?;
    if let Some(explanation) = &mut detail.explanation {
        state.gate.explain_contexts(&viewer.tenant, &detail.event, explanation).await?;
    }
    Ok(Json(detail))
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

fn report(Fate { message, replies }: Fate, hide_host: impl Fn(String) -> String) -> TurnReport {
    let replies = replies.into_iter().map(|reply| ReplyReport { state: reply.state, error: reply.note });
    TurnReport { state: message.state, error: message.note.map(hide_host), replies: replies.collect() }
}
