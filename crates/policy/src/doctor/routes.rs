//! Routes that can never match.

use rustc_hash::FxHashMap;

use super::{
    Findings, Patient,
    audience::Audience,
    coverage::{Bots, Part, Traits},
};
use crate::{
    Id, LookUp, Platform,
    document::{Route, RouteChat, Selector},
};

/// The line of the first route for each place and selector.
type Taken<'p> = FxHashMap<(Option<RouteChat>, Option<Id>, &'p Selector), u32>;

/// Why a route never matches, and the way out.
type Flaw = (&'static str, &'static str);

static EVERYONE: [Selector; 1] = [Selector::Everyone];

pub(super) fn examine(patient: &Patient<'_>, findings: &mut Findings) {
    for (position, bot) in patient.document.bots.values().enumerate() {
        let mut taken = Taken::default();
        for route in &bot.routes {
            let mut warn = |cause: &str, fix| {
                findings.warn("route_never_matches", route.line, format!("This route never matches: {cause}."), fix);
            };
            if let Some((cause, fix)) = flaw(patient, position, bot.platform, route) {
                warn(cause, fix);
            } else if let Some(line) = shadow(route, &taken) {
                warn(&format!("the one on line {line} comes first"), "Move it above that route, or remove it.");
            }
            for selector in selectors(route) {
                taken.entry((route.chat, route.channel, selector)).or_insert(route.line);
            }
        }
    }
}

/// What holds in the places that a route of the bot at `position` names.
pub(super) fn reach(patient: &Patient<'_>, position: usize, route: &Route) -> Traits {
    let chat = route.chat.map_or(Part::All, |chat| match chat {
        RouteChat::Dm => Part::Dms,
        RouteChat::Business => Part::Business,
        RouteChat::Id(id) => Part::Id(id),
    });
    patient.coverage.within(Bots::One(position), chat, route.channel)
}

fn flaw(patient: &Patient<'_>, position: usize, platform: Platform, route: &Route) -> Option<Flaw> {
    let is_dm = matches!(route.chat, Some(RouteChat::Dm | RouteChat::Business));
    let can_match = |selector: &Selector| match selector {
        Selector::Id(id) if id.is_role() && is_dm => false,
        Selector::Id(id) | Selector::LookUp(LookUp::MemberOf(id) | LookUp::CanView(id)) => id.platform() == platform,
        _ => true,
    };
    let is_for_owners = route.senders.as_ref().is_some_and(|list| patient.audiences.of(list) == Audience::Owners);
    Some(if route.chat == Some(RouteChat::Business) && platform != Platform::Telegram {
        ("only Telegram has business chats", "Move it to a Telegram bot.")
    } else if is_dm && route.channel.is_some() {
        ("a DM has no channels", "Remove its `channel`.")
    } else if !selectors(route).iter().any(can_match) {
        ("its `for` holds only roles in a DM, or ids of the other platform", "Name users of this platform.")
    } else if route.chat == Some(RouteChat::Dm) && is_for_owners {
        ("an owner's DM always goes to the bot's `agent`", "Set the bot's `agent` instead.")
    } else if route.agent.name().is_some() && !reach(patient, position, route).is_served {
        ("the place is closed or has no entry", "Give the place an open entry; one with `agent: none` is enough.")
    } else {
        return None;
    })
}

/// The line of an earlier route, if earlier ones take all that this one would.
fn shadow(route: &Route, taken: &Taken<'_>) -> Option<u32> {
    let chats = [Some(route.chat), matches!(route.chat, Some(RouteChat::Id(_))).then_some(None)];
    let first_for = |selector: &Selector| {
        let keys = chats.into_iter().flatten().flat_map(|chat| [(chat, selector), (chat, &Selector::Everyone)]);
        keys.filter_map(|(chat, selector)| taken.get(&(chat, route.channel, selector)).copied()).min()
    };
    selectors(route).iter().try_fold(0, |last, selector| Some(first_for(selector)?.max(last)))
}

fn selectors(route: &Route) -> &[Selector] {
    route.senders.as_ref().map_or(&EVERYONE, |senders| senders.list())
}
