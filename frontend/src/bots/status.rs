use leptos::prelude::*;
use postern_api::engine::Platform;

use super::platform_glyph;
use crate::ui::{Badge, Icon, Tone};
use crate::words;

/// The condition of a connection.
#[component]
pub fn Status(name: String) -> impl IntoView {
    let tone = match name.as_str() {
        "connected" => Tone::Good,
        "connecting" => Tone::Neutral,
        "degraded" | "suspended" => Tone::Warn,
        _ => Tone::Bad,
    };
    view! { <Badge text=words::label(&name) tone dot=true /> }
}

/// A platform's icon on its colour.
#[component]
pub fn PlatformTile(platform: Platform) -> impl IntoView {
    view! { <span class=format!("tile {}", platform.as_str())><Icon glyph=platform_glyph(platform) /></span> }
}
