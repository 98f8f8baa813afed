//! Pins a policy's names to ids, once for each revision, so that taking someone's name later takes nothing with it.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use postern_chat::ChannelInfo;
use postern_policy::{Event, Id, Policy, document::slug};
use tokio::{sync::Mutex, time::timeout};

use crate::{Gate, LiveBot, Result, install_link::visit};

/// A name that the platform has not resolved by then goes to its first bearer who writes.
const LONGEST_SEARCH: Duration = Duration::from_secs(8);
/// The pin that says that a revision's names were looked for.
const SEARCHED: &str = "";

/// One bot's pins.
#[derive(Default)]
pub(crate) struct Names(Mutex<Option<Pinned>>);

struct Pinned {
    revision: i64,
    /// The slugs that the policy uses.
    used: BTreeSet<String>,
    /// Ids with spaces between them, by `user/SLUG`, `chat/SLUG` or `CHAT/SLUG` for a channel.
    pins: BTreeMap<String, String>,
}

impl Gate {
    /// Looks for the head revision's names ahead of the first message that needs them.
    pub async fn pin_names(&self, bot: &LiveBot) -> Result<()> {
        self.apply_pins(bot, None).await
    }

    /// Gives an event's sender, chat and channel the names that they are pinned to, and takes away those of others.
    pub(crate) async fn apply_pins(&self, bot: &LiveBot, event: Option<&mut Event>) -> Result<()> {
        let head = bot.head.get();
        if !head.policy()?.document().bots.get(&bot.row.name).is_some_and(|entry| entry.match_names) {
            return Ok(());
        }
        let mut known = bot.names.0.lock().await;
        let pinned = match known.take().filter(|pinned| pinned.revision >= head.number) {
            Some(pinned) => known.insert(pinned),
            None => known.insert(self.load_pins(bot, head.number, head.policy()?).await?),
        };
        let Some(Event { sender, chat, channel, .. }) = event else { return Ok(()) };
        let mut named = vec![("user".to_owned(), sender.id, &mut sender.name)];
        if let Some(chat) = chat {
            named.extend(channel.as_mut().map(|channel| (chat.id.to_string(), channel.id, &mut channel.name)));
            named.push(("chat".to_owned(), chat.id, &mut chat.name));
        }
        for (kind, id, name) in named {
            let (id, own) = (id.to_string(), slug(name));
            let key = format!("{kind}/{own}");
            if pinned.slug_of(&kind, &id).is_none() && pinned.used.contains(&own) && !pinned.pins.contains_key(&key) {
                pinned.pins = self.store.pin_names(&bot.row.id, pinned.revision, &[(key, id.clone())]).await?;
            }
            match pinned.slug_of(&kind, &id) {
                Some(slug) if slug != own => slug.clone_into(name),
                None if pinned.used.contains(&own) => name.clear(),
                _ => {}
            }
        }
        Ok(())
    }

    async fn load_pins(&self, bot: &LiveBot, revision: i64, policy: &Policy) -> Result<Pinned> {
        let mut used = BTreeSet::new();
        visit(&serde_json::json!(policy.document()), &mut |key, value| {
            let names =
                [key, value.as_str().unwrap_or_default()].into_iter().filter_map(|text| text.strip_prefix("name:"));
            used.extend(names.filter(|name| !name.is_empty() && slug(name) == *name).map(str::to_owned));
        });
        let mut pins = self.store.name_pins(&bot.row.id, revision).await?;
        if !pins.contains_key(SEARCHED) {
            let mut found = BTreeMap::from([(SEARCHED.to_owned(), BTreeSet::new())]);
            self.search_names(bot, policy, &used, &mut found).await?;
            let joined = |ids: BTreeSet<String>| Vec::from_iter(ids).join(" ");
            let found: Vec<_> = found.into_iter().map(|(name, ids)| (name, joined(ids))).collect();
            pins = self.store.pin_names(&bot.row.id, revision, &found).await?;
        }
        Ok(Pinned { revision, used, pins })
    }

    async fn search_names(
        &self,
        bot: &LiveBot,
        policy: &Policy,
        used: &BTreeSet<String>,
        found: &mut BTreeMap<String, BTreeSet<String>>,
    ) -> Result<()> {
        let mut add = |kind: &str, name: &str, id: Id| {
            if used.contains(&slug(name)) {
                found.entry(format!("{kind}/{}", slug(name))).or_default().insert(id.to_string());
            }
        };
        let mut served = Vec::new();
        for chat in self.store.chats(&bot.row).await?.into_iter().filter(|chat| chat.present) {
            let Ok(id) = chat.chat.parse() else { continue };
            add("chat", &chat.name, id);
            let channels = chat.channels.and_then(|channels| serde_json::from_str::<Vec<ChannelInfo>>(&channels).ok());
            channels.into_iter().flatten().for_each(|channel| add(&chat.chat, &channel.name, channel.id));
            let named = postern_policy::Chat { name: chat.name, ..postern_policy::Chat::new(id) };
            served.extend(policy.serves(&bot.row.name, &named, None, None).then_some(id));
        }
        let searching = async {
            for chat in served {
                for slug in used {
                    let members = bot.api.members_named(chat, slug.split('-').next().unwrap_or_default()).await;
                    members.unwrap_or_default().into_iter().for_each(|(id, name)| add("user", &name, id));
                }
            }
        };
        timeout(LONGEST_SEARCH, searching).await.ok();
        Ok(())
    }
}

impl Pinned {
    fn slug_of(&self, kind: &str, id: &str) -> Option<&str> {
        let own = self.pins.iter().filter(|(_, ids)| ids.split(' ').any(|pinned| pinned == id));
        own.filter_map(|(name, _)| name.strip_prefix(kind)?.strip_prefix('/')).next()
    }
}
