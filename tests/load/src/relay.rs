//! The floor: a teloxide bot that only relays DMs to the model, with no policy and no storage.

use std::{env, path::Path, process::Command};

use anyhow::{Context, Result};
use futures_util::future::try_join_all;
use postern_sandbox::Sandbox;
use serde_json::{Value, json};
use teloxide::{prelude::*, types::UpdateKind};

use crate::{process::Process, traffic::Crowd};

/// The sandbox's origin, and each bot's token and model key, as JSON.
const SETTINGS: &str = "RELAY_SETTINGS";

pub fn start(sandbox: &Sandbox, crowds: &[Crowd], home: &Path) -> Result<Process> {
    let bots = crowds.iter().map(|crowd| Ok((crowd.world.bot("telegram")?.token, crowd.world.api_key())));
    let settings = json!([sandbox.origin().to_string(), bots.collect::<Result<Vec<_>>>()?]).to_string();
    Process::start(
        Command::new(env::current_exe()?).arg("relay").env_clear().env(SETTINGS, settings),
        &home.join("relay.log"),
    )
}

pub async fn serve() -> Result<()> {
    let (origin, bots): (String, Vec<(String, String)>) = serde_json::from_str(&env::var(SETTINGS)?)?;
    let client = reqwest012::Client::new();
    let polls = bots.into_iter().map(async |(token, key)| {
        let bot = Bot::with_client(token, client.clone()).set_api_url(origin.parse()?);
        tokio::spawn(poll(bot, format!("{origin}/v1/chat/completions"), key)).await?
    });
    try_join_all(polls).await.map(drop)
}

async fn poll(bot: Bot, model: String, key: String) -> Result<()> {
    let mut offset = 0;
    loop {
        for update in bot.get_updates().offset(offset).timeout(25).await? {
            offset = update.id.as_offset();
            if let UpdateKind::Message(message) = update.kind
                && message.chat.is_private()
            {
                let body = json!({"model": "scripted", "messages": [{"role": "user", "content": message.text()}]});
                tokio::spawn(answer(
                    bot.clone(),
                    message.chat.id,
                    bot.client().post(&model).bearer_auth(&key).json(&body),
                ));
            }
        }
    }
}

async fn answer(bot: Bot, chat: ChatId, request: reqwest012::RequestBuilder) -> Result<()> {
    let reply: Value = request.send().await?.json().await?;
    let text = reply.pointer("/choices/0/message/content").and_then(Value::as_str).context("the model said nothing")?;
    Ok(bot.send_message(chat, text).await.map(drop)?)
}
