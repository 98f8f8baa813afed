//! Questions to a draft as it stands on its base. An empty draft is the policy in force.

use actix_web::{
    post,
    web::{self, Data, Json},
};
use chrono::Utc;
use postern_api::{
    AgentReach, DraftView, MatrixPlace, MatrixQuery, Page, Paging, PlaceRule, RuleQuery, Trial, TrialResult,
    WorkingDraft,
};
use postern_gate::GateError;
use postern_policy::{
    Decision, Event, LookUp, Policy,
    edit::{self, Edit},
    ladder,
};
use serde_json::json;

use super::{
    drafts::{Standing, standing},
    reach,
};
use crate::{
    auth::Viewer,
    error::{ApiError, Result},
    input::Params,
    state::State,
    wire,
};

const MOST_PLACES: usize = 500;

/// Get a draft's text and JSON, with its problems.
#[utoipa::path(tag = "drafts", responses((status = 200, body = DraftView)))]
#[post("/draft/view")]
pub async fn view_draft(viewer: Viewer, state: Data<State>, draft: Json<WorkingDraft>) -> Result<Json<DraftView>> {
    let _lane = state.lanes.enter(&viewer.tenant).await;
    let Standing { base, head, text, .. } = standing(&viewer.tenant, &state, &draft).await?;
    let view = web::block(move || {
        let (document, problems) = match Policy::compile(&text) {
            Ok(policy) => (serde_json::to_value(policy.document()).ok(), Vec::new()),
            Err(problems) => (None, problems),
        };
        DraftView { base, head, written: edit::written(&text).ok(), document, problems, text }
    });
    Ok(Json(view.await?))
}

/// Get the rules of some places, with the level that each field's value comes from.
#[utoipa::path(tag = "drafts", responses((status = 200, body = Object)))]
#[post("/draft/rules")]
pub async fn draft_rules(viewer: Viewer, state: Data<State>, query: Json<RuleQuery>) -> Result<Json<Page<PlaceRule>>> {
    let RuleQuery { draft, places } = query.into_inner();
    if places.len() > MOST_PLACES {
        return Err(ApiError::invalid("invalid_body", format!("ask about at most {MOST_PLACES} places at once")));
    }
    ask(&viewer, &state, &draft, move |policy| {
        let unknown = || {
            ApiError::not_found("place: name a bot of the policy, and then `dm`, or a `chat` and perhaps its `channel`")
        };
        places.iter().map(|place| ladder::rule_at(policy, place).ok_or_else(unknown)).collect()
    })
    .await
    .map(Json)
}

/// List each agent's capabilities and memory reach.
#[utoipa::path(tag = "drafts", responses((status = 200, body = Page<AgentReach>)))]
#[post("/draft/agents")]
pub async fn draft_agents(
    viewer: Viewer,
    state: Data<State>,
    draft: Json<WorkingDraft>,
) -> Result<Json<Page<AgentReach>>> {
    ask(&viewer, &state, &draft, |policy| Ok(reach::of_agents(policy.document()).collect())).await.map(Json)
}

/// List who can do what, place by place.
#[utoipa::path(tag = "drafts", params(Paging), responses((status = 200, body = Page<MatrixPlace>)))]
#[post("/draft/matrix")]
pub async fn draft_matrix(
    viewer: Viewer,
    state: Data<State>,
    query: Json<MatrixQuery>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<MatrixPlace>>> {
    let MatrixQuery { draft, bot } = query.into_inner();
    ask(&viewer, &state, &draft, move |policy| {
        let Page { items, next } = wire::slice(reach::places(policy.document(), bot.as_deref()), &paging)?;
        Ok(Page { items: items.into_iter().map(|place| reach::at(policy, place)).collect(), next })
    })
    .await
    .map(Json)
}

/// Decide an event and say why. It reads the tenant's lists, but asks no platform.
#[utoipa::path(tag = "drafts", responses((status = 200, body = TrialResult)))]
#[post("/draft/simulate")]
pub async fn simulate_on_draft(viewer: Viewer, state: Data<State>, trial: Json<Trial>) -> Result<Json<TrialResult>> {
    let Trial { draft, mut event } = trial.into_inner();
    let (tenant, shared, runtime) = (viewer.tenant.clone(), state.clone(), tokio::runtime::Handle::current());
    let mut result = ask(&viewer, &state, &draft, move |policy| {
        let unanswered = runtime.block_on(answer_lists(&tenant, &shared, policy, &mut event))?;
        let decision = policy.explain(&event, Utc::now());
        let keep_as_test = as_test(policy, &event, &decision);
        Ok(TrialResult {
            decision,
            event,
            unanswered: unanswered.iter().map(LookUp::to_string).collect(),
            keep_as_test,
        })
    })
    .await?;
    state.gate.explain_contexts(&viewer.tenant, &result.event, &mut result.decision).await?;
    Ok(Json(result))
}

/// Adds to an event what the tenant's lists now say, and gives the look-ups that it still lacks.
pub async fn answer_lists(tenant: &str, state: &State, policy: &Policy, event: &mut Event) -> Result<Vec<LookUp>> {
    loop {
        let wants = policy.decide(event, Utc::now()).wants;
        let unread = wants.iter().find_map(|look_up| match look_up {
            LookUp::List(list) if !event.facts.contains_key(&look_up.to_string()) => Some((look_up.to_string(), list)),
            _ => None,
        });
        let Some((fact, list)) = unread else { return Ok(wants) };
        event.facts.insert(fact, state.store().is_listed(tenant, list, &event.sender.id.to_string()).await?);
    }
}

fn as_test(policy: &Policy, event: &Event, decision: &Decision) -> Edit {
    let tests = &policy.document().tests;
    let about = format!("{} gets {} from {}", event.sender.id, decision.outcome, event.bot);
    let mut names = (1..).map(|count| if count == 1 { about.clone() } else { format!("{about} ({count})") });
    let name = names.find(|name| tests.iter().all(|test| test.name != *name));
    let expected = [
        ("outcome", Some(decision.outcome.as_str())),
        ("reason", decision.reason.map(|reason| reason.as_str())),
        ("agent", decision.agent.as_deref()),
        ("call", decision.call.map(|verdict| verdict.as_str())),
    ];
    let expect: serde_json::Value = expected.into_iter().filter_map(|(key, word)| Some((key, word?))).collect();
    Edit::Set {
        path: vec!["tests".to_owned(), tests.len().to_string()],
        value: json!({ "name": name, "event": event, "expect": expect }),
    }
}

/// Puts a question to a draft, off the async threads.
async fn ask<T: Send + 'static>(
    viewer: &Viewer,
    state: &State,
    draft: &WorkingDraft,
    question: impl FnOnce(&Policy) -> Result<T> + Send + 'static,
) -> Result<T> {
    let _lane = state.lanes.enter(&viewer.tenant).await;
    let Standing { base, base_text, text, .. } = standing(&viewer.tenant, state, draft).await?;
    let compiled = if text == base_text { Some(state.gate.revision(&viewer.tenant, base).await?) } else { None };
    let answer = web::block(move || match compiled {
        Some(revision) => question(revision.policy()?),
        None => question(&Policy::compile(&text).map_err(GateError::Invalid)?),
    });
    answer.await?
}
