//! Decides on one event. Deciding and explaining run the same code.

mod admission;
mod engagement;
mod hooks;
mod index;
pub(crate) mod place;
mod routes;
mod selectors;
mod standing;
mod trace;
mod verdict;

use chrono::{DateTime, Utc};

use self::{
    index::{Overrides, Scoped},
    place::{Place, Site},
    routes::RouteIndex,
    trace::{Origin, Trace},
};
use crate::{
    Document, Event, LookUp, Outcome, Reason, Rule, Step, Tier, Verdict,
    document::{Bot, Located, Settings},
};

/// What a policy says about an event, without the explanation.
#[derive(Clone, Debug)]
pub struct Ruling<'p> {
    pub outcome: Outcome,
    pub reason: Option<Reason>,
    pub tier: Tier,
    /// Who answers; set with [`Outcome::Answer`].
    pub agent: Option<&'p str>,
    /// The agent that serves this sender here, whether or not this event gets an answer.
    pub serving_agent: Option<&'p str>,
    /// The verdict, if the event had a tool call.
    pub call: Option<Verdict>,
    pub rule: Rule<'p>,
    /// An engage hook's instructions for this turn.
    pub steer: Option<&'p str>,
    /// Look-ups that the event lacks and that could change the result. Their answers may bring up further ones.
    pub wants: Vec<LookUp>,
    /// What went wrong in a hook's condition.
    pub hook_error: Option<String>,
}

/// What is being asked about an event.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Question {
    /// What becomes of it?
    Admission,
    /// May a turn start for its sender, whatever it said?
    Turn,
}

/// What is worked out once for each policy.
#[derive(Debug, Default)]
pub(crate) struct Index {
    grants: Scoped<Vec<usize>>,
    overrides: Scoped<Overrides>,
    /// In the order of `bots`.
    routes: Vec<RouteIndex>,
}

impl Index {
    pub fn new(document: &Document) -> Self {
        Self {
            grants: index::grants(document),
            overrides: index::overrides(document),
            routes: document.bots.values().map(|bot| routes::index(bot)).collect(),
        }
    }
}

/// What is given.
struct Case<'p, 'e> {
    document: &'p Document,
    index: &'p Index,
    bot: &'p Bot,
    bot_position: usize,
    event: &'e Event,
    now: DateTime<Utc>,
    place: Place,
    /// The sender's tier in `people`.
    listed_as: Option<Tier>,
}

/// What has been found so far.
struct Run<'p, 'e> {
    case: &'e Case<'p, 'e>,
    site: Site<'p>,
    tier: Tier,
    steer: Option<&'p str>,
    wants: Vec<LookUp>,
    hook_error: Option<String>,
    trace: Trace,
}

/// An outcome other than an answer or a command, and its reason.
type Stop = (Outcome, Reason);

/// Decides on `event`, and adds to `steps` if there are any to add to.
pub(crate) fn decide<'p>(
    (document, index): (&'p Document, &'p Index),
    event: &Event,
    now: DateTime<Utc>,
    question: Question,
    steps: &mut Option<Vec<Step>>,
) -> Ruling<'p> {
    let mut trace = Trace(steps.take());
    let listed_as = document.tier_of(event.sender.id);
    let Some((bot_position, _, bot)) = document.bots.get_full(&event.bot) else {
        trace.note(Origin::part("bots", None), || {
            format!("The policy names no bot `{}`, so it serves nobody.", event.bot)
        });
        *steps = trace.0;
        return unnamed_bot(event, listed_as);
    };
    let (now, place) = (event.at.unwrap_or(now), Place::of(event));
    let case = Case { document, index, bot, bot_position, event, now, place, listed_as };
    let site = Site::of(document, bot, event, place);
    let tier = listed_as.unwrap_or(Tier::Stranger);
    let mut run = Run { case: &case, site, tier, steer: None, wants: Vec::new(), hook_error: None, trace };

    let admitted = run.admit();
    // A failed condition lets an owner's command through, but no turn and no tool.
    let agent = admitted.and_then(|agent| run.hook_error.as_ref().map_or(Ok(agent), |_| Err(hooks::FAILED)));
    let result = match question {
        Question::Admission => run.respond(admitted),
        Question::Turn => agent.and_then(|_| run.check_limits()),
    };
    let call = event.call.as_ref().map(|call| run.verdict(call, agent.ok()));
    let (outcome, reason) = result.map_or_else(|(outcome, reason)| (outcome, Some(reason)), |outcome| (outcome, None));
    run.wants.sort_unstable();
    run.wants.dedup();
    *steps = run.trace.0;
    Ruling {
        outcome,
        reason,
        tier: run.tier,
        agent: agent.ok().filter(|_| outcome == Outcome::Answer),
        serving_agent: agent.ok(),
        call,
        rule: run.site.rule,
        steer: run.steer,
        wants: run.wants,
        hook_error: run.hook_error,
    }
}

fn unnamed_bot(event: &Event, listed_as: Option<Tier>) -> Ruling<'static> {
    Ruling {
        outcome: Outcome::Ignore,
        reason: Some(if listed_as == Some(Tier::Blocked) { Reason::Blocked } else { Reason::NotServed }),
        tier: listed_as.filter(|tier| *tier != Tier::Member).unwrap_or(Tier::Stranger),
        agent: None,
        serving_agent: None,
        call: event.call.as_ref().map(|_| Verdict::Deny),
        rule: Rule::default(),
        steer: None,
        wants: Vec::new(),
        hook_error: None,
    }
}

impl<'p> Run<'p, '_> {
    /// Notes a step that one of the rule's fields decided.
    fn note_field<T: 'p>(&mut self, field: fn(&'p Settings) -> &'p Option<Located<T>>, text: impl FnOnce() -> String) {
        if self.trace.0.is_some() {
            self.trace.note(Origin::of(self.site.rule.find(field)), text);
        }
    }
}
