//! What the tenant's bots have used, what that cost, and how much they may use.

mod prices;
mod quotas;

use std::time::Duration;

use leptos::prelude::*;
use postern_api::{Role, Usage, UsageQuery, UsageRow};
pub use quotas::{Quota, QuotaMeters, quotas};

use self::prices::{PricesDialog, money};
use crate::query::Query;
use crate::remote::Remote;
use crate::tenant::{Only, Tenant};
use crate::ui::{
    Bar, Button, Card, Chart, FileLink, Filter, Glyph, Loaded, Meter, Page, PagedTable, Pager, Table, Tone, Verbatim,
};
use crate::words;

/// How often totals load again. They are sums over many rows, so not with each decision.
pub const FIGURES_PULSE: Duration = Duration::from_secs(30);

/// Tokens and money by day, bot and chat, and the quotas.
#[component]
pub fn UsagePage() -> impl IntoView {
    let (tenant, query, pricing) = (Tenant::current(), Query::current(), RwSignal::new(false));
    let asked = Memo::new(move |_| UsageQuery { days: query.get("days"), bot: query.get("bot") });
    let usage = Remote::new(move || {
        let asked = asked.get();
        tenant.api.call(async move |api| api.usage(&asked).await)
    })
    .polled(FIGURES_PULSE);
    let report = Remote::new(move || tenant.api.call(async |api| api.quotas().await)).polled(FIGURES_PULSE);
    let actions = move || {
        view! {
            <Only role=Role::Editor><Button label="Set prices" on_press=move || pricing.set(true) /></Only>
            <FileLink label="Download CSV" href=Signal::derive(move || tenant.api.client().usage_csv_url(&asked.read())) />
        }
    };
    let spans = Vec::from([7, 90, 365].map(|days| (days.to_string(), format!("Last {days} days"))));
    view! {
        <Page title="Usage" about="Your agents' tokens by UTC day, and their cost at your prices." actions>
            <div class="inline-form filters" role="search">
                <Filter label="Bot" key="bot" all="All bots" options=tenant.bot_options() />
                <Filter label="Span" key="days" all="Last 30 days" options=spans />
            </div>
            <Loaded remote=usage let:usage><Totals usage /></Loaded>
            <Card title="By chat">{move || view! { <Chats asked=asked.get() usage /> }}</Card>
            <Card title="Quotas" about="The people who run this installation set them.">
                <Loaded remote=report let:report><div class="card-body"><QuotaMeters report /></div></Loaded>
            </Card>
        </Page>
        <Show when=move || pricing.get()><PricesDialog close=Callback::new(move |()| pricing.set(false)) /></Show>
    }
}

#[component]
fn Totals(usage: Usage) -> impl IntoView {
    let bars = usage.days.iter().map(|day| Bar { period: words::day(day.day), value: day.tokens }).collect();
    let rows = Vec::from_iter(
        usage
            .bots
            .iter()
            .map(|row| view! { <tr><td><strong>{row.bot.clone()}</strong></td>{figures(row, &usage)}</tr> }),
    );
    let note = match usage.cost {
        None => "Set prices to see what the tokens cost.",
        Some(_) if usage.bots.iter().any(|row| row.cost.is_none()) => "Without the bots that have no price.",
        Some(_) => "An estimate at your prices, input and output alike.",
    };
    let (cost, days) = (money(usage.cost, &usage.currency), usage.days.len().max(1));
    let daily_cost = money(usage.cost.map(|cost| cost / days as f64), &usage.currency);
    view! {
        <div class="charts lead">
            <Chart title="Tokens" tone=Tone::Accent bars />
            <section class="card chart" aria-label="Cost">
                <span class="muted">"Cost"</span><strong>{cost}</strong><p class="small">{note}</p>
                <dl class="averages">
                    <dt>"Average day"</dt><dd>{words::number(usage.tokens / days as u64)}</dd>
                    <dt>"Its cost"</dt><dd>{daily_cost}</dd>
                </dl>
            </section>
        </div>
        {(!rows.is_empty()).then(|| view! {
            <Card title="By bot"><div class="ledger"><Table columns=&["Bot", "Share", "Tokens", "Cost"]>{rows}</Table></div></Card>
        })}
    }
}

#[component]
fn Chats(asked: UsageQuery, usage: Remote<Usage>) -> impl IntoView {
    let (tenant, pager) = (Tenant::current(), Pager::new(20));
    let chats = Remote::new(move || {
        let (asked, paging) = (asked.clone(), pager.paging());
        tenant.api.call(async move |api| api.usage_by_chat(&asked, &paging).await)
    })
    .polled(FIGURES_PULSE);
    let row = move |row: UsageRow| {
        let name = row.chat_name.clone().filter(|name| !name.is_empty()).or(row.chat.map(|id| id.to_string()));
        let (text, bot) = (name.unwrap_or_else(|| "Direct messages".into()), row.bot.clone());
        view! {
            <tr>
                <td><strong><Verbatim text /></strong><p class="small">{bot}</p></td>
                {usage.with(|usage| figures(&row, usage))}
            </tr>
        }
        .into_any()
    };
    let empty = (Glyph::CHART, "No tokens used", "Each chat is listed here once an agent has answered in it.");
    view! { <div class="ledger"><PagedTable remote=chats pager columns=&["Chat", "Share", "Tokens", "Cost"] row empty /></div> }
}

/// A row's cells for its share of `all`, its tokens and its cost.
fn figures(row: &UsageRow, all: &Usage) -> AnyView {
    let (part, whole, cost) = (row.tokens, all.tokens, money(row.cost, &all.currency));
    let percent = (part.saturating_mul(100) + whole / 2) / whole.max(1);
    view! {
        <td><span class="share small"><Meter part whole tone=Tone::Accent />{percent} "%"</span></td>
        <td>{words::number(part)}</td>
        <td>{cost}</td>
    }
    .into_any()
}
