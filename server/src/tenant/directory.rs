//! The people and places that a tenant's bots have seen, for pickers.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
    time::{Duration, Instant},
};

use actix_web::{
    get,
    web::{self, Data, Json},
};
use parking_lot::Mutex;
use postern_api::{DirectoryEntry, DirectoryFilter, DirectoryKind as Kind, Page, Paging};
use postern_chat::ChannelInfo;
use postern_policy::{Event, Id, Keyword, Platform};
use postern_store::{chats, hosting::Speaker};

use super::role_names::RoleNames;
use crate::{
    auth::Viewer,
    error::{ApiError, Result},
    input::Params,
    state::State,
    wire,
};

/// Past this many, those who were seen longest ago are left out.
const MOST_SEEN: u32 = 50_000;
const HOLDERS_NAMED: usize = 3;
const LARGE: usize = 1000;
pub(super) const KEPT_FOR: Duration = Duration::from_secs(30);

type Entries = Arc<[DirectoryEntry]>;

/// The large directories that were gathered lately, by tenant: a picker asks again with every letter.
#[derive(Default)]
pub struct Directories {
    large: Mutex<HashMap<String, (Instant, Entries)>>,
    role_names: RoleNames,
}

impl Directories {
    fn get(&self, tenant: &str) -> Option<Entries> {
        let mut kept = self.large.lock();
        kept.retain(|_, (gathered, _)| gathered.elapsed() < KEPT_FOR);
        kept.get(tenant).map(|(_, entries)| Arc::clone(entries))
    }

    fn keep(&self, tenant: &str, entries: Entries) -> Entries {
        if entries.len() > LARGE {
            self.large.lock().insert(tenant.to_owned(), (Instant::now(), Arc::clone(&entries)));
        }
        entries
    }
}

/// List the people, chats, channels and roles that the bots have seen, by name.
#[utoipa::path(tag = "activity", params(DirectoryFilter, Paging), responses((status = 200, body = Page<DirectoryEntry>)))]
#[get("/directory")]
pub async fn list_directory(
    viewer: Viewer,
    state: Data<State>,
    Params(filter): Params<DirectoryFilter>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<DirectoryEntry>>> {
    let wanted = matcher(filter)?;
    let _lane = state.lanes.enter(&viewer.tenant).await;
    let entries = match state.directories.get(&viewer.tenant) {
        Some(entries) => entries,
        None => state.directories.keep(&viewer.tenant, gather(&viewer.tenant, &state).await?),
    };
    web::block(move || wire::slice(entries.iter().filter(|entry| wanted(entry)).cloned(), &paging)).await?.map(Json)
}

async fn gather(tenant: &str, state: &State) -> Result<Entries> {
    let store = state.store();
    let (bots, slots) = (store.bots(tenant).await?, store.slots(tenant).await?);
    let (mut chats, mut guilds) = (Vec::new(), BTreeMap::new());
    for bot in &bots {
        // Its token may be revoked, and each refusal counts towards a ban.
        let parked = slots.iter().any(|slot| slot.bot_id == bot.id && slot.parked);
        for chat in store.chats(bot).await?.into_iter().filter(|chat| chat.present) {
            if !parked && let Ok(guild @ Id::DiscordGuild(_)) = chat.chat.parse() {
                guilds.insert(guild, bot);
            }
            chats.push(chat);
        }
    }
    let roles = state.directories.role_names.of(&state.gate, guilds).await;
    let (speakers, events) = (store.speakers(tenant, MOST_SEEN).await?, store.latest_events(tenant, MOST_SEEN).await?);
    let entries = web::block(move || {
        let mut directory = Directory::default();
        chats.into_iter().for_each(|chat| directory.add_chat(chat));
        roles.iter().for_each(|(guild, roles)| directory.add_roles(*guild, roles));
        speakers.into_iter().for_each(|speaker| directory.add_speaker(speaker));
        events.iter().filter_map(|event| serde_json::from_str(event).ok()).for_each(|event| directory.add_event(event));
        let mut entries: Vec<_> = directory.entries().collect();
        entries.sort_by_cached_key(|entry| (entry.name.is_empty(), entry.name.to_lowercase()));
        entries.into()
    });
    Ok(entries.await?)
}

fn matcher(filter: DirectoryFilter) -> Result<impl Fn(&DirectoryEntry) -> bool> {
    let id = |name, text: &str| text.trim().parse::<Id>().map_err(|cause| ApiError::bad_parameter(name, cause));
    let chat = filter.chat.map(|chat| id("chat", &chat)).transpose()?;
    let ids = filter.ids.map(|ids| ids.split_terminator(',').map(|one| id("ids", one)).collect::<Result<HashSet<_>>>());
    let platform = filter.platform.map(|word| {
        Platform::from_word(&word).ok_or_else(|| ApiError::bad_parameter("platform", "it is `discord` or `telegram`"))
    });
    let (ids, platform) = (ids.transpose()?, platform.transpose()?);
    let words = filter.q.map(|words| words.trim().trim_start_matches(['@', '#']).to_lowercase());
    Ok(move |entry: &DirectoryEntry| {
        filter.kind.is_none_or(|kind| kind == entry.kind)
            && platform.is_none_or(|platform| platform == entry.id.platform())
            && chat.is_none_or(|chat| Some(chat) == entry.chat)
            && ids.as_ref().is_none_or(|ids| ids.contains(&entry.id))
            && words.as_ref().is_none_or(|words| {
                format!("{} {} {}", entry.name, entry.detail, entry.id).to_lowercase().contains(words)
            })
    })
}

/// The first name that an entry gets stays. A Telegram topic's id is its own only within its chat.
#[derive(Default)]
struct Directory {
    known: BTreeMap<(Id, Option<Id>), DirectoryEntry>,
    holders: BTreeMap<(Id, Id), Vec<String>>,
}

impl Directory {
    fn add(&mut self, kind: Kind, (id, chat): (Id, Option<Id>), name: String, detail: &str) -> &str {
        let new = || DirectoryEntry { id, kind, name: String::new(), detail: detail.to_owned(), chat };
        let entry = self.known.entry((id, chat)).or_insert_with(new);
        if entry.name.is_empty() {
            entry.name = name;
        }
        &entry.name
    }

    fn add_chat(&mut self, chat: chats::Model) {
        let Ok(id) = chat.chat.parse() else { return };
        let channels: Option<Vec<ChannelInfo>> = chat.channels.and_then(|json| serde_json::from_str(&json).ok());
        for channel in channels.into_iter().flatten() {
            self.add(Kind::Channel, (channel.id, Some(id)), channel.name, &chat.name);
        }
        self.add(Kind::Chat, (id, None), chat.name, "");
    }

    fn add_roles(&mut self, guild: Id, roles: &[(Id, String)]) {
        let guild_name = self.add(Kind::Chat, (guild, None), String::new(), "").to_owned();
        for (role, name) in roles {
            self.add(Kind::Role, (*role, Some(guild)), name.clone(), &guild_name);
        }
    }

    fn add_speaker(&mut self, speaker: Speaker) {
        if let Some(id) = speaker.sender.parse().ok().filter(|id: &Id| id.is_user()) {
            self.add(Kind::Person, (id, None), speaker.name, &speaker.username);
        }
    }

    fn add_event(&mut self, Event { sender, chat, channel, business, .. }: Event) {
        let kind = if sender.id.is_user() { Kind::Person } else { Kind::Chat };
        let name = self.add(kind, (sender.id, None), sender.name.clone(), &sender.name).to_owned();
        let Some(chat) = chat.filter(|_| !business) else { return };
        let chat_name = self.add(Kind::Chat, (chat.id, None), chat.name, "").to_owned();
        if let Some(channel) = channel {
            self.add(Kind::Channel, (channel.id, Some(chat.id)), channel.name, &chat_name);
        }
        for role in sender.roles.into_iter().flatten() {
            let holders = self.holders.entry((role, chat.id)).or_default();
            if holders.len() < HOLDERS_NAMED && !holders.contains(&name) {
                holders.push(name.clone());
            }
        }
    }

    /// A role that has no name is told by its holders.
    fn entries(mut self) -> impl Iterator<Item = DirectoryEntry> {
        for ((role, chat), holders) in std::mem::take(&mut self.holders) {
            self.add(Kind::Role, (role, Some(chat)), String::new(), &format!("held by {}", holders.join(", ")));
        }
        self.known.into_values()
    }
}
