//! What must show in nothing that an installation writes.

use std::{cell::RefCell, collections::BTreeSet};

use postern_sandbox::World;
use url::Url;

#[derive(Default)]
pub struct Secrets(RefCell<BTreeSet<String>>);

impl Secrets {
    /// Only the part after the last `:` or `.` is looked for. The rest of a bot's token is public, and may be escaped.
    pub fn plant(&self, secret: &str) {
        let secret = secret.trim().rsplit([':', '.']).next().unwrap();
        assert!(!secret.is_empty());
        self.0.borrow_mut().insert(secret.to_owned());
    }

    pub(super) fn plant_setting(&self, name: &str, value: &str) {
        if name.split('_').any(|word| matches!(word, "SECRET" | "TOKEN")) {
            value.split(',').filter(|secret| !secret.is_empty()).for_each(|secret| self.plant(secret));
        } else if let Some(password) = Url::parse(value).ok().as_ref().and_then(Url::password) {
            self.plant(password);
        }
    }

    pub(super) fn plant_world(&self, world: &World) {
        self.plant(&world.api_key());
        for bot in world.describe().bots {
            self.plant(&bot.token);
            self.plant(&bot.client_secret);
        }
    }

    /// The first line of `text` that holds one.
    pub fn leak_in<'t>(&self, text: &'t str) -> Option<&'t str> {
        let secret = self.0.borrow().iter().find(|secret| text.contains(*secret))?.clone();
        text.lines().find(|line| line.contains(&secret))
    }

    #[track_caller]
    pub fn check(&self, place: &str, text: &str) {
        assert_eq!(self.leak_in(text), None, "{place} holds a secret");
    }
}
