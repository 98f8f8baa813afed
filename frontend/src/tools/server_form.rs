use leptos::prelude::*;
use postern_api::{McpServer, McpSettings};

use crate::remote::{Remote, Task};
use crate::tenant::Tenant;
use crate::ui::{Button, Failure, Field, Form};

/// Adds a server, or changes the `saved` one.
#[component]
pub fn ServerForm(servers: Remote<Vec<McpServer>>, saved: Option<McpServer>, close: Callback<()>) -> impl IntoView {
    let (tenant, task, is_new) = (Tenant::current(), Task::new(), saved.is_none());
    let url_hint = match is_new {
        true => "Its streamable HTTP endpoint.",
        false => "Changing it erases the saved token, and unmaps every tool.",
    };
    let token_hint = match saved.as_ref().is_some_and(|saved| saved.has_token) {
        true => "Leave it empty to keep the saved token.",
        false => "Only if the server asks for one. It is stored sealed, and never shown again.",
    };
    let (name, url) = saved.map(|saved| (saved.name, saved.url)).unwrap_or_default();
    let (name, url, token) = (RwSignal::new(name), RwSignal::new(url), RwSignal::new(String::new()));
    let connect = move || {
        let name = name.read().trim().to_owned();
        if is_new && servers.with(|servers| servers.iter().any(|server| server.name == name)) == Some(true) {
            return task.fail(format!("you already have a server named `{name}`"));
        }
        let settings = McpSettings { url: url.get(), token: Some(token.get()) };
        task.change(tenant.api.call(async move |api| api.put_mcp_server(&name, &settings).await), move |_| {
            close.run(())
        });
    };
    view! {
        <Form on_submit=connect>
            {is_new.then(|| view! { <Field label="Name" value=name placeholder="crm" /> })}
            <Field label="URL" kind="url" value=url placeholder="https://crm.example.com/mcp" hint=url_hint />
            <Field label="Bearer token" kind="password" value=token hint=token_hint optional=true />
            <Failure task />
            <div class="cluster end"><Button label="Connect and list its tools" look="primary" task /></div>
        </Form>
    }
}
