//! Bots whose token another bot can fetch.

use std::sync::Arc;

use serde_json::json;

use super::{api::Call, events, objects, refusal};
use crate::{
    Platform,
    exchange::Outcome,
    json::integer,
    state::{State, User},
};

#[derive(Clone)]
pub struct Management {
    pub manager: Arc<User>,
    /// The person who confirmed the bot's creation.
    pub owner: Arc<User>,
}

/// Tells a bot's manager, if it has one, that there is a new token.
pub fn announce(state: &mut State, bot: &User) {
    if let Some(Management { manager, owner }) = state.telegram_account(bot).management.clone() {
        events::push(
            state,
            &[manager],
            "managed_bot",
            &json!({"user": objects::user(&owner), "bot": objects::user(bot)}),
        );
    }
}

pub fn token(state: &mut State, call: &Call) -> Outcome {
    let may_manage = state.telegram_account(call.bot).can_manage_bots;
    let is_managed = |id: &i64| {
        let management = state.telegram.get(id).and_then(|account| account.management.as_ref());
        may_manage && management.is_some_and(|it| it.manager.name == call.bot.name)
    };
    let bot =
        integer(call.parameters, "/user_id").filter(is_managed).and_then(|id| state.user_by_id(Platform::Telegram, id));
    let bot = bot.ok_or_else(|| refusal(400, "BOT_INVALID"))?;
    Ok(state.describe_bot(&bot, Platform::Telegram).token.into())
}
