use leptos::prelude::*;
use postern_api::{McpServer, McpSettings, McpTool, Role};

use super::Editing;
use super::tool::ToolRow;
use crate::remote::Task;
use crate::tenant::{Only, Tenant};
use crate::ui::{Badge, Button, Card, Confirmer, Empty, Failure, Glyph};

/// One server and its tools.
#[component]
pub(super) fn ServerCard(server: McpServer, editing: RwSignal<Option<Editing>>) -> impl IntoView {
    let (tenant, confirmer, listing) = (Tenant::current(), expect_context::<Confirmer>(), Task::new());
    let McpServer { name, url, has_token, tools, .. } = server.clone();
    let server = StoredValue::new(server);
    let refresh = move || {
        let McpServer { name, url, .. } = server.get_value();
        let settings = McpSettings { url, token: None };
        listing.change(tenant.api.call(async move |api| api.put_mcp_server(&name, &settings).await), drop);
    };
    let remove = move || {
        let name = server.get_value().name;
        confirmer.ask(
            "Remove",
            &name.clone(),
            "Its token and its mappings are erased, and agents lose its tools.",
            move || {
                let name = name.clone();
                tenant.api.call(async move |api| api.delete_mcp_server(&name).await)
            },
        );
    };
    let actions = move || {
        view! {
            {has_token.then(|| view! { <Badge text="Token saved" /> })}
            <Only role=Role::Admin>
                <Button label="Refresh" task=listing on_press=refresh />
                <Button label="Edit" on_press=move || editing.set(Some(Editing::Server(server.get_value()))) />
                <Button label="Remove" look="quiet" on_press=remove />
            </Only>
        }
    };
    let row = move |tool: McpTool| {
        let mapping = Editing::Mapping { server: server.get_value().name, tool: tool.clone() };
        view! { <ToolRow tool on_map=Callback::new(move |()| editing.set(Some(mapping.clone()))) /> }
    };
    view! {
        <Card title=name about=url actions>
            <Failure task=listing />
            {tools.is_empty().then(|| view! {
                <Empty glyph=Glyph::TOOL title="It lists no tools" text="Refresh it once the server has some." />
            })}
            <ul class="rows">{tools.into_iter().map(row).collect_view()}</ul>
        </Card>
    }
}
