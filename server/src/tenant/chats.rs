//! The chats that a bot is in.

use actix_web::{HttpResponse, get, web::Data};
use postern_api::{BotChannel, BotChat, ChatFilter, Page, Paging};
use postern_chat::ChannelInfo;
use postern_policy::{Channel, Chat, Policy};
use postern_store::chats;

use super::{bots::saved, policy::ask};
use crate::{
    auth::Viewer,
    error::Result,
    input::{Name, Params},
    state::State,
    window, wire,
};

/// List the chats that a bot is in, and which it serves: all at once, unless `limit` or `cursor` is given.
#[utoipa::path(tag = "bots", params(ChatFilter, Paging), responses((status = 200, body = Page<BotChat>)))]
#[get("/bots/{name}/chats")]
pub async fn list_bot_chats(
    viewer: Viewer,
    state: Data<State>,
    name: Name,
    Params(filter): Params<ChatFilter>,
    Params(paging): Params<Paging>,
) -> Result<HttpResponse> {
    let window = window::of(&paging)?;
    let (bot, id) = (saved(&viewer, &state, &name).await?, filter.id.map(|id| id.to_string()));
    let rows = state.store().chats_in(&bot, id.as_deref(), &window).await?;
    let known: Vec<_> = rows.into_iter().map(read).collect::<Result<_>>()?;
    ask(&viewer, &state, move |policy| {
        let chats = Vec::from_iter(known.into_iter().map(|chat| describe(policy, &bot.name, chat)));
        window::page(chats, &paging, |chat| (&chat.name, chat.id.to_string()))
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
