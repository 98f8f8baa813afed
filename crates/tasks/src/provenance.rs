//! What a task has read, and so what everything that it makes came from.

use std::collections::BTreeSet;

use postern_gate::{Audience, Result, Viewers, origin_of, person_of, to_json};
use postern_store::{
    Actor,
    sources::{Place, Source, Sources},
    tasks::Step,
};
use serde_json::{Value, json};

use crate::{Standing, ending::Halt, run::Run};

/// Two texts echo each other if words of theirs share this many characters in a row, or share a number of three.
const ECHO: usize = 5;
const SHORTEST_NUMBER: usize = 3;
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

    /// The sources of a step that was written in sight of these texts. All of them limit who may see it. It goes
    /// with the deletion only of those that it echoes, or any deleted aside would take all later work along.
    pub(crate) fn behind(&self, step: &postern_agent::Step) -> Sources {
        let written = step.calls.iter().flat_map(|call| strings_in(&call.arguments)).chain([step.text.as_str()]);
        let written: BTreeSet<_> = written.flat_map(marks).collect();
        let inherited = self.0.iter().flat_map(|(text, sources)| {
            let is_echoed = marks(text).any(|mark| written.contains(&mark));
            sources.iter().filter(move |source| is_echoed || source.thing().is_none())
        });
        inherited.cloned().collect()
    }
}

impl Run<'_> {
    /// The requester, and those who see this task's answer.
    pub(crate) fn audience<'s>(&'s self, standing: &'s Standing) -> Result<Audience<'s>> {
        let room = Place::of(&standing.event).filter(|_| !self.request.is_private());
        self.audience_of(standing, room.map_or(Viewers::Reader, Viewers::Place))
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
        let (origin, own) = (self.origin(), Source::message(&self.task.conversation, ""));
        let is_own = |source: &Source| source.thing().zip(own.thing()).is_some_and(|(it, own)| it.starts_with(own));
        self.progress
            .sources
            .iter()
            .filter(|source| **source != origin && !is_own(source))
            .chain(&self.progress.deleted)
            .cloned()
            .collect()
    }

    /// Lets the task go on after it has deleted a thing. Its answer may repeat that, and so stays out of the history.
    pub(crate) async fn outlive(&mut self, deleted: Source) {
        self.progress.deleted.extend(self.progress.sources.take(&deleted));
        self.turn.gate.note_withdrawal(&self.task.tenant_id).await;
    }

    /// Ends a task that stands on sources which are `barred` now, and blots out what it made of them.
    pub(crate) async fn abandon(&mut self, barred: &Sources) -> Result<Halt> {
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

/// The runs of characters by which an echo of `text` is known.
fn marks(text: &str) -> impl Iterator<Item = Vec<char>> {
    text.split(|c: char| !c.is_alphanumeric()).flat_map(|word| {
        let word: Vec<_> = word.chars().flat_map(char::to_lowercase).collect();
        let is_short_number = (SHORTEST_NUMBER..ECHO).contains(&word.len()) && word.iter().any(|c| c.is_numeric());
        word.windows(if is_short_number { word.len() } else { ECHO }).map(<[char]>::to_vec).collect::<Vec<_>>()
    })
}

fn strings_in(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings_in).collect(),
        Value::Object(fields) => fields.values().flat_map(strings_in).collect(),
        _ => Vec::new(),
    }
}
