use leptos::prelude::*;

use super::Drafted;
use super::form::{Fields, Items};
use super::parts::{BUDGET, agents, people, tests, tools};
use super::proposals::Proposals;
use super::rule::{Ladder, RuleForm};
use super::yaml::YamlEditor;
use crate::query::Query;
use crate::ui::{Card, Page, Tabs};

const TABS: &[(&str, &str)] = &[
    ("", "People"),
    ("agents", "Agents"),
    ("default", "Default rule"),
    ("dm", "Direct messages"),
    ("tools", "Tool access"),
    ("budget", "Budget"),
    ("tests", "Tests"),
    ("proposals", "Proposals"),
    ("yaml", "YAML"),
];

/// What the policy says for all bots, as forms and as text.
#[component]
pub fn PolicyPage() -> impl IntoView {
    let tab = Query::current().text("tab");
    let is_forms = move || !matches!(tab.read().as_str(), "yaml" | "proposals");
    view! {
        <Page title="Policy" about="What holds for all of your bots. Each bot's chats and channels are on its own page.">
            <Tabs key="tab" tabs=TABS />
            <Show when=is_forms><Drafted>{move || forms(&tab.get())}</Drafted></Show>
            <Show when=move || tab.get() == "proposals"><Proposals /></Show>
            <Show when=move || tab.get() == "yaml"><YamlEditor /></Show>
        </Page>
    }
}

fn forms(tab: &str) -> AnyView {
    let rule = |about: &'static str, ladder| view! { <p class="muted">{about}</p><RuleForm ladder /> }.into_any();
    match tab {
        "agents" => view! { <Items of=&agents::AGENTS /><Items of=&agents::DECLARED /> }.into_any(),
        "default" => rule("Every bot, chat and channel starts from these values.", Ladder::tenant()),
        "dm" => rule("The direct messages of every bot start from these values.", Ladder::tenant_dm()),
        "tools" => view! {
            <Items of=&tools::GRANTS />
            <Items of=&tools::OVERRIDES />
            <Card title="Protected targets"><Fields specs=tools::PROTECTED /></Card>
        }
        .into_any(),
        "budget" => view! {
            <Card title="Budget" about="For all bots together. A bot or a chat may have a smaller one."><Fields specs=BUDGET /></Card>
        }
        .into_any(),
        "tests" => view! { <Items of=&tests::TESTS /> }.into_any(),
        _ => view! { <Items of=&people::PEOPLE /><Items of=&people::GROUPS /> }.into_any(),
    }
}
