//! The `actions` that an account's agents may take.

use postern_policy::{Gate, Keyword, Platform};
use serde_json::{Value, json};

use super::accounts::Account;
use crate::draft::Bot;

/// The Telegram actions that are too fine for a gate, and so become overrides.
const TELEGRAM_MESSAGES: [(&str, &str); 3] =
    [("sendMessage", "messages:send"), ("editMessage", "messages:edit"), ("deleteMessage", "messages:delete")];

pub fn read(account: &Account<'_>, name: &str, bot: &mut Bot, overrides: &mut Vec<Value>) {
    match account.platform {
        Platform::Discord => discord(account, bot),
        Platform::Telegram => telegram(account, name, bot, overrides),
    }
}

fn discord(account: &Account<'_>, bot: &mut Bot) {
    for &gate in Gate::ALL {
        let action = account.find(|scope| scope.get("actions").get(&camel_case(gate.as_str())));
        let Some(on) = action.flag(false) else { continue };
        if gate == Gate::Messages && !on {
            action.note("now also stops the tool that sends messages; the bot still answers");
        }
        bot.gates.insert(gate, on);
    }
}

fn telegram(account: &Account<'_>, name: &str, bot: &mut Bot, overrides: &mut Vec<Value>) {
    let flag = |key| account.find(|scope| scope.get("actions").get(key)).flag(false);
    let is_on = |key| flag(key) != Some(false);
    bot.gates.extend([
        (Gate::Reactions, is_on("reactions")),
        (Gate::Threads, is_on("createForumTopic")),
        (Gate::Polls, is_on("poll") && is_on("sendMessage")),
        (Gate::Stickers, flag("sticker") == Some(true)),
    ]);
    for (_, capability) in TELEGRAM_MESSAGES.into_iter().filter(|(key, _)| !is_on(key)) {
        overrides.push(json!({"to": "everyone", "bot": name, "capability": capability, "effect": "deny"}));
    }
}

fn camel_case(snake_case: &str) -> String {
    let mut words = snake_case.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words
        .filter_map(|word| word.split_at_checked(1))
        .fold(first, |name, (initial, rest)| name + &initial.to_uppercase() + rest)
}
