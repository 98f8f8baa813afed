use std::collections::BTreeSet;

use leptos::prelude::*;
use postern_api::engine::Id;
use postern_api::engine::edit::Edit;
use postern_api::{Bot, BotChannel, BotChat};

use crate::policy::{self, Publisher};
use crate::remote::{Remote, Task};
use crate::tenant::Tenant;
use crate::ui::{Button, Choice, Choices, Failure, Field, Form, Glyph, Icon, Select};

/// Asks who may talk in a chat, and opens the review of serving it.
#[component]
pub fn ServeForm(bot: Bot, chat: Signal<Option<BotChat>>) -> impl IntoView {
    let (tenant, publisher, task) = (Tenant::current(), Publisher::current(), Task::new());
    let outline = untrack(|| tenant.outline.get()).unwrap_or_default();
    let agents: Vec<_> = outline.agents.keys().map(|name| (name.clone(), name.clone())).collect();
    let agent = RwSignal::new(
        outline.agent_of(&bot.name).or_else(|| outline.agents.keys().next().cloned()).unwrap_or_default(),
    );
    let (members, budget) = (RwSignal::new("everyone"), RwSignal::new("200000".to_owned()));
    let ticked = RwSignal::new(BTreeSet::<Id>::new());
    let channels = Memo::new(move |_| chat.get().map(|chat| chat.channels).unwrap_or_default());

    let review = move || {
        let Some(chat) = chat.get() else { return };
        if agent.read().is_empty() {
            return task.fail("there is no agent to answer yet; add one under Models");
        }
        let named = tenant.outline.with(|outline| outline.bots.contains_key(&bot.name)) == Some(true);
        let mut edits = Vec::from_iter((!named).then(|| Edit::AddBot {
            name: bot.name.clone(),
            platform: bot.platform,
            agent: None,
        }));
        edits.push(Edit::ServeChat {
            bot: bot.name.clone(),
            chat: chat.id,
            agent: agent.get(),
            members: vec![members.get().into()],
            title: Some(chat.name.clone()),
            channels: chat.channels.iter().map(|channel| channel.id).filter(|id| ticked.read().contains(id)).collect(),
        });
        if members.get() == "everyone" && !budget.read().is_empty() {
            let Ok(tokens) = budget.read().parse::<u64>() else {
                return task.fail("the budget must be a whole number of tokens");
            };
            edits.push(policy::set(
                &["bots", &bot.name, "chats", &chat.id.to_string(), "budget", "tokens_per_day"],
                tokens,
            ));
        }
        publisher.review(format!("Serve {}", chat.name), edits);
    };
    let options = vec![
        Choice::new("everyone", "Everyone", "Anyone in the chat"),
        Choice::new("listed", "Listed people", "Members in the policy"),
        Choice::new("owners", "Owners only", "Nobody else"),
    ];
    let several_agents = agents.len() > 1;
    view! {
        <Form on_submit=review>
            <Choices label="Who may talk to it there" options value=members />
            <Show when=move || { channels.read().len() > 1 }><Channels channels ticked /></Show>
            {several_agents.then(|| view! { <Select label="Agent" options=agents value=agent on_pick=move |name: String| agent.set(name) /> })}
            <Show when=move || members.get() == "everyone">
                <Field label="Tokens a day" kind="number" value=budget optional=true hint="The most that this chat may spend on your model." />
            </Show>
            <Failure task />
            <div class="cluster"><Button label="Review" look="primary" /></div>
        </Form>
    }
}

#[component]
fn Channels(channels: Memo<Vec<BotChannel>>, ticked: RwSignal<BTreeSet<Id>>) -> impl IntoView {
    let tick = move |BotChannel { id, name, .. }| {
        let toggle = move |event| {
            _ = if event_target_checked(&event) { ticked.write().insert(id) } else { ticked.write().remove(&id) }
        };
        view! { <label class="check"><input type="checkbox" prop:checked=move || ticked.read().contains(&id) on:change=toggle />"#" {name}</label> }
    };
    view! {
        <fieldset class="field">
            <legend>"Only in these channels"</legend>
            <div class="ticks scrolling">{move || channels.get().into_iter().map(tick).collect_view()}</div>
            <p class="small">"Tick none to serve them all."</p>
        </fieldset>
    }
}

/// Opens the platform's page for adding a bot to a chat, asking for just the permissions that its policy needs.
/// A sandbox bot is in every chat already, and a shared one is added by its installation.
#[component]
pub fn InviteLink(bot: Bot) -> impl IntoView {
    let (tenant, Bot { name, sandbox, shared, invite_url, .. }) = (Tenant::current(), bot);
    (!sandbox && !shared).then(|| {
        let link = Remote::new(move || {
            let name = name.clone();
            tenant.api.call(async move |api| api.install_link(&name).await)
        });
        let href = move || link.get().map_or_else(|| invite_url.clone(), |link| link.url);
        view! { <a class="button" href=href target="_blank" rel="noopener noreferrer"><Icon glyph=Glyph::PLUS />"Add it to a chat"</a> }
    })
}
