//! A guild's channels.

use postern_chat::tools::{ChannelKind, Plan};
use postern_policy::{Id, Target};
use serde_json::{Value, json};
use serenity::model::{Permissions, channel::ChannelType};

use super::{
    Call, Checked, Outcome,
    arguments::{self, ensure, within},
    checked,
    place::Place,
    sight::Sight,
};
use crate::{ids::Typed, payload::merged, rest::Request, wire};

const LONGEST_TOPIC: usize = 1024;
const LONGEST_SLOWMODE: u16 = 21_600;

impl<'a> Call<'a> {
    pub(super) async fn list_channels(self) -> Outcome<Checked<'a>> {
        let server = self.server().await?;
        checked(server.plan(None, []), async move {
            let sight = Sight::new(self, &server).await?;
            let mut seen: Vec<_> = sight.channels.iter().filter(|channel| sight.sees(channel.id)).collect();
            seen.sort_by_key(|channel| (channel.position, channel.id));
            let listed = seen.into_iter().map(|it| merged([shown(it), json!({"restricted": sight.restricted(it)})]));
            Ok(json!({"channels": listed.collect::<Vec<_>>()}))
        })
    }

    pub(super) async fn create_channel(
        self,
        name: &str,
        kind: ChannelKind,
        topic: Option<&str>,
        category: Option<Id>,
    ) -> Outcome<Checked<'a>> {
        let kind = match kind {
            ChannelKind::Text => ChannelType::Text,
            ChannelKind::Voice => ChannelType::Voice,
            ChannelKind::Category => ChannelType::Category,
        };
        ensure(kind != ChannelType::Category || category.is_none(), "a category can't be in a category")?;
        let fields = json!({"name": arguments::name(name)?, "type": kind, "topic": topic_of(kind, topic)?});
        let server = self.server().await?;
        let category = match category {
            Some(category) => Some(self.place_in(&server, category, ChannelType::Category).await?),
            None => None,
        };
        category.as_ref().map_or(server.held(), |it| it.held).require(Permissions::MANAGE_CHANNELS)?;
        let category = category.as_ref().map(|place| &place.channel);
        let plan = server.plan(category.map(wire::Channel::name), category.map(|category| category.id.typed()));
        let body = merged([fields, json!({"parent_id": category.map(|category| category.id)})]);
        let request = Request::post(server.path("channels")).json(body);
        self.creating(plan, request, |id| json!({"channel": id.map(Id::DiscordChannel)}))
    }

    pub(super) async fn edit_channel(
        self,
        name: Option<&str>,
        topic: Option<&str>,
        slowmode: Option<u16>,
    ) -> Outcome<Checked<'a>> {
        ensure(name.or(topic).is_some() || slowmode.is_some(), "give `name`, `topic` or `slowmode_seconds`")?;
        let place = self.managed_place().await?;
        let slowmode = slowmode.map(|seconds| within("`slowmode_seconds`", seconds, 0..=LONGEST_SLOWMODE));
        let body = merged([json!({
            "name": name.map(arguments::name).transpose()?,
            "topic": topic_of(place.channel.kind, topic)?,
            "rate_limit_per_user": slowmode.transpose()?,
        })]);
        let (id, plan) = (place.channel.id, Plan { address: None, ..place.plan() });
        self.changing(plan, Request::patch(format!("channels/{id}")).json(body), json!({"edited": id.typed()}))
    }

    pub(super) async fn move_channel(self, category: Option<Id>, position: Option<u16>) -> Outcome<Checked<'a>> {
        ensure(category.is_some() || position.is_some(), "give `category` or `position`")?;
        let place = self.managed_place().await?;
        ensure(place.parent.is_none(), "a thread can't be moved")?;
        let (server, id) = (place.server()?, place.channel.id);
        let (mut plan, mut parent) = (Plan { address: None, ..place.plan() }, None);
        if let Some(category) = category {
            ensure(place.channel.kind != ChannelType::Category, "a category can't be in a category")?;
            let category = self.place_in(server, category, ChannelType::Category).await?;
            category.held.require(Permissions::MANAGE_CHANNELS)?;
            plan.targets.push(category.target());
            plan.subject += &format!(", to {}", category.channel.name());
            parent = Some(category.channel.id);
        }
        // Without `lock_permissions` it keeps its overwrites, so a move shows it to nobody new.
        let body = json!([merged([json!({"id": id, "parent_id": parent, "position": position})])]);
        self.changing(plan, Request::patch(server.path("channels")).json(body), json!({"moved": id.typed()}))
    }

    pub(super) async fn delete_channel(self) -> Outcome<Checked<'a>> {
        let place = self.managed_place().await?;
        let (server, id) = (place.server()?, place.channel.id);
        // Its threads go with it, and a category's channels lose their category. Any of them may be protected.
        let others = match place.channel.kind {
            ChannelType::Category => self.get(server.path("channels")).await?,
            _ => self.active_threads(server).await?,
        };
        let (mut plan, here) = (Plan { address: None, ..place.plan() }, place.target());
        let inside = others.iter().filter(|other| other.parent_id == Some(id));
        plan.targets.extend(inside.map(|other| Target {
            id: other.id.typed(),
            channel: other.thread_parent().map(Typed::typed),
            ..here
        }));
        self.changing(plan, Request::delete(format!("channels/{id}")), json!({"deleted": id.typed()}))
    }

    async fn managed_place(self) -> Outcome<Place> {
        let place = self.place().await?;
        let is_thread = place.parent.is_some();
        place.held.require(if is_thread { Permissions::MANAGE_THREADS } else { Permissions::MANAGE_CHANNELS })?;
        Ok(place)
    }
}

fn topic_of(kind: ChannelType, topic: Option<&str>) -> Outcome<Option<&str>> {
    let has_topic = matches!(kind, ChannelType::Text | ChannelType::News | ChannelType::Forum);
    ensure(has_topic || topic.is_none(), "only a text channel has a topic")?;
    arguments::optional("topic", topic, LONGEST_TOPIC)
}

fn shown(channel: &wire::Channel) -> Value {
    merged([json!({
        "id": channel.id.typed(),
        "name": channel.name,
        "kind": channel.kind.name(),
        "category": channel.parent_id.map(Typed::typed),
        "position": channel.position,
        "topic": channel.topic,
    })])
}
