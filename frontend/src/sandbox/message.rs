use leptos::prelude::*;
use postern_api::{LoggedDecision, Span, TranscriptLine};

use super::buttons::Buttons;
use super::stage::Stage;
use crate::activity::why;
use crate::outcome::OutcomeBadge;
use crate::query::Query;
use crate::ui::{Avatar, Badge, Glyph, Icon, Tone};

/// One message, and under a person's what was decided about it.
#[component]
pub fn Message(stage: Stage, line: Memo<TranscriptLine>) -> impl IntoView {
    let query = Query::current();
    let TranscriptLine { id, label, bot, .. } = line.get_untracked();
    let decision = Memo::new(move |_| stage.decision_on(&line.read()));
    let labels = Memo::new(move |_| line.read().buttons.clone());
    let verdict = move |decision: LoggedDecision| {
        let (id, why) = (decision.id.clone(), why(&decision));
        view! {
            <button class="verdict" on:click=move |_| query.set("decision", &id)>
                <OutcomeBadge name=decision.outcome /><span>{why}</span><Icon glyph=Glyph::RIGHT />
            </button>
        }
    };
    let avatar = match bot {
        true => view! { <span class="avatar accent"><Icon glyph=Glyph::BOT /></span> }.into_any(),
        false => view! { <Avatar name=label.clone() /> }.into_any(),
    };
    view! {
        <article class="message" aria-label=label.clone()>
            {avatar}
            <div class="grow">
                <p class="cluster">
                    <strong>{label.clone()}</strong>
                    {bot.then(|| view! { <Badge text="Bot" tone=Tone::Accent /> })}
                    {move || line.read().pinned.then(|| view! { <Badge text="Pinned" /> })}
                    {move || line.read().edited.then(|| view! { <span class="small">"edited"</span> })}
                </p>
                {move || contents(line.get())}
                {bot.then(|| view! { <Buttons stage message=id labels /> })}
                {move || decision.get().map(verdict)}
            </div>
        </article>
    }
}

fn contents(TranscriptLine { spans, poll, attachments, stickers, reactions, .. }: TranscriptLine) -> impl IntoView {
    let enclosed = [("Poll", Vec::from_iter(poll)), ("File", attachments), ("Sticker", stickers)];
    let enclosed = enclosed.into_iter().flat_map(|(kind, names)| {
        names.into_iter().map(move |name| view! { <p class="enclosed"><span class="small">{kind}</span>" " {name}</p> })
    });
    let reactions =
        reactions.into_iter().map(|emoji| view! { <span class="reaction" title="A reaction">{emoji}</span> });
    view! {
        <p class="message-text">{spans.into_iter().map(span).collect_view()}</p>
        <div class="message-extras cluster">{enclosed.collect_view()}{reactions.collect_view()}</div>
    }
}

fn span(Span { text, styles, url }: Span) -> AnyView {
    let class = styles.iter().map(|style| format!("as-{style}")).collect::<Vec<_>>().join(" ");
    match url.filter(|url| url.starts_with("https://") || url.starts_with("http://")) {
        Some(url) => view! { <a class=class href=url target="_blank" rel="noopener noreferrer">{text}</a> }.into_any(),
        None => view! { <span class=class>{text}</span> }.into_any(),
    }
}
