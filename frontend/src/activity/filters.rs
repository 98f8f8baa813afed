use leptos::prelude::*;
use postern_api::engine::{Keyword, Outcome};

use super::wording;
use crate::tenant::Tenant;
use crate::ui::{Filter, PinnedFilter};

/// The filters of the decision log, kept in the address.
#[component]
pub fn Filters() -> impl IntoView {
    let outcomes: Vec<(String, String)> =
        Outcome::ALL.iter().rev().map(|one| (one.to_string(), wording::outcome(*one).0.into())).collect();
    let reasons: Vec<_> = wording::reasons().map(|(name, words)| (name.to_owned(), words.to_owned())).collect();
    view! {
        <div class="inline-form filters" role="search">
            <Filter label="Bot" key="bot" all="All bots" options=Tenant::current().bot_options() />
            <Filter label="Outcome" key="outcome" all="All outcomes" options=outcomes />
            <Filter label="Reason" key="reason" all="All reasons" options=reasons />
            <PinnedFilter key="sender" />
            <PinnedFilter key="chat" />
        </div>
    }
}
