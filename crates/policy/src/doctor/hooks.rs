//! Conditions that fail on an ordinary message. CEL finds a wrong type only when it runs.

use chrono::{DateTime, Utc};

use super::{Findings, Patient};
use crate::{
    Chat, Event, Id, Platform, Rule, Tier,
    condition::Scope,
    document::{Bot, Condition},
};

/// What all trials together may take.
const MAX_STEPS: u64 = 1_000_000;

pub(super) fn examine(Patient { document, .. }: &Patient<'_>, now: DateTime<Utc>, findings: &mut Findings) {
    let mut steps = 0;
    for (name, bot) in &document.bots {
        let events = ordinary_events(name, bot);
        for (line, condition) in bot.hooks.conditions() {
            steps += condition.cost() * events.len() as u64;
            if steps > MAX_STEPS {
                return;
            }
            let scopes = events.iter().map(|event| {
                let rule = Rule::new(document, bot, event.is_dm(), false);
                Scope { event, now, tier: Tier::Member, rule }
            });
            if let Some(message) = failure(condition, scopes) {
                let fix =
                    "Compare text with text and numbers with numbers, and test with `in` or `size` before reading.";
                findings.warn("hook_fails", line, message, fix);
            }
        }
    }
}

fn failure<'a>(condition: &Condition, mut scopes: impl Iterator<Item = Scope<'a>>) -> Option<String> {
    scopes.find_map(|scope| {
        let cause = condition.evaluate(&scope, &mut Vec::new()).err()?;
        let kind = if scope.event.is_dm() { "DM" } else { "message in a chat" };
        Some(format!("This condition fails on a plain {kind}: {cause}."))
    })
}

fn ordinary_events(name: &str, bot: &Bot) -> [Event; 2] {
    let (sender, chat) = match bot.platform {
        Platform::Discord => (Id::DiscordUser(1), Id::DiscordGuild(1)),
        Platform::Telegram => (Id::TelegramUser(1), Id::TelegramChat(-1)),
    };
    let dm = Event { text: "hello".to_owned(), message_id: "1".to_owned(), ..Event::new(name, sender) };
    [Event { chat: Some(Chat::new(chat)), roster: vec![name.to_owned()], ..dm.clone() }, dm]
}
