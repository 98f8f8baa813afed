use leptos::prelude::*;
use postern_api::McpTool;
use postern_api::engine::{Keyword, Level};

use super::tool::Holders;
use crate::policy::{self, Publisher};
use crate::remote::Task;
use crate::tenant::Tenant;
use crate::ui::{Button, Failure, Field, Form, Select, Verbatim};

/// The menu's value for a capability that is yet to be declared. No capability is named so, for want of a colon.
const NEW: &str = "new";

/// Maps a tool to a declared capability, to a new one, or to none.
#[component]
pub fn MappingForm(server: String, tool: McpTool, after_publishing: Task, close: Callback<()>) -> impl IntoView {
    let (tenant, publisher, task) = (Tenant::current(), Publisher::current(), Task::new());
    let McpTool { name: tool, description, capability, level } = tool;
    let declared = Signal::derive(move || tenant.outline.get().unwrap_or_default().capabilities);
    let picked = RwSignal::new(capability.clone().filter(|_| level.is_some()).unwrap_or_else(|| NEW.into()));
    let usual_name = capability.filter(|_| level.is_none()).unwrap_or_else(|| format!("{server}:{tool}"));
    // A server's own hints count for nothing, so the level starts where it is safest.
    let (new_name, new_level) = (RwSignal::new(usual_name), RwSignal::new(Level::Destructive.to_string()));

    let names = (server, tool.clone());
    let map = move |task: Task, capability: Option<String>| {
        let (server, tool) = names.clone();
        let call = tenant.api.call(async move |api| api.map_mcp_tool(&server, &tool, capability.as_deref()).await);
        task.change(call, move |_| close.run(()));
    };
    let submit = move || {
        if picked.get() != NEW {
            return map(task, Some(picked.get()).filter(|name| !name.is_empty()));
        }
        let (name, map) = (new_name.read().trim().to_owned(), map.clone());
        if declared.read().contains_key(&name) {
            return task.fail(format!("the policy already declares `{name}`; pick it from the menu"));
        }
        let edits = vec![policy::set(&["capabilities", &name], new_level.get())];
        publisher.review_then(format!("Declare {name}"), edits, move || map(after_publishing, Some(name.clone())));
        close.run(());
    };

    let options = Signal::derive(move || {
        let declared = declared.get().into_iter().map(|(name, level)| (name.clone(), format!("{name} ({level})")));
        let others = [(NEW, "Declare a new one"), ("", "None: never offer this tool")];
        declared.chain(others.map(|(value, words)| (value.to_owned(), words.to_owned()))).collect::<Vec<_>>()
    });
    let rest = move || {
        match picked.get().as_str() {
        NEW => view! {
            <Field label="Its name" value=new_name hint="Written family:action. It is added to the policy, after your review." />
            <Select label="Its level" options=levels() value=new_level on_pick=move |level: String| new_level.set(level) />
            <div class="cluster end"><Button label="Review" look="primary" /></div>
        }
        .into_any(),
        capability => view! {
            {(!capability.is_empty()).then(|| view! { <Holders capability=capability.to_owned() /> })}
            <div class="cluster end"><Button label="Save" look="primary" task /></div>
        }
        .into_any(),
    }
    };
    view! {
        <div><strong><Verbatim text=tool /></strong><p class="muted"><Verbatim text=description /></p></div>
        <Form on_submit=submit>
            <Select label="Capability" options value=picked on_pick=move |name: String| picked.set(name) />
            {rest}
            <Failure task />
        </Form>
    }
}

fn levels() -> Vec<(String, String)> {
    let words = |level| match level {
        Level::Read => "Read: it changes nothing, and needs no approval",
        Level::Write => "Write: it changes something",
        Level::Destructive => "Destructive: it is hard to undo",
    };
    Level::ALL.iter().map(|level| (level.to_string(), words(*level).to_owned())).collect()
}
