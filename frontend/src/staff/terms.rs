use leptos::prelude::*;
use postern_api::{Hosting, SignUp};

use super::Staff;
use super::hosted_model::HostedModelCard;
use super::tenant_quotas::{QuotaFields, TypedQuotas};
use crate::remote::{Remote, Task};
use crate::team::{Invitations, Inviter};
use crate::ui::{Button, Card, Choice, Choices, Failure, Form, Loaded, Page, Toaster};

/// Who may have a tenant here, and what they get.
#[component]
pub fn Terms() -> impl IntoView {
    let staff: Staff = expect_context();
    let saved = Remote::new(move || staff.call(async |api| api.hosting().await));
    view! {
        <Page title="Hosting" about="Who may have a tenant on this installation, and what each of them gets.">
            <Card title="Sign-up and default quotas" about="Under Tenants, you can give one tenant other quotas.">
                <Loaded remote=saved let:saved><TermsForm saved /></Loaded>
            </Card>
            <Invitations inviter=Inviter::Staff(staff) />
            <HostedModelCard />
        </Page>
    }
}

#[component]
fn TermsForm(saved: Hosting) -> impl IntoView {
    let (staff, toaster, task) = (expect_context::<Staff>(), expect_context::<Toaster>(), Task::new());
    let (sign_up, typed) = (RwSignal::new(saved.sign_up), TypedQuotas::new(&saved.quotas));
    let save = move || match typed.read().map(|quotas| Hosting { sign_up: sign_up.get(), quotas }) {
        Ok(terms) => task
            .change(staff.call(async move |api| api.put_hosting(&terms).await), move |_| toaster.show("Terms saved")),
        Err(cause) => task.fail(cause),
    };
    let options = vec![
        Choice::new(SignUp::Open, "Open", "Anyone who signs in"),
        Choice::new(SignUp::Invitation, "By invitation", "Staff, and whoever they invite"),
    ];
    view! {
        <Form class="card-body stack" on_submit=save>
            <Choices label="Who may create a tenant" options value=sign_up />
            <QuotaFields typed empty="No limit" />
            <Failure task />
            <div class="cluster end"><Button label="Save" look="primary" task /></div>
        </Form>
    }
}
