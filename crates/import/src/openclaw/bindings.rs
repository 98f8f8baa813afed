//! Reads bindings as routes.

use postern_policy::{Id, Platform, document::Selector};

use super::{
    accounts::{Account, DEFAULT},
    agents::Roster,
    senders::{discord_user, telegram_chat, telegram_user},
};
use crate::{
    draft::{ANY, Draft, Members, Route},
    input::{Field, number},
};

/// A route's `chat` for direct messages.
pub const DM: &str = "dm";

/// OpenClaw tries bindings in this order, and within one rank in the file's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Peer,
    /// A Telegram group, which is the parent of its topics.
    ParentPeer,
    AnyPeer,
    GuildRoles,
    Guild,
    Account,
    AnyAccount,
}

pub struct Binding<'a> {
    pub rank: Rank,
    pub route: Route,
    pub field: Field<'a>,
}

/// The bindings of one account, in the order in which they are tried.
pub fn of<'a>(account: &Account<'a>, roster: &Roster<'a>, draft: &mut Draft) -> Vec<Binding<'a>> {
    let mut bindings = Vec::new();
    for field in account.file.get("bindings").items().into_iter().filter(|field| applies(field, account)) {
        let Some((rank, route)) = route(&field.get("match"), account.platform) else {
            field.leave_out("what it asks for cannot be read, or no message can match it");
            continue;
        };
        let Some(agent) = roster.named(&field.get("agentId"), draft) else {
            field.leave_out("it names no agent");
            continue;
        };
        if field.get("type").text().is_some_and(|kind| kind == "acp") {
            field.note("became a plain route, as Postern runs no ACP sessions");
        }
        bindings.push(Binding { rank, route: Route { agent, ..route }, field });
    }
    bindings.sort_by_key(|binding| binding.rank);
    bindings
}

pub fn note_orphans(file: &Field<'_>, accounts: &[Account<'_>]) {
    for binding in file.get("bindings").items() {
        if !accounts.iter().take_while(|_| binding.spend(0)).any(|account| applies(&binding, account)) {
            let id = binding.get("match").get("accountId");
            let account = if id.is_set() { id.quoted() } else { format!("`{DEFAULT}`") };
            let channel = binding.get("match").get("channel").quoted();
            binding.leave_out(&format!("the account {account} of the channel {channel} is not among the bots"));
        }
    }
}

fn applies(binding: &Field<'_>, account: &Account<'_>) -> bool {
    let text =
        |key| binding.get("match").get(key).text().filter(|text| !text.is_empty()).map(|text| text.to_lowercase());
    let id = text("accountId").unwrap_or_else(|| DEFAULT.to_owned());
    text("channel").is_some_and(|channel| channel == account.platform.as_str()) && (id == ANY || id == account.id)
}

fn route(wanted: &Field<'_>, platform: Platform) -> Option<(Rank, Route)> {
    let (guild, peer, roles) = (wanted.get("guildId"), wanted.get("peer"), wanted.get("roles").items());
    let is_in_guild = guild.is_set() || !roles.is_empty();
    let is_understood = wanted.unknown_keys("channel accountId peer guildId teamId roles").is_empty();
    if !is_understood || wanted.get("teamId").is_set() || (is_in_guild && platform == Platform::Telegram) {
        return None;
    }
    let mut route = Route { chat: None, channel: None, senders: None, agent: String::new() };
    if guild.is_set() {
        route.chat = Some(Id::DiscordGuild(guild.parse("is no guild's id", number)?).to_string());
    }
    if !roles.is_empty() {
        let ids = roles.iter().filter_map(|role| role.parse("is no role's id", number));
        let holders: Members = ids.map(|id| Selector::Id(Id::DiscordRole(id))).collect();
        route.senders = Some(Some(holders).filter(|holders| !holders.0.is_empty())?);
    }
    let rank = match (guild.is_set(), roles.is_empty()) {
        _ if peer.is_set() => add_peer(&mut route, &peer, platform)?,
        (true, false) => Rank::GuildRoles,
        (true, true) => Rank::Guild,
        _ if wanted.get("accountId").text().is_some_and(|id| id == ANY) => Rank::AnyAccount,
        _ => Rank::Account,
    };
    Some((rank, route))
}

fn add_peer(route: &mut Route, peer: &Field<'_>, platform: Platform) -> Option<Rank> {
    let id = peer.get("id").text()?;
    match (peer.get("kind").text()?.to_lowercase().as_str(), platform) {
        ("direct" | "dm", _) if route.chat.is_none() && route.senders.is_none() => {
            route.chat = Some(DM.to_owned());
            if id != ANY {
                let user = if platform == Platform::Discord { discord_user(&id) } else { telegram_user(&id) }?;
                route.senders = Some([Selector::Id(user)].into_iter().collect());
            }
        }
        ("group" | "channel", _) if id == ANY => {}
        ("group" | "channel", Platform::Discord) => route.channel = Some(Id::DiscordChannel(number(&id)?)),
        ("group" | "channel", Platform::Telegram) => {
            let (chat, topic) = id.split_once(":topic:").map_or((&*id, None), |(chat, topic)| (chat, Some(topic)));
            route.chat = Some(telegram_chat(chat)?.to_string());
            let Some(topic) = topic else { return Some(Rank::ParentPeer) };
            route.channel = Some(Id::TelegramTopic(number(topic)?));
        }
        _ => return None,
    }
    Some(if id == ANY { Rank::AnyPeer } else { Rank::Peer })
}
