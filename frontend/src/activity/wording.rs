use leptos::prelude::*;
use postern_api::LoggedDecision;
use postern_api::engine::{Id, Keyword, Reason};

use crate::tenant::Tenant;
use crate::words;

/// The reasons that the gate adds to those of a policy.
const GATE_REASONS: &[(&str, &str)] = &[
    ("not_their_card", "The card is not theirs to decide"),
    ("not_their_widget", "The widget is for someone else"),
    ("source_closed", "They may not see what the widget was made from"),
    ("browser_closed", "The chat's widgets do not open in a browser for them"),
    ("widget_link", "They followed a link to a widget"),
    ("card_answer", "It answered a card, and used no turn"),
    ("bad_option", "An option of /talk was wrong"),
    ("bot_loop", "Bots answering each other were stopped"),
    ("other_bot", "Another of your bots was addressed"),
    ("business_not_owner", "The business account is not an owner's"),
    ("interaction_expired", "The command or press had expired"),
    ("policy_updating", "A new policy was still coming into force"),
    ("quota_turns", "The quota of turns is used up"),
    ("quota_tokens", "The quota of tokens is used up"),
    ("quota_storage", "The quota of storage is used up"),
];

/// Every reason's name, and its plain words.
pub fn reasons() -> impl Iterator<Item = (&'static str, &'static str)> {
    Reason::ALL.iter().map(|one| (one.as_str(), reason(*one))).chain(GATE_REASONS.iter().copied())
}

fn reason(reason: Reason) -> &'static str {
    match reason {
        Reason::Blocked => "The sender is blocked",
        Reason::HookError => "A hook's condition failed",
        Reason::BotSender => "The sender is a bot",
        Reason::Disabled => "This place is switched off",
        Reason::ChannelNotListed => "This channel is not listed",
        Reason::NotServed => "This chat is not served",
        Reason::Stranger => "The sender is a stranger here",
        Reason::LookupFailed => "A look-up on the platform failed",
        Reason::CommandClosed => "That command is closed to them",
        Reason::NotEngaged => "The bot was not addressed",
        Reason::OtherMention => "It was meant for someone else",
        Reason::Turns => "They have used this hour's turns",
        Reason::Budget => "The token budget is spent",
    }
}

/// The reason for a decision, or else who took the message.
pub fn why(decision: &LoggedDecision) -> String {
    match (&decision.reason, &decision.agent) {
        (Some(name), _) => {
            reasons().find(|known| known.0 == name).map_or_else(|| words::label(name), |known| known.1.into())
        }
        (None, _) if decision.press => "Pressed a button on a card".into(),
        (None, Some(agent)) => format!("Passed to the agent {agent}"),
        (None, None) => "Handled by Postern itself".into(),
    }
}

/// Who sent the message.
pub fn who(decision: &LoggedDecision) -> String {
    if decision.sender_name.is_empty() { decision.sender.to_string() } else { decision.sender_name.clone() }
}

/// Where the message was sent.
pub fn place(decision: &LoggedDecision) -> String {
    let Some(chat) = decision.chat else { return "a direct message".into() };
    let named = |name: &Option<String>| name.clone().filter(|name| !name.is_empty());
    let chat = named(&decision.chat_name).unwrap_or_else(|| chat.to_string());
    named(&decision.channel_name).map_or_else(|| chat.clone(), |channel| format!("{chat} › #{channel}"))
}

/// A step of a decision's trace, with names in place of the ids of its person and place.
pub fn with_names(step: &str, decision: &LoggedDecision) -> String {
    let channel = decision.channel_name.as_ref().filter(|name| !name.is_empty()).map(|name| format!("#{name}"));
    let names = [
        (Some(decision.sender), Some(who(decision))),
        (decision.chat, decision.chat_name.clone()),
        (decision.channel, channel),
    ];
    let name_of = |word: &str| {
        names
            .iter()
            .find(|(id, _)| id.is_some() && *id == word.parse().ok())?
            .1
            .as_ref()
            .filter(|name| !name.is_empty())
    };
    let is_gap = |letter: char| !letter.is_ascii_alphanumeric() && !":-".contains(letter);
    let named = |run: &str| {
        let word = run.trim_end_matches(is_gap);
        // A name must change neither the direction nor the quoting of the words around it.
        name_of(word).map_or_else(
            || run.to_owned(),
            |name| run.replacen(word, &format!("\u{2068}{}\u{2069}", name.replace('`', "'")), 1),
        )
    };
    step.split_inclusive(is_gap).map(named).collect()
}

/// The text that was kept, with Discord's markup for a mention of the bot as people saw it.
pub fn said(decision: &LoggedDecision) -> Option<String> {
    let text = decision.text.clone()?;
    let bot = untrack(|| Tenant::current().find_bot(|bot| bot.name == decision.bot));
    Some(match bot.map(|bot| (bot.user_id, bot.username)) {
        Some((Id::DiscordUser(id), username)) => text.replace(&format!("<@{id}>"), &format!("@{username}")),
        _ => text,
    })
}
