use leptos::prelude::*;
use postern_api::BudgetUse;

use super::{PULSE, Staff};
use crate::remote::Remote;
use crate::ui::{Badge, Empty, Glyph, Loaded, Page, Table, Tone};

/// How much of each shared budget is in use.
#[component]
pub fn Budgets() -> impl IntoView {
    let staff: Staff = expect_context();
    let budgets = Remote::new(move || staff.call(async |api| api.budgets().await)).polled(PULSE);
    let row = |BudgetUse { key, left, paused_ms }| {
        let (text, tone) = match (paused_ms, left) {
            (1.., _) => (format!("Paused for {} s", paused_ms.div_ceil(1000)), Tone::Bad),
            (0, Some(0)) => ("Spent for now".into(), Tone::Warn),
            (0, _) => ("Open".into(), Tone::Good),
        };
        view! {
            <tr>
                <td class="roomy"><code>{key}</code></td>
                <td>{left.map_or_else(|| "–".into(), |left| left.to_string())}</td>
                <td><Badge text tone dot=true /></td>
            </tr>
        }
    };
    let list = move |budgets: Vec<BudgetUse>| {
        if budgets.is_empty() {
            return view! { <Empty glyph=Glyph::ACTIVITY title="Nothing is in use" text="Budgets appear here as bots draw on them." /> }.into_any();
        }
        view! { <Table columns=&["Budget", "Left", "State"]>{budgets.into_iter().map(row).collect_view()}</Table> }
            .into_any()
    };
    view! {
        <Page title="Budgets" about="The platforms' limits and Postern's own, which all workers share. The tightest come first.">
            <div class="card"><Loaded remote=budgets children=list /></div>
        </Page>
    }
}
