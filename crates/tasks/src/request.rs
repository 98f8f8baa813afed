//! What a task was asked, and how one is started or taken up again.

use std::time::Duration;

use postern_chat::{Address, Message};
use postern_gate::{Admitted, Result, Route, address_in, to_json};
use postern_policy::{Event, Id, LookUp, TaskMode};
use postern_store::{
    new_id, now,
    sources::{Place, Sources},
    tasks::{self, Progress, State},
    turns::{Ending, Finish},
};
use serde::{Deserialize, Serialize};
use tokio::time::timeout;

use crate::{Ended, Standing, Turn, run::Run};

const LONGEST_THREAD_CALL: Duration = Duration::from_secs(30);
const LONGEST_LOOK_UP: Duration = Duration::from_secs(5);
const LONGEST_TITLE: usize = 80;

/// One person's admitted messages. It is stored with the task.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    /// Their places in the inbox.
    pub seqs: Vec<i64>,
    /// Those that were merged into the turn before the last.
    pub earlier: Vec<Message>,
    pub last: Admitted,
}

impl Request {
    /// All of them, oldest first.
    pub fn messages(&self) -> impl Iterator<Item = &Message> {
        self.earlier.iter().chain([&self.last.message])
    }

    pub(crate) fn event(&self) -> &Event {
        &self.last.message.event
    }

    /// Whether it was asked in a group, to be answered out of its sight.
    pub fn is_private(&self) -> bool {
        self.last.options.ephemeral && self.event().chat.is_some()
    }

    /// Whether a schedule sent it, so that no person is present.
    pub(crate) fn is_scheduled(&self) -> bool {
        self.last.schedule.is_some()
    }
}

impl Turn<'_> {
    /// Goes on with the task that this turn started, if a worker has been at the turn before.
    pub async fn take_over(self) -> Result<Option<Ended>> {
        match self.gate.store.task_of_turn(self.hold).await? {
            Some(task) => self.take_up(task).await.map(Some),
            None => Ok(None),
        }
    }

    /// Starts a task for a request that `standing` admits.
    pub async fn start(self, request: Request, standing: Standing) -> Result<Ended> {
        if let Some(gesture) = request.last.gesture.clone() {
            return self.start_gesture(&gesture.widget, request, standing).await;
        }
        let sources = request.sources();
        self.start_from(request, standing, sources).await
    }

    pub(crate) async fn start_from(self, request: Request, standing: Standing, sources: Sources) -> Result<Ended> {
        let progress = Progress { sources, steps: Vec::from_iter(request.proposed()), ..Progress::default() };
        let message = &request.last.message;
        let aside = request.last.aside.clone().filter(|_| request.is_private());
        let route = if let Some(aside) = aside {
            Route::Aside { aside }
        } else if request.is_private() {
            match self.bot.private_address(message).await {
                Ok(address) => Route::Open(address),
                Err(cause) => return Ok(self.dropped(format!("there is no DM for a private answer: {cause}"))),
            }
        } else if standing.ruling()?.rule.auto_thread() && request.last.aside.is_none() {
            Route::Open(
                self.open_thread(request.messages().next().unwrap_or(message)).await.unwrap_or(message.address.clone()),
            )
        } else {
            Route::Open(message.address.clone())
        };
        let words: Vec<_> = request.messages().flat_map(|message| message.body.split_whitespace()).collect();
        let task = tasks::Model {
            id: new_id(),
            tenant_id: self.bot.row.tenant_id.clone(),
            bot_id: self.bot.row.id.clone(),
            bot: self.bot.row.name.clone(),
            shard: self.hold.claimant.fence.shard,
            turn: self.hold.turn,
            queue: self.queue.to_owned(),
            conversation: to_json(&route),
            requester: message.event.sender.id.to_string(),
            requester_name: message.display_name.clone(),
            place: place_of(&message.event),
            title: words.join(" ").chars().take(LONGEST_TITLE).collect(),
            request: to_json(&request),
            asks: request.last.options.approval_mode == Some(TaskMode::Ask),
            state: State::Running,
            progress: to_json(&progress),
            steering: String::new(),
            collaborators: String::new(),
            co_steered: false,
            tokens: 0,
            created_at: now(),
            updated_at: now(),
        };
        self.gate.store.start_task(self.hold, &task).await?;
        Run::new(self, task, request, progress, route.address().clone()).finish(Some(standing)).await
    }

    /// Goes on with a task that was woken, if it has anywhere to go.
    pub async fn resume(self, id: &str) -> Result<Ended> {
        let store = &self.gate.store;
        let Some(task) = store.task(&self.bot.row.tenant_id, id).await? else { return Ok(self.idle()) };
        let is_steered = task.progress().is_some_and(|progress| task.steers().count() > progress.steered());
        let goes_on = match task.state {
            State::Running | State::Waiting => true,
            State::Done | State::Failed => is_steered,
            State::Paused | State::Stopped => false,
        };
        match if goes_on { store.reopen_task(&task).await? } else { None } {
            Some(task) => self.take_up(task).await,
            None => Ok(self.idle()),
        }
    }

    async fn take_up(self, task: tasks::Model) -> Result<Ended> {
        let (request, route) =
            (serde_json::from_str::<Request>(&task.request), serde_json::from_str::<Route>(&task.conversation));
        let (Ok(mut request), Ok(route), Some(progress)) = (request, route, task.progress()) else {
            self.gate.stop_task(&task, &postern_store::Actor::named("Postern")).await?;
            return Ok(self.dropped("unreadable".to_owned()));
        };
        self.follow_move(&mut request).await?;
        if self.has_left(request.event()).await {
            self.gate.stop_task(&task, &postern_store::Actor::named("Postern")).await?;
            return Ok(self.dropped("left_the_chat".to_owned()));
        }
        Run::new(self, task, request, progress, route.address().clone()).finish(None).await
    }

    /// `everyone`, and a grant to a person, hold for someone who is no longer there. Only a definite no counts.
    async fn has_left(self, event: &Event) -> bool {
        let is_person = event.sender.id.is_user() && !event.sender.bot;
        let Some(place) = Place::of(event).filter(|place| is_person && place.chat != Id::DiscordGroupDms) else {
            return false;
        };
        let membership = LookUp::MemberOf(place.chat);
        timeout(LONGEST_LOOK_UP, self.bot.api.look_up(&membership, event.sender.id)).await == Ok(Ok(false))
    }

    /// A request's group may have become a supergroup.
    pub(crate) async fn follow_move(self, request: &mut Request) -> Result<()> {
        if let Some(chat) =
            request.last.message.event.chat.as_mut().filter(|chat| matches!(chat.id, Id::TelegramChat(_)))
            && let Some(id) =
                self.gate.store.moved_to(&self.bot.row, &chat.id.to_string()).await?.and_then(|id| id.parse().ok())
        {
            (chat.id, request.last.message.address) = (id, address_in(id));
            request.last.message.event.message_id.clear();
        }
        Ok(())
    }

    /// Where no thread can be opened, the answer goes where it was asked.
    async fn open_thread(self, message: &Message) -> Option<Address> {
        if message.event.chat.is_none() || message.event.thread.is_some() || message.event.message_id.is_empty() {
            return None;
        }
        let opened = timeout(LONGEST_THREAD_CALL, self.bot.api.open_thread(message, &message.body)).await.ok()?;
        opened.inspect_err(|error| self.gate.note_incident(self.bot, "thread_failed", &error.to_string())).ok()?
    }

    /// The end of a turn that leaves nothing, for this reason.
    pub fn dropped(self, reason: String) -> Ended {
        Finish { ending: Ending::Dropped(reason), ..self.idle().finish }.into()
    }

    fn idle(self) -> Ended {
        Finish { conversation: self.queue.to_owned(), ..Finish::default() }.into()
    }
}

pub(crate) fn place_of(event: &Event) -> String {
    let Some(chat) = &event.chat else { return "a DM".to_owned() };
    let channel = event.channel.as_ref().filter(|channel| !channel.name.is_empty());
    let channel = channel.map(|channel| format!("#{} in ", channel.name)).unwrap_or_default();
    format!("{channel}{} ({})", chat.name, chat.id).trim_start().to_owned()
}
