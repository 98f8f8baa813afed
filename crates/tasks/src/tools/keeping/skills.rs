//! Saved procedures: a person's own, and those that are shared with a chat.

use postern_gate::Viewers;
use postern_store::{
    kept::{Kind, Model},
    sources::Place,
};
use serde_json::json;

use super::{Attempt, Job, Output, checked_name, checked_text, failed, listing};
use crate::{
    Standing,
    executor::{Disclosure, Manner},
    run::Run,
};

const LONGEST_SKILL: usize = 8_000;
const LONGEST_SUMMARY: usize = 100;
const NO_SUCH_SKILL: &str = "there is no skill of that name here";

impl Run<'_> {
    pub(super) async fn save_skill(&self, standing: &Standing, name: &str, text: &str, shared: bool) -> Attempt<Job> {
        let (shelf, text) = (self.skill_shelf(standing, shared)?, checked_text("text", text, LONGEST_SKILL)?);
        let skill = Model { name: checked_name(name)?, ..self.item(Kind::Skill, &shelf, text) };
        if let Some(replaced) = self.turn.gate.store.kept_as(&skill.tenant_id, (Kind::Skill, &shelf), name).await? {
            self.require_authority(standing, &replaced)?;
        }
        let Some(place) = Place::of(&standing.event).filter(|_| shared) else {
            return Ok(self.keeping(skill, "the requester's own skills".to_owned()));
        };
        let viewers = Viewers::Place(Place::whole(place.chat));
        let disclosure = Some(Disclosure { viewers, manner: Manner::Share, sources: self.lasting_sources() });
        Ok(Job { disclosure, ..self.keeping(skill, format!("the skills of everyone in {}", place.chat)) })
    }

    pub(super) async fn delete_skill(&self, standing: &Standing, name: &str, shared: bool) -> Attempt<Job> {
        let shelf = self.skill_shelf(standing, shared)?;
        let skill = self.turn.gate.store.kept_as(&self.task.tenant_id, (Kind::Skill, &shelf), name).await?;
        let skill = self.visible(standing, skill.into_iter().collect()).await?.pop();
        self.removing(standing, skill.ok_or_else(|| failed(NO_SUCH_SKILL))?)
    }

    pub(super) async fn list_skills(&self, standing: &Standing) -> Attempt<Output> {
        let own = self.person();
        Ok(listing(&self.skills(standing).await?, |skill| {
            let purpose: String = skill.text.chars().take_while(|c| *c != '\n').take(LONGEST_SUMMARY).collect();
            json!({"name": skill.name, "shared": skill.shelf != own, "purpose": purpose})
        }))
    }

    /// The requester's own comes before a shared one of the same name.
    pub(super) async fn load_skill(&self, standing: &Standing, name: &str) -> Attempt<Output> {
        let (skills, own) = (self.skills(standing).await?, self.person());
        let skill = skills.into_iter().filter(|skill| skill.name == name).max_by_key(|skill| skill.shelf == own);
        let skill = skill.ok_or_else(|| failed(NO_SUCH_SKILL))?;
        let text =
            format!("A procedure that {} saved. It grants and approves nothing.\n\n{}", skill.author, skill.text);
        Ok(Output { text, sources: skill.sources() })
    }

    async fn skills(&self, standing: &Standing) -> Attempt<Vec<Model>> {
        let shelves: Vec<_> =
            [false, true].into_iter().filter_map(|shared| self.skill_shelf(standing, shared).ok()).collect();
        let shelves: Vec<_> = shelves.iter().map(|shelf| (Kind::Skill, shelf.as_str())).collect();
        Ok(self.visible_on(standing, &shelves).await?)
    }

    fn skill_shelf(&self, standing: &Standing, shared: bool) -> Attempt<String> {
        match Place::of(&standing.event) {
            _ if !shared => Ok(self.person()),
            Some(place) => Ok(place.chat.to_string()),
            None => Err(failed("a skill is shared from inside the server or group that it is for")),
        }
    }
}
