//! Gives the things that a source names a name that a policy allows.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use crate::input::Field;

/// Leaves room for the number that tells two names apart.
const LONGEST: usize = 64;

/// Values by their name in the policy. Two that the source tells apart never share one.
pub struct Names<T> {
    values: IndexMap<String, T>,
    given: HashMap<String, String>,
}

impl<T> Default for Names<T> {
    fn default() -> Self {
        Self { values: IndexMap::new(), given: HashMap::new() }
    }
}

impl<T> Names<T> {
    /// The name for `original`, with its value, which `make` gives if it is new. A change of name is noted at `field`.
    pub fn entry(&mut self, original: &str, field: &Field<'_>, make: impl FnOnce() -> T) -> (String, &mut T) {
        let name = self.given.get(original).cloned().unwrap_or_else(|| {
            let mut name = allowed(original);
            while self.values.contains_key(&name) || name.eq_ignore_ascii_case("none") {
                name = format!("{name}-{}", self.values.len() + 1);
            }
            if name != original {
                field.note(format!("renamed `{name}`, as a policy cannot use this name"));
            }
            self.given.insert(original.to_owned(), name.clone());
            name
        });
        (name.clone(), self.values.entry(name).or_insert_with(make))
    }

    pub fn contains(&self, original: &str) -> bool {
        self.given.contains_key(original)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &T)> {
        self.values.iter()
    }
}

impl<T: Serialize> Serialize for Names<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.values.serialize(serializer)
    }
}

fn allowed(original: &str) -> String {
    let name: String = original.chars().filter(|character| !character.is_control()).take(LONGEST).collect();
    Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or("unnamed").to_owned()
}
