use leptos::prelude::*;
use postern_api::engine::Platform;
use postern_api::{Bot, ProviderKind};

use super::bot_step::BotStep;
use super::chat_step::ChatStep;
use super::model_step::ModelStep;
use super::step::Step;
use crate::bots::{OwnerCode, findings, has_findings};
use crate::chats::chats_of;
use crate::remote::Task;
use crate::tenant::Tenant;
use crate::ui::{Failure, Pending};
use crate::words;

/// The name under which a policy finds the installation's own model.
const HOSTED_PROVIDER: &str = "hosted";

/// What is being set up.
#[derive(Clone, Copy, PartialEq)]
pub enum Track {
    Real,
    /// The scripted model, and the sandbox's bot on one platform.
    Sandbox(Platform),
}

/// The four steps for `bot`, which is none until it is connected. The children are where to go when all are done.
#[component]
pub fn Steps(
    track: Track,
    bot: Signal<Option<Bot>>,
    /// See [`OwnerCode`].
    #[prop(optional)]
    courier: Option<Callback<String, AnyView>>,
    /// See [`ChatStep`].
    #[prop(optional)]
    greeter: Option<Callback<(), AnyView>>,
    children: ChildrenFn,
) -> impl IntoView {
    let (tenant, task) = (Tenant::current(), Task::new());
    let name = Memo::new(move |_| bot.get().map(|bot| bot.name));
    let chats = chats_of(move || name.get());
    let agent = Memo::new(move |_| agent_for(tenant, track));
    let outcomes = Memo::new(move |_| {
        let (outline, bot) = (tenant.outline.get().unwrap_or_default(), bot.get());
        let bot = bot.filter(|bot| outline.agent_of(&bot.name).is_some());
        let owner = bot.as_ref().and_then(|bot| outline.owners_of(bot).into_iter().next());
        let served = bot.as_ref().and_then(|_| chats.get()?.into_iter().find(|chat| chat.served));
        [
            agent.get().map(|(agent, model)| format!("The agent {agent} uses {model}")),
            bot.map(|bot| format!("@{} on {}", bot.username, words::platform(bot.platform))),
            owner.map(|(id, person)| person.note.unwrap_or_else(|| id.to_string())),
            served.map(|chat| chat.name),
        ]
    });

    // Forms get the bot as it was when they opened, so that a change of its status loses no typing.
    let settled = move || name.get().and_then(|_| bot.get_untracked());
    let loaded =
        move || tenant.outline.with(|_| ()).and(tenant.providers.with(|_| ())).and(tenant.bots.with(|_| ())).is_some();
    let children = StoredValue::new(children);
    view! {
        <div class="stack">
            <Show when=loaded fallback=move || view! { <Pending remote=tenant.outline /> }>
                {move || bot.get().filter(has_findings).map(|bot| view! { <ul class="card rows">{findings(bot, task)}</ul> })}
                <Failure task />
                <div class="card">
                    <ol class="steps">
                        <Step number=1 title="Add a model" outcomes><ModelStep track /></Step>
                        <Step number=2 title="Connect a bot" outcomes>
                            <BotStep track bot agent=Signal::derive(move || agent.get().map(|(agent, _)| agent)) />
                        </Step>
                        <Step number=3 title="Become its owner" outcomes>
                            {move || settled().map(|bot| view! { <OwnerCode bot courier /> })}
                        </Step>
                        <Step number=4 title="Serve a first chat" outcomes>
                            {move || settled().map(|bot| view! { <ChatStep bot chats greeter /> })}
                        </Step>
                    </ol>
                    <Show when=move || outcomes.read().iter().all(Option::is_some)>
                        <div class="card-foot finish stack tight">
                            <h2>"Your bot is ready"</h2>
                            <p class="muted">"It answers its owner's direct messages, and when it is mentioned in the chat that you served."</p>
                            <div class="cluster">{children.read_value()()}</div>
                        </div>
                    </Show>
                </div>
            </Show>
        </div>
    }
}

/// An agent whose model is of the track's kind, and that model.
fn agent_for(tenant: Tenant, track: Track) -> Option<(String, String)> {
    let real = track == Track::Real;
    let own = tenant.providers.get()?.into_iter().filter(|provider| (provider.kind != ProviderKind::Sandbox) == real);
    let mut names = own.map(|provider| provider.name).chain(real.then(|| HOSTED_PROVIDER.to_owned()));
    names.find_map(|name| tenant.outline.with(|outline| outline.agent_on(&name))?)
}
