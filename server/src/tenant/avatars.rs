//! The pictures of the people and chats in a tenant's directory. The dashboard may load nothing from a platform.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use actix_web::{
    HttpResponse, get,
    http::header::{CacheControl, CacheDirective},
    web::{Bytes, Data},
};
use hashlink::LruCache;
use parking_lot::Mutex;
use postern_chat::PlatformError;
use postern_policy::Id;
use tokio::time::timeout;

use super::directory::witness;
use crate::{auth::Viewer, error::Result, input::Key, limits, state::State};

const LARGEST: usize = 64 << 10;
const MOST_KEPT: usize = 1024;
const KEPT_FOR: Duration = Duration::from_secs(3600);
/// Long enough that an outage is not asked about with every letter typed.
const FAILURE_KEPT_FOR: Duration = Duration::from_secs(60);
const PATIENCE: Duration = Duration::from_secs(4);

#[derive(Clone)]
struct Avatar {
    /// Its media type and its bytes.
    image: Option<(&'static str, Bytes)>,
    good_until: Instant,
}

/// Locked while it is fetched, so that a list which shows one person often asks the platform once.
type Entry = Arc<tokio::sync::Mutex<Option<Avatar>>>;

/// The pictures that were shown lately, by the bot that fetched them and their owner.
pub struct Avatars(Mutex<LruCache<(String, Id), Entry>>);

impl Default for Avatars {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(MOST_KEPT)))
    }
}

impl Avatars {
    fn entry(&self, key: (String, Id)) -> Entry {
        let mut kept = self.0.lock();
        let entry = kept.get(&key).cloned().unwrap_or_default();
        kept.insert(key, Arc::clone(&entry));
        entry
    }
}

/// Get the picture of a person, guild or group in the directory.
#[utoipa::path(tag = "activity", responses(
    (status = 200, description = "A PNG, JPEG, GIF or WebP image.", content_type = "image/*"),
    (status = 204, description = "The directory does not know this id, or the platform gave no picture."),
))]
#[get("/directory/{id}/avatar")]
pub async fn get_avatar(viewer: Viewer, state: Data<State>, id: Key<Id>) -> Result<HttpResponse> {
    let Some(bot) = witness(&viewer.tenant, &state, id.0).await? else { return Ok(HttpResponse::NoContent().finish()) };
    let entry = state.avatars.entry((bot.clone(), id.0));
    let mut kept = entry.lock().await;
    let Avatar { image, good_until } = match kept.clone().filter(|kept| kept.good_until > Instant::now()) {
        Some(avatar) => avatar,
        None => {
            // The tenant's, since a shared bot's requests are drawn from what all tenants have.
            limits::AVATARS.spend(&state, &viewer.tenant).await?;
            kept.insert(fetch(&state, &bot, id.0).await?).clone()
        }
    };
    let seconds = good_until.saturating_duration_since(Instant::now()).as_secs().try_into().unwrap_or_default();
    let caching = CacheControl(vec![CacheDirective::Private, CacheDirective::MaxAge(seconds)]);
    Ok(match image {
        Some((media_type, bytes)) => HttpResponse::Ok().insert_header(caching).content_type(media_type).body(bytes),
        None => HttpResponse::NoContent().insert_header(caching).finish(),
    })
}

async fn fetch(state: &State, bot: &str, id: Id) -> Result<Avatar> {
    let answer = match state.store().bot_by_id(bot).await? {
        Some(bot) => timeout(PATIENCE, state.gate.live_bot(bot)?.api.avatar(id, LARGEST)).await,
        None => Ok(Ok(None)),
    };
    let (bytes, life) = match answer {
        Ok(Ok(bytes)) => (bytes, KEPT_FOR),
        Ok(Err(PlatformError::Refused(_))) => (None, KEPT_FOR),
        failure => {
            tracing::debug!(?failure, "an avatar could not be fetched");
            (None, FAILURE_KEPT_FOR)
        }
    };
    let image = bytes.and_then(|bytes| Some((media_type(&bytes)?, bytes.into())));
    Ok(Avatar { image, good_until: Instant::now() + life })
}

/// Goes by the bytes, and knows only types that can hold no script.
fn media_type(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xFF, 0xD8, 0xFF, ..] => Some("image/jpeg"),
        [b'G', b'I', b'F', b'8', ..] => Some("image/gif"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("image/webp"),
        _ => None,
    }
}
