//! The commands for a policy that is kept in git and published to a server.

use std::path::{Path, PathBuf};

use clap::Args;
use postern_api::{Client, ClientError, Draft, TenantClient};
use serde_json::json;

use super::{
    files,
    report::{Exit, Outcome, Report},
};

#[derive(Args)]
pub struct Server {
    /// The server's address, like https://postern.example.com
    #[arg(long = "server", env = "POSTERN_SERVER", value_name = "URL")]
    origin: String,
    /// An API token, which also says which tenant is meant; prefer the variable, which other users cannot see
    #[arg(long, env = "POSTERN_TOKEN", hide_env_values = true)]
    token: String,
}

#[derive(Args)]
pub struct Push {
    /// The policy, or - for standard input
    file: PathBuf,
    /// Publish even if it opens something; the token must be an admin's
    #[arg(long)]
    widen: bool,
    /// Refuse unless this revision is the one in force, so that nobody's edit is overwritten
    #[arg(long, value_name = "REVISION")]
    base: Option<i64>,
    /// Say what publishing would do, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    server: Server,
}

impl Server {
    async fn tenant(&self) -> Outcome<TenantClient> {
        let token = self.token.trim();
        if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Report::error(Exit::Usage, "the token is empty, or holds a space or a stray character"));
        }
        let client = Client::with_token(self.origin.trim(), token).map_err(failure)?;
        match client.me().await.map_err(first_failure)?.tenants.as_slice() {
            [tenant] => Ok(client.tenant(&tenant.id)),
            _ => Err(Report::error(Exit::Failed, "the token belongs to no tenant; make a new one in the dashboard")),
        }
    }
}

pub async fn pull(server: &Server, path: Option<&Path>) -> Outcome {
    let policy = server.tenant().await?.policy().await.map_err(failure)?;
    let json = json!({ "revision": policy.revision, "text": policy.text });
    let mut report = match path.filter(|path| *path != "-") {
        Some(path) => files::write(path, &policy.text).map(|()| Report::new(json))?,
        None => Report::document(json, policy.text),
    };
    report.remark(format!("Pulled revision {}.", policy.revision));
    Ok(report)
}

impl Push {
    pub async fn run(self) -> Outcome {
        let text = files::read(&self.file)?;
        let tenant = self.server.tenant().await?;
        if self.dry_run { self.review(&tenant, text).await } else { self.publish(&tenant, &text).await }
    }

    async fn review(&self, tenant: &TenantClient, text: String) -> Outcome {
        let review = tenant.review(&Draft { text: Some(text), edits: Vec::new() }).await.map_err(failure)?;
        if let Some(base) = self.base.filter(|base| *base != review.base) {
            return Err(Report::error(Exit::Failed, format!("revision {} is in force, not {base}", review.base)));
        }
        let mut report = Report::new(json!(review));
        report.list_faults(&self.file, &review.problems, &review.failing_tests);
        report.list_warnings(&self.file, &review.warnings);
        if let Some(diff) = &review.diff {
            report.list_changes(&diff.widenings, &diff.narrowings);
            report.fail_if(diff.widens && !self.widen);
        }
        report.say(format!("Compared with revision {}. Nothing was published.", review.base));
        Ok(report)
    }

    async fn publish(&self, tenant: &TenantClient, text: &str) -> Outcome {
        // A pipeline pushes on every commit, and most commits leave the policy alone.
        let head = tenant.policy().await.map_err(failure)?;
        if head.text == text {
            let mut report = Report::new(json!({ "published": false, "revision": head.revision }));
            report.say(format!("This policy is already in force, as revision {}.", head.revision));
            return Ok(report);
        }
        let published = tenant.put_policy(text, self.base, self.widen).await.map_err(|error| self.refusal(error))?;
        let (revision, diff, warnings) = (published.revision, published.diff, published.warnings);
        let mut report =
            Report::new(json!({ "published": true, "revision": revision, "diff": diff, "warnings": warnings }));
        report.list_warnings(&self.file, &warnings);
        report.list_changes(&diff.widenings, &diff.narrowings);
        report.say(format!("Published revision {revision}."));
        Ok(report)
    }

    fn refusal(&self, error: ClientError) -> Box<Report> {
        let Some(problem) = error.problem() else { return failure(error) };
        let mut report = Report::new(json!({ "published": false, "refusal": problem }));
        report.list_faults(&self.file, &problem.problems, &problem.failing_tests);
        if !problem.widenings.is_empty() {
            report.list_changes(&problem.widenings, &problem.narrowings);
        }
        let is_itemised = !problem.problems.is_empty() || !problem.failing_tests.is_empty();
        report.remark(match problem.code.as_str() {
            "policy_widens" => "error: nothing was published, as it opens access; if that is meant, add --widen".into(),
            _ if is_itemised => "error: nothing was published".into(),
            _ => format!("error: nothing was published: {}", problem.detail),
        });
        report.fail_if(true);
        Box::new(report)
    }
}

/// The first call is where a wrong address or token shows.
fn first_failure(error: ClientError) -> Box<Report> {
    let message = match error.problem().map(|problem| problem.status) {
        Some(401) => "the server does not accept this token; make a new one in the dashboard".to_owned(),
        Some(404) | None => format!("{error}; check the server's address, which is not that of a dashboard page"),
        Some(_) => return failure(error),
    };
    Report::error(Exit::Failed, message)
}

fn failure(error: ClientError) -> Box<Report> {
    Report::error(if matches!(error, ClientError::BadOrigin(_)) { Exit::Usage } else { Exit::Failed }, error)
}
