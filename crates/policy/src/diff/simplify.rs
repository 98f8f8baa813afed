//! Strips an event of all that a gain does not depend on, so that what is left explains it.

use super::{
    perk::{Perk, turns},
    replay::Replay,
};
use crate::{Channel, Event, Outcome, Target, TaskMode};

/// Each makes an event plainer in one respect.
const STEPS: &[fn(&mut Event)] = &[
    |it| it.call.iter_mut().for_each(|call| call.loans.clear()),
    |it| it.call.iter_mut().for_each(|call| call.task_mode = TaskMode::Inherit),
    |it| it.call.iter_mut().for_each(|call| call.targets.clear()),
    |it| targets(it).for_each(|target| target.chat = None),
    |it| targets(it).for_each(|target| target.id = target.channel.take().unwrap_or(target.id)),
    |it| targets(it).for_each(|target| target.channel = None),
    |it| it.sender.roles = Some(it.sender.roles.take().unwrap_or_default()),
    |it| it.sender.name.clear(),
    |it| it.sender.on_behalf_of = None,
    |it| (it.mentions_bot, it.replies_to_bot) = (false, false),
    |it| it.mentions_others = false,
    |it| it.text.clear(),
    |it| it.message_id.clear(),
    |it| it.roster.clear(),
    |it| it.turns_this_hour = 0,
    |it| it.over_budget = false,
    |it| it.thread.iter_mut().for_each(|thread| thread.opened_by_bot = false),
    |it| it.thread = None,
    |it| it.channel = it.thread.take().map(|thread| Channel::new(thread.id)).or(it.channel.take()),
    |it| it.channel.iter_mut().for_each(|channel| channel.name.clear()),
    |it| it.chat.iter_mut().for_each(|chat| chat.name.clear()),
    |it| it.chat.iter_mut().for_each(|chat| chat.added_by_owner = false),
];

fn targets(event: &mut Event) -> impl Iterator<Item = &mut Target> {
    event.call.iter_mut().flat_map(|call| &mut call.targets)
}

impl Replay<'_> {
    /// The plainest situation in the same spot that still gains `perk`.
    pub fn simplify(&self, perk: Perk<'_>, mut situation: Event) -> Event {
        let (census, platform) = (self.census, situation.sender.id.platform());
        let (spot, marks) = (census.locate(self.bot, &situation), self.marks(&situation));
        let mut attempt = |step: &dyn Fn(&mut Event)| {
            let mut plainer = situation.clone();
            step(&mut plainer);
            if plainer != situation && census.locate(self.bot, &plainer) == spot && self.gains(perk, &plainer) {
                situation = plainer;
            }
        };
        attempt(&|it| it.at = Some(self.now));
        // One circumstance can be needed only for the sake of another, so there are two rounds.
        for _ in 0..2 {
            STEPS.iter().for_each(|step| attempt(step));
            for mark in marks.iter().take_while(|_| !self.meter.is_spent()) {
                attempt(&|it| mark.take_off(it, census.nobody(platform)));
            }
            attempt(&|it| it.channel.iter_mut().for_each(|channel| channel.id = census.other_channel(platform)));
            attempt(&|it| it.chat.iter_mut().for_each(|chat| chat.id = census.other_chat(platform)));
        }
        situation
    }

    /// An event that shows `perk`, as it would be written by hand.
    pub fn example(&self, perk: Perk<'_>, situation: &Event) -> Event {
        let mut event = perk.act(situation);
        let mut attempt = |step: &dyn Fn(&mut Event)| {
            let mut better = event.clone();
            step(&mut better);
            let (before, after) = self.decide(&better);
            if perk.is_gained(&better, &before, &after) {
                event = better;
            }
        };
        attempt(&|it| it.facts.retain(|_, holds| *holds));
        if !self.reads_the_clock() {
            attempt(&|it| it.at = it.at.filter(|at| *at != self.now));
        }
        if !matches!(perk, Perk::Answer | Perk::UnaskedAnswer | Perk::Command(_) | Perk::Press) {
            attempt(&|it| it.mentions_bot = !it.is_dm());
        }
        if perk == Perk::MoreTurns {
            attempt(&|it| it.turns_this_hour = turns(&self.decide(it).0.rule).try_into().unwrap_or_default());
        }
        // Where no message is answered, a command at least comes from someone who is admitted.
        if matches!(perk, Perk::Agent(_)) && self.decide(&event).1.outcome != Outcome::Answer {
            event.command = Some("talk".to_owned());
        }
        event
    }

    /// Whether a hook may answer differently at another time.
    pub fn reads_the_clock(&self) -> bool {
        let mut words = self.conditions().flat_map(|source| source.split(|c: char| !c.is_alphanumeric()));
        words.any(|word| matches!(word, "now" | "at"))
    }

    /// The text of the bot's conditions, on both sides.
    pub fn conditions(&self) -> impl Iterator<Item = &str> {
        let bots = self.census.documents.iter().filter_map(|document| document.bots.get(self.bot));
        bots.flat_map(|bot| bot.hooks.conditions()).map(|(_, condition)| condition.source())
    }
}
