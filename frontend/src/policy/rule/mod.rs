//! The form for one level of the rule.

mod fields;
mod ladder;

pub use fields::OF_A_HOOK;
pub use ladder::Ladder;
use leptos::prelude::*;

use self::ladder::Stand;
use super::Drafter;
use super::form::{Fields, Inherit, Spec};
use super::parts::BUDGET;
use crate::ui::{Card, Notice, Tone};

/// Every field that a level takes, each with the level that its value comes from.
#[component]
pub fn RuleForm(ladder: Ladder) -> impl IntoView {
    let (draft, stand, base) = (Drafter::current(), ladder.stand, StoredValue::new(ladder.path.clone()));
    let inherit: Inherit = Callback::new(move |spec| {
        let (value, level) = ladder.inherited(draft, spec);
        (value, level.to_owned())
    });
    let card = move |title: &'static str, specs: &'static [Spec], inherit: Option<Inherit>| {
        view! { <Card title><Fields base=base.get_value() specs inherit /></Card> }.into_any()
    };
    let access = match stand {
        Stand::Default => fields::ACCESS_BY_DEFAULT,
        Stand::Chat => fields::ACCESS_TO_A_CHAT,
        Stand::Dm | Stand::Channel => fields::ACCESS,
    };
    let closed = move || {
        (inherit.run(&fields::ENABLED).0 == false).then(|| {
            view! { <Notice tone=Tone::Warn>"A level that this one inherits from is closed, and nothing here can reopen it."</Notice> }
        })
    };
    view! {
        {closed}
        {card("Access", access, Some(inherit))}
        {(stand == Stand::Dm).then(|| card("Strangers", fields::STRANGERS, Some(inherit)))}
        {card("When it answers", fields::ANSWERING, Some(inherit))}
        {card("What members may do", fields::ALLOWANCE, Some(inherit))}
        {(stand == Stand::Chat).then(|| [card("Budget", BUDGET, None), card("Label and contexts", fields::OF_THE_CHAT, Some(inherit))])}
    }
}
