use leptos::prelude::*;
use postern_api::engine::Level;
use postern_api::{McpTool, Role};

use crate::tenant::{Only, Tenant};
use crate::ui::{Badge, Button, Tone, Verbatim};
use crate::words;

/// One tool, its capability, and what still keeps it from being offered.
#[component]
pub fn ToolRow(tool: McpTool, on_map: Callback<()>) -> impl IntoView {
    let McpTool { name, description, capability, level } = tool;
    let label = if capability.is_some() { "Change" } else { "Map" };
    let standing = match (capability, level) {
        (None, _) => view! { <p><Badge text="Not offered" /></p> }.into_any(),
        (Some(capability), None) => view! {
            <p class="cluster"><code>{capability}</code><Badge text="Not declared" tone=Tone::Bad /></p>
            <p class="small">"The policy no longer declares it, so the tool is not offered."</p>
        }
        .into_any(),
        (Some(capability), Some(level)) => view! {
            <p class="cluster"><code>{capability.clone()}</code><Badge text=words::label(level.as_str()) tone=tone(level) /></p>
            <Holders capability />
        }
        .into_any(),
    };
    view! {
        <li class="row tool">
            <div class="grow"><strong><Verbatim text=name /></strong><p class="small excerpt"><Verbatim text=description /></p></div>
            <div class="tool-standing">{standing}</div>
            <Only role=Role::Admin><Button label on_press=on_map /></Only>
        </li>
    }
}

/// Which agents hold a capability.
#[component]
pub fn Holders(capability: String) -> impl IntoView {
    let tenant = Tenant::current();
    move || {
        let holders = tenant.outline.with(|outline| outline.holders_of(&capability))?;
        let (class, text) = match holders.is_empty() {
            true => ("small toned warn", "No agent holds it yet".to_owned()),
            false => ("small", format!("Held by {}", holders.join(", "))),
        };
        Some(view! { <p class=class>{text}</p> })
    }
}

fn tone(level: Level) -> Tone {
    match level {
        Level::Read => Tone::Good,
        Level::Write => Tone::Accent,
        Level::Destructive => Tone::Warn,
    }
}
