use leptos::prelude::*;
use postern_api::ChatTrace;
use postern_api::engine::{Id, IdError};

use super::Staff;
use crate::remote::Task;
use crate::ui::{Button, Card, Failure, Field, Form, Table};

/// Finds the tenants whose bots are in a guild or group.
#[component]
pub fn Trace() -> impl IntoView {
    let (staff, task) = (expect_context::<Staff>(), Task::new());
    let (chat, found) = (RwSignal::new(String::new()), RwSignal::new(None::<Vec<ChatTrace>>));
    let trace = move || {
        found.set(None);
        match read_chat(chat.read().trim()) {
            Ok(id) => task.run(staff.call(async move |api| api.trace(id).await), move |bots| found.set(Some(bots))),
            Err(error) => task.fail(error),
        }
    };
    let list = |bots: Vec<ChatTrace>| {
        if bots.is_empty() {
            return view! { <p class="card-foot muted">"No bot of this installation is in that chat."</p> }.into_any();
        }
        let rows = bots.into_iter().map(|ChatTrace { tenant, tenant_name, bot, present }| {
            view! { <tr><td><strong>{tenant_name}</strong></td><td><code>{tenant}</code></td><td>{bot} {(!present).then_some(", which has left")}</td></tr> }
        });
        view! { <Table columns=&["Tenant", "Id", "Bot"]>{rows.collect_view()}</Table> }.into_any()
    };
    view! {
        <Card title="Trace a chat" about="Whose bot is in this Discord guild or Telegram group? Each trace is audited.">
            <div class="card-body stack">
                <Form class="inline-form" on_submit=trace>
                    <Field label="Guild or group id" value=chat placeholder="discord:guild:… or tg:chat:-…" />
                    <Button label="Trace" task />
                </Form>
                <Failure task />
            </div>
            {move || found.get().map(list)}
        </Card>
    }
}

/// An id, or a bare number as the platforms show it: a Telegram chat's is negative.
fn read_chat(text: &str) -> Result<Id, IdError> {
    text.parse().map(Id::DiscordGuild).or_else(|_| text.parse().map(Id::TelegramChat)).or_else(|_| text.parse())
}
