use leptos::prelude::*;
use postern_api::engine::Id;
use postern_api::{Card, CardKind, CardState};

use crate::ui::{Avatar, Badge, Tone, Verbatim};

/// What a card asks, and of whom.
pub fn card_kind(kind: CardKind) -> &'static str {
    match kind {
        CardKind::Ask => "Confirmation by the requester",
        CardKind::Review => "Review by an owner",
        CardKind::Loan => "Loan of a capability, by an owner",
        CardKind::Question => "The agent's question",
        CardKind::Outcome => "Whether a call took effect",
    }
}

/// The tools that a card is about.
pub fn card_tools(card: &Card) -> String {
    card.calls.iter().map(|call| call.tool.as_str()).collect::<Vec<_>>().join(", ")
}

/// Where a card stands.
#[component]
pub fn CardBadge(state: CardState) -> impl IntoView {
    let (text, tone) = match state {
        CardState::Pending => ("Pending", Tone::Warn),
        CardState::Approved => ("Approved", Tone::Good),
        CardState::Denied => ("Denied", Tone::Bad),
        CardState::Answered => ("Answered", Tone::Good),
        CardState::Expired => ("Expired", Tone::Neutral),
        CardState::Withdrawn => ("Withdrawn", Tone::Neutral),
    };
    view! { <Badge text tone /> }
}

/// The start of a list's row: what was asked, by whom, where and of which bot.
#[component]
pub fn Headline(title: String, name: String, picture: Option<String>, place: String, bot: String) -> impl IntoView {
    // The chat's id ends the text, and is left to the details.
    let ends_in_an_id = |(_, id): &(&str, &str)| id.trim_end_matches(')').parse::<Id>().is_ok();
    let place = place.rsplit_once(" (").filter(ends_in_an_id).map_or(place.as_str(), |(name, _)| name).to_owned();
    view! {
        <Avatar name=name.clone() picture />
        <span class="grow">
            <strong class="line clip"><Verbatim text=title /></strong>
            <span class="line clip small"><Verbatim text=name /> " in " <Verbatim text=place /> " · " {bot}</span>
        </span>
    }
}

/// The facts of who asked, where and of which bot. The id is shown too, since people choose their names.
#[component]
pub fn Requester(id: Id, name: String, place: String, bot: String) -> impl IntoView {
    view! {
        <dt>"Asked by"</dt><dd><Verbatim text=name /><p class="small"><code>{id.to_string()}</code></p></dd>
        <dt>"In"</dt><dd><Verbatim text=place /></dd>
        <dt>"Bot"</dt><dd>{bot}</dd>
    }
}
