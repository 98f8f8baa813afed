//! A chat that a bot has arrived in, and that the policy does not know.

use std::time::Duration;

use chrono::Utc;
use postern_chat::{Address, ChatInfo, ChatKind, PlatformError};
use postern_cluster::{Budget, Rate};
use postern_policy::{
    Chat, Event, Id, Policy, Reason,
    document::{EntryKey, RouteChat, UnknownChats, slug},
    edit::Edit,
};
use postern_store::{
    Actor, DAY, now,
    petitions::{self, Kind},
};
use tokio::time::{sleep, timeout};

use super::{Stage, petition};
use crate::{
    Gate, GateError, LiveBot, Result,
    judge::{Judgement, LOOK_UP_PATIENCE},
    literal, to_json,
};

const LIFETIME: i64 = 30 * DAY;
/// Anyone can add a bot to a chat, so an owner is asked about only so many at a time, and in an hour. The dashboard lists them all.
const MOST_PENDING: usize = 20;
const CARDS: Rate = Rate::Window { limit: 5, per: Duration::from_secs(3600) };
/// A message has ten buttons, and one goes back.
const MOST_AGENTS: usize = 9;
/// Telegram may announce a supergroup before it says which served group has become it.
const WAIT_BEFORE_LEAVING: i64 = 5_000;

impl Gate {
    /// Does what `unknown_chats` says about a chat that a bot has joined or first heard.
    pub(crate) async fn meet_chat(&self, bot: &LiveBot, chat: &ChatInfo) -> Result<()> {
        let head = bot.head.get();
        let Some(entry) = head.policy()?.document().bots.get(&bot.row.name) else { return Ok(()) };
        if chat.kind == ChatKind::Channel
            || entry.unknown_chats == UnknownChats::Ignore
            || !self.is_unknown(bot, chat.id, &chat.name).await?
        {
            return Ok(());
        }
        let about = |stage| petition(bot, Kind::Chat, (chat.id, &chat.name), &stage, LIFETIME);
        if entry.unknown_chats == UnknownChats::Leave {
            // It passes the outbox, in a queue of its own, so that a crash does not lose it.
            let conversation =
                Some(to_json(&Address { place: "leaving".to_owned(), topic: Some(chat.id.to_string()) }));
            return self.open(&petitions::Model { conversation, ..about(Stage::Leaving) }).await.map(drop);
        }
        let can_be_asked = entry.approvals_chat.is_some() || !bot.owners(head.policy()?).is_empty();
        if can_be_asked
            && self.store.petitions_of(&bot.row.id, Kind::Chat).await?.len() < MOST_PENDING
            && self.cluster.take(&[Budget { key: format!("chat-cards:{}", bot.row.id), rate: CARDS }]).await.is_ok()
        {
            let size = chat.size.map(|size| format!(", {size} members")).unwrap_or_default();
            let inviter = chat.added_by.map(|id| format!(" `{id}` added it.")).unwrap_or_default();
            let (name, title) = (literal(&bot.row.name), literal(&chat.name));
            let text = format!("**A chat that is not served**\n{name} is in {title} (`{}`{size}).{inviter}", chat.id);
            self.petition_owners(bot, petitions::Model { text, ..about(Stage::Chat) }).await?;
        }
        Ok(())
    }

    /// Closes the cards about chats that the policy has come to know.
    pub async fn close_known_chats(&self, bot: &LiveBot) -> Result<()> {
        for petition in self.store.petitions_of(&bot.row.id, Kind::Chat).await? {
            if !self.is_unknown(bot, chat_in(&petition)?, &petition.name).await? {
                self.close(&petition, "**The policy now covers this chat.**", false).await?;
            }
        }
        Ok(())
    }

    /// Closes the card about a chat that the bot is no longer in.
    pub(crate) async fn close_left_chat(&self, bot: &LiveBot, chat: Id) -> Result<()> {
        if let Some(petition) = self.store.petition_about(&bot.row.id, &chat.to_string()).await? {
            self.close(&petition, "**The bot is no longer in this chat.**", false).await?;
        }
        Ok(())
    }

    pub(super) async fn settle_chat(
        &self,
        bot: &LiveBot,
        petition: &petitions::Model,
        (stage, choice): (Stage, &str),
        actor: &Actor,
    ) -> Result<&'static str> {
        let (head, chat) = (bot.head.get(), chat_in(petition)?);
        let own_agent = own_agent(head.policy()?, &bot.row.name);
        if !self.is_unknown(bot, chat, &petition.name).await? {
            return self.close_known_chats(bot).await.map(|()| "The policy covers this chat already.");
        }
        let (agent, members) = match (stage, choice) {
            (_, "back") => return self.advance(petition, &Stage::Chat).await,
            (_, "no") => return self.leave(bot, petition, actor).await.map(|()| "Left."),
            (_, "serve") => {
                return self.advance(petition, &Stage::Agent { agents: narrow_first(head.policy()?, own_agent) }).await;
            }
            (Stage::Agent { mut agents }, index) => {
                let agent =
                    index.parse().ok().filter(|index| *index < agents.len()).map(|index| agents.swap_remove(index));
                let agent = agent.ok_or(GateError::NotFound("agent"))?;
                let caveats = caveats(head.policy()?, bot, chat, &agent)?;
                return self.advance(petition, &Stage::Audience { agent, caveats }).await;
            }
            (Stage::Audience { agent, .. }, members) => (agent, members),
            _ => (
                own_agent.ok_or_else(|| GateError::Refused("this bot has no agent of its own".to_owned()))?.to_owned(),
                "owners",
            ),
        };
        let outcome = format!("**Served** by {} to {members}, says {}.", literal(&agent), literal(&actor.name));
        let title = Some(petition.name.clone()).filter(|title| !title.trim().is_empty());
        let edit = Edit::ServeChat {
            bot: bot.row.name.clone(),
            chat,
            agent,
            members: vec![members.to_owned()],
            title,
            channels: Vec::new(),
        };
        self.grant(
            &petition.tenant_id,
            vec![edit],
            (head.number, format!("Served {chat} with {}", bot.row.name)),
            actor,
        )
        .await?;
        self.close_as_decided(petition, &outcome).await?;
        Ok("Served.")
    }

    pub(super) async fn leave_unasked(&self, bot: &LiveBot, petition: &petitions::Model) -> Result<()> {
        if !petition.is_open() {
            return Ok(());
        }
        sleep(Duration::from_millis(
            (petition.created_at + WAIT_BEFORE_LEAVING - now()).try_into().unwrap_or_default(),
        ))
        .await;
        self.head(&petition.tenant_id).await?;
        if self.is_unknown(bot, chat_in(petition)?, &petition.name).await? {
            match self.leave(bot, petition, &Actor::named(format!("bot {}", bot.row.name))).await {
                Err(GateError::Platform(PlatformError::Refused(_))) => {}
                left => return left,
            }
        }
        self.close(petition, "", false).await.map(drop)
    }

    async fn leave(&self, bot: &LiveBot, petition: &petitions::Model, actor: &Actor) -> Result<()> {
        let slow = |_| PlatformError::Unavailable("it took too long".to_owned());
        timeout(LOOK_UP_PATIENCE, bot.api.leave(chat_in(petition)?)).await.map_err(slow)??;
        self.close_as_decided(petition, &format!("**Left**, says {}.", literal(&actor.name))).await?;
        Ok(self
            .store
            .record_audit(actor.did(Some(&petition.tenant_id), "chat.leave", &petition.subject, &bot.row.name))
            .await?)
    }

    /// News of the decision's own effect may have closed the card first, without saying who decided.
    async fn close_as_decided(&self, petition: &petitions::Model, outcome: &str) -> Result<()> {
        if !self.close(petition, outcome, false).await? {
            self.store.retell_petition(petition, outcome).await?;
            self.tasks_changed(&petition.tenant_id, &petition.bot_id).await;
        }
        Ok(())
    }

    async fn advance(&self, petition: &petitions::Model, stage: &Stage) -> Result<&'static str> {
        self.store.advance_petition(petition, &to_json(stage)).await?;
        self.tasks_changed(&petition.tenant_id, &petition.bot_id).await;
        Ok("The card shows the next step.")
    }

    /// Whether a chat has no entry, and no hook gives it one.
    async fn is_unknown(&self, bot: &LiveBot, chat: Id, name: &str) -> Result<bool> {
        let head = bot.head.get();
        let policy = head.policy()?;
        let Some(entry) = policy.document().bots.get(&bot.row.name) else { return Ok(false) };
        if [EntryKey::Id(chat), EntryKey::Name(slug(name)), EntryKey::Any]
            .iter()
            .any(|key| entry.chats.contains_key(key))
        {
            return Ok(false);
        }
        let mut event =
            Event { chat: Some(Chat { name: name.to_owned(), ..Chat::new(chat) }), ..Event::new("", bot.id()?) };
        let ruling = self.judge(bot, policy, &mut event, Judgement::Turn, 0).await?;
        Ok(matches!(ruling.reason, Some(Reason::NotServed | Reason::Disabled)))
    }
}

/// The agent that answers a bot's owners in their DMs.
pub fn own_agent<'p>(policy: &'p Policy, bot: &str) -> Option<&'p str> {
    policy.document().bots.get(bot)?.agent.as_ref()?.name()
}

/// What serving a chat opens besides the agent and the audience that are picked.
fn caveats(policy: &Policy, bot: &LiveBot, chat: Id, agent: &str) -> Result<String> {
    let rule =
        policy.decide(&Event { chat: Some(Chat::new(chat)), ..Event::new(&bot.row.name, bot.id()?) }, Utc::now()).rule;
    let listed = |names: Vec<String>| literal(&names.join(", ").chars().take(300).collect::<String>());
    let mut caveats = String::new();
    if policy.agent(agent).is_some_and(|agent| agent.capabilities.contains(&postern_policy::CapabilityPattern::All)) {
        caveats.push_str("\n- **This agent holds every capability.**");
    }
    if !rule.ceiling().is_empty() {
        let ceiling = listed(rule.ceiling().iter().map(ToString::to_string).collect());
        caveats.push_str(&format!(
            "\n- By default, members may use {ceiling}, and ask an owner up to the level {}.",
            rule.review_up_to()
        ));
    }
    let routes = policy.document().bots.get(&bot.row.name).into_iter().flat_map(|entry| &entry.routes);
    let routed: Vec<_> = routes
        .filter(|route| route.chat.is_none_or(|only| only == RouteChat::Id(chat)))
        .map(|route| route.agent.to_string())
        .collect();
    if !routed.is_empty() {
        caveats.push_str(&format!("\n- Routes come first, and may send people to {} instead.", listed(routed)));
    }
    Ok(caveats)
}

/// The agents by how many capabilities they hold, with the bot's own last.
fn narrow_first(policy: &Policy, own: Option<&str>) -> Vec<String> {
    let document = policy.document();
    let mut agents: Vec<_> = document.agents.iter().collect();
    agents.sort_by_cached_key(|(name, agent)| {
        let held = document
            .all_capabilities()
            .filter(|known| agent.capabilities.iter().any(|pattern| pattern.covers(known.name)));
        (own == Some(name.as_str()), held.count())
    });
    agents.into_iter().take(MOST_AGENTS).map(|(name, _)| name.clone()).collect()
}

fn chat_in(petition: &petitions::Model) -> Result<Id> {
    petition.subject.parse().map_err(|_| GateError::NotFound("chat"))
}
