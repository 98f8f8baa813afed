//! MCP servers, and the capabilities that their tools need.

mod mapping;
mod server;
mod server_form;
mod tool;

use leptos::prelude::*;
use postern_api::{McpServer, McpTool, Role};

use self::mapping::MappingForm;
use self::server::ServerCard;
use self::server_form::ServerForm;
use crate::remote::{Remote, Task};
use crate::tenant::{Only, Tenant};
use crate::ui::{Button, Dialog, Empty, Failure, Glyph, Loaded, Notice, Page, Tone};

/// What the page's dialog is open for.
#[derive(Clone)]
enum Editing {
    NewServer,
    Server(McpServer),
    Mapping { server: String, tool: McpTool },
}

/// The tenant's MCP servers, each with its tools.
#[component]
pub fn Tools() -> impl IntoView {
    let tenant = Tenant::current();
    let servers = Remote::new(move || tenant.api.call(async |api| api.mcp_servers().await));
    let editing = RwSignal::new(None::<Editing>);
    let close = Callback::new(move |()| editing.set(None));
    // It outlives the dialog, since a tool is mapped to a new capability only once that is published.
    let after_publishing = Task::new();
    let actions = move || {
        view! {
            <Only role=Role::Admin>
                <Button label="Add an MCP server" look="primary" glyph=Glyph::PLUS on_press=move || editing.set(Some(Editing::NewServer)) />
            </Only>
        }
    };
    let dialog = move |editing| {
        match editing {
        Editing::NewServer => {
            view! { <Dialog title="Add an MCP server" on_close=close><ServerForm servers saved=None close /></Dialog> }
                .into_any()
        }
        Editing::Server(server) => {
            let title = format!("Edit {}", server.name);
            view! { <Dialog title on_close=close><ServerForm servers saved=Some(server) close /></Dialog> }.into_any()
        }
        Editing::Mapping { server, tool } => {
            view! { <Dialog title="Map a tool" on_close=close><MappingForm server tool after_publishing close /></Dialog> }
                .into_any()
        }
    }
    };
    view! {
        <Page title="Tools" about="Give your agents the tools of your own MCP servers. Discord's and Telegram's tools are built in." actions>
            <Notice tone=Tone::Accent>
                <p>
                    <strong>"An unmapped tool is never offered."</strong>
                    " Map it to a capability, and then give that capability to an agent on the "
                    <a href=tenant.path("/models")>"Models page"</a>
                    ". Members can use it only where the policy's " <code>"capabilities"</code> " for their chat has it too."
                </p>
            </Notice>
            <Failure task=after_publishing />
            <Loaded remote=servers let:servers>
                {servers.is_empty().then(|| view! {
                    <div class="card">
                        <Empty glyph=Glyph::TOOL title="No MCP servers yet" text="Add one that speaks streamable HTTP, and its tools are listed here." />
                    </div>
                })}
                {servers.into_iter().map(|server| view! { <ServerCard server editing /> }).collect_view()}
            </Loaded>
        </Page>
        {move || editing.get().map(dialog)}
    }
}
