use leptos::prelude::*;
use postern_api::BudgetUse;

use super::{PULSE, Staff};
use crate::remote::Remote;
use crate::ui::{Badge, Glyph, Page, PagedTable, Pager, Tone};
use crate::words;

/// How much of each shared budget is in use.
#[component]
pub fn Budgets() -> impl IntoView {
    let (staff, pager) = (expect_context::<Staff>(), Pager::new(20));
    let budgets = Remote::new(move || {
        let paging = pager.paging();
        staff.call(async move |api| api.budgets_page(&paging).await)
    });
    let row = |BudgetUse { key, left, paused_ms }| {
        let (text, tone) = match (paused_ms, left) {
            (1.., _) => (format!("Paused for {} s", paused_ms.div_ceil(1000)), Tone::Bad),
            (0, Some(0)) => ("Spent for now".into(), Tone::Warn),
            (0, _) => ("Open".into(), Tone::Good),
        };
        let (whose, what) = parts(&key);
        view! {
            <tr>
                <td class="filling" title=key><code class="line clip">{what}</code><p class="small clip">{whose}</p></td>
                <td>{left.map_or_else(|| "–".into(), |left| left.to_string())}</td>
                <td><Badge text tone dot=true /></td>
            </tr>
        }
        .into_any()
    };
    let empty = (Glyph::ACTIVITY, "Nothing is in use", "Budgets appear here as bots draw on them.");
    view! {
        <Page title="Budgets" about="The platforms' limits and Postern's own, which all workers share. The tightest come first.">
            <div class="card"><PagedTable remote=budgets.polled(PULSE) pager columns=&["Budget", "Left", "State"] row empty /></div>
        </Page>
    }
}

/// Whose a budget is, and what it limits. A platform's key is `platform:origin:bot:what`.
fn parts(key: &str) -> (String, String) {
    let of_a_platform = key.split_once(":http").and_then(|(platform, rest)| {
        let (_, rest) = rest.split_once("/:")?;
        let (whose, what) = match rest.split_once(':') {
            Some((bot, what)) if bot.parse::<u64>().is_ok() => (format!("{platform}, bot {bot}"), what),
            _ => (platform.to_owned(), rest),
        };
        Some((words::label(&whose), what.trim_end_matches(':').to_owned()))
    });
    of_a_platform.unwrap_or_else(|| ("Postern".to_owned(), key.to_owned()))
}
