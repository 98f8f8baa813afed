//! The sender's tier in this place.

use super::{Origin, Run, selectors::Match};
use crate::{Tier, document::Selectors};

impl Run<'_, '_> {
    pub(super) fn note_person(&mut self) {
        let (id, tier) = (self.case.event.sender.id, self.tier);
        if self.trace.0.is_some() {
            let line = self.case.document.people.get(&id).map(|person| person.line);
            self.trace.note(Origin::part("people", line), || format!("`people` gives {id} the tier `{tier}`."));
        }
    }

    /// Sets the tier by `people` and `members`.
    pub(super) fn find_tier(&mut self) {
        let case = self.case;
        if case.listed_as.is_some_and(|tier| tier != Tier::Member) {
            return self.note_person();
        }
        let members = self.site.rule.members();
        let found = case.matches(members);
        self.tier = if found == Match::Yes { Tier::Member } else { Tier::Stranger };
        if found == Match::Unknown {
            self.wants.extend(case.open_look_ups(members).cloned());
        }
        if case.event.business {
            return self.trace.note(Origin::ENGINE, || "In a business chat, everyone is a member.".into());
        }
        self.note_field(
            |level| &level.members,
            || {
                let (id, members) = (case.event.sender.id, summary(members));
                match found {
                    Match::Yes => format!("{id} matches `members` ({members}), and so is a member."),
                    Match::No => format!("{id} does not match `members` ({members})."),
                    Match::Unknown => {
                        format!("{id} does not match `members` ({members}): a look-up or the roles failed.")
                    }
                }
            },
        );
    }
}

fn summary(selectors: &Selectors) -> String {
    const SHOWN: usize = 5;
    let shown: Vec<_> = selectors.list().iter().take(SHOWN).map(ToString::to_string).collect();
    match selectors.list().len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
