//! Checks the real destination of whatever leaves a task, other than its answer.

use postern_chat::tools::Requester;
use postern_gate::{Result, Viewers, to_json};
use postern_policy::{Event, Id, Verdict};
use postern_store::sources::{Place, Source, Sources};

use crate::{Standing, run::Run, tools::Job};

const NOT_THERE: &str = "Refused: this conversation holds text that not everyone there may see, so nothing that is \
    written in it can go there. The requester may ask in that place, or in a DM after `/new`.";
const NOT_SHARED: &str = "Refused: this task has used something private or restricted, so nothing made in it can be \
    shared with the whole chat.";

/// Who gets to see what a call holds.
pub(crate) struct Disclosure {
    pub(crate) viewers: Viewers,
    pub(crate) manner: Manner,
    /// Those that it has besides the task's.
    pub(crate) sources: Sources,
}

/// How much of a text a call shows, and so what its requester's approval of the exact words can excuse.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Manner {
    /// A name or a topic. Approval excuses the conversation in which it was asked for.
    Label,
    /// A message, poll, card or file. Approval excuses only what is the requester's own.
    Post,
    /// Something kept for others to use. Nothing excuses it.
    Share,
}

impl Run<'_> {
    /// What is left of the policy's `verdict` once the call's destination is considered; or why it is refused.
    pub(super) async fn verdict_on_disclosure(
        &self,
        standing: &Standing,
        job: &Job,
        verdict: Verdict,
    ) -> Result<Result<Verdict, &'static str>> {
        let Some(Disclosure { viewers, manner, sources }) = &job.disclosure else { return Ok(Ok(verdict)) };
        let all = self.progress.sources.union(sources).cloned().collect();
        let mut barred = self.audience_of(standing, *viewers)?.bars(&all).await?;
        let (own, origin) = (Source::Person(self.person()), self.origin());
        if barred.remove(&Source::Confided(self.person())) {
            barred.insert(own.clone());
        }
        Ok(match manner {
            _ if barred.is_empty() => Ok(verdict),
            Manner::Label if barred.iter().all(|it| [&own, &origin].contains(&it)) => Ok(verdict.min(Verdict::Ask)),
            // Under `review` it is an owner who approves, and it is not theirs to give away.
            Manner::Post if verdict > Verdict::Review && barred.iter().all(|it| *it == own) => Ok(Verdict::Ask),
            Manner::Label | Manner::Post => Err(NOT_THERE),
            Manner::Share => Err(NOT_SHARED),
        })
    }

    /// Whether a card of this task may be shown in the approvals chat, which is an owner's DM or a room. That
    /// chat is told of the conversation that raised it, but of nothing else that it could not see.
    pub(crate) async fn may_show_in(&self, approvals: Id) -> Result<bool> {
        let own = [self.origin(), Source::Person(self.person())];
        let limiting = self.progress.sources.iter().filter(|source| source.thing().is_none() && !own.contains(source));
        let limiting: Sources = limiting.cloned().collect();
        if limiting.is_empty() {
            return Ok(true);
        }
        let (gate, bot, standing) =
            (self.turn.gate, self.turn.bot, Standing::of(self.turn, self.request.event()).await?);
        if approvals.is_user() {
            let Ok(address) = bot.address_of(approvals).await else { return Ok(false) };
            let owner = Requester { event: &Event::new(&self.task.bot, approvals), address: &address };
            return Ok(gate
                .audience(bot, standing.policy()?, owner, Viewers::Reader)
                .bars(&limiting)
                .await?
                .is_empty());
        }
        let room = if approvals.is_chat() {
            Some(Place::whole(approvals))
        } else {
            // Such a channel is often closed to the requester, so its guild is taken from the bot's own records.
            let chats = gate.store.chats(&bot.row).await?.into_iter();
            let mut holding =
                chats.filter(|chat| chat.channels.as_ref().is_some_and(|all| all.contains(&to_json(&approvals))));
            holding.find_map(|chat| Some(Place::new(chat.chat.parse().ok()?, Some(approvals), None)))
        };
        let viewers = room.map_or(Viewers::Anyone, Viewers::Place);
        Ok(self.audience_of(&standing, viewers)?.bars(&limiting).await?.is_empty())
    }
}
