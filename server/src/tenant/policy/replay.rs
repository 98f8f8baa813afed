//! Decides the logged messages again, under the policy in force and under a draft.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashSet},
    time::{Duration, Instant},
};

use actix_web::{
    post,
    web::{self, Data, Json},
};
use chrono::Utc;
use postern_api::{Replay, ReplayEffect as Effect, ReplayGroup, WorkingDraft};
use postern_gate::GateError;
use postern_policy::{Event, Id, Outcome, Policy, Reason, Ruling};
use postern_store::{DAY, decisions, now};
use tokio::runtime::Handle;

use super::{answer_lists, drafts::rebased};
use crate::{auth::Viewer, error::Result, state::State, wire};

const PATIENCE: Duration = Duration::from_secs(5);
const ROWS_AT_ONCE: u64 = 1000;
const MOST_GROUPS: usize = 100;
const NOT_IN_THE_LOG: &str =
    "Blocked people's messages are not logged, floods are sampled, and limits on turns and tokens count as they stood.";

/// Replay the last seven days' decisions under a draft. It stops after five seconds, and then says so.
#[utoipa::path(tag = "drafts", responses((status = 200, body = Replay)))]
#[post("/draft/replay")]
pub async fn replay_draft(viewer: Viewer, state: Data<State>, draft: Json<WorkingDraft>) -> Result<Json<Replay>> {
    viewer.count_scan(&state).await?;
    let _lane = state.lanes.enter(&viewer.tenant).await;
    let (head, draft) = rebased(&viewer.tenant, &state, &draft).await?;
    let (live, tenant, runtime) =
        (state.gate.revision(&viewer.tenant, head).await?, viewer.tenant.clone(), Handle::current());
    let replay = web::block(move || {
        let (draft, empty) =
            (draft.text.as_deref().map(Policy::compile).transpose().map_err(GateError::Invalid)?, Policy::empty());
        let live = live.policy().unwrap_or(&empty);
        runtime.block_on(replay(&tenant, &state, [live, draft.as_ref().unwrap_or(live)]))
    });
    replay.await?.map(Json)
}

async fn replay(tenant: &str, state: &State, policies: [&Policy; 2]) -> Result<Replay> {
    let (started, oldest) = (Instant::now(), now() - 7 * DAY);
    let (mut replay, mut groups, mut filter) = (Replay::default(), Groups::new(), decisions::Filter::default());
    'log: loop {
        let rows = state.store().decisions(tenant, &filter, ROWS_AT_ONCE).await?;
        let Some(last) = rows.last() else { break };
        filter.before = Some(last.id.clone());
        // A command with a reason is the gate's own business, such as an owner code.
        for row in rows.into_iter().filter(|row| row.at >= oldest && (row.outcome != "command" || row.reason.is_none()))
        {
            if started.elapsed() > PATIENCE {
                replay.cut = true;
                break 'log;
            }
            let mut event: Event = wire::json(&row.event)?;
            let mut rulings = policies.map(|policy| policy.decide(&event, Utc::now()));
            if rulings.iter().any(|ruling| !ruling.wants.is_empty()) {
                for policy in policies {
                    answer_lists(tenant, state, policy, &mut event).await?;
                }
                rulings = policies.map(|policy| policy.decide(&event, Utc::now()));
            }
            (replay.replayed, replay.since) = (replay.replayed + 1, Some(wire::time(row.at)));
            let lacks_text = event.text.is_empty() && !matches!(row.outcome.as_str(), "answer" | "command");
            if is_unknown(policies, &rulings, &event, lacks_text) {
                replay.unknown += 1;
            } else if let Some(effect) = effect(&rulings) {
                replay.changed += 1;
                count(&mut groups, effect, event, row.id);
            }
        }
    }
    Ok(summed_up(replay, groups))
}

fn effect([live, draft]: &[Ruling<'_>; 2]) -> Option<Effect> {
    let is_served = |ruling: &Ruling<'_>| matches!(ruling.outcome, Outcome::Answer | Outcome::Command);
    match (is_served(live), is_served(draft)) {
        (true, false) => Some(Effect::Silenced),
        (false, true) => Some(Effect::Answered),
        (true, true) => (live.agent != draft.agent).then_some(Effect::Rerouted),
        (false, false) => (live.outcome != draft.outcome).then_some(Effect::TurnedAwayDifferently),
    }
}

/// Whether the two could differ by what the log lacks. Where they lack the same and agree, they are taken to agree.
fn is_unknown(policies: [&Policy; 2], rulings: &[Ruling<'_>; 2], event: &Event, lacks_text: bool) -> bool {
    let [live, draft] = rulings;
    let differ = live.reason != draft.reason || effect(rulings).is_some();
    let text_readers = |policy: &Policy, ruling: &Ruling<'_>| {
        let was_unaddressed =
            matches!(ruling.reason, Some(Reason::NotEngaged | Reason::OtherMention | Reason::BotSender));
        let patterns = ruling
            .rule
            .mention_patterns()
            .filter(|_| was_unaddressed)
            .into_iter()
            .flat_map(|patterns| patterns.sources())
            .cloned();
        let hooks = policy.document().bots.get(&event.bot).into_iter().flat_map(|bot| bot.hooks.conditions());
        let hooks = hooks.map(|(_, condition)| condition.source()).filter(|source| source.contains("text"));
        patterns.chain(hooks.map(str::to_owned)).collect::<Vec<_>>()
    };
    let [live_policy, draft_policy] = policies;
    let hangs_on_text = || {
        let (before, after) = (text_readers(live_policy, live), text_readers(draft_policy, draft));
        before != after || differ && !after.is_empty()
    };
    live.wants != draft.wants || differ && !draft.wants.is_empty() || lacks_text && hangs_on_text()
}

/// Each group so far, with its place in words for a sentence, and its people.
type Groups = BTreeMap<(Effect, String, Option<Id>, Option<Id>), (ReplayGroup, HashSet<Id>)>;

fn count(groups: &mut Groups, effect: Effect, event: Event, example: String) {
    let (chat, channel) = (event.chat.as_ref().map(|chat| chat.id), event.channel.as_ref().map(|channel| channel.id));
    let (group, people) = groups.entry((effect, event.bot.clone(), chat, channel)).or_insert_with(|| {
        let (sentence, bot) = (place_of(&event), event.bot.clone());
        (ReplayGroup { effect, bot, chat, channel, messages: 0, people: 0, sentence, example }, HashSet::new())
    });
    group.messages += 1;
    people.insert(event.sender.id);
}

fn place_of(event: &Event) -> String {
    match (&event.chat, event.channel.as_ref().filter(|channel| !channel.name.is_empty())) {
        (None, _) => format!("DMs to {}", event.bot),
        (_, Some(channel)) => format!("#{}", channel.name),
        (Some(chat), None) if chat.name.is_empty() => chat.id.to_string(),
        (Some(chat), None) => chat.name.clone(),
    }
}

fn summed_up(mut replay: Replay, groups: Groups) -> Replay {
    let counted = |count, one: &str, many: &str| format!("{count} {}", if count == 1 { one } else { many });
    replay.groups.extend(groups.into_values().map(|(group, people)| {
        let (messages, people) = (counted(group.messages, "message", "messages"), people.len() as u64);
        let these = format!("{messages} from {} in {}", counted(people, "person", "people"), group.sentence);
        let sentence = match group.effect {
            Effect::Silenced => format!("would have silenced {these}"),
            Effect::Answered => format!("would have answered {these}"),
            Effect::Rerouted => format!("would have had another agent answer {these}"),
            Effect::TurnedAwayDifferently => format!("would have turned away {these} in another way"),
        };
        ReplayGroup { people, sentence, ..group }
    }));
    replay.groups.sort_by_key(|group| Reverse(group.messages));
    let unknown = counted(replay.unknown, "message", "messages");
    let caveats = [
        replay.cut.then(|| format!("Time ran out, so only the newest {} decisions were replayed.", replay.replayed)),
        (replay.unknown > 0).then(|| {
            format!("{unknown} could not be judged, for want of a text or a platform look-up that the log lacks.")
        }),
        (replay.groups.len() > MOST_GROUPS).then(|| format!("Only the {MOST_GROUPS} largest groups are listed.")),
        (replay.replayed > 0).then(|| NOT_IN_THE_LOG.to_owned()),
    ];
    replay.caveats = caveats.into_iter().flatten().collect();
    replay.groups.truncate(MOST_GROUPS);
    replay
}
