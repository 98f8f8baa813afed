//! Selectors and groups.

use super::{Reader, closest, id::Kind};
use crate::{
    Id, LookUp,
    document::{Selector, Selectors, slug},
    problem::quoted,
    yaml::Node,
};

/// What a list of selectors may hold where it stands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Allows {
    /// No other groups.
    InGroup,
    /// No names, not through a group either.
    IdsOnly,
    Names,
}

impl Reader {
    pub(super) fn selectors(&mut self, node: &Node, allows: Allows) -> Option<Selectors> {
        if node.is_null() || node.items().is_some_and(<[_]>::is_empty) || node.entries().is_some_and(<[_]>::is_empty) {
            return self.refuse(
                node,
                "the list of selectors is empty",
                "to match nobody but the owners, write `owners`",
            );
        }
        Some(self.list(Some(node), |reader, item| reader.selector(item, allows)).into())
    }

    /// The slug of `text`, which follows `name:` within `node`.
    pub(super) fn name_slug(&mut self, node: &Node, text: &str, allows: Allows) -> Option<String> {
        if allows == Allows::IdsOnly {
            return self.refuse_names(node, "matching by name");
        }
        Some(slug(text)).filter(|slug| !slug.is_empty()).or_else(|| {
            let message =
                format!("the name {} has none of the letters a to z or digits, by which names compare", quoted(text));
            self.refuse(node, message, "use the id")
        })
    }

    /// The look-up that `text` asks for, if it begins like one.
    pub(super) fn look_up(&mut self, node: &Node, text: &str) -> Option<Option<LookUp>> {
        let (prefix, rest) = text.split_once(':')?;
        Some(match prefix.to_ascii_lowercase().as_str() {
            "member-of" => self.id_in(node, rest, Kind::Chat).map(LookUp::MemberOf),
            "can-view" => self.id_in(node, rest, Kind::Channel).map(LookUp::CanView),
            "list" if rest.is_empty() => self.refuse(node, "`list:` names no list", "write it like `list:subscribers`"),
            "list" => Some(LookUp::List(rest.to_owned())),
            _ => return None,
        })
    }

    fn selector(&mut self, node: &Node, allows: Allows) -> Option<Selector> {
        let text = self.token(node)?;
        if let Some(look_up) = self.look_up(node, text) {
            return look_up.map(Selector::LookUp);
        }
        let (prefix, rest) = text.split_once(':').map_or((text, None), |(prefix, rest)| (prefix, Some(rest)));
        match (prefix.to_ascii_lowercase().as_str(), rest) {
            ("owners", None) => Some(Selector::Owners),
            ("everyone", None) => Some(Selector::Everyone),
            ("listed", None) => Some(Selector::Listed),
            ("name", Some(name)) => self.name_slug(node, name, allows).map(Selector::Name),
            ("group", Some(name)) => self.group_reference(node, name, allows).map(Selector::Group),
            _ if text.contains(',') => {
                self.refuse(node, format!("{} is several selectors in one", quoted(text)), "put them in `[ ]`")
            }
            (prefix, _) => match self.guess_selector(prefix, rest, text) {
                Some(guess) => self.refuse(
                    node,
                    format!("unknown selector {}", quoted(text)),
                    format!("did you mean {}?", quoted(&guess)),
                ),
                None => self.sender_id(node, text).map(Selector::Id),
            },
        }
    }

    fn guess_selector(&self, prefix: &str, rest: Option<&str>, text: &str) -> Option<String> {
        match rest {
            Some(rest) => closest(prefix, ["group", "member-of", "can-view", "list", "name"].into_iter())
                .map(|prefix| format!("{prefix}:{rest}")),
            None if matches!(prefix, "*" | "all" | "anyone") => Some("everyone".to_owned()),
            None if self.groups.contains(text) => Some(format!("group:{text}")),
            None => closest(prefix, ["owners", "everyone", "listed"].into_iter()).map(str::to_owned),
        }
    }

    fn sender_id(&mut self, node: &Node, text: &str) -> Option<Id> {
        match text.to_ascii_lowercase().parse::<Id>() {
            Ok(id) if id.is_channel() => {
                let help = format!("for those who can see it, write `can-view:{id}`");
                self.refuse(node, format!("`{id}` is a channel, which sends no messages"), help)
            }
            Ok(_) => self.id_in(node, text, Kind::Any),
            Err(_) => self.id_in(node, text, Kind::UserOrRole),
        }
    }

    fn group_reference(&mut self, node: &Node, name: &str, allows: Allows) -> Option<String> {
        match allows {
            Allows::InGroup => self.refuse(node, "a group cannot hold another group", "list its selectors here"),
            Allows::IdsOnly if self.groups_with_names.contains(name) => {
                self.refuse_names(node, &format!("the group {}, which matches by name,", quoted(name)))
            }
            _ => self.declared(node, name, ("group", "groups"), |reader| &reader.groups),
        }
    }

    fn refuse_names<T>(&mut self, node: &Node, subject: &str) -> Option<T> {
        let help = "use ids, which nobody can take over, or set `match_names: true` on each bot that this applies to";
        self.refuse(node, format!("{subject} needs `match_names`"), help)
    }
}
