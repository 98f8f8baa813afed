use std::collections::BTreeMap;

use crate::remote::Remote;
use crate::tenant::Tenant;

/// What the platforms call the chats and channels that the tenant's bots are in, by id.
#[derive(Clone, Copy)]
pub struct PlaceNames(Remote<BTreeMap<String, String>>);

impl PlaceNames {
    /// Starts to load them. Until they are there, and for a place that no bot is in, ids stay as they are.
    pub fn load() -> Self {
        let tenant = Tenant::current();
        Self(Remote::new(move || {
            tenant.api.call(async |api| {
                let mut names = BTreeMap::new();
                for bot in api.bots().await? {
                    for chat in api.bot_chats(&bot.name).await? {
                        let channels = chat.channels.into_iter().map(|one| (one.id, format!("#{}", one.name)));
                        let places = channels.chain([(chat.id, chat.name)]).filter(|(_, name)| !name.is_empty());
                        // A backtick would end a quotation in the sentence around the name.
                        names.extend(places.map(|(id, name)| (id.to_string(), name.replace('`', "'"))));
                    }
                }
                Ok(names)
            })
        }))
    }

    /// `sentence` with names for ids. A title from the policy stays beside the real name if the two differ.
    pub fn put_into(self, sentence: &str) -> String {
        self.0.with(|names| with_names(sentence, names)).unwrap_or_else(|| sentence.to_owned())
    }
}

fn with_names(sentence: &str, names: &BTreeMap<String, String>) -> String {
    let ends_an_id = |letter: char| !letter.is_ascii_alphanumeric() && !matches!(letter, ':' | '-');
    let mut named = String::new();
    for piece in sentence.split_inclusive(ends_an_id) {
        let (word, rest) = piece.split_at(piece.trim_end_matches(ends_an_id).len());
        match names.get(word) {
            Some(name) if rest == ")" && named.ends_with(&format!("{name} (")) => named.truncate(named.len() - 2),
            Some(name) => named.extend([name, rest]),
            None => named.push_str(piece),
        }
    }
    named
}
