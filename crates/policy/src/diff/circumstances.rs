//! What a finding depends on, beside who and where.

use std::collections::BTreeSet;

use chrono::{DateTime, TimeDelta, Timelike, Utc};

use super::{perk::Perk, replay::Replay};
use crate::{Call, Event, Id, OnBehalfOf, TaskMode, document::slug, who::Mark};

/// How many of the grants' expiry times are tried as a finding's end.
const MAX_EXPIRIES: usize = 64;

impl Replay<'_> {
    /// Phrases that can follow "This holds". The situation is simplified, so all that is left in it matters.
    pub fn name_circumstances(&self, perk: Perk<'_>, event: &Event) -> Vec<String> {
        let sender = &event.sender;
        let is_for_hook = |name: &&str| !name.is_empty() && !self.census.place_names.contains(&slug(name));
        let chat_name = event.chat.as_ref().map(|chat| chat.name.as_str()).filter(is_for_hook);
        let channel_name = event.channel.as_ref().map(|channel| channel.name.as_str()).filter(is_for_hook);
        let has_odd_name = !sender.name.is_empty() && !self.census.marks.contains(&Mark::Name(sender.name.clone()));
        let flags = [
            (event.chat.as_ref().is_some_and(|chat| chat.added_by_owner), "if an owner added the bot to the chat"),
            (event.thread.as_ref().is_some_and(|thread| thread.opened_by_bot), "in threads that the bot opened"),
            (event.mentions_bot, "when they mention the bot"),
            (event.replies_to_bot, "when they reply to the bot"),
            (event.mentions_others, "when the message is aimed at someone else"),
            (event.over_budget, "while a budget is used up"),
            (sender.roles.is_none(), "when their roles cannot be looked up"),
            (self.needs_failed_look_up(perk, event), "when a look-up fails"),
            (sender.on_behalf_of == Some(OnBehalfOf::Itself), "when they post as the group"),
            (sender.on_behalf_of == Some(OnBehalfOf::Linked), "when they post as the linked channel"),
            (sender.on_behalf_of == Some(OnBehalfOf::Other), "when they post as another chat"),
            (!event.roster.is_empty(), "when certain other bots are in the chat"),
            (!event.message_id.is_empty(), "for certain messages"),
        ];
        let thread = event.thread.as_ref().map(|thread| thread.id).filter(|id| self.census.names(*id));
        let parent = event.channel.as_ref().map(|channel| channel.id).filter(|id| self.census.names(*id));
        let parent = parent.map_or_else(|| "another channel".to_owned(), |id| id.to_string());
        let described = [
            thread.map(|thread| format!("only if {thread} is a thread in {parent}")),
            chat_name.map(|name| format!("if the chat has a name like \"{name:.60}\"")),
            channel_name.map(|name| format!("if the channel has a name like \"{name:.60}\"")),
            has_odd_name.then(|| format!("if they have a name like \"{:.60}\"", sender.name)),
            (!event.text.is_empty()).then(|| format!("for messages like \"{:.60}\"", event.text)),
            (event.turns_this_hour > 0)
                .then(|| format!("when their turns in the hour number {}", event.turns_this_hour)),
        ];
        let flagged = flags.into_iter().filter(|(holds, _)| *holds).map(|(_, phrase)| phrase.to_owned());
        let of_call = event.call.iter().flat_map(|call| self.name_call(call));
        described.into_iter().flatten().chain(flagged).chain(of_call).chain(self.name_period(perk, event)).collect()
    }

    fn name_call(&self, call: &Call) -> Vec<String> {
        let aims = call.targets.iter().map(|target| {
            let named = [Some(target.id), target.channel, target.chat].into_iter().flatten();
            match named.into_iter().find(|id: &Id| self.census.names(*id)) {
                Some(id) => format!("for actions aimed at {id}"),
                None if target.chat.is_some() => "for actions aimed at another chat".to_owned(),
                None => "for actions aimed outside the channel".to_owned(),
            }
        });
        let lent = (!call.loans.is_empty()).then(|| "if another agent lends the ability".to_owned());
        aims.chain(lent)
            .chain((call.task_mode == TaskMode::Ask).then(|| "in tasks that always ask".to_owned()))
            .collect()
    }

    fn needs_failed_look_up(&self, perk: Perk<'_>, situation: &Event) -> bool {
        let mut answered = situation.clone();
        for mark in &self.census.marks {
            if let Mark::Fact(look_up) = mark {
                answered.facts.entry(look_up.to_string()).or_insert(false);
            }
        }
        !self.gains(perk, &answered)
    }

    fn name_period(&self, perk: Perk<'_>, situation: &Event) -> Option<String> {
        let (start, end) = (situation.at.unwrap_or(self.now), self.end_of(perk, situation));
        let holds_at = |time: DateTime<Utc>| self.gains(perk, &Event { at: Some(time), ..situation.clone() });
        let show = |time: DateTime<Utc>| time.format(if time.second() == 0 { "%F %R UTC" } else { "%F %T UTC" });
        let steps = (1..7 * 24).map(TimeDelta::hours).chain((1..120).map(|months| TimeDelta::days(months * 31)));
        let later = steps.filter_map(|step| start.checked_add_signed(step));
        if self.reads_the_clock() && !later.take_while(|time| end.is_none_or(|end| *time < end)).all(holds_at) {
            return Some(format!("at certain times, such as {}", show(start)));
        }
        let from = (start > self.now).then(|| format!("from {}", show(start)));
        let bounds: Vec<_> = from.into_iter().chain(end.map(|end| format!("until {}", show(end)))).collect();
        (!bounds.is_empty()).then(|| bounds.join(" "))
    }

    /// When the gain ends, because one of the sender's grants expires or a time that a hook names has come.
    pub fn end_of(&self, perk: Perk<'_>, situation: &Event) -> Option<DateTime<Utc>> {
        let (sender, start) = (&situation.sender, situation.at.unwrap_or(self.now));
        let grants = self.census.documents.iter().flat_map(|document| &document.grants);
        let own = grants.filter(|it| it.to == sender.id || sender.roles.iter().flatten().any(|role| *role == it.to));
        let quoted = self.conditions().flat_map(|source| source.split(['"', '\'']));
        let named = quoted.filter_map(|text| DateTime::parse_from_rfc3339(text).ok()).map(|time| time.to_utc());
        let expiries: BTreeSet<_> =
            own.filter_map(|grant| grant.expires).chain(named).filter(|time| *time > start).collect();
        let has_ended = |time: &DateTime<Utc>| !self.gains(perk, &Event { at: Some(*time), ..situation.clone() });
        expiries.into_iter().take(MAX_EXPIRIES).find(has_ended)
    }
}
