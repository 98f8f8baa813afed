//! Says which agent answers where, with as few routes as that takes.

use std::collections::HashSet;

use postern_policy::{Platform, Tier, document::Selector};

use super::{
    accounts::Account,
    agents::Roster,
    bindings::{self, Binding, DM, Rank},
};
use crate::draft::{ANY, Bot, Draft, Route};

pub fn apply<'a>(account: &Account<'a>, roster: &Roster<'a>, draft: &mut Draft, bot: &mut Bot) {
    let (mut dm_agent, mut chat_agent) = (None, None);
    // The chats that a binding has taken whole, so that no later one applies there.
    let mut taken = HashSet::new();
    for Binding { rank, route, field } in bindings::of(account, roster, draft) {
        let is_dm = route.chat.as_deref() == Some(DM);
        let is_whole = route.channel.is_none() && route.senders.is_none();
        let catch_all = if is_dm { &mut dm_agent } else { &mut chat_agent };
        if is_whole && route.chat.is_none() && rank >= Rank::Account {
            dm_agent.get_or_insert_with(|| route.agent.clone());
            chat_agent.get_or_insert(route.agent);
        } else if catch_all.is_some() || taken.contains(&route.chat) || is_set_by_topic(&route, bot) {
            field.note("has no effect, as another agent is chosen first");
        } else if is_whole && (is_dm || route.chat.is_none()) {
            *catch_all = Some(route.agent);
        } else if !may_be_served(&route, bot) {
            field.note("has no effect, as the bot does not serve that place");
        } else {
            taken.extend(is_whole.then(|| route.chat.clone()));
            bot.routes.push(route);
        }
    }

    let dm_agent = dm_agent.or_else(|| roster.fallback.clone());
    let is_owner = |selector: &Selector| matches!(selector, Selector::Id(id) if draft.people.get(id).is_some_and(|person| person.tier == Tier::Owner));
    let for_owner = bot.routes.iter().find(|route| route.senders.iter().flat_map(|senders| &senders.0).any(is_owner));
    bot.agent = for_owner.map(|route| route.agent.clone()).or_else(|| dm_agent.clone());
    if !bot.dm.is_closed() {
        bot.dm.agent = dm_agent;
    }
    for chat in bot.chats.values_mut() {
        chat.rule.agent = chat_agent.clone().or_else(|| roster.fallback.clone());
    }
    fold_into_entries(bot);
}

/// A topic's `agentId` comes before any binding, whereas a route that names a channel would come before it.
fn is_set_by_topic(route: &Route, bot: &Bot) -> bool {
    let topic = || {
        let chat = bot.chats.get(route.chat.as_ref()?).or(bot.chats.get(ANY))?;
        chat.channels.get(&route.channel?.to_string()).or(chat.channels.get(ANY))
    };
    bot.platform == Platform::Telegram && topic().is_some_and(|topic| topic.agent.is_some())
}

fn may_be_served(route: &Route, bot: &Bot) -> bool {
    match route.chat.as_deref() {
        Some(DM) => !bot.dm.is_closed(),
        Some(chat) => {
            bot.chats.contains_key(chat) || bot.chats.keys().any(|key| key == ANY || key.starts_with("name:"))
        }
        None => !bot.chats.is_empty(),
    }
}

/// A route for a whole chat becomes that entry's `agent`, unless a later route for every chat would then outrank it.
fn fold_into_entries(bot: &mut Bot) {
    let first = bot.routes.iter().rposition(|route| route.chat.is_none()).map_or(0, |last| last + 1);
    for route in bot.routes.split_off(first) {
        let whole = route.chat.as_ref().filter(|_| route.channel.is_none() && route.senders.is_none());
        match whole.and_then(|chat| bot.chats.get_mut(chat)) {
            Some(chat) => chat.rule.agent = Some(route.agent),
            None => bot.routes.push(route),
        }
    }
}
