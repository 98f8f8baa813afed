use leptos::prelude::*;
use postern_api::engine::Warning;
use postern_api::{Bot, Incident, Role};

use crate::bots::{findings, has_findings};
use crate::policy::line_address;
use crate::remote::{Remote, Task};
use crate::tenant::{Only, Outline, Tenant};
use crate::ui::{Badge, Card, Failure, Issue, LinkButton, Pending, Prose, Time, Tone};
use crate::words;

/// The approvals that wait, what is wrong with the bots and the policy, and the set-ups that were left unfinished.
#[component]
pub fn Attention() -> impl IntoView {
    let (tenant, task) = (Tenant::current(), Task::new());
    let warnings = Remote::new(move || tenant.api.call(async |api| api.warnings().await));
    let rows = move || {
        let (bots, outline) = (tenant.bots.get()?, tenant.outline.get()?);
        let mut rows = Vec::from_iter(approvals_row(tenant));
        rows.extend(bots.iter().filter(|bot| has_findings(bot)).map(|bot| findings(bot.clone(), task)));
        rows.extend(bots.iter().filter_map(|bot| unfinished(tenant, bot, &outline)));
        rows.extend(warnings.get().into_iter().flatten().map(|warning| warning_row(tenant, warning)));
        (!rows.is_empty()).then(|| view! { <Card title="Needs attention"><ul class="rows">{rows}</ul></Card> })
    };
    view! { {rows} <Failure task /> <Show when=move || warnings.error().is_some()><Pending remote=warnings /></Show> }
}

fn approvals_row(tenant: Tenant) -> Option<AnyView> {
    let count = tenant.pending_approvals()?;
    let message = format!("{count} {} for a decision", if count == "1" { "approval waits" } else { "approvals wait" });
    let row =
        view! { <Issue tone=Tone::Warn message><LinkButton label="Decide" href=tenant.path("/approvals") /></Issue> };
    Some(row.into_any())
}

fn unfinished(tenant: Tenant, bot: &Bot, outline: &Outline) -> Option<AnyView> {
    let lacks = match outline.agent_of(&bot.name) {
        None => "agent for its owners",
        Some(_) if outline.owners_of(bot).is_empty() => "owner",
        Some(_) => return None,
    };
    let page = match bot.sandbox {
        true => format!("/sandbox?platform={}", bot.platform.as_str()),
        false => format!("/setup?bot={}", bot.name),
    };
    let row = view! {
        <Issue tone=Tone::Accent message=format!("`{}` has no {lacks} yet", bot.name)>
            <Only role=Role::Admin><LinkButton label="Finish setting up" href=tenant.path(&page) /></Only>
        </Issue>
    };
    Some(row.into_any())
}

fn warning_row(tenant: Tenant, Warning { message, fix, line, .. }: Warning) -> AnyView {
    view! {
        <Issue tone=Tone::Warn message fix=Some(fix)><LinkButton label=format!("Line {line}") href=line_address(tenant, line) /></Issue>
    }
    .into_any()
}

fn incident_title(kind: &str) -> String {
    match kind {
        "card_undelivered" => "A card could not be delivered".into(),
        "budget_warning" => "A token budget is nearly spent".into(),
        "outcome_unknown" => "A tool call's outcome is unknown".into(),
        "mcp_failed" => "An MCP server failed".into(),
        _ => words::label(kind),
    }
}

/// What went wrong lately, with its real cause.
#[component]
pub fn Incidents() -> impl IntoView {
    let tenant = Tenant::current();
    let incidents = Remote::new(move || {
        tenant.activity.track();
        tenant.api.call(async |api| api.incidents().await)
    });
    let row = |Incident { at, bot, kind, detail, count }| {
        view! {
            <li class="row">
                <div class="grow">
                    <p><strong>{incident_title(&kind)}</strong><span class="muted">" · " {bot}</span></p>
                    <p class="small"><Prose text=words::sentence(&detail) /></p>
                </div>
                {(count > 1).then(|| view! { <Badge text=format!("{count} times") tone=Tone::Warn /> })}
                <span class="small"><Time at /></span>
            </li>
        }
    };
    view! {
        <Show when=move || incidents.error().is_some()><Pending remote=incidents /></Show>
        {move || incidents.get().filter(|incidents| !incidents.is_empty()).map(|incidents| view! {
            <Card title="Incidents"><ul class="rows">{incidents.into_iter().map(row).collect_view()}</ul></Card>
        })}
    }
}
