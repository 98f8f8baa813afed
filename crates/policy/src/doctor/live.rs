//! What the policy asks of a bot that its platform does not let it do.

use rustc_hash::FxHashSet;

use super::{
    BotFacts, Findings, LiveFacts, Patient,
    audience::{own_lists, shared_lists},
    spot::Spot,
};
use crate::{
    Document, LookUp, Platform,
    document::{Bot, Engage},
};

pub(super) fn examine(Patient { document, spots, .. }: &Patient<'_>, facts: &LiveFacts, findings: &mut Findings) {
    for (name, known) in &facts.bots {
        if let Some(bot) = document.bots.get(name) {
            examine_look_ups(document, (name, bot), known, findings);
        }
    }
    for spot in spots.iter().filter(|spot| spot.is_served && !spot.is_dm()) {
        if let Some(known) = facts.bots.get(spot.bot_name).filter(|known| known.hears_everything == Some(false)) {
            examine_hearing(spot, known, findings);
        }
    }
}

fn examine_look_ups(document: &Document, (name, bot): (&str, &Bot), known: &BotFacts, findings: &mut Findings) {
    let lists: Vec<_> = shared_lists(document).chain(own_lists(bot)).collect();
    let mut seen = FxHashSet::default();
    let names = lists.iter().flat_map(|(_, list)| &list.index.groups).filter(|group| seen.insert(*group));
    let groups = names.filter_map(|group| document.groups.get(group)).map(|group| (group.line, &group.value));
    for (line, list) in lists.iter().copied().chain(groups) {
        for (look_up, _) in &list.index.look_ups {
            if matches!(look_up, LookUp::MemberOf(chat) if known.admin_in.get(chat) == Some(&false)) {
                let message = format!("`{look_up}` may match nobody, as `{name}` is no administrator of that chat.");
                findings.warn("bot_not_admin", line, message, "Add the bot to that chat as an administrator.");
            }
        }
    }
}

fn examine_hearing(spot: &Spot<'_>, known: &BotFacts, findings: &mut Findings) {
    let rule = &spot.rule;
    let patterns = rule.find(|level| &level.mention_patterns).filter(|(_, set)| !set.sources().is_empty());
    let (line, unheard) = match (rule.engage(), spot.bot.platform, patterns) {
        (Engage::Never, ..) => return,
        (Engage::Always, ..) => {
            (rule.find(|level| &level.engage).map_or(spot.line, |(_, set)| set.line), "`engage: always` does")
        }
        (Engage::Addressed, Platform::Telegram, _) => (spot.line, "plain mentions do"),
        (Engage::Addressed, Platform::Discord, Some((_, patterns))) => (patterns.line, "`mention_patterns` do"),
        (Engage::Addressed, Platform::Discord, None) => return,
    };
    let (cause, fix) = match spot.bot.platform {
        // Privacy mode does not hold for an administrator.
        Platform::Telegram if spot.chat().is_some_and(|chat| known.admin_in.get(&chat) == Some(&true)) => return,
        Platform::Telegram => (
            "Under privacy mode",
            "Make the bot an administrator there, or send `/setprivacy` to @BotFather and add the bot again.",
        ),
        Platform::Discord => (
            "Without the message-content intent",
            "Turn on Message Content Intent for the bot in Discord's developer portal.",
        ),
    };
    findings.warn("bot_cannot_hear", line, format!("{cause}, {unheard} not work in {spot}."), fix);
}
