use chrono::{DateTime, Utc};
use leptos::prelude::*;
use postern_api::{StatsPoint, StatsQuery, StatsStep};

use crate::query::Query;
use crate::remote::Remote;
use crate::tenant::Tenant;
use crate::ui::{Bar, Chart, Filter, Loaded, Tone};
use crate::usage::FIGURES_PULSE;
use crate::words;

/// Picks the bot and the span that [`Trends`] shows.
#[component]
pub fn TrendFilters() -> impl IntoView {
    view! {
        <Filter label="Bot to chart" key="bot" all="All bots" options=Tenant::current().bot_options() />
        <Filter label="Span" key="span" all="Last 24 hours" options=vec![("week".to_owned(), "Last 7 days".to_owned())] />
    }
}

/// Turns, refusals and tokens over time.
#[component]
pub fn Trends() -> impl IntoView {
    let (tenant, query) = (Tenant::current(), Query::current());
    let (span, bot) = (query.text("span"), Memo::new(move |_| query.get("bot")));
    let points = Remote::new(move || {
        let (step, days) = if span.get() == "week" { (StatsStep::Day, 7) } else { (StatsStep::Hour, 1) };
        let asked = StatsQuery { step: Some(step), days: Some(days), bot: bot.get() };
        tenant.api.call(async move |api| Ok((step, api.stats(&asked).await?)))
    })
    .polled(FIGURES_PULSE);
    let charts = |(step, points): (StatsStep, Vec<StatsPoint>)| {
        let bars = |value: fn(&StatsPoint) -> u64| {
            Vec::from_iter(points.iter().map(|point| Bar { period: period(step, point.at), value: value(point) }))
        };
        let [turns, refusals, tokens] =
            [bars(|point| point.turns), bars(|point| point.refusals), bars(|point| point.tokens)];
        view! {
            <div class="charts">
                <Chart title="Turns" tone=Tone::Good bars=turns />
                <Chart title="Refusals" tone=Tone::Warn bars=refusals />
                <Chart title="Tokens" tone=Tone::Accent bars=tokens />
            </div>
        }
    };
    view! { <Loaded remote=points children=charts /> }
}

/// A day of UTC's, or an hour on the browser's clock.
fn period(step: StatsStep, at: DateTime<Utc>) -> String {
    let local = js_sys::Date::new(&(at.timestamp_millis() as f64).into());
    match step {
        StatsStep::Day => words::day(at.date_naive()),
        StatsStep::Hour => {
            let weekday = "Sun Mon Tue Wed Thu Fri Sat".split(' ').nth(local.get_day() as usize).unwrap_or_default();
            format!("{weekday} {:02}:{:02}", local.get_hours(), local.get_minutes())
        }
    }
}
