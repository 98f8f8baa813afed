use std::sync::Arc;

use leptos::prelude::*;
use leptos_router::hooks::use_location;

use super::{Button, Dialog, Failure};
use crate::remote::{Answer, Call, Task};

type Action = Arc<dyn Fn() -> Call<()> + Send + Sync>;

/// Asks before something that is hard to undo. It lives above the page, whose rows come and go as they update.
#[derive(Clone, Copy, Default)]
pub struct Confirmer(RwSignal<Option<Question>>);

#[derive(Clone)]
struct Question {
    verb: &'static str,
    subject: String,
    consequence: &'static str,
    action: Action,
}

impl Confirmer {
    /// Asks "`verb` `subject`?", and on a yes makes the call.
    pub fn ask<F: Future<Output = Answer<()>> + 'static>(
        self,
        verb: &'static str,
        subject: &str,
        consequence: &'static str,
        call: impl Fn() -> F + Send + Sync + 'static,
    ) {
        let action: Action = Arc::new(move || Box::pin(call()));
        self.0.set(Some(Question { verb, subject: subject.to_owned(), consequence, action }));
    }
}

/// Where the [`Confirmer`] asks.
#[component]
pub fn Confirmations() -> impl IntoView {
    let Confirmer(question) = expect_context();
    let close = move || question.set(None);
    on_leaving_the_page(close);
    move || {
        let Question { verb, subject, consequence, action } = question.get()?;
        let task = Task::new();
        let confirm = move || task.change(action(), move |()| close());
        Some(view! {
            <Dialog title=format!("{verb} {subject}?") on_close=close>
                <p class="muted">{consequence}</p>
                <Failure task />
                <div class="cluster end">
                    <Button label="Cancel" on_press=close />
                    <Button label=verb look="primary danger" task on_press=confirm />
                </div>
            </Dialog>
        })
    }
}

/// Calls `leave` whenever the path changes.
pub fn on_leaving_the_page(leave: impl Fn() + 'static) {
    let path = use_location().pathname;
    Effect::watch(move || path.get(), move |_, _, _| leave(), false);
}
