//! Owners, approvers, and who may run commands.

use postern_policy::{Id, Platform, Tier, document::Person};

use super::{
    accounts::Account,
    senders::{discord_user, is_wildcard, telegram_user},
};
use crate::{
    draft::{ANY, Bot, Draft},
    input::Field,
};

pub fn read(file: &Field<'_>, draft: &mut Draft) {
    let list = file.get("commands").get("ownerAllowFrom");
    let owners = list.items().into_iter().filter_map(|entry| entry.parse("is no Discord or Telegram user's id", user));
    draft.people.extend(owners.map(|id| (id, Person { tier: Tier::Owner, note: None })));
    list.note(if draft.people.is_empty() {
        "the file names no owner, so add one to `people`; an owner is admitted wherever a bot serves"
    } else {
        "became the owners, who are admitted wherever a bot serves, even where no list names them"
    });
}

/// A bare number is told by its length, as Discord's ids are longer than any of Telegram's.
fn user(text: &str) -> Option<Id> {
    discord_user(text.strip_prefix("discord:").unwrap_or(text)).or_else(|| telegram_user(text))
}

pub fn read_commands(account: &Account<'_>, bot: &mut Bot) {
    let commands = account.file.get("commands");
    let native = account.get("commands").get("native").or(|| commands.get("native"));
    bot.native_commands = native.choice(&[("auto", true), ("true", true), ("false", false)]).unwrap_or(true);

    let lists = commands.get("allowFrom");
    let list = lists.get(account.platform.as_str()).or(|| lists.get(ANY));
    if lists.is_set() && !list.items().iter().any(is_wildcard) {
        lists.settle("commands cannot be given to a list of people, so only owners may run them");
        bot.default.commands = Some(Vec::new());
    }

    for approver in account.get("execApprovals").get("approvers").items() {
        let read = if account.platform == Platform::Discord { discord_user } else { telegram_user };
        if let Some(id) = approver.parse("is no user's id", read) {
            approver.leave_out(&format!("owners approve in Postern, so `{id}` does only as an owner in `people`"));
        }
    }
}
