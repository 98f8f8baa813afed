//! Maps and lists.

use std::hash::Hash;

use indexmap::map::Entry;

use super::{Reader, located, suggest::advice};
use crate::{
    Problem,
    document::{Located, Map},
    problem::quoted,
    yaml::{Node, Value, odd_character},
};

/// A map whose keys have been checked.
#[derive(Clone, Copy)]
pub(super) struct Fields<'n> {
    node: &'n Node,
    /// What the map is, such as "a grant".
    what: &'static str,
}

impl<'n> Fields<'n> {
    pub fn get(self, key: &str) -> Option<&'n Node> {
        self.node.get(key)
    }

    /// Like `get`, but a null counts as absent.
    pub fn given(self, key: &str) -> Option<&'n Node> {
        self.get(key).filter(|node| !node.is_null())
    }
}

impl Reader {
    /// Opens a map that may only have the given keys.
    pub(super) fn fields<'n>(&mut self, node: &'n Node, what: &'static str, keys: &[&str]) -> Option<Fields<'n>> {
        self.fields_with_hints(node, what, keys, |_| None)
    }

    /// As `fields`, where `belongs` says where a key that is valid elsewhere has to go.
    pub(super) fn fields_with_hints<'n>(
        &mut self,
        node: &'n Node,
        what: &'static str,
        keys: &[&str],
        belongs: impl Fn(&str) -> Option<&'static str>,
    ) -> Option<Fields<'n>> {
        let example = || format!("write it as `{{ {}: … }}`", keys.first().unwrap_or(&"key"));
        for (key, _) in self.entries(node, what, example)? {
            if self.has_given_up() {
                return None;
            }
            let name = key.text().unwrap_or_default();
            match belongs(name) {
                Some(help) => self.report(key, format!("`{name}` may not stand in {what}"), help),
                None if keys.contains(&name) => {}
                None => {
                    let help = if name.contains(':') && name.split(':').next().is_some_and(|key| keys.contains(&key)) {
                        "put a space after the colon".to_owned()
                    } else {
                        advice(name, keys.iter().copied()).unwrap_or_else(|| "remove it".to_owned())
                    };
                    self.report(key, format!("unknown key {} in {what}", quoted(name)), help);
                }
            }
        }
        Some(Fields { node, what })
    }

    pub(super) fn required<'n>(&mut self, fields: Fields<'n>, key: &str, example: &str) -> Option<&'n Node> {
        let missing = || format!("{} needs `{key}`", fields.what);
        fields.get(key).or_else(|| self.refuse(fields.node, missing(), format!("add `{key}: {example}`")))
    }

    /// Reads a map with keys of the tenant's choosing. Absent or null, it is empty.
    pub(super) fn map<K: Hash + Eq, V>(
        &mut self,
        node: Option<&Node>,
        what: &str,
        mut read_key: impl FnMut(&mut Self, &Node) -> Option<K>,
        mut read_value: impl FnMut(&mut Self, &Node) -> Option<V>,
    ) -> Map<K, Located<V>> {
        let help = || "write one `key: value` on each line, with no dashes".to_owned();
        let entries = node.and_then(|node| self.entries(node, what, help)).unwrap_or_default();
        let mut map = Map::<K, Located<V>>::with_capacity_and_hasher(entries.len(), Default::default());
        for (key_node, value) in entries {
            if self.has_given_up() {
                break;
            }
            let (Some(key), Some(value)) = (read_key(self, key_node), read_value(self, value)) else { continue };
            match map.entry(key) {
                Entry::Vacant(free) => drop(free.insert(located(key_node, value))),
                // Two spellings of one id or name.
                Entry::Occupied(first) => {
                    let name = key_node.text().unwrap_or_default();
                    self.problems.push(Problem::duplicate(key_node, name, first.get().line));
                }
            }
        }
        map
    }

    /// Reads a list. Absent or null, it is empty; one piece of text may stand without brackets.
    pub(super) fn list<T>(
        &mut self,
        node: Option<&Node>,
        mut read: impl FnMut(&mut Self, &Node) -> Option<T>,
    ) -> Vec<T> {
        let Some(node) = node.filter(|node| !node.is_null()) else { return Vec::new() };
        match &node.value {
            Value::List { items, .. } => {
                items.iter().map_while(|item| (!self.has_given_up()).then(|| read(self, item))).flatten().collect()
            }
            Value::Scalar { .. } => read(self, node).into_iter().collect(),
            Value::Map { entries, .. } => {
                if !entries.is_empty() {
                    self.report(
                        node,
                        "expected a list, found a map",
                        "start each item with `- `, or put them in `[ ]`",
                    );
                }
                Vec::new()
            }
        }
    }

    /// As `list`, keeping each item's position.
    pub(super) fn located_list<T>(
        &mut self,
        node: Option<&Node>,
        mut read: impl FnMut(&mut Self, &Node) -> Option<T>,
    ) -> Vec<Located<T>> {
        self.list(node, |reader, item| read(reader, item).map(|value| located(item, value)))
    }

    fn entries<'n>(&mut self, node: &'n Node, what: &str, help: impl Fn() -> String) -> Option<&'n [(Node, Node)]> {
        match &node.value {
            Value::Map { entries, .. } => Some(entries),
            Value::Scalar { .. } if node.is_null() => Some(&[]),
            Value::Scalar { text, .. } => {
                let help = odd_character(text).unwrap_or_else(help);
                self.refuse(node, format!("{what} must be a map, not the text {}", quoted(text)), help)
            }
            Value::List { .. } => self.refuse(node, format!("{what} must be a map, not a list"), help()),
        }
    }
}
