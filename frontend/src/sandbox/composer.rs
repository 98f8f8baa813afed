use leptos::prelude::*;

use super::stage::Stage;
use crate::remote::Task;
use crate::ui::{Avatar, Button, Failure, Form, Glyph, fresh_id};

/// Things to say that the scripted model has an answer to.
const SUGGESTIONS: [&str; 4] =
    ["hello", "show markdown", "what did I say", r#"call create_poll {"question":"Lunch?","options":["Yes","No"]}"#];

/// Tool calls that need a message's id in place of `ID`, each with the words that offer it.
const ON_THE_LAST_MESSAGE: [(&str, &str); 2] = [
    ("react to the last message", r#"call add_reaction {"message":"ID","emoji":"👍"}"#),
    ("pin it", r#"call pin_message {"message":"ID"}"#),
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
    let suggestion = move |words: &'static str| {
        let said = move || mention().unwrap_or_default() + words;
        view! { <button type="button" class="suggestion" disabled=closed on:click=move |_| send(said())>{said}</button> }
    };
    let on_the_last_message = move |(words, call): (&'static str, &'static str)| {
        let said = move || Some(mention().unwrap_or_default() + &call.replace("ID", &stage.last_message.get()?));
        view! {
            <button type="button" class="suggestion" disabled=closed hidden=move || said().is_none() on:click=move |_| said().into_iter().for_each(send)>
                {words}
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
            <div class="cluster">{SUGGESTIONS.map(suggestion)}{ON_THE_LAST_MESSAGE.map(on_the_last_message)}</div>
            <Failure task />
        </div>
    }
}
