//! Grants and overrides.

use super::{Reader, fields::Fields, id::Kind};
use crate::{
    Id, Level,
    document::{Grant, GrantMode, Override, Subject, Whom},
    yaml::Node,
};

impl Reader {
    pub(super) fn grant(&mut self, node: &Node) -> Option<Grant> {
        let fields = self.fields(node, "a grant", &["to", "in", "bot", "level", "mode", "expires"])?;
        let to = self.whom(fields).and_then(|whom| match whom {
            Whom::Id(id) => Some(id),
            Whom::Everyone => {
                let help = "name a user or role, or use `review_up_to` or an override";
                self.refuse(fields.get("to")?, "a grant cannot go to `everyone`", help)
            }
        });
        Some(Grant {
            place: self.scope_place(fields),
            bot: self.scope_bot(fields),
            level: fields.get("level").and_then(|node| self.keyword(node, "level")).unwrap_or(Level::Read),
            mode: fields.get("mode").and_then(|node| self.keyword(node, "mode")).unwrap_or(GrantMode::Ask),
            expires: fields.get("expires").and_then(|node| self.time(node)),
            to: to?,
        })
    }

    pub(super) fn exception(&mut self, node: &Node) -> Option<Override> {
        let fields = self.fields(node, "an override", &["to", "in", "bot", "effect", "capability", "level"])?;
        let (to, place, bot) = (self.whom(fields), self.scope_place(fields), self.scope_bot(fields));
        let effect = self.required(fields, "effect", "deny").and_then(|node| self.keyword(node, "effect"));
        let subject = match (fields.get("capability"), fields.get("level")) {
            (Some(capability), None) => self.capability_pattern(capability).map(Subject::Capability),
            (None, Some(level)) => self.keyword(level, "level").map(Subject::Level),
            (Some(_), Some(level)) => {
                self.refuse(level, "an override has both `capability` and `level`", "keep one of them")
            }
            (None, None) => self.refuse(
                node,
                "an override needs `capability` or `level`",
                "to cover everything, add `capability: \"*\"`",
            ),
        };
        Some(Override { to: to?, place, bot, effect: effect?, subject: subject? })
    }

    fn whom(&mut self, fields: Fields<'_>) -> Option<Whom> {
        let node = self.required(fields, "to", "discord:user:N")?;
        if self.token(node)?.eq_ignore_ascii_case("everyone") {
            return Some(Whom::Everyone);
        }
        let id = self.id(node, Kind::UserOrRole)?;
        if id.is_role() && fields.get("in").is_none() {
            return self.refuse(
                node,
                "a role only counts in its own guild, so it needs `in`",
                "add `in: discord:guild:N`",
            );
        }
        Some(Whom::Id(id))
    }

    fn scope_place(&mut self, fields: Fields<'_>) -> Option<Id> {
        self.id(fields.get("in")?, Kind::Place)
    }

    fn scope_bot(&mut self, fields: Fields<'_>) -> Option<String> {
        let node = fields.get("bot")?;
        let name = self.token(node)?;
        self.declared(node, name, ("bot", "bots"), |reader| &reader.bots)
    }
}
