//! What a comparison of two policies reports.

use serde::{Deserialize, Serialize};

use crate::{Event, edit::Edit};

/// What an edit opens and what it closes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Diff {
    /// Whether `widenings` holds anything, certain or not.
    pub widens: bool,
    /// What someone gets, or may get, that they did not get before.
    pub widenings: Vec<Change>,
    /// What someone loses, or may lose.
    pub narrowings: Vec<Change>,
}

/// One thing that an edit opens or closes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// The change in plain words.
    pub summary: String,
    /// At greater length, each list of people, places or capabilities that the summary cuts short.
    pub details: Vec<String>,
    /// An event that the two policies decide differently, where one shows the change.
    pub example: Option<Event>,
    /// False for "may widen" and "may narrow": the analysis could neither show the change nor rule it out.
    pub certain: bool,
    /// A way to undo a side effect that the author probably did not mean.
    pub fix: Option<Fix>,
}

/// Edits to the new policy that are offered with a change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    /// What the edits do, fit for a button.
    pub label: String,
    /// For [`crate::edit::apply`].
    pub edits: Vec<Edit>,
}

impl Change {
    /// A change that is sure, with nothing but its summary.
    pub(super) fn certain(summary: String) -> Self {
        Self { summary, details: Vec::new(), example: None, certain: true, fix: None }
    }

    /// A change that could be neither shown nor ruled out.
    pub(super) fn doubtful(summary: String) -> Self {
        Self { certain: false, ..Self::certain(summary) }
    }
}
