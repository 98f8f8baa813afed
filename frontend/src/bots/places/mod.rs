//! Where a bot listens: a rail of places, and the rule of the one that the address names.

mod backfill;
mod pane;
mod rail;
mod serve;

use leptos::prelude::*;
use postern_api::{BotChat, Page};

use self::pane::pane;
use self::rail::Rail;
use crate::chats::chats_around;
use crate::policy::form::path;
use crate::policy::rule::Ladder;
use crate::policy::{Drafter, Names};
use crate::query::Query;
use crate::remote::Remote;
use crate::tenant::Tenant;
use crate::ui::Pager;

/// In place of a chat's key: the bot's `default`, and a chat that is yet to be named.
const DEFAULT: &str = "default";
const NEW: &str = "new";
/// The key of the entry for all that has none of its own.
const ANY: &str = "*";

/// What the rail and the pane know about one bot's places.
#[derive(Clone, Copy)]
struct Survey {
    bot: StoredValue<String>,
    draft: Drafter,
    names: Names,
    seen: Remote<Page<BotChat>>,
    pager: Pager,
    chat: Memo<String>,
    channel: Memo<String>,
}

impl Survey {
    /// The keys of the chats that have an entry.
    fn chats(self) -> Vec<String> {
        self.draft.keys(&path(&[], &["bots", &self.bot.read_value(), "chats"]))
    }

    /// The keys of a chat's channels that have an entry.
    fn channels(self, chat: &str) -> Vec<String> {
        self.draft.keys(&path(&self.ladder(chat, "").path, &["channels"]))
    }

    fn seen(self, chat: &str) -> Option<BotChat> {
        self.seen.with(|seen| seen.items.iter().find(|one| one.id.to_string() == chat).cloned())?
    }

    fn ladder(self, chat: &str, channel: &str) -> Ladder {
        let bot = self.bot.read_value();
        match (chat, channel) {
            ("", _) => Ladder::dm(&bot),
            (DEFAULT, _) => Ladder::bot(&bot),
            (_, "") => Ladder::chat(&bot, chat),
            _ => Ladder::channel(&bot, chat, channel),
        }
    }

    fn has_entry(self, chat: &str, channel: &str) -> bool {
        matches!(chat, "" | DEFAULT) || !self.draft.at(&self.ladder(chat, channel).path).is_null()
    }

    fn title(self, chat: &str, channel: &str) -> String {
        match (chat, channel) {
            ("", _) => "Direct messages".into(),
            (DEFAULT, _) => "Default".into(),
            (NEW, _) => "Another chat".into(),
            (ANY, "") => "Every other chat".into(),
            (_, ANY) => "Every other channel".into(),
            (_, "") => {
                let label = self.draft.at(&path(&self.ladder(chat, "").path, &["title"]));
                let name = self.seen(chat).map(|seen| seen.name).filter(|name| !name.is_empty());
                name.or_else(|| label.as_str().map(str::to_owned)).unwrap_or_else(|| self.names.of(chat))
            }
            _ => {
                // A Telegram topic's id is its own only within its chat.
                let seen = self
                    .seen(chat)
                    .and_then(|seen| seen.channels.into_iter().find(|one| one.id.to_string() == channel));
                seen.map_or_else(|| self.names.of(channel), |seen| format!("#{}", seen.name))
            }
        }
    }

    /// Who may talk there, in words.
    fn audience(self, chat: &str, channel: &str) -> String {
        let of = |chat, channel| self.ladder(chat, channel).audience(self.draft, self.names);
        match channel {
            _ if self.has_entry(chat, channel) => of(chat, channel),
            _ if chat == NEW => "By its id, or all at once".into(),
            "" if self.has_entry(ANY, "") => "As every other chat".into(),
            "" => "Seen, not served".into(),
            _ if self.channels(chat).is_empty() => of(chat, ""),
            _ if self.has_entry(chat, ANY) => of(chat, ANY),
            _ => "Closed: it is not listed".into(),
        }
    }
}

/// The places of the bot named `bot`.
#[component]
pub fn Places(bot: String) -> impl IntoView {
    let (tenant, query, bot) = (Tenant::current(), Query::current(), StoredValue::new(bot));
    // A bot that has no token yet is in no chat, but the policy may name some.
    let connected = Memo::new(move |_| tenant.find_bot(|own| own.name == *bot.read_value()).map(|own| own.name));
    let (draft, names, pager, chat) = (Drafter::current(), Names::current(), Pager::new(50), query.text("chat"));
    let seen = chats_around(move || connected.get(), pager, move || chat.read().parse().ok());
    let survey = Survey { bot, draft, names, seen, pager, chat, channel: query.text("channel") };
    let open = Memo::new(move |_| {
        let chat = survey.chat.get();
        let has_channels = !matches!(chat.as_str(), "" | DEFAULT) && survey.has_entry(&chat, "");
        let channel = if has_channels { survey.channel.get() } else { String::new() };
        (survey.has_entry(&chat, &channel), chat, channel)
    });
    view! {
        <div class="places">
            <Rail survey />
            <div class="stack">{move || {
                let (has_entry, chat, channel) = open.get();
                untrack(|| pane(survey, chat, channel, has_entry))
            }}</div>
        </div>
    }
}
