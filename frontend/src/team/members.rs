use leptos::prelude::*;
use postern_api::{Role, TeamMember};

use super::roles::RoleChoice;
use crate::remote::{Remote, Task};
use crate::session::Session;
use crate::tenant::Tenant;
use crate::ui::{
    Avatar, Badge, Button, Card, Confirmer, Dialog, Failure, Form, Glyph, PagedTable, Pager, Tone, Verbatim,
};
use crate::words;

/// The tenant's people, with their roles.
#[component]
pub fn Members() -> impl IntoView {
    let (tenant, pager, editing) = (Tenant::current(), Pager::new(25), RwSignal::new(None));
    let members = Remote::new(move || {
        let paging = pager.paging();
        tenant.api.call(async move |api| api.members(&paging).await)
    });
    let row = move |member| view! { <Row member editing /> }.into_any();
    let close = Callback::new(move |()| editing.set(None));
    let empty = (Glyph::PERSON, "Nobody else", "The others are on the page before.");
    view! {
        <Card title="Members">
            <PagedTable remote=members pager columns=&["Name", "Role", "Signs in with"] actions=true row empty />
        </Card>
        {move || editing.get().map(|member| view! { <RoleDialog member close /> })}
    }
}

#[component]
fn Row(member: TeamMember, editing: RwSignal<Option<TeamMember>>) -> impl IntoView {
    let (tenant, confirmer) = (Tenant::current(), expect_context::<Confirmer>());
    let own = untrack(|| expect_context::<Session>().has(|me| me.id == member.id));
    let TeamMember { name, role, identities, .. } = member.clone();
    let member = StoredValue::new(member);
    let remove = move || {
        let TeamMember { id, name, .. } = member.get_value();
        let (verb, subject, consequence) = match own {
            true => {
                ("Leave", tenant.name(), "Your API tokens here stop working, and only an invitation brings you back.")
            }
            false => ("Remove", name, "They lose access at once, and their API tokens stop working."),
        };
        confirmer.ask(verb, &subject, consequence, move || {
            let id = id.clone();
            tenant.api.call(async move |api| api.remove_member(&id).await)
        });
    };
    let platforms = Vec::from_iter(identities.iter().map(|id| words::platform(id.platform()))).join(", ");
    let ids = Vec::from_iter(identities.iter().map(ToString::to_string)).join(", ");
    let buttons = move || {
        let (manages, edit) = (tenant.allows(Role::Admin), move || editing.set(Some(member.get_value())));
        view! {
            {manages.then(|| view! { <Button label="Change role" look="quiet" on_press=edit /> })}
            {(own || manages).then(|| view! { <Button label=if own { "Leave" } else { "Remove" } look="quiet" on_press=remove /> })}
        }
    };
    view! {
        <tr>
            <td>
                <span class="person"><Avatar name=name.clone() /><strong><Verbatim text=name /></strong>{own.then(|| view! { <span class="small">"you"</span> })}</span>
            </td>
            <td><Badge text=words::role(role) tone=if role == Role::Admin { Tone::Accent } else { Tone::Neutral } /></td>
            <td class="muted" title=ids>{if platforms.is_empty() { "A link or a token".into() } else { platforms }}</td>
            <td class="actions paired">{buttons}</td>
        </tr>
    }
}

#[component]
fn RoleDialog(member: TeamMember, close: Callback<()>) -> impl IntoView {
    let (tenant, task, role) = (Tenant::current(), Task::new(), RwSignal::new(member.role));
    let title = format!("Change the role of {}", member.name);
    let save = move || {
        let (id, role) = (member.id.clone(), role.get());
        task.change(tenant.api.call(async move |api| api.set_role(&id, role).await), move |()| close.run(()));
    };
    view! {
        <Dialog title on_close=close>
            <Form on_submit=save>
                <RoleChoice label="Role" most=Role::Admin value=role />
                <Failure task />
                <div class="cluster end"><Button label="Save" look="primary" task /></div>
            </Form>
        </Dialog>
    }
}
