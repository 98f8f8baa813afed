//! Which agent answers.

use rustc_hash::FxHashMap;

use super::{Case, Origin, Run, index::Holder, selectors::Match};
use crate::{
    Id, Reason, Tier,
    document::{Bot, Located, Route, RouteChat, Selector},
    rule::Rung,
};

/// Positions in a bot's `routes`, by the chat and channel that they name.
pub(super) type RouteIndex = FxHashMap<(Option<RouteChat>, Option<Id>), Routes>;

/// The routes that name one place.
#[derive(Debug, Default)]
pub(super) struct Routes {
    /// Of those whose `for` holds only ids, the first for each.
    by_holder: FxHashMap<Holder, usize>,
    others: Vec<usize>,
}

pub(super) fn index(bot: &Bot) -> RouteIndex {
    let mut index = RouteIndex::default();
    for (position, route) in bot.routes.iter().enumerate() {
        let routes = index.entry((route.chat, route.channel)).or_default();
        match &route.senders {
            Some(senders) if senders.list().iter().all(|selector| matches!(selector, Selector::Id(_))) => {
                for holder in senders.index.ids.iter().copied().flat_map(Holder::filings) {
                    routes.by_holder.entry(holder).or_insert(position);
                }
            }
            _ => routes.others.push(position),
        }
    }
    index
}

impl<'p> Case<'p, '_> {
    /// Of the routes for this chat that name exactly `channel`, the first that matches or might have.
    fn first_route(&self, channel: Option<Id>) -> Option<&'p Located<Route>> {
        let index = self.index.routes.get(self.bot_position).filter(|index| !index.is_empty())?;
        let position = match self.place.chat {
            Some(chat) => {
                let named =
                    [Some(RouteChat::Id(chat)), None].into_iter().filter_map(|chat| index.get(&(chat, channel)));
                named.filter_map(|routes| self.first_of(routes)).min()
            }
            None => {
                let chat = if self.event.business { RouteChat::Business } else { RouteChat::Dm };
                self.first_of(index.get(&(Some(chat), channel))?)
            }
        };
        self.bot.routes.get(position?)
    }

    fn first_of(&self, routes: &Routes) -> Option<usize> {
        let holders = self.holders().chain(self.roles_failed().then_some(Holder::AnyRole));
        let by_id = holders.filter_map(|holder| routes.by_holder.get(&holder)).min().copied();
        let mut earlier =
            routes.others.iter().copied().take_while(|position| by_id.is_none_or(|first| *position < first));
        let comes_up = |route: &Located<Route>| self.route_matches(route) != Match::No;
        earlier.find(|position| self.bot.routes.get(*position).is_some_and(comes_up)).or(by_id)
    }

    fn route_matches(&self, route: &Route) -> Match {
        route.senders.as_ref().map_or(Match::Yes, |senders| self.matches(senders))
    }
}

impl<'p> Run<'p, '_> {
    /// The agent, or why there is none.
    pub(super) fn choose_agent(&mut self) -> Result<&'p str, Reason> {
        let case = self.case;
        if self.tier == Tier::Owner && case.event.is_dm() && !case.event.business {
            let agent = case.bot.agent.as_ref();
            let origin = Origin::part("bot", agent.map(|agent| agent.line));
            return self.settle(agent.and_then(|agent| agent.name()), origin, "The bot's setting for its owners' DMs");
        }
        let set = self.site.rule.find(|level| &level.agent).filter(|_| !case.event.business);
        let outranks_routes = set.is_some_and(|(rung, _)| matches!(rung, Rung::Channel | Rung::Hook));
        let by_channel =
            [case.place.thread, case.place.channel].into_iter().flatten().find_map(|id| case.first_route(Some(id)));
        match by_channel.or_else(|| if outranks_routes { None } else { case.first_route(None) }) {
            Some(route) => self.follow(route),
            None if case.event.business => {
                self.settle(None, Origin::part("routes", None), "The routing of business chats")
            }
            None => self.settle(set.and_then(|(_, agent)| agent.name()), Origin::of(set), "The rule"),
        }
    }

    fn follow(&mut self, route: &'p Located<Route>) -> Result<&'p str, Reason> {
        let (case, origin) = (self.case, Origin::part("routes", Some(route.line)));
        if case.route_matches(route) == Match::Yes {
            return self.settle(route.agent.name(), origin, "A route");
        }
        self.wants.extend(route.senders.iter().flat_map(|senders| case.open_look_ups(senders)).cloned());
        self.trace.note(origin, || {
            "A route might be for this sender, but a look-up or the roles failed, so no agent answers.".into()
        });
        Err(Reason::LookupFailed)
    }

    fn settle(&mut self, agent: Option<&'p str>, origin: Origin, source: &str) -> Result<&'p str, Reason> {
        self.trace.note(origin, || match agent {
            Some(agent) => format!("{source} chooses the agent `{agent}`."),
            None => format!("{source} names no agent."),
        });
        agent.ok_or(Reason::NotServed)
    }
}
