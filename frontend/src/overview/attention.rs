use leptos::prelude::*;
use postern_api::engine::Warning;
use postern_api::{Bot, Role};

use crate::bots::{findings, has_findings};
use crate::policy::line_address;
use crate::remote::{Remote, Task};
use crate::tenant::{Only, Outline, Tenant};
use crate::ui::{Card, Failure, Issue, LinkButton, Outage, Tone};
use crate::usage::{FIGURES_PULSE, Quota, quotas};

/// What is wrong with the bots and the policy, quotas near their end, and set-ups that were left unfinished.
#[component]
pub fn Attention() -> impl IntoView {
    let (tenant, task) = (Tenant::current(), Task::new());
    let warnings = Remote::new(move || tenant.api.call(async |api| api.warnings().await));
    let report = Remote::new(move || tenant.api.call(async |api| api.quotas().await)).polled(FIGURES_PULSE);
    let rows = move || {
        let (bots, outline) = (tenant.bots.get()?, tenant.outline.get()?);
        let mut rows =
            Vec::from_iter(bots.iter().filter(|bot| has_findings(bot)).map(|bot| findings(bot.clone(), task)));
        rows.extend(report.get().into_iter().flat_map(quotas).filter_map(|quota| quota_row(tenant, quota)));
        rows.extend(bots.iter().filter_map(|bot| unfinished(tenant, bot, &outline)));
        rows.extend(warnings.get().into_iter().flatten().map(|warning| warning_row(tenant, warning)));
        (!rows.is_empty()).then(|| view! { <Card title="Needs attention"><ul class="rows">{rows}</ul></Card> })
    };
    view! { {rows} <Failure task /> <Outage progress=warnings.progress() /> <Outage progress=report.progress() /> }
}

fn quota_row(tenant: Tenant, quota: Quota) -> Option<AnyView> {
    let tone = quota.tone().filter(|tone| *tone != Tone::Accent)?;
    let state = if tone == Tone::Bad { "used up" } else { "nearly used up" };
    let message = format!("The quota of {} is {state}: {}", quota.name.to_lowercase(), quota.standing());
    let fix = Some(format!("{} The people who run this installation can raise it.", quota.at_its_end));
    // A tenant that has all of its bots loses nothing by it.
    let tone = if quota.stops_answers { tone } else { Tone::Neutral };
    Some(
        view! { <Issue tone message fix><LinkButton label="See usage" href=tenant.path("/usage") /></Issue> }
            .into_any(),
    )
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
