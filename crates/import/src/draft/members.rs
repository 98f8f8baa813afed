//! A list of selectors.

use indexmap::IndexSet;
use postern_policy::document::Selector;
use serde::{Serialize, Serializer};

/// Who is admitted. With no selectors, that is only the owners.
#[derive(Clone, Default)]
pub struct Members(pub IndexSet<Selector>);

impl Members {
    pub fn everyone() -> Self {
        [Selector::Everyone].into_iter().collect()
    }

    pub fn is_everyone(&self) -> bool {
        self.0.contains(&Selector::Everyone)
    }

    pub fn has_names(&self) -> bool {
        !self.is_everyone() && self.0.iter().any(|selector| matches!(selector, Selector::Name(_)))
    }
}

impl FromIterator<Selector> for Members {
    fn from_iter<I: IntoIterator<Item = Selector>>(selectors: I) -> Self {
        Self(selectors.into_iter().collect())
    }
}

impl Serialize for Members {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.first() {
            _ if self.is_everyone() => Selector::Everyone.serialize(serializer),
            None => Selector::Owners.serialize(serializer),
            Some(Selector::Listed) if self.0.len() == 1 => Selector::Listed.serialize(serializer),
            Some(_) => self.0.serialize(serializer),
        }
    }
}
