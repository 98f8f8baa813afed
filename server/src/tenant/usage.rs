//! Turns, refusals and tokens over time, and what the tokens cost.

use std::collections::BTreeMap;

use actix_web::{
    HttpResponse, get, put,
    web::{Data, Json},
};
use postern_api::{DayUsage, Page, Paging, Prices, StatsPoint, StatsQuery, StatsStep, Usage, UsageQuery, UsageRow};
use postern_store::{DAY, HOUR, now};

use crate::{
    auth::{Editor, Viewer},
    download::{self, cell},
    error::{ApiError, Result},
    input::Params,
    state::State,
    wire,
};

const HIGHEST_PRICE: f64 = 1e9;

/// List turns, refusals and tokens for every hour or UTC day, oldest first.
#[utoipa::path(tag = "usage", params(StatsQuery), responses((status = 200, body = Page<StatsPoint>)))]
#[get("/stats")]
pub async fn get_stats(
    viewer: Viewer,
    state: Data<State>,
    Params(query): Params<StatsQuery>,
) -> Result<Json<Page<StatsPoint>>> {
    let step = if query.step == Some(StatsStep::Hour) { HOUR } else { DAY };
    let starts = starts(days(query.days, 7, 7)?, step);
    let point = |&at| (at, StatsPoint { at: wire::time(at), turns: 0, refusals: 0, tokens: 0 });
    let mut points: BTreeMap<_, _> = starts.iter().map(point).collect();
    let _lane = state.lanes.enter(&viewer.tenant).await;
    for tally in state.store().tallies(&viewer.tenant, query.bot.as_deref(), first(&starts)).await? {
        if let Some(point) = points.get_mut(&(tally.hour * HOUR / step * step)) {
            point.turns += tally.turns.unsigned_abs();
            point.refusals += tally.refusals.unsigned_abs();
            point.tokens += tally.tokens.unsigned_abs();
        }
    }
    Ok(Json(points.into_values().collect()))
}

/// Get tokens and money in all, by day and by bot.
#[utoipa::path(tag = "usage", params(UsageQuery), responses((status = 200, body = Usage)))]
#[get("/usage")]
pub async fn get_usage(viewer: Viewer, state: Data<State>, Params(query): Params<UsageQuery>) -> Result<Json<Usage>> {
    let (starts, prices) = (usage_days(&query)?, prices(&viewer.tenant, &state).await?);
    let daily =
        BTreeMap::from_iter(state.store().tokens_by_day(&viewer.tenant, query.bot.as_deref(), first(&starts)).await?);
    let day =
        |at| DayUsage { day: wire::time(at).date_naive(), tokens: daily.get(&at).copied().map_or(0, wire::number) };
    let mut of_bots = BTreeMap::<_, u64>::new();
    for row in by_chat(&viewer, &state, &query).await? {
        *of_bots.entry(row.bot).or_default() += row.tokens;
    }
    let mut bots = Vec::from_iter(of_bots.into_iter().map(|(bot, tokens)| priced(bot, tokens, &prices)));
    bots.sort_by_key(|row| std::cmp::Reverse(row.tokens));
    Ok(Json(Usage {
        tokens: bots.iter().map(|row| row.tokens).sum(),
        cost: bots.iter().filter_map(|row| row.cost).reduce(|sum, cost| sum + cost).or(prices.per_million.map(|_| 0.0)),
        currency: prices.currency,
        days: starts.into_iter().map(day).collect(),
        bots,
    }))
}

/// List tokens and money by bot and chat, the largest first.
#[utoipa::path(tag = "usage", params(UsageQuery, Paging), responses((status = 200, body = Page<UsageRow>)))]
#[get("/usage/chats")]
pub async fn list_usage(
    viewer: Viewer,
    state: Data<State>,
    Params(query): Params<UsageQuery>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<UsageRow>>> {
    wire::slice(by_chat(&viewer, &state, &query).await?, &paging).map(Json)
}

/// Download usage by bot and chat.
#[utoipa::path(tag = "usage", params(UsageQuery), responses((status = 200, body = String, content_type = "text/csv")))]
#[get("/usage.csv")]
pub async fn download_usage(
    viewer: Viewer,
    state: Data<State>,
    Params(query): Params<UsageQuery>,
) -> Result<HttpResponse> {
    viewer.count_scan(&state).await?;
    let fetch = async move |_| {
        let currency = prices(&viewer.tenant, &state).await?.currency;
        Ok(by_chat(&viewer, &state, &query).await?.into_iter().map(|row| (row, currency.clone())).collect())
    };
    download::csv(
        "usage.csv",
        ["bot", "chat", "chat_name", "tokens", "cost", "currency"],
        fetch,
        |(row, currency): (UsageRow, _)| {
            let cost = cell(row.cost.map(|cost| format!("{cost:.6}")));
            [row.bot, cell(row.chat), cell(row.chat_name), row.tokens.to_string(), cost, currency]
        },
    )
    .await
}

/// Get the prices that the tenant entered.
#[utoipa::path(tag = "usage", responses((status = 200, body = Prices)))]
#[get("/prices")]
pub async fn get_prices(viewer: Viewer, state: Data<State>) -> Result<Json<Prices>> {
    prices(&viewer.tenant, &state).await.map(Json)
}

/// Replace the prices. They apply to past usage too.
#[utoipa::path(tag = "usage", responses((status = 200, body = Prices)))]
#[put("/prices")]
pub async fn put_prices(editor: Editor, state: Data<State>, new: Json<Prices>) -> Result<Json<Prices>> {
    if !new.per_million.iter().chain(new.bots.values()).all(|price| (0.0..=HIGHEST_PRICE).contains(price)) {
        return Err(ApiError::invalid("invalid_body", format!("a price is from 0 to {HIGHEST_PRICE}")));
    }
    if new.currency.chars().count() > 8 || new.currency.contains(char::is_control) {
        return Err(ApiError::invalid("invalid_body", "`currency` is a label of at most 8 characters, like `USD`"));
    }
    state.store().set_prices(&editor.tenant, &postern_gate::to_json(&*new), &editor.actor()).await?;
    Ok(new)
}

async fn by_chat(viewer: &Viewer, state: &State, query: &UsageQuery) -> Result<Vec<UsageRow>> {
    let (since, prices) = (first(&usage_days(query)?), prices(&viewer.tenant, state).await?);
    let _lane = state.lanes.enter(&viewer.tenant).await;
    let rows =
        state.store().tokens_by_chat(&viewer.tenant, query.bot.as_deref(), since).await?.into_iter().map(|row| {
            UsageRow {
                chat: row.chat.parse().ok(),
                chat_name: row.chat_name,
                ..priced(row.bot, wire::number(row.tokens), &prices)
            }
        });
    Ok(rows.collect())
}

async fn prices(tenant: &str, state: &State) -> Result<Prices> {
    Ok(state.store().prices(tenant).await?.as_deref().map(wire::json).transpose()?.unwrap_or_default())
}

fn priced(bot: String, tokens: u64, prices: &Prices) -> UsageRow {
    let cost = prices.bots.get(&bot).copied().or(prices.per_million).map(|price| price * tokens as f64 / 1e6);
    UsageRow { bot, chat: None, chat_name: None, tokens, cost }
}

fn usage_days(query: &UsageQuery) -> Result<Vec<i64>> {
    Ok(starts(days(query.days, 30, 400)?, DAY))
}

fn days(asked: Option<u32>, default: u32, most: u32) -> Result<i64> {
    let days = Some(asked.unwrap_or(default)).filter(|days| (1..=most).contains(days));
    days.map(i64::from).ok_or_else(|| ApiError::bad_parameter("days", format!("it is from 1 to {most}")))
}

/// When each step of the last days began, up to the one under way.
fn starts(days: i64, step: i64) -> Vec<i64> {
    let latest = now() / step;
    (latest + 1 - days * DAY / step..=latest).map(|count| count * step).collect()
}

fn first(starts: &[i64]) -> i64 {
    starts.first().copied().unwrap_or_default()
}
