//! Whether the requester could do an action by hand, and what it would touch.

use postern_chat::tools::{Act, ActionError, Plan, Requester};
use postern_policy::{Id, Target};

use super::{
    deed::{Change, Deed, Measure, Read},
    failed, forbidden,
    place::Place,
};
use crate::{
    account::Account,
    wire::{FullChat, Member},
};

impl Account {
    pub(crate) async fn plan(&self, act: &Act, requester: Requester<'_>) -> Result<Plan, ActionError> {
        let (deed, place) = (Deed::of(&act.action)?, Place::of(act, requester)?);
        if place.is_private() {
            return plan_in_dm(&deed, place);
        }
        let is_here = place == Place::current(requester)?;
        let event = requester.event;
        let topic_name = event.channel.as_ref().filter(|_| is_here).map_or("", |channel| &channel.name);

        // Telegram does not say who is behind a chat, only that it let them post here.
        let posts_as_chat = matches!(event.sender.id, Id::TelegramChat(_));
        if posts_as_chat && is_here && matches!(deed, Deed::Change(Change::Send { .. })) {
            let title = event.chat.as_ref().map_or("", |chat| &chat.name);
            return Ok(plan_in_group(&deed, place, name_place(place, topic_name, title)));
        }

        let chat = self.standing_for(&deed, place.chat, requester).await?.chat;
        check_chat(&deed, place, &chat)?;
        let title = &chat.basics.title;
        let within = if deed.spans_chat() { title.clone() } else { name_place(place, topic_name, title) };
        let subject = match (&deed, deed.user()) {
            (&Deed::Change(Change::Moderate(user, measure)), _) => {
                format!("{} in {within}", self.check_target(place.chat, user, measure).await?)
            }
            (_, Some(user)) => format!("{} in {within}", Id::TelegramUser(user)),
            (_, None) => within,
        };
        Ok(plan_in_group(&deed, place, subject))
    }

    /// Checks that the measure can be taken against this user, and names them.
    async fn check_target(&self, chat: i64, user: u64, measure: Measure) -> Result<String, ActionError> {
        let id = Id::TelegramUser(user);
        if user == self.id {
            return Err(forbidden("the bot does not moderate itself"));
        }
        let member = self.member(chat, user).await?;
        let is = |test: fn(&Member) -> bool| member.as_ref().is_some_and(test);
        match measure {
            _ if is(Member::is_admin) => Err(forbidden("an administrator cannot be restricted, removed or banned")),
            Measure::Unban if !is(Member::is_banned) => Err(failed(format!("`{id}` is not banned from that chat"))),
            // On someone who is banned, each of these calls would lift the ban.
            Measure::Mute { .. } | Measure::Unmute | Measure::Kick if !is(Member::is_in) => {
                Err(failed(format!("`{id}` is not in that chat")))
            }
            _ => {
                let user = member.and_then(|member| member.user);
                Ok(user.map_or_else(|| id.to_string(), |user| format!("{} ({id})", user.full_name())))
            }
        }
    }
}

/// One's own DM needs no right. As in an event, it is no chat and no channel, so it is no target either.
fn plan_in_dm(deed: &Deed, place: Place) -> Result<Plan, ActionError> {
    if deed.spans_chat() || deed.manages_topics() || matches!(deed, Deed::Read(Read::Permissions(_))) {
        return Err(needs_group());
    }
    Ok(Plan {
        targets: Vec::new(),
        chat: None,
        address: Some(place.address()),
        subject: "the requester's DM".into(),
        is_open: false,
    })
}

pub(super) fn needs_group() -> ActionError {
    failed("this tool acts in a group: name one in `chat`")
}

fn plan_in_group(deed: &Deed, place: Place, subject: String) -> Plan {
    let chat = Id::TelegramChat(place.chat);
    let topic = (!deed.spans_chat()).then(|| place.topic_id());
    // Each names the topic too, or a grant for that topic would not hold them all.
    let ids = [Some(chat), topic, deed.user().map(Id::TelegramUser)].into_iter().flatten();
    let targets = ids.map(|id| Target { id, chat: Some(chat), channel: topic.filter(|&topic| topic != id) }).collect();
    Plan { targets, chat: Some(chat), address: topic.map(|_| place.address()), subject, is_open: false }
}

/// Refuses what this kind of chat cannot do, whoever asks.
fn check_chat(deed: &Deed, place: Place, chat: &FullChat) -> Result<(), ActionError> {
    // Telegram may ignore a topic that a chat cannot have, and the policy would have judged the wrong place.
    if !chat.basics.is_forum && (deed.manages_topics() || (place.topic.is_some() && !deed.spans_chat())) {
        return Err(failed("that chat has no topics"));
    }
    let Deed::Change(change) = deed else { return Ok(()) };
    Err(failed(match change {
        Change::DeleteTopic if place.topic.is_none() => "the General topic cannot be deleted",
        Change::React { emoji, .. } if !chat.takes_reaction(emoji) => "that chat does not allow this reaction",
        Change::Moderate(_, Measure::Mute { .. } | Measure::Unmute) if chat.basics.kind != "supergroup" => {
            "Telegram has timeouts only in supergroups"
        }
        Change::Moderate(_, Measure::Unban) if chat.basics.is_basic_group() => {
            "Telegram lifts bans only in supergroups and channels"
        }
        _ => return Ok(()),
    }))
}

/// Telegram tells a bot a topic's name only in the messages that come from it.
fn name_place(place: Place, topic_name: &str, title: &str) -> String {
    match place.topic {
        None => title.to_owned(),
        Some(topic) if topic_name.is_empty() => format!("topic {topic} in {title}"),
        Some(_) => format!("{topic_name} in {title}"),
    }
}
