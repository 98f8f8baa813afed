use std::time::Duration;

use postern_store::{
    Claimant, Fence,
    cards::{Kind, Raised, Shown},
    new_id, now,
    outbox::Note,
    tasks::{self, Hold, Progress, Rest, State},
    turns::Finish,
    usage::Spent,
};
use serde_json::{Value, json};

use super::{App, Tenant, dm, typed};

const CLAIM: Duration = Duration::from_secs(60);

/// The ids of a task and of the card that it waits for.
pub struct Waiting {
    pub task: String,
    pub card: String,
}

/// The arguments of the call that each such task waits to make.
pub fn refund() -> Value {
    json!({ "customer": "kim\u{202e}", "amount": 5 })
}

impl App {
    /// Does a worker's part: answers the owner's DM for this many tokens.
    pub async fn spend(&self, tenant: &Tenant<'_>, update: u32, tokens: u32) {
        let (claimant, turn, conversation) = self.claim(tenant, update, super::OWNER).await;
        let spent = Some(Spent { bot: "telegram".into(), chat: String::new(), tokens });
        let finish = Finish { conversation, spent, ..Finish::default() };
        assert!(self.store().finish_turn(&claimant, &tenant.id, &[turn], &finish).await.unwrap());
    }

    /// Takes in a DM and claims its turn, and gives that with its queue.
    async fn claim(&self, tenant: &Tenant<'_>, update: u32, sender: u64) -> (Claimant, i64, String) {
        let (store, bot) = (self.store(), tenant.stored_bot("telegram").await);
        let decision = tenant.decide(dm(update, sender, "refund Kim")).await;
        let turn = store.decision(&tenant.id, &decision.id).await.unwrap().unwrap().inbox_seq.unwrap();
        let queue = store.fate(&tenant.id, turn).await.unwrap().unwrap().message.conversation;

        store.heartbeat("worker", "a worker", false).await.unwrap();
        let wanted = store.wanted_slots().await.unwrap().into_iter().find(|slot| slot.bot_id == bot.id).unwrap();
        let epoch = store.take_slot(&wanted, "worker").await.unwrap().map_or(wanted.epoch, |slot| slot.epoch);
        let fence = Fence { bot_id: bot.id.clone(), shard: 0, epoch };
        let claimant = Claimant { fence, worker: "worker".into(), token: new_id() };
        assert!(store.claim_turn(&claimant, turn, CLAIM).await.unwrap());
        (claimant, turn, queue)
    }

    /// Does a worker's part: takes a DM as far as a card of this kind. Only an `ask` is shown in a chat.
    pub async fn waiting_task(&self, tenant: &Tenant<'_>, update: u32, sender: u64, kind: Kind) -> Waiting {
        let (store, bot) = (self.store(), tenant.stored_bot("telegram").await);
        let (claimant, turn, queue) = self.claim(tenant, update, sender).await;
        let hold = Hold { claimant: &claimant, turn, longest: CLAIM };

        let ids = Waiting { task: new_id(), card: new_id() };
        let task = tasks::Model {
            id: ids.task.clone(),
            tenant_id: tenant.id.clone(),
            bot_id: bot.id,
            bot: bot.name,
            shard: 0,
            turn,
            queue: queue.clone(),
            conversation: queue.clone(),
            requester: format!("tg:user:{sender}"),
            requester_name: "Kim".into(),
            place: "a direct message".into(),
            title: "refund Kim".into(),
            request: "[]".into(),
            asks: false,
            state: State::Running,
            progress: "{}".into(),
            steering: String::new(),
            collaborators: String::new(),
            co_steered: false,
            tokens: 42,
            created_at: now(),
            updated_at: now(),
        };
        store.start_task(hold, &task).await.unwrap();

        let progress: Progress = typed(json!({ "steps": [{ "by": "agent", "text": "At once.", "calls": [
            { "id": "1", "tool": "lookup", "arguments": {}, "state": "done", "result": "gold", "started_at": 1 },
            { "id": "2", "tool": "refund", "arguments": refund(), "state": "pending", "result": "", "card": ids.card },
        ]}]}));
        let call = Shown {
            tool: "refund".into(),
            capability: "crm:refund".into(),
            arguments: refund(),
            subject: vec!["crm".into()],
        };
        let note = Note { conversation: queue.clone(), chunks: Vec::new() };
        let shown_in = if kind == Kind::Ask { Ok(note) } else { Err("no owner has a DM".into()) };
        let card = Raised {
            id: ids.card.clone(),
            kind,
            calls: vec![call],
            text: "Refund?".into(),
            shown_in,
            listens_to: None,
        };
        let rest = Rest { id: task.id, state: State::Waiting, progress, tokens: 0, cards: vec![card] };
        let finish = Finish { conversation: queue, task: Some(rest), ..Finish::default() };
        assert!(store.finish_turn(&claimant, &tenant.id, &[turn], &finish).await.unwrap());
        ids
    }
}
