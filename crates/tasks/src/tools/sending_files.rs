//! What `send_file` needs besides its platform: the task's file, and leave to read it.

use postern_chat::{File, tools::ActionError};
use postern_gate::Result;
use postern_policy::Verdict;
use postern_store::{
    digest,
    kept::{Kind, Model},
};

use super::{Job, Work};
use crate::{Standing, run::Run};

pub(super) const TOOL: &str = "send_file";

impl Run<'_> {
    /// A card for `messages:send` would not stand for an approval that reading needs.
    pub(super) fn may_read_files(&self, standing: &Standing) -> Result<bool> {
        Ok(!self.is_withheld(standing, "files:read")?
            && standing.verdict(self.policy_call(standing, "files:read", &[])?)? == Verdict::Allow)
    }

    /// Adds the sources of the file that a job sends, if it sends one. An approval holds for that content alone.
    pub(super) async fn with_file(&self, mut job: Job) -> Result<Job, ActionError> {
        if let Some(file) = self.file_of(&job).await? {
            let mark: String = digest(&file.text).chars().take(16).collect();
            job.subject.push(format!("{} bytes, with the digest {mark}", file.text.len()));
            job.disclosure.iter_mut().for_each(|disclosure| disclosure.sources.extend(file.sources()));
        }
        Ok(job)
    }

    /// The content that a job sends.
    pub(super) async fn upload_of(&self, job: &Job) -> Result<Option<File>, ActionError> {
        let upload = |file: Model| File { media_type: "text/plain".to_owned(), bytes: file.text.into_bytes() };
        Ok(self.file_of(job).await?.map(upload))
    }

    async fn file_of(&self, job: &Job) -> Result<Option<Model>, ActionError> {
        let Work::Platform(act, _) = &job.work else { return Ok(None) };
        let postern_chat::tools::Action::SendFile { name } = &act.action else { return Ok(None) };
        let failed = |cause: &str| ActionError::Failed(cause.to_owned());
        match self.turn.gate.store.kept_as(&self.task.tenant_id, (Kind::File, &self.task.id), name).await {
            Ok(Some(file)) if file.text.is_empty() => Err(failed("that file is empty")),
            Ok(Some(file)) => Ok(Some(file)),
            Ok(None) => Err(failed("this task has no file of that name")),
            Err(_) => Err(failed("Postern could not reach its own records")),
        }
    }
}
