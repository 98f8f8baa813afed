//! What agents keep, and work that they hand on. No tool here decides who may see what: each item is made with its
//! task's sources, and found only through its reader's audience.

mod agents;
mod catalog;
mod contexts;
mod memory;
mod schedules;
mod skills;

use postern_gate::{Result, to_json};
use postern_policy::Tier;
use postern_store::{
    kept::{Kept, Kind, Model, Shelves},
    sources::Source,
};
use serde::Deserialize;
use serde_json::{Value, json};

pub(super) use self::catalog::Keeping;
use super::{Attempt, Job, Output, Work, failed, forbidden, lock_here};
use crate::{Standing, run::Run};

const LONGEST_NAME: usize = 64;

impl Run<'_> {
    /// Each tool with its capability, less those that have nothing to work on.
    pub(super) fn keeping_tools(
        &self,
        standing: &Standing,
    ) -> Result<impl Iterator<Item = (&'static str, &'static str)>> {
        let has_documents = !self.memory(standing)?.recall.is_empty();
        let has_peers = standing.policy()?.document().agents.len() > 1;
        Ok(catalog::TOOLS.iter().copied().filter(move |(name, _)| match *name {
            "search_knowledge" => has_documents,
            "call_agent" => has_peers,
            _ => true,
        }))
    }

    pub(super) async fn prepare_keeping(&self, standing: &Standing, name: &str, arguments: &Value) -> Attempt<Job> {
        let keeping = serde_json::from_value(json!({"tool": name, "arguments": arguments}));
        Ok(match keeping.map_err(|error| failed(error.to_string()))? {
            Keeping::Remember { text, private, about } => self.remember(standing, &text, private, about)?,
            Keeping::SetPreference { preference, value } => self.set_preference(preference, value.trim())?,
            Keeping::ForgetMemory { id } => self.forget_memory(standing, &id).await?,
            Keeping::SaveSkill { name, text, shared } => self.save_skill(standing, &name, &text, shared).await?,
            Keeping::DeleteSkill { name, shared } => self.delete_skill(standing, &name, shared).await?,
            Keeping::WriteFile { name, text } => {
                let file = Model { name: checked_name(&name)?, ..self.item(Kind::File, &self.task.id, &text) };
                self.keeping(Model { task_id: Some(self.task.id.clone()), ..file }, "this task's files".to_owned())
            }
            Keeping::CreateSchedule { prompt, cron, at, time_zone } => {
                self.create_schedule(standing, &prompt, (cron, at), &time_zone).await?
            }
            Keeping::CancelSchedule { id } => self.cancel_schedule(standing, &id).await?,
            Keeping::CallAgent { agent, request } => self.call_agent(standing, agent, request)?,
            Keeping::StartAgent { instructions, request, capabilities } => {
                self.start_agent(instructions, request, capabilities)?
            }
            Keeping::BindContext { name, key } => self.bind_context(standing, name, &key.unwrap_or_default()).await?,
            Keeping::UnbindContext { name } => self.unbind_context(&name).await?,
            read => Job::new(Work::Fetch(read), String::new()),
        })
    }

    pub(super) async fn fetch(&self, standing: &Standing, keeping: &Keeping) -> Attempt<Output> {
        let files = [(Kind::File, self.task.id.as_str())];
        match keeping {
            Keeping::SearchHistory { query, chat } => self.search_history(standing, query, *chat).await,
            Keeping::SearchMemory { query } => self.search_memory(standing, query.as_deref()).await,
            Keeping::SearchKnowledge { query } => self.search_knowledge(standing, query).await,
            Keeping::ListSkills {} => self.list_skills(standing).await,
            Keeping::LoadSkill { name } => self.load_skill(standing, name).await,
            Keeping::ListFiles {} => {
                let show = |file: &Model| json!({"name": file.name, "bytes": file.text.len()});
                Ok(listing(&self.visible_on(standing, &files).await?, show))
            }
            Keeping::ReadFile { name } => {
                let file = self.visible_on(standing, &files).await?.into_iter().find(|file| file.name == *name);
                let file = file.ok_or_else(|| failed("this task has no file of that name"))?;
                Ok(Output { sources: file.sources(), text: file.text })
            }
            Keeping::ListSchedules {} => self.list_schedules(standing).await,
            _ => Err(failed("this tool reads nothing")),
        }
    }

    pub(super) async fn keep(&self, item: &Model) -> Attempt<Output> {
        let named =
            if [Kind::Memory, Kind::Fact, Kind::Schedule].contains(&item.kind) { item.short_id() } else { &item.name };
        let sources = self.without_unrelated_memories(item).await?;
        let is_private = item.kind == Kind::Memory && sources.contains(&Source::Person(self.person()));
        let reach = if is_private { " It was said in private, so only the requester will get it." } else { "" };
        match self.turn.gate.store.keep(&Model { sources: to_json(&sources), ..item.clone() }).await? {
            Kept::Yes => Ok(format!("Kept, as `{named}`.{reach}").into()),
            Kept::ShelfFull => {
                Err(failed(format!("{} are kept there already; one has to go first", item.kind.most_on_a_shelf())))
            }
            Kept::SourceGone => Err(failed("something that it was made from has been deleted")),
        }
    }

    pub(super) async fn forget(&self, item: &Model) -> Attempt<Output> {
        let (gate, tenant) = (self.turn.gate, &self.task.tenant_id);
        match item.kind {
            Kind::Schedule => gate.store.end_schedule(tenant, &item.id).await?,
            _ => drop(gate.store.forget(tenant, &item.id).await?),
        }
        Ok("It is gone.".to_owned().into())
    }

    /// A new item of the requester's, with all that the task has drawn on.
    pub(super) fn item(&self, kind: Kind, shelf: &str, text: &str) -> Model {
        Model {
            author: self.task.requester.clone(),
            ..Model::new(&self.task.tenant_id, kind, shelf, text, &self.lasting_sources())
        }
    }

    /// `whereto` is for whoever approves.
    fn keeping(&self, item: Model, whereto: String) -> Job {
        Job { subject: vec![whereto], ..Job::new(Work::Keep(Box::new(item)), lock_here(self.request.event())) }
    }

    /// An item is its author's to remove or replace, and an owner's.
    fn removing(&self, standing: &Standing, item: Model) -> Attempt<Job> {
        self.require_authority(standing, &item)?;
        let subject = vec![format!("the {} {}", item.kind.name(), item.short_id())];
        Ok(Job { subject, ..Job::new(Work::Forget(Box::new(item)), lock_here(&standing.event)) })
    }

    pub(super) fn require_authority(&self, standing: &Standing, item: &Model) -> Attempt<()> {
        let may = item.author == self.task.requester || self.present_tier(&standing.ruling()?) == Some(Tier::Owner);
        may.then_some(()).ok_or_else(|| forbidden("someone else made that; only they or an owner may change it"))
    }

    async fn visible(&self, standing: &Standing, items: Vec<Model>) -> Result<Vec<Model>> {
        Ok(self.audience(standing)?.sift(items, Model::sources).await?.into_iter().map(|(item, _)| item).collect())
    }

    async fn visible_on(&self, standing: &Standing, shelves: &Shelves<'_>) -> Result<Vec<Model>> {
        let most = shelves.iter().map(|(kind, _)| kind.most_on_a_shelf()).sum();
        self.visible(standing, self.turn.gate.store.kept_on(&self.task.tenant_id, shelves, most).await?).await
    }
}

/// Whether a call holds a private fact.
pub(crate) fn confides(tool: &str, arguments: &Value) -> bool {
    matches!(
        Keeping::deserialize(json!({"tool": tool, "arguments": arguments})),
        Ok(Keeping::Remember { private: true, .. })
    )
}

fn listing(items: &[Model], show: impl Fn(&Model) -> Value) -> Output {
    Output {
        text: items.iter().map(show).collect::<Value>().to_string(),
        sources: items.iter().flat_map(Model::sources).collect(),
    }
}

fn checked_name(name: &str) -> Attempt<String> {
    let is_plain =
        name.chars().all(|c| c.is_alphanumeric() || "-_. ".contains(c)) && name.trim_matches(['.', ' ']) == name;
    let fits = is_plain && (1..=LONGEST_NAME).contains(&name.chars().count());
    let rule = || {
        failed(format!("a name has 1 to {LONGEST_NAME} letters and digits, with `-`, `_`, `.` or spaces between them"))
    };
    fits.then(|| name.to_owned()).ok_or_else(rule)
}

fn checked_text<'t>(field: &str, text: &'t str, longest: usize) -> Attempt<&'t str> {
    let fits = (1..=longest).contains(&text.trim().chars().count());
    fits.then(|| text.trim()).ok_or_else(|| failed(format!("`{field}` has 1 to {longest} characters")))
}
