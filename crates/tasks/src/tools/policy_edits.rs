//! Changing the policy from a chat. It is an ordinary revision, with the requester as its author.

use postern_chat::tools::ActionError;
use postern_gate::{Draft, GateError, Publication, Result, actor_of};
use postern_policy::{Change, edit::Edit};
use serde_json::{Value, json};

use super::{Job, Work, own::Edits};
use crate::{Standing, run::Run};

/// Fields that hold prose, in which a `@word` is no person.
const PROSE: [&str; 5] = ["note", "title", "prompt", "decline", "mention_patterns"];

impl Run<'_> {
    pub(super) async fn prepare_edit(
        &self,
        standing: &Standing,
        asked: &Edits,
        widen: bool,
    ) -> Result<Result<Job, ActionError>> {
        let failed = |cause: String| Ok(Err(ActionError::Failed(cause)));
        let (mut edits, mut subject) = (json!(asked.edits), Vec::new());
        let mut usernames = Vec::new();
        find_usernames(&mut edits, &mut usernames);
        for username in usernames {
            match self.turn.gate.person_named(&self.turn.bot.row, username).await? {
                Ok(id) => subject.push(format!("{} is {id}", std::mem::replace(username, id.to_string()))),
                Err(cause) => return failed(cause),
            }
        }
        let draft = match serde_json::from_value::<Vec<Edit>>(edits) {
            Ok(edits) => Draft { text: None, edits },
            Err(error) => return failed(format!("`edits`: {error}")),
        };
        let review = match self.turn.gate.review(&self.task.tenant_id, draft.clone()).await {
            Ok(review) => review,
            Err(GateError::Edit(error)) => return failed(error.to_string()),
            Err(error) => return Err(error),
        };
        let Some(diff) = review.diff.filter(|_| review.problems.is_empty()) else {
            return failed(GateError::Invalid(review.problems).to_string());
        };
        if !review.failing_tests.is_empty() {
            return failed(GateError::TestsFail(review.failing_tests).to_string());
        }
        let opens = listed("Opens", &diff.widenings);
        if diff.widens && !widen {
            return Ok(Err(ActionError::Forbidden(format!(
                "this widens access, so it takes `access_widen`. {}",
                opens.join(" ")
            ))));
        }
        // They are part of what is approved: if they differ by the time it runs, it is asked again.
        subject.extend(opens.into_iter().chain(listed("Closes", &diff.narrowings)));
        let summary = asked.summary.as_deref().unwrap_or("Changed from a chat").chars().take(200).collect();
        let publication = Publication { draft, base: Some(standing.head.number), widen, summary };
        Ok(Ok(Job { subject, ..Job::new(Work::Edit(publication), "policy".to_owned()) }))
    }

    pub(super) async fn edit_policy(
        &self,
        standing: &Standing,
        publication: &Publication,
    ) -> Result<String, ActionError> {
        let actor = actor_of(&standing.event, &self.task.requester_name);
        match self.turn.gate.publish(&self.task.tenant_id, publication.clone(), &actor).await {
            Ok(published) => {
                let changes =
                    [listed("Opens", &published.diff.widenings), listed("Closes", &published.diff.narrowings)];
                Ok(json!({"revision": published.revision, "changes": changes.concat()}).to_string())
            }
            Err(GateError::Store(_)) => Err(ActionError::Unknown("the database failed".to_owned())),
            Err(error) => Err(ActionError::Failed(error.to_string())),
        }
    }
}

fn listed(verb: &str, changes: &[Change]) -> Vec<String> {
    changes.iter().map(|change| format!("{verb}: {}", change.summary)).collect()
}

/// Collects each string that is a `@username` and nothing else.
fn find_usernames<'v>(value: &'v mut Value, found: &mut Vec<&'v mut String>) {
    match value {
        Value::String(text) if text.starts_with('@') && !text.contains(char::is_whitespace) => found.push(text),
        Value::Array(items) => items.iter_mut().for_each(|item| find_usernames(item, found)),
        Value::Object(fields) => {
            let sets = fields.get("path").and_then(|path| path.as_array()?.last()?.as_str());
            let sets_prose = sets.is_some_and(|field| PROSE.contains(&field));
            let is_prose = |key: &str| PROSE.contains(&key) || (sets_prose && key == "value");
            fields.iter_mut().filter(|(key, _)| !is_prose(key)).for_each(|(_, field)| find_usernames(field, found));
        }
        _ => {}
    }
}
