//! A guild's own emojis and stickers.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use serenity::model::{Permissions, id::StickerId};

use super::{
    Call, Checked, LONGEST_LIST, Outcome,
    arguments::{self, ensure, within},
    checked,
    objects::Emoji,
    reactions::is_emoji_name,
};
use crate::rest::Request;

const LARGEST_EMOJI_KIB: usize = 256;
const LARGEST_STICKER_KIB: usize = 512;

#[derive(Deserialize, Serialize)]
struct Sticker {
    id: StickerId,
    name: String,
    description: Option<String>,
    tags: Option<String>,
}

impl<'a> Call<'a> {
    pub(super) async fn list_emojis(self, limit: Option<u8>) -> Outcome<Checked<'a>> {
        let limit = within("`limit`", limit.map_or(LONGEST_LIST, usize::from), 1..=LONGEST_LIST)?;
        let server = self.server().await?;
        checked(server.plan(None, []), async move {
            let mut emojis: Vec<Emoji> = self.get(server.path("emojis")).await?;
            emojis.retain(|emoji| emoji.is_for(server.requester.roles()));
            emojis.sort_by_cached_key(|emoji| (emoji.name().to_lowercase(), emoji.id));
            Ok(json!({"emojis": emojis.iter().take(limit).map(shown).collect::<Vec<_>>(), "total": emojis.len()}))
        })
    }

    pub(super) async fn upload_emoji(self, name: &'a str) -> Outcome<Checked<'a>> {
        ensure(is_emoji_name(name), "`name` must be 2 to 32 letters, digits or underscores")?;
        let server = self.server().await?;
        server.held().require(Permissions::CREATE_GUILD_EXPRESSIONS)?;
        checked(server.plan(None, []), async move {
            let body = json!({"name": name, "image": arguments::inline_image(self.run, LARGEST_EMOJI_KIB)?});
            let id = self.change(Request::post(server.path("emojis")).json(body)).await?;
            Ok(json!({"emoji": id.map(|id| format!("{name}:{id}"))}))
        })
    }

    pub(super) async fn list_stickers(self) -> Outcome<Checked<'a>> {
        let server = self.server().await?;
        checked(server.plan(None, []), async move {
            Ok(json!({"stickers": self.get::<Vec<Sticker>>(server.path("stickers")).await?}))
        })
    }

    pub(super) async fn send_sticker(self, sticker: &str) -> Outcome<Checked<'a>> {
        let id: StickerId = arguments::bare_id(sticker)?;
        let place = self.place().await?;
        place.require_to_post(Permissions::empty())?;
        if let Some(server) = &place.server
            && !self.get::<Vec<Sticker>>(server.path("stickers")).await?.iter().any(|own| own.id == id)
        {
            place.held.require(Permissions::USE_EXTERNAL_STICKERS)?;
        }
        self.posting(&place, json!({"sticker_ids": [id]}), None)
    }

    pub(super) async fn upload_sticker(
        self,
        name: &str,
        description: Option<&str>,
        tags: &str,
    ) -> Outcome<Checked<'a>> {
        let description = description.filter(|description| !description.trim().is_empty());
        let description = description.map(|given| arguments::text("description", given, 2..=100)).transpose()?;
        let fields = vec![
            ("name", arguments::text("name", name, 2..=30)?.to_owned()),
            ("description", description.unwrap_or_default().to_owned()),
            ("tags", arguments::text("tags", tags, 1..=200)?.to_owned()),
        ];
        let server = self.server().await?;
        server.held().require(Permissions::CREATE_GUILD_EXPRESSIONS)?;
        checked(server.plan(None, []), async move {
            let image = arguments::image(self.run, &["png", "apng", "gif"], LARGEST_STICKER_KIB)?.clone();
            Ok(json!({"sticker": self.change(Request::post(server.path("stickers")).upload(fields, image)).await?}))
        })
    }
}

fn shown(emoji: &Emoji) -> Value {
    let (code, mark) = (emoji.code(), if emoji.animated { "a" } else { "" });
    json!({"name": emoji.name(), "emoji": code, "in_text": format!("<{mark}:{code}>")})
}
