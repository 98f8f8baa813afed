//! What the event itself gets: its command, an answer, or neither.

use super::{Origin, Run, Stop};
use crate::{
    Outcome, Reason, Tier,
    document::{Command, Engage, HearBots},
};

impl Run<'_, '_> {
    pub(super) fn respond(&mut self, admitted: Result<&str, Stop>) -> Result<Outcome, Stop> {
        let event = self.case.event;
        if self.is_owners_command() {
            return self.owners_command(admitted.err());
        }
        admitted?;
        if event.press {
            self.trace.note(Origin::ENGINE, || "A member may press; the card checks who may answer it.".into());
            return Ok(Outcome::Command);
        }
        if let Some(name) = &event.command {
            return self.members_command(name);
        }
        self.check_engagement()?;
        self.check_limits()
    }

    pub(super) fn check_limits(&mut self) -> Result<Outcome, Stop> {
        let event = self.case.event;
        if self.tier != Tier::Owner {
            let limit = self.site.rule.turns_per_hour();
            if limit != 0 && event.turns_this_hour >= limit {
                self.note_field(|level| &level.limit, || format!("The member has used this hour's {limit} turns."));
                return Err((Outcome::Limited, Reason::Turns));
            }
            if event.over_budget {
                self.trace
                    .note(Origin::part("budget", None), || "A budget is used up, so members have to wait.".into());
                return Err((Outcome::Limited, Reason::Budget));
            }
        }
        self.trace.note(Origin::ENGINE, || "The agent answers.".into());
        Ok(Outcome::Answer)
    }

    fn owners_command(&mut self, stop: Option<Stop>) -> Result<Outcome, Stop> {
        let event = self.case.event;
        let repairs_access =
            event.press || event.command.as_deref().and_then(Command::typed).is_some_and(Command::is_for_owners_only);
        let text = match stop {
            Some(stop @ (_, Reason::BotSender)) => return Err(stop),
            Some(stop @ (_, Reason::Disabled | Reason::ChannelNotListed)) if !repairs_access => return Err(stop),
            Some((_, Reason::Disabled | Reason::ChannelNotListed)) => {
                "An owner's `access`, `why` or press works even here."
            }
            _ => "An owner may run any command and press any button, with or without an agent.",
        };
        self.trace.note(Origin::ENGINE, || text.into());
        Ok(Outcome::Command)
    }

    fn members_command(&mut self, name: &str) -> Result<Outcome, Stop> {
        let may = Command::typed(name).is_some_and(|command| self.site.rule.may_run(command));
        let verb = if may { "may" } else { "may not" };
        self.note_field(|level| &level.commands, || format!("This member {verb} run `{name}` here."));
        if may { Ok(Outcome::Command) } else { Err((Outcome::Refuse, Reason::CommandClosed)) }
    }

    fn check_engagement(&mut self) -> Result<(), Stop> {
        let (event, rule) = (self.case.event, self.site.rule);
        let mentioned =
            || event.mentions_bot || rule.mention_patterns().is_some_and(|patterns| patterns.is_match(&event.text));
        if event.sender.bot && rule.hear_bots() == HearBots::Mentioned && !event.is_dm() && !mentioned() {
            self.note_field(|level| &level.hear_bots, || "The sender is a bot, and did not mention this one.".into());
            return Err((Outcome::Ignore, Reason::BotSender));
        }
        if let Some(engages) = self.run_engage_hooks() {
            return if engages { Ok(()) } else { Err((Outcome::Ignore, Reason::NotEngaged)) };
        }
        let addressed = || event.is_dm() || event.replies_to_bot || mentioned();
        let in_own_thread = || rule.auto_thread() && event.thread.as_ref().is_some_and(|thread| thread.opened_by_bot);
        let (engages, why) = match rule.engage() {
            Engage::Never => (false, "`engage` is `never`."),
            Engage::Always => (true, "`engage` is `always`."),
            Engage::Addressed if addressed() => (true, "The message is addressed to the bot."),
            Engage::Addressed if in_own_thread() => (true, "The message is in a thread that the bot opened."),
            Engage::Addressed => {
                (false, "`engage` is `addressed`, and the message neither mentions the bot nor replies to it.")
            }
        };
        self.note_field(|level| &level.engage, || why.into());
        if !engages {
            return Err((Outcome::Ignore, Reason::NotEngaged));
        }
        if event.mentions_others && rule.ignore_other_mentions() && !addressed() {
            self.note_field(|level| &level.ignore_other_mentions, || "The message is aimed at someone else.".into());
            return Err((Outcome::Ignore, Reason::OtherMention));
        }
        Ok(())
    }
}
