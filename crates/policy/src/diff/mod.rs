//! What an edit to a policy opens and closes.
//!
//! For each bot, both policies become formulas over the same unknown event (`model`), and a SAT solver looks for an
//! event that gains something (`search`). Only what the real policies then bear out is reported as certain.

mod change;
mod channels;
mod circumstances;
mod defaults;
mod finding;
mod latent;
mod logic;
mod model;
mod people;
mod perk;
mod phrases;
mod reach;
mod replay;
mod report;
mod search;
mod simplify;
mod wording;

use std::rc::Rc;

use chrono::{DateTime, Utc};
use rustc_hash::FxHashSet;

pub use self::change::{Change, Diff, Fix};
use self::{
    defaults::Kind,
    logic::{Circuit, Solver},
    model::{Side, Unknowns},
    perk::Perk,
    reach::Reach,
    replay::{Direction, Replay},
    report::{Allowance, Report},
    search::Search,
};
use crate::{
    Id, Platform, Policy,
    who::{Census, Meter, Set},
};

/// The most steps that go into building formulas, for all bots together. It also bounds their memory.
const BUILDING_STEPS: usize = 12_000_000;

/// What `new` opens and closes, compared with `old`, from `now` on.
pub fn diff(old: &Policy, new: &Policy, now: DateTime<Utc>) -> Diff {
    let (old_text, new_text) = (old.document(), new.document());
    if old_text == new_text {
        return Diff::default();
    }
    let census = Census::of(&[new_text, old_text]);
    let mut reports = [Direction::Opens, Direction::Closes].map(|direction| {
        let changes = people::changes(direction.order(old, new), &census, direction, now);
        (Report::new(direction, changes), Allowance::new())
    });
    let comparison = Comparison { old, new, census: &census, now, building: Rc::new(Meter::new(BUILDING_STEPS)) };
    let reach = Reach::of(old_text, new_text);
    for (bot, platform) in census.venues.keys().map(|venue| (venue.bot, venue.platform)).collect::<Set<_>>() {
        if !reach.spares_bot(bot) && reports.iter().any(|(report, _)| !report.is_closed) {
            comparison.examine(bot, platform, reach.spared_chats(bot), &mut reports);
        }
    }
    let [widenings, narrowings] = reports.map(|(mut report, allowance)| {
        let documents = report.direction.order(old_text, new_text);
        report.add_unshown(latent::changes(documents, report.direction));
        if report.direction == Direction::Opens {
            report.add_unshown(latent::new_agents(documents, &report.agents));
        }
        report.add_unshown(defaults::changes(documents, report.direction, &report.shown, &allowance.defaults));
        if allowance.defaults.is_spent() {
            report.give_up();
        }
        report.changes
    });
    Diff { widens: !widenings.is_empty(), widenings, narrowings }
}

struct Comparison<'a> {
    old: &'a Policy,
    new: &'a Policy,
    census: &'a Census<'a>,
    now: DateTime<Utc>,
    building: Rc<Meter>,
}

impl Comparison<'_> {
    /// Adds what one bot's events gain and lose to `reports`.
    fn examine(&self, bot: &str, platform: Platform, spared: FxHashSet<Id>, reports: &mut [(Report, Allowance)]) {
        let Self { old, new, census, now, .. } = *self;
        let circuit = Circuit::new(Rc::clone(&self.building));
        let event = Unknowns::new(&circuit, census, (bot, platform), spared, now);
        let (old_side, new_side) = (Side::new(&event, old.document()), Side::new(&event, new.document()));
        let mut solver = Solver::new(&circuit);
        for (report, allowance) in reports.iter_mut().filter(|(report, _)| !report.is_closed) {
            let direction = report.direction;
            let replay = Replay::new(direction.order(old, new), census, bot, now, &allowance.search);
            let mut search = Search::new(&event, direction.order(&old_side, &new_side), direction, replay, &mut solver);
            if direction == Direction::Closes {
                let mut chats = channels::newly_restricted(old.document(), new.document(), bot, platform);
                chats.truncate(report.room());
                for chat in &chats {
                    report.changes.extend(channels::closure(census, chat, search.example_in_unlisted_channel(chat)));
                }
                search.skip_unlisted_channels(&chats);
            }
            let end = search.run(report.room(), &allowance.grouping);
            for finding in &search.findings {
                report.changes.push(replay.describe(finding, direction));
                report
                    .agents
                    .extend(replay.decide(&Perk::Turn.act(&finding.situation)).1.serving_agent.map(str::to_owned));
                report.shown.extend(finding.perks.iter().filter_map(|perk| Kind::of(*perk)));
            }
            report.end(bot, end);
        }
    }
}
