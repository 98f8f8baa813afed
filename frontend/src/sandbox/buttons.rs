use leptos::prelude::*;
use postern_api::{ButtonPress, FormSubmission, PressAnswer};

use super::stage::Stage;
use crate::remote::Task;
use crate::tenant::Tenant;
use crate::ui::{Button, Dialog, Failure, Form, TextArea};

/// The buttons of a bot's message, which the current person presses, and what the bot then tells them alone.
#[component]
pub fn Buttons(stage: Stage, message: String, labels: Memo<Vec<String>>) -> impl IntoView {
    let (tenant, task, message) = (Tenant::current(), Task::new(), StoredValue::new(message));
    let (told, form) = (RwSignal::new(None::<(String, String)>), RwSignal::new(None::<String>));
    let show = Callback::new(move |(person, answer): (String, PressAnswer)| {
        if answer == PressAnswer::default() {
            task.fail("the bot did not answer; see whether it is connected");
        }
        told.set(answer.note.map(|note| (person, note)));
        form.set(answer.form);
        stage.spoken.notify();
    });
    let press = move |label: String| {
        let person = stage.person.get();
        let press = ButtonPress { person: person.clone(), place: stage.place(), message: message.get_value(), label };
        task.run(tenant.api.call(async move |api| api.press(&press).await), move |answer| show.run((person, answer)));
    };
    let closed = Signal::derive(move || task.is_running() || !stage.may_write());
    let button = move |label: String| {
        view! { <Button label=label.clone() look="wrapping" disabled=closed on_press=move || press(label.clone()) /> }
    };
    let private = move || {
        let (_, note) = told.get().filter(|(person, _)| *person == *stage.person.read())?;
        Some(
            view! { <div class="private" role="status"><p>{note}</p><p class="small">"Only you can see this"</p></div> },
        )
    };
    view! {
        <div class="message-extras cluster">{move || labels.get().into_iter().map(button).collect_view()}</div>
        {private}
        <Failure task />
        {move || form.get().map(|title| view! { <Dialog title on_close=move || form.set(None)><BotsForm stage show /></Dialog> })}
    }
}

/// The form that a Discord bot opened for the person.
#[component]
fn BotsForm(stage: Stage, show: Callback<(String, PressAnswer)>) -> impl IntoView {
    let (tenant, task, text) = (Tenant::current(), Task::new(), RwSignal::new(String::new()));
    let submit = move || {
        let person = stage.person.get();
        let submission = FormSubmission { person: person.clone(), text: text.get() };
        let call = tenant.api.call(async move |api| api.submit_form(&submission).await);
        task.run(call, move |answer| show.run((person, answer)));
    };
    view! {
        <Form on_submit=submit>
            <TextArea label="Your answer" value=text required=true />
            <Failure task />
            <div class="cluster end"><Button label="Submit" look="primary" task /></div>
        </Form>
    }
}
