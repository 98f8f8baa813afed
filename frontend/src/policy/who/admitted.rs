use leptos::prelude::*;
use postern_api::engine::Verdict;
use postern_api::engine::who::{Access, Admissions};

use crate::policy::Names;
use crate::ui::{Badge, Empty, Glyph, Prose, Tone};
use crate::words;

const VERDICTS: [(Verdict, &str); 3] =
    [(Verdict::Allow, "Tools"), (Verdict::Ask, "After asking"), (Verdict::Review, "If an owner agrees")];

/// The answer to "who can?". `heading` picks the part of each entry that was asked for.
#[component]
pub fn Admitted(admissions: Admissions, heading: fn(&Access) -> &String, nobody: &'static str) -> impl IntoView {
    let names = Names::current();
    let row = |access: Access| {
        let title = heading(&access);
        let title = title.strip_prefix("any ").map_or_else(|| title.clone(), |rest| format!("Any {rest}"));
        let tools = VERDICTS.into_iter().filter_map(|(verdict, label)| {
            let names = access.capabilities.iter().filter(|(_, own)| **own == verdict).map(|(name, _)| name.clone());
            names_row(label, names.collect())
        });
        view! {
            <li class="card-body stack tight">
                <div class="cluster">
                    <strong>{move || view! { <Prose text=names.put_into(&title) /> }}</strong>
                    <Badge text=words::label(access.tier.as_str()) tone=Tone::Accent />
                </div>
                <dl class="facts">
                    <dt>"Agent"</dt>
                    <dd>{access.agent.clone().unwrap_or_else(|| "None: only commands work".into())}</dd>
                    {names_row("Commands", access.commands.iter().map(|command| format!("/{command}")).collect())}
                    {tools.collect_view()}
                </dl>
            </li>
        }
    };
    view! {
        {admissions.admitted.is_empty().then(|| view! { <Empty glyph=Glyph::SHIELD title=nobody text="The policy gives no access that it does not name." /> })}
        <ul class="rows" aria-label="Admitted">{admissions.admitted.into_iter().map(row).collect_view()}</ul>
        {admissions.truncated.then(|| view! { <p class="card-foot small">"There are more than can be listed here."</p> })}
    }
}

fn names_row(label: &'static str, names: Vec<String>) -> Option<AnyView> {
    let chips: Vec<_> = names.into_iter().map(|name| view! { <code class="quoted">{name}</code> }).collect();
    (!chips.is_empty()).then(|| view! { <dt>{label}</dt><dd class="chips">{chips}</dd> }.into_any())
}
