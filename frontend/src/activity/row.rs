use leptos::prelude::*;
use postern_api::LoggedDecision;

use super::wording::{place, said, who, why};
use crate::outcome::OutcomeBadge;
use crate::query::Query;
use crate::tenant::Tenant;
use crate::ui::{Avatar, Time};

/// One decision in a list. Pressing it opens the page's [`DecisionDrawer`](super::DecisionDrawer).
#[component]
pub fn DecisionRow(decision: LoggedDecision) -> impl IntoView {
    let query = Query::current();
    let (who, place, why, text) = (who(&decision), place(&decision), why(&decision), said(&decision));
    let text = if decision.press { Some("a press of a button".into()) } else { text };
    let picture = Tenant::current().picture(decision.sender);
    let LoggedDecision { id, at, bot, outcome, .. } = decision;
    view! {
        <li>
            <button class="row decision" on:click=move |_| query.set("decision", &id)>
                <Avatar name=who.clone() picture />
                <span class="decision-message">
                    <span class="clip"><strong>{who}</strong><span class="muted">" in " {place}</span></span>
                    <span class="clip small">"to " {bot} {text.map(|text| format!(" · {text}"))}</span>
                </span>
                <span class="decision-outcome"><OutcomeBadge name=outcome /><span class="clip muted">{why}</span></span>
                <span class="decision-time small"><Time at /></span>
            </button>
        </li>
    }
}
