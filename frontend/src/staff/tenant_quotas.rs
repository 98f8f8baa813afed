use leptos::prelude::*;
use postern_api::{QuotaReport, Quotas};

use super::Staff;
use crate::remote::{Remote, Task};
use crate::ui::{Button, Dialog, Failure, Field, Form, Loaded, Toaster};
use crate::usage::QuotaMeters;
use crate::words;

const MEGABYTE: f64 = 1e6;

/// Quotas as they are typed.
#[derive(Clone, Copy)]
pub struct TypedQuotas([RwSignal<String>; 4]);

impl TypedQuotas {
    /// Starts from what is saved.
    pub fn new(saved: &Quotas) -> Self {
        let [bots, turns, tokens] =
            [saved.bots, saved.turns_per_day, saved.tokens_per_month].map(|limit| limit.map(|limit| limit.to_string()));
        let storage = saved.storage_bytes.map(|bytes| (bytes as f64 / MEGABYTE).to_string());
        Self([bots, turns, tokens, storage].map(|text| RwSignal::new(text.unwrap_or_default())))
    }

    /// What was typed, or what is wrong with it.
    pub fn read(self) -> Result<Quotas, String> {
        let [bots, turns, tokens, storage] = self.0;
        let whole = |typed| limit(typed, "a whole number", |text| text.parse().ok());
        let bytes = |text: &str| words::amount(text).map(|size| (size * MEGABYTE).round() as u64);
        Ok(Quotas {
            bots: whole(bots)?,
            turns_per_day: whole(turns)?,
            tokens_per_month: whole(tokens)?,
            storage_bytes: limit(storage, "a number of megabytes", bytes)?,
        })
    }
}

fn limit(typed: RwSignal<String>, wanted: &str, parse: fn(&str) -> Option<u64>) -> Result<Option<u64>, String> {
    match typed.read().trim() {
        "" => Ok(None),
        text => parse(text).map(Some).ok_or_else(|| format!("`{text}` is not {wanted}")),
    }
}

/// A field for each quota. `empty` says what leaving one empty means.
#[component]
pub fn QuotaFields(typed: TypedQuotas, empty: &'static str) -> impl IntoView {
    let fields = ["Bots", "Turns a day", "Tokens a month", "Storage in MB"].into_iter().zip(typed.0);
    let field = |(label, value): (&str, _)| view! { <Field label value placeholder=empty optional=true /> };
    view! { <div class="columns">{fields.map(field).collect_view()}</div> }
}

/// Shows one tenant's quotas, and sets its own in place of the defaults.
#[component]
pub fn TenantQuotas(id: String, name: String, close: Callback<()>) -> impl IntoView {
    let (staff, toaster, task, id) =
        (expect_context::<Staff>(), expect_context::<Toaster>(), Task::new(), StoredValue::new(id));
    let report = Remote::new(move || {
        let id = id.get_value();
        staff.call(async move |api| api.tenant_quotas(&id).await)
    });
    let form = move |report: QuotaReport| {
        let typed = TypedQuotas::new(&report.overrides);
        let save = move || match (typed.read(), id.get_value()) {
            (Ok(own), id) => task.run(staff.call(async move |api| api.put_tenant_quotas(&id, &own).await), move |_| {
                toaster.show("Quotas saved");
                close.run(());
            }),
            (Err(cause), _) => task.fail(cause),
        };
        view! {
            <div class="enclosure"><QuotaMeters report /></div>
            <Form on_submit=save>
                <h3>"Limits for this tenant alone"</h3>
                <QuotaFields typed empty="The default" />
                <Failure task />
                <div class="cluster end"><Button label="Save" look="primary" task /></div>
            </Form>
        }
    };
    view! { <Dialog title=format!("Quotas of {name}") on_close=close><Loaded remote=report children=form /></Dialog> }
}
