//! How a decision's outcome is shown.

use leptos::prelude::*;
use postern_api::engine::{Keyword, Outcome};

use crate::ui::{Badge, Tone};
use crate::words;

/// An outcome's name and colour.
pub fn outcome(outcome: Outcome) -> (&'static str, Tone) {
    match outcome {
        Outcome::Answer => ("Admitted", Tone::Good),
        Outcome::Command => ("Command", Tone::Accent),
        Outcome::Pair => ("Pairing offered", Tone::Accent),
        Outcome::Decline => ("Declined", Tone::Warn),
        Outcome::Refuse => ("Refused", Tone::Warn),
        Outcome::Limited => ("Limited", Tone::Warn),
        Outcome::Ignore => ("Silent", Tone::Neutral),
    }
}

/// A decision's outcome.
#[component]
pub fn OutcomeBadge(name: String) -> impl IntoView {
    let known = Outcome::from_word(&name).map(outcome);
    let (text, tone) = known.map_or_else(|| (words::label(&name), Tone::Neutral), |(text, tone)| (text.into(), tone));
    view! { <Badge text tone /> }
}
