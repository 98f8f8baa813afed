use leptos::prelude::*;
use postern_api::{Invitation, IssuedInvitation, NewInvitation, Page, Paging, Role, StaffClient, TenantClient};

use super::roles::RoleChoice;
use crate::remote::{Api, Call, Remote, Task};
use crate::ui::{
    Badge, Button, Card, Confirmer, Dialog, Failure, Field, Form, Glyph, PagedTable, Pager, Secret, Select, Time,
};
use crate::words;

/// Whose invitations they are: a tenant's, to join it, or the staff's, to create one.
#[derive(Clone, Copy)]
pub enum Inviter {
    Tenant(Api<TenantClient>),
    Staff(Api<StaffClient>),
}

impl Inviter {
    fn list(self, paging: Paging) -> Call<Page<Invitation>> {
        match self {
            Self::Tenant(api) => Box::pin(api.call(async move |api| api.invitations(&paging).await)),
            Self::Staff(api) => Box::pin(api.call(async move |api| api.invitations(&paging).await)),
        }
    }

    fn invite(self, new: NewInvitation) -> Call<IssuedInvitation> {
        match self {
            Self::Tenant(api) => Box::pin(api.call(async move |api| api.invite(&new).await)),
            Self::Staff(api) => Box::pin(api.call(async move |api| api.invite(&new).await)),
        }
    }

    fn revoke(self, id: String) -> Call<()> {
        match self {
            Self::Tenant(api) => Box::pin(api.call(async move |api| api.revoke_invitation(&id).await)),
            Self::Staff(api) => Box::pin(api.call(async move |api| api.revoke_invitation(&id).await)),
        }
    }
}

/// The open invitations, and the way to make one.
#[component]
pub fn Invitations(inviter: Inviter) -> impl IntoView {
    let (confirmer, pager) = (expect_context::<Confirmer>(), Pager::new(25));
    let open = Remote::new(move || inviter.list(pager.paging()));
    let (creating, secret) = (RwSignal::new(false), RwSignal::new(None));
    let issued = Callback::new(move |link| {
        creating.set(false);
        secret.set(Some(link));
    });
    let row = move |Invitation { id, role, note, made_by, expires_at }| {
        let revoke = move || {
            let id = id.clone();
            confirmer
                .ask("Revoke", "the invitation", "Its link stops working at once.", move || inviter.revoke(id.clone()));
        };
        view! {
            <tr>
                <td class="roomy"><strong>{if note.is_empty() { "Whoever has the link".into() } else { note }}</strong></td>
                <td><Badge text=words::role(role) /></td>
                <td>{made_by}</td>
                <td><Time at=expires_at /></td>
                <td class="actions"><Button label="Revoke" look="quiet" on_press=revoke /></td>
            </tr>
        }
        .into_any()
    };
    let about = match inviter {
        Inviter::Tenant(_) => "Each is a link that lets one person join.",
        Inviter::Staff(_) => "Each is a link that lets one person create one tenant.",
    };
    let actions =
        move || view! { <Button label="Invite someone" glyph=Glyph::PLUS on_press=move || creating.set(true) /> };
    let empty = (Glyph::LINK, "No open invitations", "One is listed here until it is used or runs out.");
    view! {
        <Card title="Invitations" about actions>
            <PagedTable remote=open pager columns=&["For", "Role", "Made by", "Expires"] actions=true row empty />
        </Card>
        <Show when=move || creating.get()>
            <Dialog title="Invite someone" on_close=move || creating.set(false)><InvitationForm inviter issued /></Dialog>
        </Show>
        <Secret title="Your invitation link" about="It works once, for whoever opens it, so send it privately." secret />
    }
}

#[component]
fn InvitationForm(inviter: Inviter, issued: Callback<String>) -> impl IntoView {
    let (joins, task) = (matches!(inviter, Inviter::Tenant(_)), Task::new());
    let (note, days) = (RwSignal::new(String::new()), RwSignal::new("7".to_owned()));
    let role = RwSignal::new(if joins { Role::Viewer } else { Role::Admin });
    let create = move || {
        let new =
            NewInvitation { role: role.get(), note: note.read().trim().to_owned(), days: days.read().parse().ok() };
        task.change(inviter.invite(new), move |new| issued.run(new.url));
    };
    let options = Vec::from([1, 7, 30].map(|days| (days.to_string(), format!("In {}", words::count(days, "day")))));
    view! {
        <Form on_submit=create>
            <Field label="Who it is for" value=note optional=true hint="Only a reminder for you. Nothing is sent to them." />
            {joins.then(|| view! { <RoleChoice label="Role" most=Role::Admin value=role /> })}
            <Select label="Expires" options value=days on_pick=move |picked: String| days.set(picked) />
            <Failure task />
            <div class="cluster end"><Button label="Make the link" look="primary" task /></div>
        </Form>
    }
}
