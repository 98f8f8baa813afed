use std::time::Duration;

use leptos::prelude::*;
use postern_api::DecisionDetail;
use postern_api::engine::Step;

use super::remedies::Remedies;
use super::trace::Trace;
use super::turn::{Turn, is_settled};
use super::wording::{place, said, who, why, with_names};
use crate::outcome::OutcomeBadge;
use crate::query::Query;
use crate::remote::{Remote, every};
use crate::tenant::Tenant;
use crate::ui::{Dialog, LinkButton, Loaded, Time};
use crate::words;

/// Shows the decision that the address names, if it names one.
#[component]
pub fn DecisionDrawer() -> impl IntoView {
    let (tenant, query) = (Tenant::current(), Query::current());
    let id = Memo::new(move |_| query.get::<String>("decision"));
    move || {
        let id = id.get()?;
        let detail = Remote::new(move || {
            let id = id.clone();
            tenant.api.call(async move |api| api.decision(&id).await)
        });
        every(Duration::from_secs(2), move || {
            if untrack(|| detail.with(|detail| detail.turn.as_ref().is_some_and(|turn| !is_settled(turn))))
                == Some(true)
            {
                detail.reload();
            }
        });
        Some(view! {
            <Dialog title="Decision" look="drawer" on_close=move || query.set("decision", "")>
                <Loaded remote=detail let:detail><Detail detail /></Loaded>
            </Dialog>
        })
    }
}

#[component]
fn Detail(detail: DecisionDetail) -> impl IntoView {
    let tenant = Tenant::current();
    let DecisionDetail { decision, explanation, turn, .. } = detail;
    let (who, place, why) = (who(&decision), place(&decision), why(&decision));
    let (revision, sender) = (decision.revision, decision.sender);
    let named = |step: Step| Step { text: with_names(&step.text, &decision), ..step };
    let steps = explanation.map(|explained| explained.trace.into_iter().map(named).collect());
    let outcome = decision.outcome.clone();
    let only =
        move |label, filter: String| view! { <LinkButton label href=tenant.path(&format!("/activity?{filter}")) /> };
    let said = match said(&decision) {
        Some(text) => view! { <blockquote class="said">{text}</blockquote> }.into_any(),
        None if decision.press => {
            view! { <p class="small">"This was a press of a button, not a message."</p> }.into_any()
        }
        None => view! { <p class="small">"Its text was not kept, because it did not reach an agent."</p> }.into_any(),
    };
    view! {
        <div class="stack loose">
            <div class="stack tight">
                <div class="cluster"><OutcomeBadge name=decision.outcome /><h2>{why}</h2></div>
                {said}
            </div>
            <dl class="facts">
                <dt>"From"</dt><dd>{who} <p class="small"><code>{sender.to_string()}</code></p></dd>
                <dt>"Standing"</dt><dd>{words::label(&decision.tier)}</dd>
                <dt>"In"</dt><dd>{place}</dd>
                <dt>"To"</dt><dd>{decision.bot}</dd>
                <dt>"When"</dt><dd><Time at=decision.at /></dd>
                <dt>"Policy"</dt><dd><a href=tenant.path(&format!("/history?to={revision}"))>"Revision " {revision}</a></dd>
            </dl>
            {turn.map(|turn| view! { <Turn turn /> })}
            <Trace steps revision />
            <Remedies id=decision.id logged=outcome />
            <div class="cluster">
                {only("All from this person", format!("sender={sender}"))}
                {decision.chat.map(|chat| only("All in this chat", format!("chat={chat}")))}
            </div>
        </div>
    }
}
