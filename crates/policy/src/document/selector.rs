use std::{
    fmt,
    hash::{Hash, Hasher},
    sync::Arc,
};

use rustc_hash::FxHashSet;
use serde::{Serialize, Serializer};

use crate::{Id, LookUp};

/// A way to pick out senders.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Selector {
    Owners,
    Everyone,
    /// A `member` in `people`, or the holder of a grant that applies here.
    Listed,
    /// A user, a role, or a chat that posts.
    Id(Id),
    Group(String),
    /// `member-of:`, `can-view:` or `list:`.
    LookUp(LookUp),
    /// The [`slug`] of a user name.
    Name(String),
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Owners => f.write_str("owners"),
            Self::Everyone => f.write_str("everyone"),
            Self::Listed => f.write_str("listed"),
            Self::Id(id) => id.fmt(f),
            Self::Group(name) => write!(f, "group:{name}"),
            Self::LookUp(look_up) => look_up.fmt(f),
            Self::Name(slug) => write!(f, "name:{slug}"),
        }
    }
}

/// A list of selectors, which matches if any one does.
#[derive(Clone, Debug)]
pub struct Selectors {
    list: Vec<Selector>,
    pub(crate) index: Arc<SelectorIndex>,
}

/// A list of selectors sorted by kind, so that matching does not slow down with its length.
#[derive(Debug, Default)]
pub(crate) struct SelectorIndex {
    pub owners: bool,
    pub everyone: bool,
    pub listed: bool,
    pub has_roles: bool,
    pub ids: FxHashSet<Id>,
    pub names: FxHashSet<String>,
    pub groups: Vec<String>,
    /// Each with its key in an event's `facts`.
    pub look_ups: Vec<(LookUp, String)>,
}

impl Selectors {
    /// The selectors, in the order of the text.
    pub fn list(&self) -> &[Selector] {
        &self.list
    }
}

impl From<Vec<Selector>> for Selectors {
    fn from(list: Vec<Selector>) -> Self {
        let mut index = SelectorIndex::default();
        for selector in &list {
            match selector {
                Selector::Owners => index.owners = true,
                Selector::Everyone => index.everyone = true,
                Selector::Listed => index.listed = true,
                Selector::Id(id) => {
                    index.has_roles |= id.is_role();
                    index.ids.insert(*id);
                }
                Selector::Group(name) => index.groups.push(name.clone()),
                Selector::LookUp(look_up) => index.look_ups.push((look_up.clone(), look_up.to_string())),
                Selector::Name(slug) => {
                    index.names.insert(slug.clone());
                }
            }
        }
        // A group that is named again and again is still searched once.
        index.groups.sort_unstable();
        index.groups.dedup();
        Self { list, index: Arc::new(index) }
    }
}

impl PartialEq for Selectors {
    fn eq(&self, other: &Self) -> bool {
        self.list == other.list
    }
}

impl Eq for Selectors {}

impl Hash for Selectors {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.list.hash(state);
    }
}

impl Serialize for Selectors {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.list.serialize(serializer)
    }
}

/// The form in which names are compared: lower case, with each run outside `a-z0-9` as one `-`, and none at the ends.
pub fn slug(name: &str) -> String {
    let lower = name.to_lowercase();
    let words = lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
}
