//! The edits that would change a logged decision. Each is proved by deciding again.

use actix_web::{
    get,
    web::{self, Data, Json},
};
use chrono::Utc;
use postern_api::{Remedies, Remedy, RulePlace};
use postern_policy::{
    Event, Outcome, Policy, Reason, Tier,
    document::{EntryKey, slug},
    edit::{self, Edit},
    ladder,
};
use serde_json::{Value, json};

use super::policy::answer_lists;
use crate::{
    auth::Viewer,
    error::{ApiError, Result},
    input::Key,
    state::State,
    wire,
};

/// How many obstacles in a row one remedy may clear.
const MOST_STEPS: usize = 5;

/// Some words, and the edits that they describe.
type Step = (String, Vec<Edit>);

/// List the edits to the policy in force that would change a decision's outcome.
#[utoipa::path(tag = "activity", responses((status = 200, body = Remedies)))]
#[get("/decisions/{id}/remedies")]
pub async fn list_remedies(viewer: Viewer, state: Data<State>, id: Key<String>) -> Result<Json<Remedies>> {
    let row = state.store().decision(&viewer.tenant, &id.0).await?.ok_or_else(|| ApiError::not_found("decision"))?;
    let mut event: Event = wire::json(&row.event)?;
    let _lane = state.lanes.enter(&viewer.tenant).await;
    let head = state.gate.head(&viewer.tenant).await?;
    let text = state.gate.revision_text(&viewer.tenant, head.number).await?;
    answer_lists(&viewer.tenant, &state, head.policy()?, &mut event).await?;
    let remedies = web::block(move || {
        let (policy, who) = (head.policy()?, name_of(&event));
        let now = policy.decide(&event, Utc::now()).outcome;
        let remedies = if is_served(now) {
            let block = (
                format!("block {who}"),
                vec![Edit::SetTier { person: event.sender.id, tier: Tier::Blocked, note: None }],
            );
            let close =
                Here::of(&text, policy, &event).map(|here| here.set("enabled", json!(false), "turn the bot off"));
            let block = Some(block).filter(|_| !policy.is_owner(event.sender.id));
            block.into_iter().chain(close).filter_map(|step| proved(&text, &event, vec![step], now)).collect()
        } else {
            let mut remedies =
                Vec::from_iter([false, true].into_iter().filter_map(|for_all| opening(&text, &event, for_all, now)));
            remedies.dedup();
            remedies
        };
        Ok(Remedies { base: head.number, outcome_now: now.to_string(), remedies })
    });
    remedies.await?.map(Json)
}

/// Clears one obstacle after another, until the event is served.
fn opening(base: &str, event: &Event, for_all: bool, now: Outcome) -> Option<Remedy> {
    let (mut text, mut steps) = (base.to_owned(), Vec::new());
    for _ in 0..=MOST_STEPS {
        let policy = Policy::compile(&text).ok()?;
        let Some(reason) = policy.decide(event, Utc::now()).reason else { return proved(base, event, steps, now) };
        let step = clearing(reason, &text, &policy, event, for_all).filter(|step| !steps.contains(step))?;
        text = edit::apply(&text, &step.1).ok()?;
        steps.push(step);
    }
    None
}

fn clearing(reason: Reason, text: &str, policy: &Policy, event: &Event, for_all: bool) -> Option<Step> {
    let (document, person, who) = (policy.document(), event.sender.id, name_of(event));
    let Some(bot) = document.bots.get(&event.bot) else {
        let add = Edit::AddBot { name: event.bot.clone(), platform: person.platform(), agent: None };
        return Some((format!("add the bot {}", event.bot), vec![add]));
    };
    let here = Here::of(text, policy, event)?;
    Some(match reason {
        Reason::Blocked | Reason::Stranger if document.tier_of(person).is_some_and(|tier| tier < Tier::Member) => {
            (format!("take {who} off `people`"), vec![Edit::RemovePerson { person }])
        }
        Reason::Stranger | Reason::LookupFailed if for_all => {
            here.set("members", json!(["everyone"]), "admit everyone")
        }
        Reason::Stranger | Reason::LookupFailed => here.add("members", json!(person), &format!("admit {who}"))?,
        Reason::NotServed => {
            let own = bot.agent.as_ref().and_then(|agent| agent.name());
            let agent = own.or(document.agents.keys().next().map(String::as_str))?;
            here.set("agent", json!(agent), &format!("have {agent} answer"))
        }
        Reason::ChannelNotListed => {
            let channel = event.channel.as_ref().map_or("tg:topic:1".to_owned(), |channel| channel.id.to_string());
            here.put(&["channels", &channel], json!({}), "list this channel")
        }
        Reason::Disabled => here.set("enabled", json!(true), "turn the bot on"),
        Reason::NotEngaged => here.set("engage", json!("always"), "answer every message"),
        Reason::OtherMention => here.set("ignore_other_mentions", json!(false), "answer messages that mention others"),
        Reason::BotSender => here.set("hear_bots", json!("always"), "hear other bots"),
        Reason::CommandClosed => here.add("commands", json!(event.command), "open this command to members")?,
        Reason::Turns => {
            let turns = event.turns_this_hour.saturating_mul(2);
            here.set("limit", json!({ "turns_per_hour": turns }), &format!("allow {turns} turns an hour"))
        }
        Reason::Blocked | Reason::HookError | Reason::Budget => return None,
    })
}

fn proved(text: &str, event: &Event, steps: Vec<Step>, now: Outcome) -> Option<Remedy> {
    let (words, edits): (Vec<_>, Vec<_>) = steps.into_iter().unzip();
    let (words, edits) = (words.join(", and "), edits.concat());
    let outcome = Policy::compile(&edit::apply(text, &edits).ok()?).ok()?.decide(event, Utc::now()).outcome;
    let mut letters = words.chars();
    let title = letters.next()?.to_uppercase().chain(letters).collect();
    (is_served(outcome) != is_served(now)).then(|| Remedy { title, edits, outcome: outcome.to_string() })
}

fn is_served(outcome: Outcome) -> bool {
    matches!(outcome, Outcome::Answer | Outcome::Command)
}

fn name_of(event: &Event) -> String {
    if event.sender.name.is_empty() { event.sender.id.to_string() } else { event.sender.name.clone() }
}

/// The narrowest level that can be edited for an event without closing anything else.
struct Here {
    rule: ladder::PlaceRule,
    words: &'static str,
    /// Gives a chat that `*` covers an entry of its own with the same fields, so that no other chat changes.
    copy: Option<Edit>,
}

impl Here {
    fn of(text: &str, policy: &Policy, event: &Event) -> Option<Self> {
        let bot = policy.document().bots.get(&event.bot)?;
        let mut place = RulePlace { bot: Some(event.bot.clone()), dm: event.is_dm(), ..RulePlace::default() };
        let Some(chat) = event.chat.as_ref().filter(|_| !event.is_dm()) else {
            return Some(Self { rule: ladder::rule_at(policy, &place)?, words: "in DMs", copy: None });
        };
        let keys = [
            Some(EntryKey::Id(chat.id)),
            bot.match_names.then(|| EntryKey::Name(slug(&chat.name))),
            Some(EntryKey::Any),
        ];
        let entry = keys.iter().flatten().find_map(|key| bot.chats.get_key_value(key));
        let channels =
            event.thread.iter().map(|thread| thread.id).chain(event.channel.iter().map(|channel| channel.id));
        let channel =
            entry.and_then(|(_, entry)| channels.map(EntryKey::Id).find(|key| entry.channels.contains_key(key)));
        place.chat = Some(entry.map_or(chat.id.to_string(), |(key, _)| key.to_string()));
        place.channel = channel.map(|key| key.to_string());
        let (mut rule, mut copy) = (ladder::rule_at(policy, &place)?, None);
        if place.chat.as_deref() == Some("*") {
            let value = edit::written(text).ok()?.get("bots")?.get(&event.bot)?.get("chats")?.get("*")?.clone();
            *rule.path.get_mut(3)? = chat.id.to_string();
            copy = Some(Edit::Set { path: rule.path.get(..4)?.to_vec(), value });
        }
        Some(Self { rule, words: if place.channel.is_some() { "in this channel" } else { "in this chat" }, copy })
    }

    fn put(&self, below: &[&str], value: Value, words: &str) -> Step {
        let path = self.rule.path.iter().map(String::as_str).chain(below.iter().copied()).map(str::to_owned).collect();
        (format!("{words} {}", self.words), self.copy.iter().cloned().chain([Edit::Set { path, value }]).collect())
    }

    fn set(&self, field: &str, value: Value, words: &str) -> Step {
        self.put(&[field], value, words)
    }

    /// Keeps what the list already holds here, inherited or not.
    fn add(&self, field: &str, item: Value, words: &str) -> Option<Step> {
        let mut items = self.rule.fields.iter().find(|known| known.name == field)?.value.as_array()?.clone();
        if items.contains(&item) {
            return None;
        }
        items.push(item);
        Some(self.set(field, items.into(), words))
    }
}
