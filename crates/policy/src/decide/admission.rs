//! Whether the sender is admitted here, with an agent.

use super::{Origin, Run, Stop, hooks};
use crate::{Outcome, Reason, Tier, document::HearBots, rule::Rung};

const fn ignore<T>(reason: Reason) -> Result<T, Stop> {
    Err((Outcome::Ignore, reason))
}

impl<'p> Run<'p, '_> {
    /// The agent for this sender and place, whatever the event says.
    pub(super) fn admit(&mut self) -> Result<&'p str, Stop> {
        if self.tier == Tier::Blocked {
            self.note_person();
            return ignore(Reason::Blocked);
        }
        self.note_entries();
        self.run_chat_hooks();
        let place = if self.hook_error.is_some() && !self.is_owners_command() {
            Err(hooks::FAILED)
        } else {
            self.check_place()
        };
        let wanted_for_place = self.wants.len();
        // A failing sender hook is reported even where the place is closed.
        if place.is_ok() || self.hook_error.is_none() && !self.case.bot.hooks.sender.is_empty() {
            self.find_tier();
            self.run_sender_hooks();
        }
        let passed = if self.hook_error.is_some() && self.tier != Tier::Owner { Err(hooks::FAILED) } else { place };
        if passed.is_err() && self.tier != Tier::Owner {
            // Where nobody is served, nobody is a member, and it is not worth a look-up to ask.
            self.tier = Tier::Stranger;
            if place.is_err() {
                self.wants.truncate(wanted_for_place);
            }
        }
        passed?;
        match self.tier {
            Tier::Blocked => ignore(Reason::Blocked),
            Tier::Stranger => Err((self.greet_stranger(), Reason::Stranger)),
            Tier::Member | Tier::Owner => self.choose_agent().or_else(ignore),
        }
    }

    pub(super) fn is_owners_command(&self) -> bool {
        self.tier == Tier::Owner && (self.case.event.press || self.case.event.command.is_some())
    }

    fn note_entries(&mut self) {
        let event = self.case.event;
        if event.is_dm() {
            let kind = if event.business { "a business chat" } else { "a DM" };
            self.trace.note(Origin::ENGINE, || format!("This is {kind}, so the `dm` levels apply."));
        }
        if let Some((key, entry)) = self.site.chat {
            self.trace.note(Origin::rung(Rung::Chat, entry.line), || format!("The chat's entry is `{key}`."));
        }
        if let Some((key, entry)) = self.site.channel {
            self.trace.note(Origin::rung(Rung::Channel, entry.line), || format!("The channel's entry is `{key}`."));
        }
    }

    fn check_place(&mut self) -> Result<(), Stop> {
        let (place, rule) = (self.case.place, &self.site.rule);
        if self.case.event.sender.bot && rule.hear_bots() == HearBots::Never {
            self.note_field(|level| &level.hear_bots, || "The sender is a bot, and `hear_bots` is `never`.".into());
            return ignore(Reason::BotSender);
        }
        if let Some((rung, line)) = rule.closed_by() {
            self.trace.note(Origin::rung(rung, line), || "`enabled: false` closes this place.".into());
            return ignore(Reason::Disabled);
        }
        if self.site.is_unlisted_channel() {
            let origin = Origin::part(Rung::Chat.as_str(), self.site.chat.map(|(_, entry)| entry.line));
            self.trace.note(origin, || {
                let channel = place.channel.map_or("this channel".to_owned(), |id| id.to_string());
                format!("The chat lists its `channels`, and neither {channel} nor `\"*\"` is among them.")
            });
            return ignore(Reason::ChannelNotListed);
        }
        let has_entry = || self.site.chat.is_some() || rule.levels().any(|(rung, _)| rung == Rung::Hook);
        if let Some(chat) = place.chat.filter(|_| !has_entry()) {
            self.trace.note(Origin::part("chats", None), || format!("The bot's `chats` has no entry for {chat}."));
            return ignore(Reason::NotServed);
        }
        Ok(())
    }

    fn greet_stranger(&mut self) -> Outcome {
        if self.site.rule.pairing() {
            self.note_field(|level| &level.pairing, || "A stranger is offered a pairing code.".into());
            Outcome::Pair
        } else if self.site.rule.decline().is_some() {
            self.note_field(|level| &level.decline, || "A stranger gets the `decline` text.".into());
            Outcome::Decline
        } else {
            self.trace.note(Origin::ENGINE, || "A stranger gets no reply.".into());
            Outcome::Ignore
        }
    }
}
