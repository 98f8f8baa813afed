//! Reads the parts of a prompt.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::{Entry, Image, Line, Role, ToolCall, ToolSpec};

/// An image takes about as much of a context as this many bytes of text.
const IMAGE_WEIGHT: usize = 4_000;

impl Entry {
    pub(crate) fn user(text: String) -> Self {
        Self::User { text, images: Vec::new() }
    }

    pub(crate) fn text(&self) -> &str {
        let (Self::User { text, .. } | Self::Assistant { text, .. } | Self::Result { text, .. }) = self;
        text
    }

    pub(crate) fn images(&self) -> &[Image] {
        if let Self::User { images, .. } = self { images } else { &[] }
    }

    pub(crate) fn calls(&self) -> &[ToolCall] {
        if let Self::Assistant { calls, .. } = self { calls } else { &[] }
    }

    pub(crate) fn is_result(&self) -> bool {
        matches!(self, Self::Result { .. })
    }

    /// How much of a context it takes, in bytes of text.
    pub(crate) fn weight(&self) -> usize {
        let calls: usize = self.calls().iter().map(|call| call.name.len() + call.arguments.to_string().len()).sum();
        self.text().len() + calls + self.images().len() * IMAGE_WEIGHT
    }
}

impl From<&Line> for Entry {
    fn from(line: &Line) -> Self {
        match line.role {
            Role::User => Self::user(line.text.clone()),
            Role::Assistant => Self::Assistant { text: line.text.clone(), calls: Vec::new() },
        }
    }
}

impl Image {
    pub(crate) fn base64(&self) -> String {
        BASE64_STANDARD.encode(&self.bytes)
    }
}

impl ToolCall {
    /// Endpoints refuse a history whose arguments are no object, even if their own model wrote them.
    pub(crate) fn arguments_object(&self) -> Value {
        if self.arguments.is_object() { self.arguments.clone() } else { json!({"malformed": self.arguments}) }
    }
}

impl ToolSpec {
    /// How much of a context it takes, in bytes of text.
    pub(crate) fn weight(&self) -> usize {
        self.name.len() + self.description.len() + self.parameters.to_string().len()
    }
}
