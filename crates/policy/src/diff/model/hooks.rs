//! Which of a list's hooks runs.

use super::{Unknowns, ladder::Ladder};
use crate::{
    Tier,
    diff::logic::{Bit, Choice},
    document::{Condition, Located, SenderHook},
};

/// What a condition comes to. It is false if it neither holds nor fails.
#[derive(Clone, Copy)]
pub struct Truth {
    pub holds: Bit,
    pub fails: Bit,
}

/// What conditions see at one step of a decision.
#[cfg_attr(not(feature = "cel"), expect(dead_code, reason = "only conditions read it"))]
pub struct View<'v, 'a> {
    pub event: &'v Unknowns<'a>,
    pub ladder: &'v Ladder<'a>,
    pub tier: Choice<Tier>,
    pub sender_hooks: &'v [(Bit, &'a SenderHook)],
}

impl View<'_, '_> {
    /// When each hook is the first that is true, and when a condition fails before any is.
    pub fn first_true<'h, H>(&self, hooks: &'h [Located<H>], when: fn(&H) -> &Condition) -> (Vec<(Bit, &'h H)>, Bit) {
        let circuit = self.event.circuit;
        let (mut reached, mut failures) = (Bit::TRUE, Vec::new());
        let mut chosen = Vec::new();
        for hook in hooks.iter().take_while(|_| !circuit.is_spent()) {
            let Truth { holds, fails } = self.judge(when(hook));
            chosen.push((circuit.all([reached, holds]), &hook.value));
            failures.push(circuit.all([reached, fails]));
            reached = circuit.all([reached, !holds, !fails]);
        }
        (chosen, circuit.any(failures))
    }

    /// Without CEL no policy has a condition.
    #[cfg(not(feature = "cel"))]
    fn judge(&self, _: &Condition) -> Truth {
        Truth { holds: Bit::FALSE, fails: Bit::TRUE }
    }
}
