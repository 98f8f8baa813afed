use leptos::prelude::*;
use postern_api::{DiffLine, Hunk};

/// The changed lines of a text, with a few around them.
#[component]
pub fn Hunks(hunks: Vec<Hunk>) -> impl IntoView {
    if hunks.is_empty() {
        return view! { <p class="muted">"The text is the same."</p> }.into_any();
    }
    let hunks = hunks
        .into_iter()
        .map(|hunk| view! { <div class="hunk">{hunk.lines.into_iter().map(line).collect_view()}</div> });
    view! { <div class="hunks" role="group" aria-label="Changed lines" tabindex="0">{hunks.collect_view()}</div> }
        .into_any()
}

fn line(line: DiffLine) -> AnyView {
    let (class, sign) = match (line.old, line.new) {
        (None, _) => ("hunk-line good", "+"),
        (_, None) => ("hunk-line bad", "−"),
        _ => ("hunk-line", " "),
    };
    view! {
        <div class=class>
            <span class="number">{line.old}</span>
            <span class="number">{line.new}</span>
            <span class="toned">{sign}</span>
            <code>{line.text.trim_end_matches(['\r', '\n']).to_owned()}</code>
        </div>
    }
    .into_any()
}
