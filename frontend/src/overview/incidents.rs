use leptos::prelude::*;
use postern_api::Incident;

use crate::remote::Remote;
use crate::tenant::Tenant;
use crate::ui::{Badge, Card, Outage, Prose, Time, Tone};
use crate::words;

fn incident_title(kind: &str) -> String {
    match kind {
        "card_undelivered" => "A card could not be delivered".into(),
        "budget_warning" => "A token budget is nearly spent".into(),
        "outcome_unknown" => "A tool call's outcome is unknown".into(),
        "schedule_stopped" => "A schedule was stopped".into(),
        "schedule_skipped" => "A schedule missed a run".into(),
        "mcp_failed" => "An MCP server failed".into(),
        "menu_failed" => "A bot's command menu could not be set".into(),
        "guild_taken" => "Another tenant installed the shared bot in one of your servers".into(),
        "managed_bot_failed" => "A bot created in Telegram could not be connected".into(),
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
        <Outage progress=incidents.progress() />
        {move || incidents.get().filter(|incidents| !incidents.is_empty()).map(|incidents| view! {
            <Card title="Incidents"><ul class="rows">{incidents.into_iter().map(row).collect_view()}</ul></Card>
        })}
    }
}
