use leptos::prelude::*;
use postern_api::Prices;

use crate::remote::{Remote, Task};
use crate::tenant::Tenant;
use crate::ui::{Button, Dialog, Failure, Field, Form, Loaded};
use crate::words;

/// "1,204.50 USD", or a dash where there is no price.
pub fn money(amount: Option<f64>, currency: &str) -> String {
    let Some(amount) = amount else { return "–".into() };
    match (amount * 100.0).round() as u64 {
        0 if amount > 0.0 => format!("< 0.01 {currency}"),
        cents => format!("{}.{:02} {currency}", words::number(cents / 100), cents % 100),
    }
}

/// Asks what a million tokens cost.
#[component]
pub fn PricesDialog(close: Callback<()>) -> impl IntoView {
    let tenant = Tenant::current();
    let saved = Remote::new(move || tenant.api.call(async |api| api.prices().await));
    view! { <Dialog title="Prices" on_close=close><Loaded remote=saved let:saved><PricesForm saved close /></Loaded></Dialog> }
}

#[component]
fn PricesForm(saved: Prices, close: Callback<()>) -> impl IntoView {
    let (tenant, task) = (Tenant::current(), Task::new());
    let typed = |price: Option<f64>| RwSignal::new(price.map(|price| price.to_string()).unwrap_or_default());
    let currency = RwSignal::new(if saved.currency.is_empty() { "USD".into() } else { saved.currency });
    let usual = typed(saved.per_million);
    // A bot that is gone keeps its price, since its usage stays.
    let mut names = Vec::from_iter(saved.bots.keys().cloned());
    let bots = untrack(|| tenant.bots.get()).into_iter().flatten().map(|bot| bot.name);
    names.extend(bots.filter(|name| !saved.bots.contains_key(name)));
    let bots = Vec::from_iter(names.into_iter().map(|name| (typed(saved.bots.get(&name).copied()), name)));
    let fields = bots
        .iter()
        .cloned()
        .map(|(value, label)| view! { <Field label value placeholder=usual optional=true /> })
        .collect_view();
    let read = move || -> Result<Prices, String> {
        let mut prices =
            Prices { currency: currency.read().trim().to_owned(), per_million: price(usual)?, ..Prices::default() };
        for (value, name) in &bots {
            prices.bots.extend(price(*value)?.map(|price| (name.clone(), price)));
        }
        Ok(prices)
    };
    let save = move || match read() {
        Ok(prices) => {
            task.change(tenant.api.call(async move |api| api.put_prices(&prices).await), move |_| close.run(()))
        }
        Err(cause) => task.fail(cause),
    };
    view! {
        <Form on_submit=save>
            <p class="muted">"What your model's provider charges you. Postern only multiplies, and bills nothing."</p>
            <div class="columns">
                <Field label="Price of a million tokens" value=usual placeholder="2.50" optional=true />
                <Field label="Currency" value=currency />
            </div>
            {(!fields.is_empty()).then(|| view! { <h3>"Bots with a price of their own"</h3><div class="columns">{fields}</div> })}
            <Failure task />
            <div class="cluster end"><Button label="Save" look="primary" task /></div>
        </Form>
    }
}

fn price(typed: RwSignal<String>) -> Result<Option<f64>, String> {
    match typed.read().trim() {
        "" => Ok(None),
        text => {
            words::amount(text).map(Some).ok_or_else(|| format!("`{text}` is no price; write a number such as `2.50`"))
        }
    }
}
