use leptos::prelude::*;
use serde_json::Value;

/// Someone else's words, in which nothing can hide or reorder the text: such a character shows as its code.
#[component]
pub fn Verbatim(#[prop(into)] text: String) -> impl IntoView {
    let run = |run: &str| match run.chars().next_back().filter(|last| is_hidden(*last)) {
        Some(hidden) => {
            let (seen, code) = (run.trim_end_matches(hidden).to_owned(), format!("U+{:04X}", u32::from(hidden)));
            view! { {seen}<span class="hidden-character" title="An invisible character">{code}</span> }.into_any()
        }
        None => run.to_owned().into_any(),
    };
    view! { <bdi class="verbatim">{text.split_inclusive(is_hidden).map(run).collect_view()}</bdi> }
}

/// A call's arguments, whole, as indented JSON.
#[component]
pub fn Arguments(arguments: Value) -> impl IntoView {
    view! { <pre class="data"><Verbatim text=format!("{arguments:#}") /></pre> }
}

fn is_hidden(character: char) -> bool {
    match character {
        // The last two choose how an emoji looks.
        '\n' | '\t' | ' '..='~' | '\u{fe0e}' | '\u{fe0f}' => false,
        // Letters and marks that draw nothing.
        '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{2800}' | '\u{3164}' | '\u{ffa0}' => true,
        '\u{180b}'..='\u{180f}' | '\u{fe00}'..='\u{fe0d}' | '\u{e0100}'..='\u{e01ef}' => true,
        // After a letter, Rust escapes just what does not print: controls, formats, odd spaces and the unassigned.
        _ => String::from_iter(['a', character]).escape_debug().count() > 2,
    }
}
