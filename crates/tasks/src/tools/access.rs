//! Reading the policy: who can use the bots, and why someone gets what they get.

use std::sync::Arc;

use chrono::Utc;
use postern_chat::{ChannelInfo, tools::ActionError};
use postern_gate::Result;
use postern_policy::{Call, Channel, Chat, Event, Id, Policy, who};
use postern_store::{bots, chats};
use serde_json::{Value, json};
use tokio::task::spawn_blocking;

use crate::{Standing, run::Run};

const MOST_CHATS: usize = 30;
const GUIDE: &str = "A chat is served once it has an entry with an `agent`; `members` says who may talk there. A member \
    gets only what both that agent and the entry's `capabilities` hold, and by default nothing. Prefer a field to a \
    hook. Open an agent that holds `*`, or that reads an owner's memory, to others only if you are asked for just that.";

impl Run<'_> {
    pub(super) async fn access_overview(&self, standing: &Standing) -> Result<Value> {
        let (gate, tenant, head) = (self.turn.gate, &self.task.tenant_id, Arc::clone(&standing.head));
        let mut bots = Vec::new();
        for bot in gate.store.bots(tenant).await? {
            let chats: Vec<_> = gate.store.chats(&bot).await?.into_iter().filter(|chat| chat.present).collect();
            bots.push((bot, chats));
        }
        let bots = spawn_blocking(move || {
            let policy = head.policy()?;
            Ok::<Vec<_>, postern_gate::GateError>(
                bots.iter().map(|(bot, chats)| overview_of(policy, bot, chats)).collect(),
            )
        });
        Ok(json!({
            "revision": standing.head.number,
            "guide": GUIDE,
            "this_bot": self.task.bot,
            "bots": bots.await??,
            "policy": gate.revision_text(tenant, standing.head.number).await?,
        }))
    }

    pub(super) async fn access_explain(
        &self,
        standing: &Standing,
        bot: Option<&str>,
        person: &str,
        (chat, channel): (Option<Id>, Option<Id>),
        capability: Option<&str>,
    ) -> Result<Result<Value, ActionError>> {
        let gate = self.turn.gate;
        let Some(bot) = gate.store.bot(&self.task.tenant_id, bot.unwrap_or(&self.task.bot)).await? else {
            return Ok(Err(ActionError::Failed("no bot of that name is connected".to_owned())));
        };
        let person = match gate.person_named(&bot, person).await? {
            Ok(person) => person,
            Err(cause) => return Ok(Err(ActionError::Failed(cause))),
        };
        let known =
            gate.store.chats(&bot).await?.into_iter().find(|known| chat.is_some_and(|id| id.to_string() == known.chat));
        let channels =
            known.as_ref().and_then(|known| serde_json::from_str::<Vec<ChannelInfo>>(known.channels.as_ref()?).ok());
        let channel_name =
            channels.into_iter().flatten().find(|known| Some(known.id) == channel).map(|known| known.name);
        let mut event = Event {
            chat: chat.map(|id| Chat { name: known.map(|known| known.name).unwrap_or_default(), ..Chat::new(id) }),
            channel: channel.map(|id| Channel { id, name: channel_name.unwrap_or_default() }),
            mentions_bot: true,
            call: capability.map(|capability| Call { capability: capability.to_owned(), ..Call::default() }),
            ..Event::new(&bot.name, person)
        };
        let bot = gate.live_bot(bot)?;
        if let Some(chat) = chat {
            event.sender.roles = bot.api.roles(chat, person).await.ok();
        }
        let mut decision = gate.explain(&bot, standing.policy()?, event.clone()).await?;
        gate.explain_contexts(&self.task.tenant_id, &event, &mut decision).await?;
        Ok(Ok(json!({
            "person": person, "outcome": decision.outcome, "reason": decision.reason, "tier": decision.tier,
            "agent": decision.agent, "call": decision.call,
            "steps": decision.trace.iter().map(|step| &step.text).collect::<Vec<_>>(),
        })))
    }
}

fn overview_of(policy: &Policy, bot: &bots::Model, chats: &[chats::Model]) -> Value {
    let admitted = |chat: Option<Id>, chat_name: &str| -> Vec<String> {
        let place =
            who::Place { bot: bot.name.clone(), chat, chat_name: chat_name.to_owned(), ..who::Place::default() };
        let admitted = who::at_place(policy, &place, Utc::now()).admitted.into_iter();
        let line = |access: who::Access| {
            let (agent, tools) = (access.agent.as_deref().unwrap_or("none"), access.capabilities.len());
            format!("{}: {}, agent {agent}, {tools} capabilities", access.who, access.tier)
        };
        admitted.map(line).collect()
    };
    let listed = chats.iter().take(MOST_CHATS).filter_map(|chat| {
        let id = chat.chat.parse().ok()?;
        let served = policy.serves(&bot.name, &Chat { name: chat.name.clone(), ..Chat::new(id) }, None, None);
        Some(json!({"id": id, "name": chat.name, "served": served, "outside_listed_channels": admitted(Some(id), &chat.name)}))
    });
    json!({
        "name": bot.name, "platform": bot.platform, "dms": admitted(None, ""), "chats": listed.collect::<Vec<_>>(),
        "chats_left_out": chats.len().saturating_sub(MOST_CHATS),
    })
}
