use leptos::prelude::*;

/// What a colour says.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Tone {
    #[default]
    Neutral,
    Accent,
    Good,
    Warn,
    Bad,
}

impl Tone {
    /// The classes `base` and that of this tone.
    pub fn on(self, base: &str) -> String {
        let tone = match self {
            Self::Neutral => "neutral",
            Self::Accent => "accent",
            Self::Good => "good",
            Self::Warn => "warn",
            Self::Bad => "bad",
        };
        format!("{base} {tone}")
    }
}

/// A word or two about the thing beside it. A dot marks a live condition.
#[component]
pub fn Badge(#[prop(into)] text: String, #[prop(optional)] tone: Tone, #[prop(optional)] dot: bool) -> impl IntoView {
    view! { <span class=tone.on(if dot { "badge dot" } else { "badge" })>{text}</span> }
}
