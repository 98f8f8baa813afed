//! Threads.

use postern_policy::Id;
use serde_json::json;
use serenity::model::{Permissions, channel::ChannelType};

use super::{
    Call, Checked, LONGEST_LIST, Outcome,
    arguments::{self, failed},
    checked,
    objects::Threads,
    server::Server,
    sight::Sight,
};
use crate::{ids::Typed, rest::Request, wire};

impl<'a> Call<'a> {
    pub(super) async fn list_threads(self) -> Outcome<Checked<'a>> {
        let server = self.server().await?;
        checked(server.plan(None, []), async move {
            let (sight, mut shown) = (Sight::new(self, &server).await?, Vec::new());
            for thread in self.active_threads(&server).await? {
                if shown.len() < LONGEST_LIST && sight.in_thread(&thread).await?.view_channel() {
                    shown.push(crate::payload::merged([json!({
                        "id": thread.id.typed(),
                        "name": thread.name,
                        "channel": thread.parent_id.map(Typed::typed),
                        "private": thread.kind == ChannelType::PrivateThread,
                        "restricted": sight.restricted(&thread),
                    })]));
                }
            }
            Ok(json!({"threads": shown}))
        })
    }

    pub(super) async fn create_thread(self, name: &str, message: Option<&str>) -> Outcome<Checked<'a>> {
        let name = arguments::name(name)?;
        let place = self.place().await?;
        let kind = match place.channel.kind {
            ChannelType::Text => ChannelType::PublicThread,
            ChannelType::News => ChannelType::NewsThread,
            _ => return Err(failed("a thread can be opened only in a server's text channel")),
        };
        place.held.require(Permissions::CREATE_PUBLIC_THREADS)?;
        let request = match message {
            Some(message) => {
                self.message(&place, message).await?;
                Request::post(format!("{}/threads", place.message_path(message)?)).json(json!({"name": name}))
            }
            None => Request::post(place.path("threads")).json(json!({"name": name, "type": kind})),
        };
        self.creating(place.plan(), request, |id| json!({"thread": id.map(Id::DiscordChannel)}))
    }

    /// All that the bot can see.
    pub(super) async fn active_threads(self, server: &Server) -> Outcome<Vec<wire::Channel>> {
        Ok(self.get::<Threads>(server.path("threads/active")).await?.threads)
    }
}
