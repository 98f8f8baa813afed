//! Runs a bot's hooks.

use super::{Origin, Run, Stop};
use crate::{
    Outcome, Reason, Tier,
    condition::Scope,
    document::{Condition, Located},
    rule::Rung,
};

pub(super) const FAILED: Stop = (Outcome::Ignore, Reason::HookError);

impl<'p> Run<'p, '_> {
    pub(super) fn run_chat_hooks(&mut self) {
        if let Some(hook) = self.first_true(Rung::Hook.as_str(), &self.case.bot.hooks.chat, |hook| &hook.when) {
            self.site.rule = self.site.rule.with(Rung::Hook, &hook.set);
        }
    }

    pub(super) fn run_sender_hooks(&mut self) {
        let hooks = &self.case.bot.hooks.sender;
        if hooks.is_empty() || self.tier == Tier::Owner || self.hook_error.is_some() {
            return;
        }
        let wanted = self.wants.len();
        self.site.rule.sender_hook = self.first_true("sender hook", hooks, |hook| &hook.when).map(|hook| &hook.value);
        // Hooks that only give commands are not worth a look-up for every plain message.
        let only_commands = hooks.iter().all(|hook| hook.tier.is_none() && hook.capabilities.is_none());
        if only_commands && self.case.event.command.is_none() && self.hook_error.is_none() {
            self.wants.truncate(wanted);
        }
        if let Some(tier) = self.site.rule.sender_hook.and_then(|hook| hook.tier) {
            self.tier = tier;
            self.trace.note(Origin::part("sender hook", None), || format!("That hook sets the tier `{tier}`."));
        }
    }

    /// Whether to answer, if a hook says.
    pub(super) fn run_engage_hooks(&mut self) -> Option<bool> {
        let hook = self.first_true("engage hook", &self.case.bot.hooks.engage, |hook| &hook.when)?;
        self.steer = hook.steer.as_deref().filter(|_| hook.engage);
        let verb = if hook.engage { "answer" } else { "stay silent" };
        self.trace.note(Origin::part("engage hook", Some(hook.line)), || format!("That hook says to {verb}."));
        Some(hook.engage)
    }

    /// The first hook whose condition is true. One that fails ends the search.
    fn first_true<H>(
        &mut self,
        kind: &'static str,
        hooks: &'p [Located<H>],
        when: fn(&H) -> &Condition,
    ) -> Option<&'p Located<H>> {
        for hook in hooks {
            let scope = Scope { event: self.case.event, now: self.case.now, tier: self.tier, rule: self.site.rule };
            let origin = Origin::part(kind, Some(hook.line));
            match when(hook).evaluate(&scope, &mut self.wants) {
                Ok(false) => {}
                Ok(true) => {
                    self.trace.note(origin, || format!("The {kind} `{}` matches.", when(hook)));
                    return Some(hook);
                }
                Err(cause) => {
                    self.trace.note(origin, || format!("The {kind} `{}` failed: {cause}.", when(hook)));
                    self.hook_error = Some(format!("the {kind} on line {} failed: {cause}", hook.line));
                    break;
                }
            }
        }
        None
    }
}
