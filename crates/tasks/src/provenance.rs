//! What a task has read, and so what everything that it makes came from.

use postern_gate::{Audience, Result, Viewers, origin_of, person_of, to_json};
use postern_store::{
    Actor, kept,
    sources::{self, Place, Source, Sources},
    tasks::Step,
};
use serde_json::{Value, json};

use crate::{Standing, echo::Echoes, ending::Halt, run::Run};

const WITHDRAWN: &str = "Something that I was using has been deleted, or is no longer open to you here, so I have \
    stopped. Whatever I had already done stands.";

/// The texts that a prompt holds besides the task's own steps, each with its sources.
#[derive(Default)]
pub(crate) struct Given(Vec<(String, Sources)>);

impl Given {
    pub(crate) fn add(&mut self, text: &str, sources: Sources) {
        self.0.push((text.to_owned(), sources));
    }

    pub(crate) fn sources(&self) -> Sources {
        self.0.iter().flat_map(|(_, sources)| sources).cloned().collect()
    }
}

impl Run<'_> {
    /// The requester, and those who see this task's answer.
    pub(crate) fn audience<'s>(&'s self, standing: &'s Standing) -> Result<Audience<'s>> {
        self.audience_of(standing, self.room(standing).map_or(Viewers::Reader, Viewers::Place))
    }

    /// Where it answers, if others see that.
    pub(crate) fn room(&self, standing: &Standing) -> Option<Place> {
        Place::of(&standing.event).filter(|_| !self.request.is_private())
    }

    pub(crate) fn audience_of<'s>(&'s self, standing: &'s Standing, viewers: Viewers) -> Result<Audience<'s>> {
        Ok(self.turn.gate.audience(self.turn.bot, standing.policy()?, self.requester(standing), viewers))
    }

    /// The requester, as sources and shelves name them.
    pub(crate) fn person(&self) -> String {
        person_of(self.request.event(), &self.request.last.message.address)
    }

    /// The conversation in which it was asked, as a source.
    pub(crate) fn origin(&self) -> Source {
        origin_of(&self.request.last.message)
    }

    /// The sources of what outlasts the task. The request itself counts too, and privacy that it asked for.
    pub(crate) fn lasting_sources(&self) -> Sources {
        let private = self.request.is_private().then(|| Source::Person(self.person()));
        self.progress.sources.iter().cloned().chain([self.origin()]).chain(private).collect()
    }

    /// What an answer drew on outside its own conversation, whose deletions the store follows by itself.
    pub(crate) fn foreign_sources(&self) -> Sources {
        let origin = self.origin();
        let is_foreign = |source: &&Source| **source != origin && !source.is_message_of(&self.task.conversation);
        self.progress.sources.iter().filter(is_foreign).chain(&self.progress.deleted).cloned().collect()
    }

    /// Takes on the sources of a step that was written in sight of `given`. All of those texts limit who may see
    /// it, but it goes only with those that it echoes, or any deleted aside would take all later work along.
    pub(crate) fn inherit(&mut self, standing: &Standing, given: Given, step: &postern_agent::Step) {
        let written = step.calls.iter().flat_map(|call| strings_in(&call.arguments)).chain([step.text.as_str()]);
        let (echoes, room, origin) = (self.echoes_in(written), self.room(standing), self.origin());
        // Most turns only talk, and leave nothing but lines, which follow their own conversation's deletions anyway.
        let only_talks = step.calls.is_empty() && self.progress.calls().next().is_none() && !self.request.is_private();
        let is_own = |source: &Source| *source == origin || source.is_message_of(&self.task.conversation);
        for (text, sources) in given.0 {
            let is_echoed = !(only_talks && sources.iter().all(is_own)) && echoes.repeat(&text);
            self.progress.sources.extend(sources.into_iter().filter_map(|source| match (source, room) {
                (source, _) if is_echoed => Some(source),
                (Source::Thing(_) | Source::Confided(_), _) => None,
                // Another channel gets into a room's prompt only while the whole guild can read it.
                (Source::Place(place), Some(room)) if ![room, Place { thread: None, ..room }].contains(&place) => {
                    Some(Source::Place(Place::whole(place.chat)))
                }
                (source, _) => Some(source),
            }));
        }
    }

    /// An item's sources, less the memories that a search listed and that it does not echo. Otherwise a correction
    /// would be forgotten along with what it corrects.
    pub(crate) async fn without_unrelated_memories(&self, item: &kept::Model) -> Result<Sources> {
        let (mut sources, echoes) = (sources::read(Some(&item.sources)), self.echoes_in([item.text.as_str()]));
        let (mut unrelated, mut related) = (Sources::new(), self.request.sources());
        for read in self.turn.gate.store.memories_among(&item.tenant_id, &sources).await? {
            if echoes.repeat(&read.text) { &mut related } else { &mut unrelated }.extend(read.sources());
        }
        sources.retain(|source| source.thing().is_none() || related.contains(source) || !unrelated.contains(source));
        Ok(sources)
    }

    /// A steer, and a typed answer to a card, are messages that can be deleted too.
    pub(crate) fn note_what_people_added(&mut self) {
        // A message's key ends in its id.
        let answers = self.cards.iter().filter_map(|card| {
            Some(Source::message(card.conversation.as_ref()?, card.answered_in.as_ref()?.rsplit(':').next()?))
        });
        let added = self.task.steering_sources().chain(answers);
        self.progress.sources.extend(added.filter(|source| !self.progress.deleted.contains(source)));
    }

    fn echoes_in<'t>(&'t self, written: impl IntoIterator<Item = &'t str>) -> Echoes {
        Echoes::new(written, self.request.messages().map(|message| message.body.as_str()))
    }

    /// Lets the task go on after it has deleted a source. Its answer may repeat that, and so stays out of the history.
    pub(crate) fn outlive(&mut self, standing: &Standing, deleted: Source) {
        let Some(deleted) = self.progress.sources.take(&deleted) else { return };
        // A channel that is gone can't say who might read it.
        if let Source::Place(place) = &deleted {
            let private = self.room(standing).is_none().then(|| Source::Person(self.person()));
            self.progress.sources.extend([Source::Place(Place::whole(place.chat))].into_iter().chain(private));
        }
        self.progress.deleted.insert(deleted);
    }

    /// How the task ends, if one of its own sources has closed. A platform that does not answer only interrupts it.
    pub(crate) async fn check_sources(&mut self, standing: &Standing) -> Result<Option<Halt>> {
        let mut audience = self.audience(standing)?;
        let barred = audience.bars(&self.progress.sources).await?;
        if barred.is_empty() {
            Ok(None)
        } else if audience.only_doubts(&barred) {
            Ok(Some(Halt::Failed("lookup_failed", "the platform did not say who can read a task's source".to_owned())))
        } else {
            self.abandon(&barred).await.map(Some)
        }
    }

    /// Ends a task that stands on sources which are `barred` now, and blots out what it made of them.
    async fn abandon(&mut self, barred: &Sources) -> Result<Halt> {
        self.turn.gate.stop_task(&self.task, &Actor::named("Postern")).await?;
        self.progress.delegations.clear();
        for step in &mut self.progress.steps {
            if let Step::Agent { text, calls } = step {
                text.clear();
                calls.iter_mut().for_each(|call| (call.arguments, call.result) = (json!({}), String::new()));
            }
        }
        let asked = self.request.sources();
        let is_taken_back = !asked.is_empty() && asked.is_subset(barred);
        Ok(Halt::Withdrawn((!is_taken_back).then(|| WITHDRAWN.to_owned())))
    }
}

impl crate::Request {
    /// Its messages, as things that can be deleted.
    pub(crate) fn sources(&self) -> Sources {
        let posted = self.messages().filter(|message| !message.event.message_id.is_empty());
        posted.map(|message| Source::message(&to_json(&message.address), &message.event.message_id)).collect()
    }
}

fn strings_in(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings_in).collect(),
        Value::Object(fields) => fields.values().flat_map(strings_in).collect(),
        _ => Vec::new(),
    }
}
