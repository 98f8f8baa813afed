//! Lines of memory, private facts, preferences and documents.

use postern_policy::Id;
use postern_store::{
    kept::{Kind, Model},
    sources::{Source, Sources},
};
use serde_json::json;

use super::{Attempt, Job, Output, catalog::Preference, checked_text, failed, listing};
use crate::{Standing, recall::citation, run::Run};

const LONGEST_MEMORY: usize = 1_000;
const LONGEST_NICKNAME: usize = 32;
const TONES: [&str; 5] = ["formal", "casual", "brief", "detailed", "playful"];
/// How many memories a search looks at, and how many it gives.
const CANDIDATES: u64 = 100;
const MOST_MEMORIES: usize = 20;
const MOST_PASSAGES: u64 = 8;

impl Run<'_> {
    pub(super) fn remember(&self, standing: &Standing, text: &str, private: bool, about: Option<Id>) -> Attempt<Job> {
        let (text, person) = (checked_text("text", text, LONGEST_MEMORY)?, self.person());
        if private {
            let mut sources = self.lasting_sources();
            sources.insert(Source::Person(person.clone()));
            let fact = Model { sources: postern_gate::to_json(&sources), ..self.item(Kind::Fact, &person, text) };
            return Ok(self.keeping(fact, "the requester's private facts".to_owned()));
        }
        let line = self.memory(standing)?.write.as_ref();
        let line =
            line.ok_or_else(|| failed("this agent writes no line of memory; it can keep only `private` facts"))?;
        let memory = self.item(Kind::Memory, line, text);
        let name = about.map_or_else(|| memory.id.clone(), |about| format!("{about}/{}", memory.id));
        let readers = self.room(standing).map_or("the requester alone", |_| "those who can read this place");
        Ok(self.keeping(Model { name, ..memory }, format!("the line of memory {line}, for {readers}")))
    }

    /// A preference has no sources, so its value must have no room for a secret.
    pub(super) fn set_preference(&self, preference: Preference, value: &str) -> Attempt<Job> {
        let is_letters =
            |part: &str, most| (2..=most).contains(&part.len()) && part.bytes().all(|it| it.is_ascii_alphabetic());
        let (name, fits, rule) = match preference {
            Preference::Language => {
                let (language, region) = value.split_once('-').unwrap_or((value, "XX"));
                (
                    "language",
                    is_letters(language, 3) && is_letters(region, 4),
                    "a tag such as `de` or `pt-BR`".to_owned(),
                )
            }
            Preference::Tone => ("tone", TONES.contains(&value), format!("one of {}", TONES.join(", "))),
            Preference::Name => {
                let mut said = self.request.messages().map(|message| message.body.to_lowercase());
                let is_theirs = said.any(|said| said.contains(&value.to_lowercase()));
                let is_short =
                    (1..=LONGEST_NICKNAME).contains(&value.chars().count()) && !value.contains(postern_gate::is_hidden);
                (
                    "name",
                    is_theirs && is_short,
                    format!("up to {LONGEST_NICKNAME} characters out of the requester's own message"),
                )
            }
        };
        if !fits {
            return Err(failed(format!("a {name} is {rule}")));
        }
        let item = Model::new(&self.task.tenant_id, Kind::Preference, &self.person(), value, &Sources::new());
        let item = Model { name: name.to_owned(), author: self.task.requester.clone(), ..item };
        Ok(self.keeping(item, "the requester's preferences, which hold in groups too".to_owned()))
    }

    pub(super) async fn forget_memory(&self, standing: &Standing, id: &str) -> Attempt<Job> {
        let (memory, person) = (self.memory(standing)?, self.person());
        let line = memory.write.iter().map(|line| (Kind::Memory, line.as_str()));
        let shelves: Vec<_> = line.chain([(Kind::Fact, person.as_str())]).collect();
        let most = Kind::Memory.most_on_a_shelf() + Kind::Fact.most_on_a_shelf();
        let mut named = self.turn.gate.store.kept_on(&self.task.tenant_id, &shelves, most).await?;
        named.retain(|item| item.short_id() == id);
        let item = self.visible(standing, named).await?.pop();
        self.removing(standing, item.ok_or_else(|| failed("no memory that this agent can change here has that id"))?)
    }

    pub(super) async fn search_memory(&self, standing: &Standing, query: Option<&str>) -> Attempt<Output> {
        let (store, tenant, person) = (&self.turn.gate.store, &self.task.tenant_id, self.person());
        let shelves = Self::memory_shelves(self.memory(standing)?, &person);
        let found = match query.filter(|query| !query.trim().is_empty()) {
            Some(query) => store.search_kept(tenant, &shelves, query, CANDIDATES).await?,
            None => store.kept_on(tenant, &shelves, CANDIDATES).await?,
        };
        let mut found = self.visible(standing, found).await?;
        found.truncate(MOST_MEMORIES);
        Ok(listing(
            &found,
            |item| json!({"id": item.short_id(), "private": item.kind == Kind::Fact, "text": item.text}),
        ))
    }

    pub(super) async fn search_knowledge(&self, standing: &Standing, query: &str) -> Attempt<Output> {
        let collections = Self::collections(self.memory(standing)?);
        let found = self.turn.gate.store.search_kept(&self.task.tenant_id, &collections, query, MOST_PASSAGES).await?;
        Ok(listing(
            &self.visible(standing, found).await?,
            |item| json!({"document": citation(item), "text": item.text}),
        ))
    }
}
