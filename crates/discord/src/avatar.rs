//! People's avatars and guilds' icons.

use postern_chat::PlatformError;
use postern_policy::Id;
use serde::Deserialize;

use crate::{account::Account, cdn, download::download};

const PIXELS: u32 = 64;

/// A user or a guild.
#[derive(Deserialize)]
struct Pictured {
    #[serde(alias = "icon")]
    avatar: Option<String>,
}

impl Account {
    pub(crate) async fn avatar(&self, of: Id, largest: usize) -> Result<Option<Vec<u8>>, PlatformError> {
        let (resource, folder, id) = match of {
            Id::DiscordUser(id) => ("users", "avatars", id),
            Id::DiscordGuild(id) => ("guilds", "icons", id),
            _ => return Ok(None),
        };
        let Pictured { avatar } = self.rest.get(format!("{resource}/{id}")).await?;
        let is_hash = |hash: &String| hash.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let Some(hash) = avatar.filter(is_hash) else { return Ok(None) };
        let transport = &self.rest.shared.transport;
        let source = format!("{}/{folder}/{id}/{hash}.png?size={PIXELS}", cdn::beside(&transport.origin));
        download(transport, &source, largest).await.map(Some)
    }
}
