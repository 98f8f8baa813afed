//! State that lives in the address, so that it can be linked to.

use std::str::FromStr;

use leptos::prelude::*;
use leptos_router::NavigateOptions;
use leptos_router::hooks::{use_location, use_navigate};

/// The query string of the current page.
#[derive(Clone, Copy)]
pub struct Query {
    read: Memo<leptos_router::params::ParamsMap>,
    write: Callback<Vec<(&'static str, String)>>,
}

impl Query {
    /// The current page's query.
    pub fn current() -> Self {
        let (location, navigate) = (use_location(), use_navigate());
        let read = location.query;
        let write = Callback::new(move |changes: Vec<(&'static str, String)>| {
            let mut query = read.get_untracked();
            for (key, value) in changes {
                query.remove(key);
                if !value.is_empty() {
                    query.insert(key, value);
                }
            }
            let address = location.pathname.get_untracked() + &query.to_query_string();
            navigate(&address, NavigateOptions { replace: true, scroll: false, ..Default::default() });
        });
        Self { read, write }
    }

    /// The value of `key`, if it has one that is a `T`.
    pub fn get<T: FromStr>(self, key: &str) -> Option<T> {
        self.read.with(|query| query.get_str(key)?.parse().ok())
    }

    /// The value of `key`, or empty text.
    pub fn text(self, key: &'static str) -> Memo<String> {
        Memo::new(move |_| self.get(key).unwrap_or_default())
    }

    /// Sets `key`, or removes it if `value` is empty.
    pub fn set(self, key: &'static str, value: impl ToString) {
        self.set_all(vec![(key, value.to_string())]);
    }

    /// Sets several keys in one step.
    pub fn set_all(self, changes: Vec<(&'static str, String)>) {
        self.write.run(changes);
    }
}
