//! The chats that a bot is in.

use actix_web::{HttpResponse, get, web::Data};
use postern_api::{BotChannel, BotChat, Page};
use postern_chat::ChannelInfo;
use postern_policy::{Channel, Chat, Policy};
use postern_store::chats;

use super::{bots::saved, policy::ask};
use crate::{auth::Viewer, error::Result, input::Name, state::State, wire};

/// List the chats that a bot is in, with their channels, and which of them it serves.
#[utoipa::path(tag = "bots", responses((status = 200, body = Page<BotChat>)))]
#[get("/bots/{name}/chats")]
pub async fn list_bot_chats(viewer: Viewer, state: Data<State>, name: Name) -> Result<HttpResponse> {
    let bot = saved(&viewer, &state, &name).await?;
    let rows = state.store().chats(&bot).await?.into_iter().filter(|row| row.present);
    let known: Vec<_> = rows.map(read).collect::<Result<_>>()?;
    ask(&viewer, &state, move |policy| {
        known.into_iter().map(|chat| describe(policy, &bot.name, chat)).collect::<Page<_>>()
    })
    .await
}

type Known = (Chat, Vec<ChannelInfo>, chats::Model);

fn read(row: chats::Model) -> Result<Known> {
    let chat = Chat { name: row.name.clone(), ..Chat::new(wire::word(&row.chat)?) };
    Ok((chat, row.channels.as_deref().map(wire::json).transpose()?.unwrap_or_default(), row))
}

fn describe(policy: &Policy, bot: &str, (chat, channels, row): Known) -> BotChat {
    let channels = channels.into_iter().map(|ChannelInfo { id, name }| {
        let channel = Channel { id, name };
        BotChannel { id, served: policy.serves(bot, &chat, Some(&channel), None), name: channel.name }
    });
    BotChat {
        id: chat.id,
        name: row.name,
        kind: row.kind,
        size: row.size.map(wire::number),
        bot_is_admin: row.bot_is_admin,
        served: policy.serves(bot, &chat, None, None),
        channels: channels.collect(),
    }
}
