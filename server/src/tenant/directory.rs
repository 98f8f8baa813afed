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

struct Gathered {
    begun: Instant,
    entries: Vec<DirectoryEntry>,
    /// For each person and chat, the id of a bot that has seen it and may be asked about it.
    witnesses: HashMap<Id, String>,
}

/// The directories that were gathered lately, by tenant: a picker asks again with every letter.
#[derive(Default)]
pub struct Directories {
    recent: Mutex<HashMap<String, Arc<Gathered>>>,
    role_names: RoleNames,
}

impl Directories {
    fn get(&self, tenant: &str) -> Option<Arc<Gathered>> {
        let mut recent = self.recent.lock();
        recent.retain(|_, gathered| gathered.begun.elapsed() < KEPT_FOR);
        recent.get(tenant).cloned()
    }
}

/// A tenant's directory: the recent one if that `will_do`.
async fn directory(tenant: &str, state: &State, will_do: impl Fn(&Gathered) -> bool) -> Result<Arc<Gathered>> {
    let recent = || state.directories.get(tenant).filter(|recent| will_do(recent));
    if let Some(recent) = recent() {
        return Ok(recent);
    }
    let _lane = state.lanes.enter(tenant).await;
    if let Some(recent) = recent() {
        return Ok(recent);
    }
    let gathered = Arc::new(gather(tenant, state).await?);
    state.directories.recent.lock().insert(tenant.to_owned(), Arc::clone(&gathered));
    Ok(gathered)
}

/// The id of one of the tenant's bots that has seen a person or chat.
pub(super) async fn witness(tenant: &str, state: &State, id: Id) -> Result<Option<String>> {
    // A page's avatars are asked for together, so those that wait for one gathering share it.
    let asked = Instant::now();
    let will_do =
        |recent: &Gathered| recent.witnesses.contains_key(&id) || recent.entries.len() > LARGE || recent.begun >= asked;
    Ok(directory(tenant, state, will_do).await?.witnesses.get(&id).cloned())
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
    let known = directory(&viewer.tenant, &state, |recent| recent.entries.len() > LARGE).await?;
    let _lane = state.lanes.enter(&viewer.tenant).await;
    let page = move || wire::slice(known.entries.iter().filter(|entry| wanted(entry)).cloned(), &paging);
    web::block(page).await?.map(Json)
}

async fn gather(tenant: &str, state: &State) -> Result<Gathered> {
    let (store, begun) = (state.store(), Instant::now());
    let (bots, slots) = (store.bots(tenant).await?, store.slots(tenant).await?);
    let (mut chats, mut guilds) = (Vec::new(), BTreeMap::new());
    let mut directory = Directory::default();
    for bot in &bots {
        // Its token may be revoked, and each refusal counts towards a ban.
        let parked = slots.iter().any(|slot| slot.bot_id == bot.id && slot.parked);
        if !parked {
            directory.askable.insert(bot.name.clone(), bot.id.clone());
        }
        for chat in store.chats(bot).await?.into_iter().filter(|chat| chat.present) {
            if !parked && let Ok(guild @ Id::DiscordGuild(_)) = chat.chat.parse() {
                guilds.insert(guild, bot);
            }
            chats.push(chat);
        }
    }
    let roles = state.directories.role_names.of(&state.gate, guilds).await;
    let (speakers, events) = (store.speakers(tenant, MOST_SEEN).await?, store.latest_events(tenant, MOST_SEEN).await?);
    let gathered = web::block(move || {
        chats.into_iter().for_each(|chat| directory.add_chat(chat));
        roles.iter().for_each(|(guild, roles)| directory.add_roles(*guild, roles));
        speakers.into_iter().for_each(|speaker| directory.add_speaker(speaker));
        events.iter().filter_map(|event| serde_json::from_str(event).ok()).for_each(|event| directory.add_event(event));
        let witnesses = std::mem::take(&mut directory.witnesses);
        let mut entries: Vec<_> = directory.entries().collect();
        entries.sort_by_cached_key(|entry| (entry.name.is_empty(), entry.name.to_lowercase()));
        Gathered { begun, entries, witnesses }
    });
    Ok(gathered.await?)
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
    /// The ids of the bots that are not parked, by name.
    askable: HashMap<String, String>,
    witnesses: HashMap<Id, String>,
}

impl Directory {
    fn seen_by(&mut self, bot: &str, id: Id) {
        if !self.witnesses.contains_key(&id) && self.askable.values().any(|askable| askable == bot) {
            self.witnesses.insert(id, bot.to_owned());
        }
    }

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
        self.seen_by(&chat.bot_id, id);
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
            self.seen_by(&speaker.bot_id, id);
            self.add(Kind::Person, (id, None), speaker.name, &speaker.username);
        }
    }

    fn add_event(&mut self, Event { bot, sender, chat, channel, business, .. }: Event) {
        if let Some(bot) = self.askable.get(&bot).filter(|_| sender.id.is_user()).cloned() {
            self.seen_by(&bot, sender.id);
        }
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
