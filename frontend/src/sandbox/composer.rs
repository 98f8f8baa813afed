use leptos::prelude::*;

use super::stage::Stage;
use crate::remote::Task;
use crate::ui::{Avatar, Button, Failure, Form, Glyph, fresh_id};

/// Things to say that the scripted model has an answer to, each after its label. `ID` is the last message's.
const SUGGESTIONS: [(&str, &str); 6] = [
    ("hello", "hello"),
    ("show markdown", "show markdown"),
    ("what did I say", "what did I say"),
    ("call a tool: poll", r#"call create_poll {"question":"Lunch?","options":["Yes","No"]}"#),
    ("react", r#"call add_reaction {"message":"ID","emoji":"👍"}"#),
    ("pin", r#"call pin_message {"message":"ID"}"#),
];

/// Picks a made-up person, and writes as them.
#[component]
pub fn Composer(stage: Stage) -> impl IntoView {
    let (task, text, group) = (Task::new(), RwSignal::new(String::new()), fresh_id());
    let people = stage.world.get_value().people.into_iter().map(move |person| {
        let name = StoredValue::new(person.name);
        let short = person.label.split(' ').next().unwrap_or_default().to_owned();
        view! {
            <label class="speaker" title=[vec![person.label.clone()], person.roles].concat().join(" · ")>
                <input
                    type="radio"
                    name=group.clone()
                    prop:checked=move || stage.person.get() == name.get_value()
                    on:change=move |_| stage.person.set(name.get_value())
                />
                <Avatar name=person.label.clone() />{short}
            </label>
        }
    });
    // What was typed while the message was on its way stays.
    let send = move |said: String| {
        stage.say(task, said.clone(), move || {
            text.update(|text| *text = text.strip_prefix(&said).unwrap_or(text).into())
        })
    };
    let mention = move || {
        stage.bot.get().filter(|_| !stage.shared_place.read().is_empty()).map(|bot| format!("@{} ", bot.username))
    };
    let closed = Signal::derive(move || !stage.may_write());
    let suggestion = move |(label, words): (&'static str, &'static str)| {
        let said = move || {
            let id = if words.contains("ID") { stage.last_message.get()? } else { String::new() };
            Some(mention().unwrap_or_default() + &words.replace("ID", &id))
        };
        view! {
            <button type="button" class="suggestion" title=said hidden=move || said().is_none() disabled=closed on:click=move |_| said().into_iter().for_each(send)>
                {label}
            </button>
        }
    };
    let placeholder = move || match (closed.get(), stage.bot.read().is_some()) {
        (true, _) => "This person is not in this chat",
        (false, true) => "Write a message",
        (false, false) => "Write a message. No bot is connected yet",
    };
    view! {
        <div class="chat-foot stack tight">
            <div class="speakers" role="radiogroup" aria-label="Write as"><span class="small">"Write as"</span>{people.collect_view()}</div>
            <Form class="composer" on_submit=move || send(text.get())>
                <input class="input" aria-label="Message" autocomplete="off" required placeholder=placeholder disabled=closed bind:value=text />
                <Button label="Send" look="primary" glyph=Glyph::SEND compact=true task disabled=closed />
            </Form>
            <div class="cluster">{SUGGESTIONS.map(suggestion)}</div>
            <Failure task />
        </div>
    }
}
