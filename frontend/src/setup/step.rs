use leptos::prelude::*;

use crate::ui::{Glyph, Icon};

/// One step. It shows its children while it is the current one, and its outcome once it is done.
#[component]
pub fn Step(
    number: usize,
    title: &'static str,
    /// Each step's outcome, once it has one.
    outcomes: Memo<[Option<String>; 4]>,
    children: ChildrenFn,
) -> impl IntoView {
    let outcome = move || outcomes.read().get(number - 1).cloned().flatten();
    let is_current = Memo::new(move |_| outcomes.read().iter().position(Option::is_none) == Some(number - 1));
    let mark = move || match outcome() {
        Some(_) => view! { <Icon glyph=Glyph::CHECK /><span class="unseen">"Done:"</span> }.into_any(),
        None => number.into_any(),
    };
    view! {
        <li class="step" class:done=move || outcome().is_some() aria-current=move || is_current.get().then_some("step")>
            <span class="step-mark">{mark}</span>
            <div class="step-title"><h2>{title}</h2><p class="small">{outcome}</p></div>
            <Show when=move || is_current.get()><div class="step-body stack">{children()}</div></Show>
        </li>
    }
}
