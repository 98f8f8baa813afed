//! Made-up tenants of any size, as policies and as traffic.

use anyhow::{Result, anyhow};
use postern_policy::{Call, Channel, Chat, Event, Id, Policy, Tier};

/// The tool that the traffic calls.
pub const CAPABILITY: &str = "messages:delete";

/// How many entries of each kind a policy has. None is zero.
#[derive(Clone, Copy)]
pub struct Tenant {
    pub people: u64,
    pub group_members: u64,
    pub chats: u64,
    pub channels: u64,
    pub grants: u64,
}

impl Tenant {
    /// `entries` in all, a fifth of each kind.
    pub fn even(entries: u64) -> Self {
        let fifth = entries / 5;
        Self { people: fifth, group_members: fifth, chats: fifth, channels: fifth, grants: fifth }
    }

    /// The entries of `people`: an owner, then members, with every tenth person blocked.
    pub fn people(self) -> impl Iterator<Item = (Id, Tier)> {
        let tier = |number| match number {
            0 => Tier::Owner,
            _ if number % 10 == 0 => Tier::Blocked,
            _ => Tier::Member,
        };
        (0..self.people).map(move |number| (user(number), tier(number)))
    }

    /// The members of the group `staff`, who are not in `people`.
    pub fn staff(self) -> impl Iterator<Item = Id> {
        (0..self.group_members).map(move |number| user(self.people + number))
    }

    /// Each grant's holder, and the number of its chat.
    pub fn grants(self) -> impl Iterator<Item = (Id, u64)> {
        (0..self.grants).map(move |number| (self.grantee(number), number % self.chats))
    }

    /// The numbers of a chat's channels.
    pub fn channels_of(self, chat: u64) -> impl Iterator<Item = u64> {
        (0..).map(move |round| round * self.chats + chat).take_while(move |number| *number < self.channels)
    }

    fn grantee(self, number: u64) -> Id {
        user(self.people + self.group_members + number)
    }

    /// The policy. Each chat admits the listed, the staff and a role of its own, in its listed channels.
    pub fn yaml(self) -> String {
        let mut lines = vec!["version: 1\npeople:".to_owned()];
        lines.extend(self.people().map(|(id, tier)| format!("  {id}: {{ tier: {tier} }}")));
        lines.push("groups:\n  staff:".into());
        lines.extend(self.staff().map(|id| format!("    - {id}")));
        lines.push("agents:\n  helper: { model: main/small, capabilities: [\"*\"] }".into());
        lines.push("default:\n  capabilities: [messages:*]\n  engage: addressed".into());
        lines.push("  limit: { turns_per_hour: 20 }\nbots:\n  nova:\n    platform: discord\n    chats:".into());
        for chat in 0..self.chats {
            lines.push(format!("      {}:\n        agent: helper", guild(chat)));
            lines.push(format!("        members: [listed, group:staff, {}]", role(chat)));
            lines.extend((chat < self.channels).then(|| "        channels:".to_owned()));
            lines.extend(self.channels_of(chat).map(|number| format!("          {}: {{}}", channel(number))));
        }
        lines.push("grants:".into());
        let grant = |(to, chat)| format!("  - {{ to: {to}, in: {}, level: destructive, mode: auto }}", guild(chat));
        lines.extend(self.grants().map(grant));
        lines.join("\n")
    }

    /// Mentions spread over the whole policy, from each kind of sender. Every other one carries a tool call.
    pub fn traffic(self, count: u64) -> Vec<Event> {
        let event = |index: u64| {
            let pick = index * 7919;
            let chat = pick % self.chats;
            let (sender, roles) = match index % 5 {
                0 => (user((pick / 5) % self.people), vec![]),
                1 => (user(self.people + pick % self.group_members), vec![]),
                2 => (self.grantee(pick % self.grants), vec![]),
                3 => (user(1 << 30), vec![role(1 << 30), role(chat)]),
                _ => (user(1 << 30), vec![role(1 << 30)]),
            };
            let mut event = Event::new("nova", sender);
            event.sender.roles = Some(roles);
            event.chat = Some(Chat::new(guild(chat)));
            event.channel = Some(Channel::new(channel(if index.is_multiple_of(11) { 1 << 30 } else { chat })));
            event.mentions_bot = true;
            event.call = index.is_multiple_of(2).then(|| Call { capability: CAPABILITY.into(), ..Call::default() });
            event
        };
        (0..count).map(event).collect()
    }
}

/// Compiles a policy that is expected to be valid.
pub fn compile(yaml: &str) -> Result<Policy> {
    Policy::compile(yaml).map_err(|problems| anyhow!("the policy is not valid: {:?}", problems.first()))
}

pub fn user(number: u64) -> Id {
    Id::DiscordUser(300_000_000_000_000_000 + number)
}

pub fn guild(number: u64) -> Id {
    Id::DiscordGuild(400_000_000_000_000_000 + number)
}

pub fn channel(number: u64) -> Id {
    Id::DiscordChannel(500_000_000_000_000_000 + number)
}

pub fn role(number: u64) -> Id {
    Id::DiscordRole(600_000_000_000_000_000 + number)
}
