//! Direct messages.

use postern_policy::{Id, Platform, Tier, document::Selector};
use serde_json::json;

use super::{accounts::Account, senders};
use crate::{
    draft::{ANY, Bot, Draft, Rule},
    input::Field,
};

/// Keeps each condition well within a hook's length.
const IDS_PER_HOOK: usize = 25;

#[derive(Clone, Copy, PartialEq)]
enum DmPolicy {
    Disabled,
    Allowlist,
    Pairing,
    Open,
}

/// The terms on which someone's DM is admitted.
struct Terms<'a> {
    policy: DmPolicy,
    allow_from: Vec<Field<'a>>,
}

pub fn read(account: &Account<'_>, draft: &mut Draft, bot: &mut Bot) {
    // Telegram has entries for single people, and Discord one block.
    let (people, general) = match account.platform {
        Platform::Discord => (Vec::new(), account.get("dm")),
        Platform::Telegram => (account.get("direct").entries(), account.get("direct").get(ANY)),
    };
    let general = Terms::read(account, &general);
    let mut members = senders::allowed(account, &general.allow_from, draft);
    let pairing = general.policy == DmPolicy::Pairing && !members.is_everyone();
    if pairing {
        members.0.insert(Selector::Listed);
        account
            .get("dmPolicy")
            .note("pairings that OpenClaw approved are not in this file, so add them to `people` as members");
    }

    let (mut silenced, mut unpaired) = (Vec::new(), Vec::new());
    for (key, entry) in people.iter().filter(|(key, _)| *key != ANY) {
        let Some(id) = senders::telegram_user(key) else {
            entry.leave_out("it is no Telegram user's id");
            continue;
        };
        let own = Terms::read(account, entry);
        match (own.admits(account, id), general.admits(account, id)) {
            (true, false) => _ = members.0.insert(Selector::Id(id)),
            (true, true) => {}
            (false, true) if own.policy == DmPolicy::Pairing && pairing => unpaired.push(id),
            (false, _) if own.policy == DmPolicy::Pairing && pairing => {}
            (false, admitted) => {
                silenced.extend((admitted || pairing).then_some(id));
                if own.policy == DmPolicy::Pairing {
                    entry.note("pairing cannot be offered to one person, so this one is refused");
                }
            }
        }
    }
    for (tier, ids) in [(Tier::Blocked, silenced), (Tier::Stranger, unpaired)] {
        let hook = |ids: &[Id]| json!({"when": format!("dm && sender.id in {}", json!(ids)), "tier": tier});
        bot.sender_hooks.extend(ids.chunks(IDS_PER_HOOK).map(hook));
    }
    bot.dm = match general.policy {
        DmPolicy::Disabled if members.0.is_empty() => Rule::closed(),
        _ => Rule { members: Some(members), pairing: Some(pairing), ..Rule::default() },
    };
}

impl<'a> Terms<'a> {
    /// `entry` is Discord's `dm` block, or one of Telegram's `direct` entries.
    fn read(account: &Account<'a>, entry: &Field<'a>) -> Self {
        let lifted = |key, legacy| account.find(|scope| scope.get(key).or(|| scope.get("dm").get(legacy)));
        let known = match account.platform {
            Platform::Discord => "enabled policy allowFrom groupEnabled groupChannels",
            Platform::Telegram => {
                "enabled dmPolicy allowFrom tools toolsBySender skills systemPrompt topics requireTopic \
                 autoTopicLabel errorPolicy threadReplies"
            }
        };
        let is_on = !entry.is_set() || (entry.is_sound(known) && entry.get("enabled").flag(false) != Some(false));
        let words = [
            ("disabled", DmPolicy::Disabled),
            ("allowlist", DmPolicy::Allowlist),
            ("pairing", DmPolicy::Pairing),
            ("open", DmPolicy::Open),
        ];
        let written = match account.platform {
            Platform::Discord => lifted("dmPolicy", "policy"),
            Platform::Telegram => entry.get("dmPolicy").or(|| account.get("dmPolicy")),
        };
        let policy = if is_on { written.choice(&words).unwrap_or(DmPolicy::Pairing) } else { DmPolicy::Disabled };
        let allow_from = match account.platform {
            _ if policy == DmPolicy::Disabled => Vec::new(),
            Platform::Discord => lifted("allowFrom", "allowFrom").items(),
            Platform::Telegram if entry.get("allowFrom").is_set() => entry.get("allowFrom").items(),
            Platform::Telegram => telegram_allow_from(account),
        };
        if policy == DmPolicy::Open && !allow_from.iter().any(senders::is_wildcard) {
            written.note("`open` admits everyone only with `*` in `allowFrom`, so only those listed are admitted");
        }
        Self { policy, allow_from }
    }

    fn admits(&self, account: &Account<'_>, id: Id) -> bool {
        senders::includes(account, &self.allow_from, id)
    }
}

/// A Telegram account's `allowFrom`, whose wildcard cannot open what the platform's list restricts.
pub fn telegram_allow_from<'a>(account: &Account<'a>) -> Vec<Field<'a>> {
    let (wildcards, named): (Vec<_>, Vec<_>) =
        account.own.get("allowFrom").items().into_iter().partition(senders::is_wildcard);
    let shared = || account.section.get("allowFrom").items();
    if wildcards.is_empty() || shared().iter().all(senders::is_wildcard) {
        return account.get("allowFrom").items();
    }
    wildcards
        .iter()
        .for_each(|entry| entry.leave_out("OpenClaw drops an account's `*` where the platform's list has ids"));
    if named.is_empty() { shared() } else { named }
}
