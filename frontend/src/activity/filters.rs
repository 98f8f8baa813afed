use leptos::prelude::*;
use postern_api::engine::{Keyword, Outcome, Reason};

use super::wording;
use crate::query::Query;
use crate::tenant::Tenant;
use crate::ui::{Button, Glyph, Select};

/// The filters of the decision log, kept in the address.
#[component]
pub fn Filters() -> impl IntoView {
    let (tenant, query) = (Tenant::current(), Query::current());
    let bots = Signal::derive(move || {
        tenant.bots.get().into_iter().flatten().map(|bot| (bot.name.clone(), bot.name)).collect::<Vec<_>>()
    });
    let outcomes: Vec<_> =
        Outcome::ALL.iter().rev().map(|one| (one.to_string(), wording::outcome(*one).0.into())).collect();
    let reasons: Vec<_> = Reason::ALL.iter().map(|one| (one.to_string(), wording::reason(*one).into())).collect();

    let menu = move |label, key, all: &'static str, options: Signal<Vec<(String, String)>>| {
        let options = Signal::derive(move || [vec![(String::new(), all.to_owned())], options.get()].concat());
        view! { <Select label compact=true options value=query.text(key) on_pick=move |value: String| query.set(key, value) /> }
    };
    // These two are set from a decision's own page, where the ids are at hand.
    let pinned = move |key| {
        query.get(key).map(|id: String| {
            view! { <Button label=format!("Only {id}") glyph=Glyph::CLOSE on_press=move || query.set(key, "") /> }
        })
    };
    view! {
        <div class="inline-form filters" role="search">
            {menu("Bot", "bot", "All bots", bots)}
            {menu("Outcome", "outcome", "All outcomes", outcomes.into())}
            {menu("Reason", "reason", "All reasons", reasons.into())}
            {move || pinned("sender")}
            {move || pinned("chat")}
        </div>
    }
}
