//! Finds all that one bot's events gain: solve, confirm, generalise, rule out, and again.

use super::{
    finding::{Crowd, Finding},
    logic::{Answer, Bit, Solver},
    model::{Side, Unknowns},
    perk::{Perk, gains},
    replay::{Direction, Replay},
};
use crate::{
    Event, Keyword, Verdict,
    document::Map,
    who::{Meter, Set, Spot},
};

/// How often a solution may fail its replay before the search stops guessing.
const MAX_WRONG_GUESSES: usize = 12;
/// The most solutions that are made into findings, merged or not.
const MAX_ROUNDS: usize = 100;

/// How a search ended.
pub enum End {
    Complete,
    /// There is more than was asked for, as this event shows.
    More(Option<Box<Event>>),
    /// More may be gained, depending on a hook's condition or a pattern.
    Unsure,
    OutOfBudget,
}

/// The search in one direction.
pub struct Search<'s, 'a> {
    event: &'a Unknowns<'a>,
    before: &'s Side<'a>,
    after: &'s Side<'a>,
    replay: Replay<'a>,
    solver: &'s mut Solver<'a>,
    /// Each perk, when it is gained, and when it is gained in a way that has not been found yet.
    perks: Vec<(Perk<'a>, Bit, Bit)>,
    /// What is left to search.
    within: Bit,
    /// The guesses about riddles that no event was found for.
    wrong_guesses: Vec<Bit>,
    /// What each finding was made from. Several may have been merged since.
    recorded: Vec<(Perk<'a>, Event)>,
    pub findings: Vec<Finding<'a>>,
}

impl<'s, 'a> Search<'s, 'a> {
    pub fn new(
        event: &'a Unknowns<'a>,
        (before, after): (&'s Side<'a>, &'s Side<'a>),
        direction: Direction,
        replay: Replay<'a>,
        solver: &'s mut Solver<'a>,
    ) -> Self {
        let circuit = event.circuit;
        let mut perks: Vec<_> = gains(event, before, after).into_iter().map(|(perk, bit)| (perk, bit, bit)).collect();
        // One sentence says all about a new owner or a newly blocked person, and another agent is told of once.
        let is_new_owner = circuit.all([after.is_owner, !before.is_owner]);
        let is_newly_blocked = direction.pick(Bit::FALSE, circuit.all([before.is_blocked, !after.is_blocked]));
        perks.retain(|(perk, ..)| direction == Direction::Opens || !matches!(perk, Perk::Agent(_)));
        let within = circuit.all([event.laws(), !is_new_owner, !is_newly_blocked]);
        Self {
            event,
            before,
            after,
            replay,
            solver,
            perks,
            within,
            wrong_guesses: Vec::new(),
            recorded: Vec::new(),
            findings: Vec::new(),
        }
    }

    /// Leaves the channels of `chats` that the lesser side does not list out of the search.
    pub fn skip_unlisted_channels(&mut self, chats: &[Spot<'a>]) {
        self.within = self.event.circuit.all([self.within, !self.is_unlisted_in(chats)]);
    }

    /// An event that gains something in a channel of `chat` that the lesser side does not list.
    pub fn example_in_unlisted_channel(&mut self, chat: &Spot<'a>) -> Option<Event> {
        let answer = self.perks.iter().find(|(perk, ..)| *perk == Perk::Answer).map(|(_, bit, _)| *bit);
        let there = self.event.circuit.all([self.is_unlisted_in(std::slice::from_ref(chat)), self.event.is_ordinary()]);
        let of_members = answer.map(|answer| self.event.circuit.all([answer, self.after.is_member]));
        [of_members, answer, Some(Bit::TRUE)].into_iter().flatten().find_map(|wish| {
            let (perk, situation) = (self.solve(&[there, wish]) == Answer::Yes).then(|| self.confirm())??;
            perk.shows_in_decisions().then(|| self.replay.example(perk, &situation))
        })
    }

    /// Looks for up to `room` findings, the plainest first. Generalising them is charged to `grouping`.
    pub fn run(&mut self, room: usize, grouping: &'a Meter) -> End {
        match self.solve(&[]) {
            Answer::Yes => {}
            Answer::No => return End::Complete,
            Answer::OutOfBudget => return End::OutOfBudget,
        }
        let (circuit, ordinary) = (self.event.circuit, self.event.is_ordinary());
        let wishes =
            [[ordinary, self.event.is_nobody()], [ordinary, !self.after.is_owner], [ordinary; 2], [Bit::TRUE; 2]];
        for [first, second] in wishes {
            while self.wrong_guesses.len() < MAX_WRONG_GUESSES {
                match self.solve(&[first, second, !circuit.any(self.wrong_guesses.iter().copied())]) {
                    Answer::Yes => {}
                    Answer::No => break,
                    Answer::OutOfBudget => return End::OutOfBudget,
                }
                match self.confirm() {
                    None => self.wrong_guesses.push(self.event.guessed(self.solver)),
                    Some((perk, situation)) if self.is_full(room, grouping) => {
                        return End::More(
                            perk.shows_in_decisions().then(|| self.replay.example(perk, &situation).into()),
                        );
                    }
                    Some((perk, situation)) => self.record(perk, situation, grouping, ordinary),
                }
            }
        }
        match if self.wrong_guesses.is_empty() { Answer::No } else { self.solve(&[]) } {
            Answer::No => End::Complete,
            Answer::Yes => End::Unsure,
            Answer::OutOfBudget => End::OutOfBudget,
        }
    }

    /// Each bot gets at least one finding, as long as there is room.
    fn is_full(&self, room: usize, grouping: &Meter) -> bool {
        self.findings.len() >= room
            || self.recorded.len() >= MAX_ROUNDS
            || grouping.is_spent() && !self.findings.is_empty()
    }

    fn is_unlisted_in(&self, chats: &[Spot<'a>]) -> Bit {
        self.event.circuit.all([self.before.is_unlisted_channel, self.event.is_at(chats)])
    }

    fn solve(&mut self, wishes: &[Bit]) -> Answer {
        let is_new = self.event.circuit.any(self.perks.iter().map(|(.., unfound)| *unfound));
        self.solver.solve(&[&[self.within], wishes, &[is_new]].concat(), self.replay.meter)
    }

    /// The last solution at its plainest, and its first perk, if the real policies bear it out.
    fn confirm(&self) -> Option<(Perk<'a>, Event)> {
        let situation = self.event.solved(self.solver, self.replay.meter);
        let claimed = self.perks.iter().filter(|(.., unfound)| self.solver.holds(*unfound)).map(|(perk, ..)| *perk);
        let perk =
            claimed.take_while(|_| !self.replay.meter.is_spent()).find(|perk| self.replay.gains(*perk, &situation))?;
        let situation = self.replay.simplify(perk, situation);
        // A guess at a riddle can make the event one that has been found before.
        let found = (perk, situation);
        (!self.recorded.contains(&found)).then_some(found)
    }

    fn record(&mut self, lead: Perk<'a>, situation: Event, grouping: &'a Meter, ordinary: Bit) {
        // Each finding takes another solution, whose cost grows with the formulas.
        grouping.charge(self.event.circuit.size());
        self.recorded.push((lead, situation.clone()));
        let (event, circuit, replay) = (self.event, self.event.circuit, self.replay);
        let (spot, own_marks) = (replay.spot_of(&situation), replay.marks(&situation));
        let (is_member, circumstances) = (replay.stays_member(&situation), replay.name_circumstances(lead, &situation));
        let covering = self.findings.iter().filter(|found| {
            let is_among = match &found.crowd {
                Crowd::Anyone => true,
                Crowd::Members => is_member,
                Crowd::Bearers(marks) => marks.iter().any(|mark| own_marks.contains(mark)),
            };
            let is_as_general = found.circumstances.is_empty() || found.circumstances == circumstances;
            is_among
                && is_as_general
                && found.marks.iter().all(|it| own_marks.contains(it))
                && found.spots.iter().any(|it| it.contains(&spot))
        });
        let told: Set<_> = covering.flat_map(|found| &found.perks).collect();
        let is_new =
            |perk: Perk<'a>| !told.contains(&perk) && !replay.meter.is_spent() && replay.gains(perk, &situation);
        let gained: Map<_, _> =
            self.perks.iter().filter(|(it, ..)| *it == lead || is_new(*it)).map(|it| (it.0, it.1)).collect();
        let probes: Map<Bit, Perk<'a>> = gained.iter().rev().map(|(perk, bit)| (*bit, *perk)).collect();
        let probes: Vec<_> = probes.into_values().rev().collect();
        let finding =
            replay.on(grouping).generalise(situation, circumstances, gained.keys().copied().collect(), &probes);

        let crowd = match &finding.crowd {
            Crowd::Anyone => Bit::TRUE,
            Crowd::Members => circuit.all([self.before.is_member, self.after.is_member]),
            Crowd::Bearers(marks) => circuit.any(marks.iter().map(|mark| event.bears(mark))),
        };
        let region = |marks: &[_], rest: [Bit; 2]| circuit.all(marks.iter().map(|mark| event.bears(mark)).chain(rest));
        let concerned = circuit.any([
            region(&finding.marks, [crowd, event.is_at(&finding.spots)]),
            region(&own_marks, [Bit::TRUE, event.is_at(&[spot])]),
        ]);
        let found = circuit.all([concerned, event.kept_in(&finding.situation, self.solver)]);
        for (perk, _, unfound) in &mut self.perks {
            // Who gains a tool outright is not also said to gain it with approval in some odd case.
            let is_lesser = matches!(*perk, Perk::Tool(name, verdict)
    if Verdict::ALL.iter().any(|better| *better > verdict && gained.contains_key(&Perk::Tool(name, *better))));
            let is_told =
                circuit.any([gained.contains_key(perk).into(), if is_lesser { !ordinary } else { Bit::FALSE }]);
            *unfound = circuit.all([*unfound, !circuit.all([found, is_told])]);
        }
        // Of someone who is newly let in, or sent to another agent, the odd cases go without saying.
        if gained.keys().any(|perk| matches!(perk, Perk::Turn | Perk::Agent(_))) {
            let is_new_here = circuit.any([!self.before.is_served, self.after.agent.differs_from(&self.before.agent)]);
            self.within = circuit.all([self.within, !circuit.all([found, is_new_here, !ordinary])]);
        }
        match self.findings.iter_mut().find(|found| found.can_absorb(&finding)) {
            Some(found) => found.absorb(finding),
            None => self.findings.push(finding),
        }
    }
}
