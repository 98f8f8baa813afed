//! Looking at members.

use postern_policy::Id;
use serde::Deserialize;
use serde_json::{Value, json};
use serenity::model::id::ChannelId;

use super::{
    Call, Checked, LONGEST_LIST, Outcome,
    arguments::{self, failed},
    checked,
    server::Server,
    sight::Sight,
};
use crate::{
    ids::Typed,
    payload::{LONGEST_NAME, merged},
    permissions,
    rest::{Failure, Request, unless_refused},
    wire,
};

#[derive(Deserialize)]
struct VoiceState {
    channel_id: Option<ChannelId>,
    mute: bool,
    deaf: bool,
    self_mute: bool,
    self_deaf: bool,
}

impl<'a> Call<'a> {
    pub(super) async fn get_member(self, user: Id) -> Outcome<Checked<'a>> {
        let server = self.server().await?;
        let person = self.member(&server, user).await?;
        checked(server.plan(Some(&person.name()), [user]), async move { Ok(shown(&server, &person.member)) })
    }

    pub(super) async fn find_members(self, query: Option<&'a str>) -> Outcome<Checked<'a>> {
        let query = arguments::optional("query", query, LONGEST_NAME)?.filter(|query| !query.is_empty());
        let server = self.server().await?;
        let path = server.path(if query.is_some() { "members/search" } else { "members" });
        let request = Request::get(path).query("query", query).query("limit", Some(LONGEST_LIST));
        checked(server.plan(None, []), async move {
            let members: Vec<wire::Member> = match self.fetch(request).await {
                Err(Failure::Refused { .. }) if query.is_none() => {
                    return Err(failed("the bot lacks the Server Members intent, so give a `query`"));
                }
                members => members?,
            };
            Ok(json!({"members": members.iter().map(|member| shown(&server, member)).collect::<Vec<_>>()}))
        })
    }

    pub(super) async fn get_permissions(self, user: Option<Id>) -> Outcome<Checked<'a>> {
        let (place, user) = (self.place().await?, user.unwrap_or(self.user.typed()));
        let held = if user == self.user.typed() {
            place.held.requester
        } else {
            let server = place.server()?;
            let person = self.member(server, user).await?;
            self.permissions_in(server, &person, &place.channel, place.parent.as_ref()).await?
        };
        let result =
            json!({"user": user, "channel": place.channel.id.typed(), "permissions": permissions::names(held)});
        checked(place.plan_with([user]), async { Ok(result) })
    }

    pub(super) async fn get_voice_state(self, user: Id) -> Outcome<Checked<'a>> {
        let server = self.server().await?;
        let person = self.member(&server, user).await?;
        checked(server.plan(Some(&person.name()), [user]), async move {
            let sight = Sight::new(self, &server).await?;
            let state = self.get::<VoiceState>(server.path(&format!("voice-states/{}", person.id))).await;
            // Being in a hidden channel looks like being in none.
            Ok(match unless_refused(state)? {
                Some(state @ VoiceState { channel_id: Some(channel), .. }) if sight.sees(channel) => merged([json!({
                    "channel": channel.typed(),
                    "muted": state.mute || state.self_mute,
                    "deafened": state.deaf || state.self_deaf,
                    "restricted": sight.channel(channel).and_then(|channel| sight.restricted(channel)),
                })]),
                _ => json!({"channel": null}),
            })
        })
    }
}

fn shown(server: &Server, member: &wire::Member) -> Value {
    let user = member.user.as_ref();
    let held = server.guild.roles.iter().filter(|role| member.roles.iter().flatten().any(|&id| id == role.id));
    merged([json!({
        "id": user.map(|user| user.id.typed()),
        "username": user.map(|user| &user.username),
        "name": member.nick.as_deref().or(user.map(wire::User::shown_name)),
        "bot": user.and_then(|user| user.bot.then_some(true)),
        "owner": user.and_then(|user| (server.guild.owner_id == Some(user.id)).then_some(true)),
        "roles": held.map(|role| json!({"id": role.id.typed(), "name": role.name})).collect::<Vec<_>>(),
        "timed_out_until": member.timed_out_until(),
    })])
}
