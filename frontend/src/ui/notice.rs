use leptos::prelude::*;

use super::{Glyph, Icon, Prose, Tone};
use crate::remote::Task;
use crate::words;

/// A message that stands out from the page.
#[component]
pub fn Notice(#[prop(optional)] tone: Tone, children: Children) -> impl IntoView {
    view! {
        <div class=tone.on("notice") role=(tone == Tone::Bad).then_some("alert")>
            <Icon glyph=glyph(tone) />
            <div class="grow">{children()}</div>
        </div>
    }
}

/// Why a task failed, once it has.
#[component]
pub fn Failure(task: Task) -> impl IntoView {
    move || task.error().map(|error| view! { <Notice tone=Tone::Bad><Prose text=words::sentence(&error) /></Notice> })
}

/// A row that says what is wrong and how to put it right. Its children are its buttons.
#[component]
pub fn Issue(
    tone: Tone,
    message: String,
    #[prop(optional_no_strip)] fix: Option<String>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <li class="row top">
            <span class=tone.on("toned mark")><Icon glyph=glyph(tone) /></span>
            <div class="grow issue">
                <div class="grow">
                    <p><Prose text=words::sentence(&message) /></p>
                    {fix.map(|fix| view! { <p class="small"><Prose text=words::sentence(&fix) /></p> })}
                </div>
                {children.map(|children| children())}
            </div>
        </li>
    }
}

fn glyph(tone: Tone) -> Glyph {
    match tone {
        Tone::Good => Glyph::CHECK,
        Tone::Warn | Tone::Bad => Glyph::ALERT,
        Tone::Neutral | Tone::Accent => Glyph::INFO,
    }
}
