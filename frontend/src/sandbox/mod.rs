//! The set-up with stand-ins for everything, and a chat to try it in.

mod buttons;
mod chat;
mod composer;
mod message;
mod stage;

use leptos::prelude::*;
use postern_api::Sandbox;
use postern_api::engine::Platform;

use self::chat::ChatPane;
use self::stage::Stage;
use crate::activity::{DecisionDrawer, DecisionRow};
use crate::query::Query;
use crate::remote::{Remote, Task};
use crate::setup::{Steps, Track};
use crate::tenant::Tenant;
use crate::ui::{Button, Card, Failure, Glyph, LinkButton, Loaded, Page, Tabs};

/// Try the sandbox.
#[component]
pub fn SandboxPage() -> impl IntoView {
    let tenant = Tenant::current();
    let world = Remote::new(move || tenant.api.call(async |api| api.start_sandbox().await));
    let tab = Query::current().text("platform");
    let platform = move || if tab.get() == "telegram" { Platform::Telegram } else { Platform::Discord };
    view! {
        <Page title="Sandbox" about="Stand-ins for Discord, Telegram and a model, with made-up people. Your real policy decides." wide=true>
            <Tabs key="platform" tabs=&[("", "Discord"), ("telegram", "Telegram")] />
            <Loaded remote=world let:world>
                <For each=move || [platform()] key=|platform| *platform children=move |platform| view! { <Trial world=world.clone() platform /> } />
            </Loaded>
        </Page>
        <DecisionDrawer />
    }
}

#[component]
fn Trial(world: Sandbox, platform: Platform) -> impl IntoView {
    let tenant = Tenant::current();
    let stage = Stage::new(world, platform);
    let courier = Callback::new(move |code| view! { <Courier stage code /> }.into_any());
    let greeter = Callback::new(move |()| view! { <Greeter stage /> }.into_any());
    view! {
        <div class="split trial">
            <div class="stack">
                <Steps track=Track::Sandbox(platform) bot=stage.bot courier greeter>
                    <LinkButton label="Connect a real bot" href=tenant.path("/setup") />
                    <LinkButton label="See the policy" look="quiet" href=tenant.path("/policy") />
                </Steps>
                <Show when=move || stage.decisions.with(Vec::is_empty) == Some(false)>
                    <div class="beside-only"><Card title="Latest decisions">
                        <ul class="rows">
                            <For each=move || stage.decisions.get().into_iter().flatten().take(3) key=|decision| decision.id.clone() let:decision>
                                <DecisionRow decision />
                            </For>
                        </ul>
                    </Card></div>
                </Show>
            </div>
            <ChatPane stage />
        </div>
    }
}

/// Sends the owner code as the first of the made-up people.
#[component]
fn Courier(stage: Stage, code: String) -> impl IntoView {
    let task = Task::new();
    stage.world.read_value().people.first().cloned().map(|person| {
        let send = move || {
            stage.person.set(person.name.clone());
            stage.shared_place.set(String::new());
            stage.say(task, code.clone(), || ());
        };
        view! {
            <div class="cluster"><Button label=format!("Send it as {}", person.label) look="primary" glyph=Glyph::SEND task on_press=send /></div>
            <Failure task />
        }
    })
}

/// Writes in the first shared place, since Telegram tells a bot of a group only when something happens there.
#[component]
fn Greeter(stage: Stage) -> impl IntoView {
    let task = Task::new();
    let mut places = stage.world.get_value().places.into_iter();
    let place = places.find(|place| place.platform == stage.platform && place.kind != "dm")?;
    let (name, person) = (place.name, place.people.into_iter().next()?);
    let greet = move || {
        stage.person.set(person.clone());
        stage.shared_place.set(name.clone());
        stage.say(task, "Hello, everyone".into(), || ());
    };
    Some(view! {
        <p class="muted">"The bot learns of a chat once something is said there."</p>
        <div class="cluster"><Button label=format!("Say hello in {}", place.label) look="primary" glyph=Glyph::SEND task on_press=greet /></div>
        <Failure task />
    })
}
