//! The gate's own cards, which only an owner decides: a pairing, an unknown chat, or a change that widens.

mod change;
mod chat;
mod pairing;

use postern_chat::{Button, Press, Tone};
use postern_policy::{Id, edit::Edit};
use postern_store::{
    Actor, new_id, now,
    petitions::{self, Kind, State},
};
use serde::{Deserialize, Serialize};

pub(crate) use self::pairing::Pairing;
pub use self::{chat::own_agent, pairing::dm_members_with};
use crate::{Draft, Face, Gate, GateError, LiveBot, Publication, Result, actor_of, literal, to_json};

/// What a button's data starts with. The petition's id and the choice follow.
pub(crate) const PRESS_PREFIX: &str = "p:";

/// How far a petition's dialogue has come.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "stage", rename_all = "snake_case")]
enum Stage {
    /// Asked for by the message with this key.
    Pairing {
        key: String,
        marked_stranger: bool,
    },
    Change {
        base: i64,
        summary: String,
    },
    Chat,
    /// Which agent, of these?
    Agent {
        agents: Vec<String>,
    },
    /// Who may talk to this agent?
    Audience {
        agent: String,
        caveats: String,
    },
    /// Nobody is asked: the bot is to leave.
    Leaving,
}

impl Stage {
    fn of(petition: &petitions::Model) -> Option<Self> {
        serde_json::from_str(&petition.stage).ok()
    }

    /// The question, and each choice with its label.
    fn choices(&self) -> (String, Vec<(String, String)>) {
        let fixed = |choices: &[(&str, &str)]| {
            choices.iter().map(|&(choice, label)| (choice.to_owned(), label.to_owned())).collect()
        };
        match self {
            Self::Pairing { .. } => (String::new(), fixed(&[("yes", "Approve"), ("no", "Deny")])),
            Self::Change { .. } => (String::new(), fixed(&[("yes", "Yes, widen"), ("no", "No")])),
            Self::Chat => (String::new(), fixed(&[("serve", "Serve…"), ("me", "Only me"), ("no", "Leave")])),
            Self::Agent { agents } => {
                let listed = agents
                    .iter()
                    .enumerate()
                    .map(|(index, agent)| (index.to_string(), agent.chars().take(80).collect()));
                let question = "Which agent is to answer? Those that can do least come first.";
                (question.to_owned(), listed.chain([("back".to_owned(), "Back".to_owned())]).collect())
            }
            Self::Audience { agent, caveats } => (
                format!("Who may talk to {} there?{caveats}", literal(agent)),
                fixed(&[
                    ("everyone", "Everyone"),
                    ("listed", "People listed as members"),
                    ("owners", "Only owners"),
                    ("back", "Back"),
                ]),
            ),
            Self::Leaving => Default::default(),
        }
    }
}

impl Gate {
    pub(crate) async fn petition_face(&self, bot: &LiveBot, petition: petitions::Model) -> Result<Option<Face>> {
        let stage = Stage::of(&petition);
        if stage == Some(Stage::Leaving) {
            return self.leave_unasked(bot, &petition).await.map(|()| None);
        }
        let (last_line, choices) = match stage.filter(|_| petition.is_open()) {
            Some(stage) => stage.choices(),
            None if petition.message.is_none() => return Ok(None),
            None => (petition.outcome.clone().unwrap_or_else(|| "**Expired.**".to_owned()), Vec::new()),
        };
        let button = |(choice, label): (String, String)| {
            let tone = match choice.as_str() {
                "yes" => Tone::Yes,
                "no" => Tone::No,
                _ => Tone::Neutral,
            };
            Button { label, data: format!("{PRESS_PREFIX}{}:{choice}", petition.id), tone }
        };
        let (text, buttons) = (format!("{}\n\n{last_line}", petition.text), choices.into_iter().map(button).collect());
        Ok(Some(Face { text, buttons, message: petition.message }))
    }

    /// Acts on an owner's press, and says what they are told.
    pub(crate) async fn press_petition(&self, bot: &LiveBot, press: &Press, data: &str) -> Result<String> {
        let (id, choice) = data.split_once(':').unwrap_or_default();
        let petition =
            self.store.petition(&bot.row.tenant_id, id).await?.filter(|petition| petition.bot_id == bot.row.id);
        let Some((stage, petition)) = petition.and_then(|petition| Some((Stage::of(&petition)?, petition))) else {
            return Ok("This card no longer exists.".to_owned());
        };
        if petition.state == State::Closed {
            return Ok("This is no longer open.".to_owned());
        } else if !petition.is_open() {
            self.close(&petition, "**Expired.**", false).await?;
            return Ok("This has expired.".to_owned());
        } else if !stage.choices().1.iter().any(|(offered, _)| offered == choice) {
            return Ok("This card has no such button now.".to_owned());
        }
        let actor = actor_of(&press.event, &press.display_name);
        let decided = match stage {
            Stage::Pairing { marked_stranger, .. } => {
                self.settle_pairing(&petition, choice == "yes", marked_stranger, &actor).await
            }
            Stage::Change { base, summary } => {
                self.settle_change(&petition, choice == "yes", (base, summary), &actor).await
            }
            stage => self.settle_chat(bot, &petition, (stage, choice), &actor).await,
        };
        match decided {
            Ok(news) => Ok(news.to_owned()),
            Err(error @ GateError::Store(_)) => Err(error),
            Err(error) => Ok(format!("That did not work: {error}").chars().take(200).collect()),
        }
    }

    /// Stores a petition whose card goes to the approvals chat. False if its subject has one already.
    async fn petition_owners(&self, bot: &LiveBot, mut petition: petitions::Model) -> Result<bool> {
        let shown_in = bot.approvals_address(bot.head.get().policy()?).await;
        petition.conversation = shown_in.as_ref().ok().map(to_json);
        let opened = self.open(&petition).await?;
        if let (true, Err(cause)) = (opened, &shown_in) {
            self.note_undelivered(bot, cause);
        }
        Ok(opened)
    }

    async fn open(&self, petition: &petitions::Model) -> Result<bool> {
        let opened = self.store.open_petition(petition).await?;
        self.tasks_changed(&petition.tenant_id, &petition.bot_id).await;
        Ok(opened)
    }

    async fn close(&self, petition: &petitions::Model, outcome: &str, bars: bool) -> Result<bool> {
        let closed = self.store.close_petition(petition, outcome, bars).await?;
        self.tasks_changed(&petition.tenant_id, &petition.bot_id).await;
        Ok(closed)
    }

    /// Publishes what a card showed: the press is the explicit yes.
    async fn grant(
        &self,
        tenant: &str,
        edits: Vec<Edit>,
        (base, summary): (i64, String),
        actor: &Actor,
    ) -> Result<i64> {
        let publication = Publication { draft: Draft { text: None, edits }, base: Some(base), widen: true, summary };
        Ok(self.publish(tenant, publication, actor).await?.revision)
    }
}

fn petition(bot: &LiveBot, kind: Kind, (subject, name): (Id, &str), stage: &Stage, lifetime: i64) -> petitions::Model {
    petitions::Model {
        id: new_id(),
        tenant_id: bot.row.tenant_id.clone(),
        bot_id: bot.row.id.clone(),
        kind,
        subject: subject.to_string(),
        open_subject: Some(subject.to_string()),
        name: name.to_owned(),
        detail: String::new(),
        stage: to_json(stage),
        text: String::new(),
        conversation: None,
        message: None,
        state: State::Pending,
        outcome: None,
        created_at: now(),
        expires_at: now() + lifetime,
    }
}
