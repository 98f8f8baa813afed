use leptos::prelude::*;
use postern_api::Bot;
use postern_api::engine::edit::Edit;

use super::Track;
use crate::bots::ConnectForm;
use crate::connect::OneClick;
use crate::policy::{self, Publisher};
use crate::query::Query;
use crate::remote::Task;
use crate::tenant::Tenant;
use crate::ui::{Button, Failure};
use crate::words;

/// Connects a bot, and names it in the policy with `agent` to answer its owners.
#[component]
pub fn BotStep(track: Track, bot: Signal<Option<Bot>>, agent: Signal<Option<String>>) -> impl IntoView {
    let (tenant, publisher, query, task) = (Tenant::current(), Publisher::current(), Query::current(), Task::new());
    let add_to_policy = move |Bot { name, platform, .. }| {
        let (title, agent) = (format!("Add the bot {name}"), agent.get_untracked());
        let edit = match untrack(|| tenant.outline.with(|outline| outline.bots.contains_key(&name))) {
            Some(true) => policy::set(&["bots", &name, "agent"], agent),
            _ => Edit::AddBot { name, platform, agent },
        };
        publisher.apply(task, title, vec![edit]);
    };
    let connected = Callback::new(move |bot: Bot| {
        query.set("bot", &bot.name);
        add_to_policy(bot);
    });
    let form = move || match track {
        Track::Real => view! { <OneClick /> <ConnectForm on_connected=connected /> }.into_any(),
        Track::Sandbox(platform) => {
            let connect = move || {
                let taken = |name: &str| tenant.find_bot(|bot| bot.name == name).is_some();
                let name = words::free_name(&format!("demo-{}", platform.as_str()), taken);
                task.change(
                    tenant.api.call(async move |api| api.add_sandbox_bot(&name, platform).await),
                    add_to_policy,
                );
            };
            view! {
                <p class="muted">"This bot connects to a stand-in for " {words::platform(platform)} ", through the same code as a real one."</p>
                <div class="cluster"><Button label="Connect the sandbox bot" look="primary" task on_press=connect /></div>
            }
            .into_any()
        }
    };
    view! {
        <Show when=move || bot.read().is_some() fallback=form>
            <p class="muted">"The bot is connected. The policy must still name the agent that answers its owners."</p>
            <div class="cluster">
                <Button label="Add it to the policy" look="primary" task on_press=move || bot.get().into_iter().for_each(add_to_policy) />
            </div>
        </Show>
        <Failure task />
    }
}
