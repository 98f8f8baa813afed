use chrono::{DateTime, TimeDelta, Utc};
use leptos::prelude::*;

use super::{Clock, Select, Time};
use crate::words;

/// How long something is to last, as picked in a form.
#[derive(Clone, Copy, Default)]
pub struct Term(RwSignal<String>);

impl Term {
    /// When it would end if it began now.
    pub fn end(self) -> Option<DateTime<Utc>> {
        Some(Clock::now() + TimeDelta::days(self.0.get().parse().ok()?))
    }
}

/// Picks a [`Term`].
#[component]
pub fn TermSelect(term: Term) -> impl IntoView {
    let spans = [1, 7, 30, 90, 365].map(|days| (days.to_string(), format!("In {}", words::count(days, "day"))));
    let options: Vec<_> = [(String::new(), "Never".to_owned())].into_iter().chain(spans).collect();
    view! { <Select label="Expires" options value=term.0 on_pick=move |days: String| term.0.set(days) /> }
}

/// When something ends, if it does.
#[component]
pub fn Expiry(at: Option<DateTime<Utc>>) -> impl IntoView {
    at.map_or_else(|| "Never".into_any(), |at| view! { <Time at /> }.into_any())
}
