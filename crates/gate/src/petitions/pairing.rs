//! A stranger asks for a bot's DMs, and gets a code by which an owner knows them.

use postern_chat::Message;
use postern_policy::{Id, Policy, Tier, document::Selectors, edit::Edit};
use postern_store::{
    Actor, HOUR,
    petitions::{self, Kind},
};
use serde_json::json;

use super::{Stage, petition};
use crate::{Gate, GateError, LiveBot, Result, literal, owner_code::random_code};

/// How many of a bot's pairings may wait at once.
const MOST_PENDING: usize = 10;
const CODE_LENGTH: usize = 6;

/// What a stranger's DM comes to.
pub(crate) enum Pairing {
    /// With whether this message is the one that asked for it.
    Code(String, bool),
    /// They were denied within the hour.
    Denied,
    Full,
}

impl Gate {
    /// Finds a stranger's pairing, or opens one.
    pub(crate) async fn pair(&self, bot: &LiveBot, message: &Message) -> Result<Pairing> {
        let sender = &message.event.sender;
        if let Some(earlier) = self.store.petition_about(&bot.row.id, &sender.id.to_string()).await? {
            let is_repeat = matches!(Stage::of(&earlier), Some(Stage::Pairing { key, .. }) if key == message.key);
            return Ok(if earlier.is_open() { Pairing::Code(earlier.detail, is_repeat) } else { Pairing::Denied });
        } else if self.store.petitions_of(&bot.row.id, Kind::Pairing).await?.len() >= MOST_PENDING {
            return Ok(Pairing::Full);
        }
        let (code, marked_stranger) =
            (random_code(CODE_LENGTH), is_marked(bot.head.get().policy()?, sender.id, Tier::Stranger));
        let mut text = format!(
            "**Let this person write to {} in their DM?**\n{} (`{}`) has the code `{code}`. Anyone can take a name, so ask them for it.",
            literal(&bot.row.name),
            literal(&message.display_name),
            sender.id
        );
        if bot.head.get().policy()?.document().bots.get(&bot.row.name).is_some_and(|entry| entry.dm.members.is_none()) {
            text.push_str("\n\nApproving gives this bot its own copy of the DM `members`, which then no longer follows the tenant's.");
        }
        if marked_stranger {
            text.push_str(
                "\n\n`people` marks them as a stranger. Approving removes that entry, \
                which also lets them talk wherever a rule would admit them.",
            );
        }
        let stage = Stage::Pairing { key: message.key.clone(), marked_stranger };
        let about = petition(bot, Kind::Pairing, (sender.id, &message.display_name), &stage, HOUR);
        let opened = self.petition_owners(bot, petitions::Model { detail: code.clone(), text, ..about }).await?;
        Ok(if opened { Pairing::Code(code, true) } else { Pairing::Denied })
    }

    /// An admin approves or denies a pairing. [`GateError::Refused`] if it no longer waits.
    pub async fn decide_pairing(&self, tenant: &str, id: &str, approve: bool, actor: &Actor) -> Result<()> {
        let petition = self.store.petition(tenant, id).await?.filter(|petition| petition.kind == Kind::Pairing);
        let petition = petition.ok_or(GateError::NotFound("pairing"))?;
        if !petition.is_open() {
            return Err(GateError::Refused("this pairing was decided, or has expired".to_owned()));
        }
        self.settle_pairing(&petition, approve, true, actor).await.map(drop)
    }

    /// `may_unmark` says that whoever approves was told of a `stranger` entry.
    pub(super) async fn settle_pairing(
        &self,
        petition: &petitions::Model,
        approve: bool,
        may_unmark: bool,
        actor: &Actor,
    ) -> Result<&'static str> {
        let (tenant, by) = (&petition.tenant_id, literal(&actor.name));
        if !approve {
            self.close(petition, &format!("**Denied** by {by}."), true).await?;
            self.store.record_audit(actor.did(Some(tenant), "pairing.deny", &petition.subject, "")).await?;
            return Ok("Denied.");
        }
        let bot = self.live_bot(self.store.bot_by_id(&petition.bot_id).await?.ok_or(GateError::NotFound("bot"))?)?;
        let (head, person) =
            (self.head(tenant).await?, petition.subject.parse().map_err(|_| GateError::NotFound("person"))?);
        let (policy, mut edits) = (head.policy()?, Vec::new());
        if is_marked(policy, person, Tier::Blocked) || (is_marked(policy, person, Tier::Stranger) && !may_unmark) {
            return Err(GateError::Refused("`people` has marked them since; see the dashboard".to_owned()));
        } else if is_marked(policy, person, Tier::Stranger) {
            edits.push(Edit::RemovePerson { person });
        }
        edits.push(dm_members_with(policy, &bot.row.name, &petition.subject));
        self.grant(tenant, edits, (head.number, format!("Paired {person} with {}", bot.row.name)), actor).await?;
        if self.close(petition, &format!("**Approved** by {by}."), false).await?
            && let Ok(address) = bot.address_of(person).await
        {
            self.say(&bot, &address, "An owner has let you in. Write to me again.").await?;
        }
        Ok("Approved.")
    }
}

/// Adds a selector to whoever may write in one bot's DMs. A list replaces the one that it inherits, so that is copied.
pub fn dm_members_with(policy: &Policy, bot: &str, selector: &str) -> Edit {
    let document = policy.document();
    let own = document.bots.get(bot);
    let ladder = [own.map(|own| &own.dm), Some(&document.dm), own.map(|own| &own.default), Some(&document.default)];
    let inherited = ladder.into_iter().flatten().find_map(|level| level.members.as_deref());
    let mut members: Vec<_> = inherited.into_iter().flat_map(Selectors::list).map(ToString::to_string).collect();
    if !members.iter().any(|member| member == selector) {
        members.push(selector.to_owned());
    }
    Edit::Set { path: ["bots", bot, "dm", "members"].map(str::to_owned).into(), value: json!(members) }
}

fn is_marked(policy: &Policy, person: Id, tier: Tier) -> bool {
    policy.document().tier_of(person) == Some(tier)
}
