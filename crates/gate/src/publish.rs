//! The one way by which a policy changes.

use std::sync::Arc;

use chrono::Utc;
use postern_cluster::Notice;
use postern_policy::{BotFacts, Diff, LiveFacts, Policy, Problem, TestFailure, Warning, diff, edit};
use postern_store::{Actor, bots, hosting::HOSTED, providers, revisions};
use tokio::task::spawn_blocking;

use crate::{Gate, GateError, POLICY_UNREADABLE, Result, Revision};

/// How often a publication that names no base starts over because another got in first.
const ATTEMPTS: usize = 20;

/// A policy that is not published: `text`, or else the head's, with `edits` applied.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub text: Option<String>,
    pub edits: Vec<edit::Edit>,
}

/// What publishing a draft would do.
pub struct Review {
    /// The revision that it was compared with.
    pub base: i64,
    pub base_text: String,
    pub text: String,
    pub problems: Vec<Problem>,
    pub failing_tests: Vec<TestFailure>,
    pub warnings: Vec<Warning>,
    /// `None` if the draft does not compile.
    pub diff: Option<Diff>,
    policy: Option<Policy>,
}

/// A request to publish.
#[derive(Clone, Debug, Default)]
pub struct Publication {
    pub draft: Draft,
    /// The revision that must still be the head. With `None`, any will do.
    pub base: Option<i64>,
    /// The explicit yes to a widening.
    pub widen: bool,
    /// A few words for the history.
    pub summary: String,
}

/// A revision that is now in force.
#[derive(Clone, Debug)]
pub struct Published {
    pub revision: i64,
    pub diff: Diff,
    pub warnings: Vec<Warning>,
}

impl Gate {
    /// Runs every check of a publication, and publishes nothing.
    pub async fn review(&self, tenant: &str, draft: Draft) -> Result<Review> {
        self.review_against(tenant, self.head(tenant).await?, draft).await
    }

    /// Validates, tests and publishes. Edits that change nothing make no revision.
    pub async fn publish(&self, tenant: &str, publication: Publication, actor: &Actor) -> Result<Published> {
        let mut head = self.head(tenant).await?;
        for _ in 0..ATTEMPTS {
            if publication.base.is_some_and(|base| base != head.number) {
                break;
            }
            let review = self.review_against(tenant, head, publication.draft.clone()).await?;
            if let Some(published) = self.commit(tenant, review, &publication, actor).await? {
                return Ok(published);
            }
            head = self.head(tenant).await?;
        }
        Err(GateError::Stale { head: head.number })
    }

    /// What the doctor needs to know of a tenant's bots.
    pub async fn live_facts(&self, tenant: &str) -> Result<LiveFacts> {
        let mut facts = LiveFacts::default();
        for bot in self.store.bots(tenant).await? {
            let chats = self.store.chats(&bot).await?;
            let admin_in = chats.iter().filter_map(|chat| {
                Some((chat.chat.parse().ok()?, if chat.present { chat.bot_is_admin? } else { false }))
            });
            let known = BotFacts { hears_everything: Some(bot.hears_everything), admin_in: admin_in.collect() };
            facts.bots.insert(bot.name, known);
        }
        Ok(facts)
    }

    async fn review_against(&self, tenant: &str, head: Arc<Revision>, draft: Draft) -> Result<Review> {
        let base_text = self.revision_text(tenant, head.number).await?;
        let providers = self.store.providers(tenant).await?;
        let offered = self.store.model_offer(tenant).await?.map(|offer| offer.models);
        let bots = self.store.bots(tenant).await?;
        let (facts, contexts) = (self.live_facts(tenant).await?, self.known_contexts(tenant).await?);
        spawn_blocking(move || {
            let text = draft.text.unwrap_or_else(|| base_text.clone());
            let text = if draft.edits.is_empty() { text } else { edit::apply(&text, &draft.edits)? };
            let (policy, problems) = match Policy::compile(&text) {
                Ok(policy) => {
                    let problems = unmet_needs(&policy, &providers, offered.as_deref(), &bots);
                    (Some(policy), problems)
                }
                Err(problems) => (None, problems),
            };
            let (now, empty) = (Utc::now(), Policy::empty());
            Ok(Review {
                base: head.number,
                base_text,
                text,
                problems,
                failing_tests: policy.iter().flat_map(|policy| policy.run_tests(now)).collect(),
                warnings: policy
                    .iter()
                    .flat_map(|policy| [policy.doctor(&facts, now), policy.check_contexts(&contexts)].concat())
                    .collect(),
                // A head that does not compile served nobody, so its repair opens all that it holds.
                diff: policy.as_ref().map(|policy| diff(head.policy().unwrap_or(&empty), policy, now)),
                policy,
            })
        })
        .await?
    }

    /// `None` if another publication got in first.
    async fn commit(
        &self,
        tenant: &str,
        review: Review,
        asked: &Publication,
        actor: &Actor,
    ) -> Result<Option<Published>> {
        let Review { base, base_text, text, problems, failing_tests, warnings, diff, policy } = review;
        let (Some(policy), Some(diff), true) = (policy, diff, problems.is_empty()) else {
            return Err(GateError::Invalid(problems));
        };
        if !failing_tests.is_empty() {
            return Err(GateError::TestsFail(failing_tests));
        }
        if diff.widens && !asked.widen {
            return Err(GateError::Widens(Box::new(diff)));
        }
        if asked.draft.text.is_none() && text == base_text {
            return Ok(Some(Published { revision: base, diff, warnings }));
        }
        self.check_room_for_revision(tenant, text.len()).await?;
        let draft = revisions::Draft { parent: base, text: &text, summary: &asked.summary, widens: diff.widens };
        let Some(revision) = self.store.append_revision(tenant, draft, actor).await? else { return Ok(None) };
        self.heads.of(tenant).advance(&Arc::new(Revision::new(revision, policy)));
        self.cluster.publish(Notice::Published { tenant: tenant.to_owned(), revision }).await;
        if self.store.unpark_slots(Some(tenant), POLICY_UNREADABLE).await? {
            self.cluster.publish(Notice::Fleet).await;
        }
        Ok(Some(Published { revision, diff, warnings }))
    }
}

/// What a policy needs of its tenant, which a check of the file alone can't see.
fn unmet_needs(
    policy: &Policy,
    providers: &[providers::Model],
    offered: Option<&[String]>,
    bots: &[bots::Model],
) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut report = |line, column, message, help: &str| {
        problems.push(Problem { line, column, message, help: Some(help.to_owned()) });
    };
    for (name, agent) in &policy.document().agents {
        if agent.model.is_none() {
            let help = "add `model: PROVIDER/MODEL`";
            report(agent.line, agent.column, format!("the agent `{name}` has no model"), help);
        }
        for model in agent.model.iter().chain(&agent.fallback) {
            match offered.filter(|_| model.provider == HOSTED) {
                _ if providers.iter().any(|provider| provider.name == model.provider) => {}
                Some(offered) if offered.contains(&model.name) => {}
                Some(offered) => {
                    let help = format!("this installation offers {}", offered.join(", "));
                    report(model.line, model.column, format!("the model `{}` is not on offer", model.name), &help);
                }
                None => {
                    let help = "add a model endpoint of that name first, or name one that you have";
                    report(model.line, model.column, format!("there is no provider `{}`", model.provider), help);
                }
            }
        }
    }
    for bot in bots {
        let entry = policy.document().bots.get(&bot.name);
        if let Some(entry) = entry.filter(|entry| entry.platform.as_str() != bot.platform) {
            let message = format!("the bot `{}` is connected to {}", bot.name, bot.platform);
            report(entry.line, entry.column, message, "correct its `platform`, or remove the connected bot");
        }
    }
    problems.sort();
    problems
}
