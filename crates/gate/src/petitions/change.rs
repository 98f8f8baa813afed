//! A change to the policy that an owner makes by command. If it widens, they are asked first.

use postern_chat::Message;
use postern_policy::{Change, edit::Edit};
use postern_store::{
    Actor, HOUR,
    petitions::{self, Kind},
};

use super::{Stage, petition};
use crate::{Draft, Gate, GateError, LiveBot, Publication, Result, actor_of, literal, to_json};

/// A reply to a Discord command can be edited for no longer.
const LIFETIME: i64 = HOUR / 5;
/// What fits a card, in bytes.
const LONGEST_CARD: usize = 1800;

impl Gate {
    /// Publishes edits of the revision `base`, and gives what to reply; or asks in `conversation`, and gives nothing.
    pub async fn change_from_chat(
        &self,
        bot: &LiveBot,
        (asked, conversation): (&Message, &str),
        edits: Vec<Edit>,
        (base, summary): (i64, String),
    ) -> Result<Option<String>> {
        let draft = Draft { text: None, edits: edits.clone() };
        let publication = Publication { draft, base: Some(base), widen: false, summary: summary.clone() };
        let diff = match self
            .publish(&bot.row.tenant_id, publication, &actor_of(&asked.event, &asked.display_name))
            .await
        {
            Ok(published) if published.revision == base => return Ok(Some("That is how it is already.".to_owned())),
            Ok(published) => {
                return Ok(Some(format!(
                    "Done, as revision {}.\n{}",
                    published.revision,
                    listed(&published.diff.narrowings)
                )));
            }
            Err(GateError::Widens(diff)) => diff,
            Err(error @ GateError::Store(_)) => return Err(error),
            Err(error) => return Ok(Some(format!("Nothing was changed: {}", literal(&error.to_string())))),
        };
        let closes = if diff.narrowings.is_empty() {
            String::new()
        } else {
            format!("\n\nIt also closes:\n{}", listed(&diff.narrowings))
        };
        let text =
            format!("**This widens access. Go ahead?**\n{}\n{}{closes}", literal(&summary), listed(&diff.widenings));
        if text.len() > LONGEST_CARD {
            return Ok(Some(
                "That opens more than a card can list, so nothing was changed. Please make it in the dashboard."
                    .to_owned(),
            ));
        }
        let about = petition(
            bot,
            Kind::Change,
            (asked.event.sender.id, &asked.display_name),
            &Stage::Change { base, summary },
            LIFETIME,
        );
        let conversation = Some(conversation.to_owned());
        self.open(&petitions::Model { open_subject: None, detail: to_json(&edits), text, conversation, ..about })
            .await?;
        Ok(None)
    }

    pub(super) async fn settle_change(
        &self,
        petition: &petitions::Model,
        yes: bool,
        (base, summary): (i64, String),
        actor: &Actor,
    ) -> Result<&'static str> {
        let (outcome, news) = match serde_json::from_str(&petition.detail).ok().filter(|_| yes) {
            None => ("**Left as it was.**".to_owned(), "Nothing was changed."),
            Some(edits) => match self.grant(&petition.tenant_id, edits, (base, summary), actor).await {
                Ok(revision) => (format!("**Done**, as revision {revision}."), "Done."),
                Err(GateError::Stale { .. }) => {
                    ("**Outdated.**".to_owned(), "The policy has changed since. Please run the command again.")
                }
                Err(error) => return Err(error),
            },
        };
        self.close(petition, &outcome, false).await?;
        Ok(news)
    }
}

fn listed(changes: &[Change]) -> String {
    changes.iter().map(|change| format!("\n- {}", change.summary)).collect()
}
