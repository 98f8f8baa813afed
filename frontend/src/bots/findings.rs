use leptos::prelude::*;
use postern_api::{Bot, Finding, Role};

use crate::remote::Task;
use crate::tenant::{Only, Tenant};
use crate::ui::{Button, Confirmer, Issue, LinkButton, Toaster, Tone};

/// Whether anything is wrong with a bot.
pub fn has_findings(bot: &Bot) -> bool {
    bot.finding.is_some() || !bot.findings.is_empty()
}

/// A row for each thing that is wrong with a bot, with its fix. `task` reports on the buttons.
pub fn findings(bot: Bot, task: Task) -> AnyView {
    let Bot { name, finding: outage, findings: settings, .. } = bot;
    let stopped_by = outage.as_ref().map(|finding| finding.code.clone());
    let settings = settings.into_iter().filter(|finding| Some(&finding.code) != stopped_by.as_ref());
    let all =
        outage.map(|finding| (Tone::Bad, finding)).into_iter().chain(settings.map(|finding| (Tone::Warn, finding)));
    all.map(|(tone, finding)| view! { <Row bot=name.clone() tone finding task /> }).collect_view().into_any()
}

#[component]
fn Row(bot: String, tone: Tone, finding: Finding, task: Task) -> impl IntoView {
    let (tenant, confirmer, toaster) = (Tenant::current(), expect_context::<Confirmer>(), expect_context::<Toaster>());
    let is_webhook = finding.code == "foreign_webhook";
    let message = format!("`{bot}`: {}", finding.message);
    let page = StoredValue::new(tenant.path(&format!("/bots/{bot}?tab=connection&token=new")));
    let needs_token = finding.code == "token_revoked";
    let mend = Callback::new(move |()| {
        let bot = bot.clone();
        if is_webhook {
            let consequence = "Whichever program set it will stop getting this bot's messages.";
            confirmer.ask("Remove", "the webhook", consequence, move || {
                let bot = bot.clone();
                tenant.api.call(async move |api| api.remove_bot_webhook(&bot).await.map(drop))
            });
        } else {
            task.change(tenant.api.call(async move |api| api.restart_bot(&bot).await), move |_| {
                toaster.show("Checked again")
            });
        }
    });
    let label = if is_webhook { "Remove the webhook" } else { "Check again" };
    view! {
        <Issue tone message fix=Some(finding.fix)>
            <Only role=Role::Admin>
                <Show when=move || needs_token fallback=move || view! { <Button label task on_press=mend /> }>
                    <LinkButton label="Give it a new token" href=page.get_value() />
                </Show>
            </Only>
        </Issue>
    }
}
