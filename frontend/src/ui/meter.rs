use leptos::prelude::*;

use super::Tone;

/// How near `used` is to `limit`: it warns from four fifths on.
pub fn strain(used: u64, limit: u64) -> Tone {
    match used {
        _ if used >= limit => Tone::Bad,
        _ if used >= limit - limit / 5 => Tone::Warn,
        _ => Tone::Accent,
    }
}

/// A share of a whole, as a bar. It is decoration, so the figures must stand beside it.
#[component]
pub fn Meter(part: u64, whole: u64, tone: Tone) -> impl IntoView {
    let percent = part.saturating_mul(100).div_ceil(whole.max(1)).min(100);
    view! { <svg class=tone.on("meter") aria-hidden="true"><rect width=format!("{percent}%") height="100%" rx="3" /></svg> }
}
