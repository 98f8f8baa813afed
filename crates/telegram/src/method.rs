//! What a request to the Bot API is made of.

use std::time::Duration;

use reqwest012::multipart::{Form, Part};
use serde::Serialize;
use serde_json::Value;
use teloxide::requests::Payload;

/// A method, which serialises as its arguments.
pub(crate) trait Method: Serialize {
    /// As Telegram documents it.
    fn name(&self) -> String;

    /// How long Telegram may hold the request, if it is a long poll.
    fn held_for(&self) -> Option<Duration> {
        None
    }

    /// Its arguments as a form, if one of them is a file.
    fn form(&self) -> Option<Form> {
        None
    }
}

impl<P: Payload + Serialize> Method for P {
    /// teloxide capitalises it.
    fn name(&self) -> String {
        let mut letters = P::NAME.chars();
        letters.next().map(|first| first.to_ascii_lowercase()).into_iter().chain(letters).collect()
    }
}

/// A method written out as JSON, since teloxide's payloads lack drafts, button styles and the newer permissions.
#[derive(Serialize)]
#[serde(transparent)]
pub(crate) struct Call {
    #[serde(skip)]
    method: &'static str,
    #[serde(skip)]
    held_for: Option<Duration>,
    /// A file's name and content.
    #[serde(skip)]
    document: Option<(String, Vec<u8>)>,
    arguments: serde_json::Map<String, Value>,
}

impl Call {
    pub(crate) fn new(method: &'static str) -> Self {
        Self { method, held_for: None, document: None, arguments: serde_json::Map::new() }
    }

    pub(crate) fn in_chat(method: &'static str, chat: i64) -> Self {
        Self::new(method).with("chat_id", chat)
    }

    pub(crate) fn with_document(self, name: &str, bytes: Vec<u8>) -> Self {
        Self { document: Some((name.to_owned(), bytes)), ..self }
    }

    /// Makes it a long poll.
    pub(crate) fn waiting(self, seconds: u32) -> Self {
        Self { held_for: Some(Duration::from_secs(seconds.into())), ..self }.with("timeout", seconds)
    }

    /// Adds an argument, unless it is `None`.
    pub(crate) fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        let value = value.into();
        if !value.is_null() {
            self.arguments.insert(name.to_owned(), value);
        }
        self
    }
}

impl Method for Call {
    fn name(&self) -> String {
        self.method.to_owned()
    }

    fn held_for(&self) -> Option<Duration> {
        self.held_for
    }

    fn form(&self) -> Option<Form> {
        let (name, bytes) = self.document.clone()?;
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let form = self.arguments.iter().fold(Form::new(), |form, (name, value)| form.text(name.clone(), text(value)));
        Some(form.part("document", Part::bytes(bytes).file_name(name).mime_str("text/plain").ok()?))
    }
}
