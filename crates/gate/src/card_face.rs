//! A card's buttons, and what its message says once it is decided.

use postern_chat::{Button, Tone};
use postern_store::{
    cards::{self, Kind, State},
    now,
};

/// What a button asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Choice {
    Yes,
    No,
    Correct,
    /// One of a question's options.
    Option(usize),
}

impl Choice {
    /// The card's id and the choice in a press's data.
    pub(crate) fn read(data: &str) -> Option<(&str, Self)> {
        let (card, choice) = data.split_once(':')?;
        let choice = match choice {
            "yes" => Self::Yes,
            "no" => Self::No,
            "correct" => Self::Correct,
            index => Self::Option(index.parse().ok()?),
        };
        Some((card, choice))
    }

    fn data(self, card: &cards::Model) -> String {
        match self {
            Self::Yes => format!("{}:yes", card.id),
            Self::No => format!("{}:no", card.id),
            Self::Correct => format!("{}:correct", card.id),
            Self::Option(index) => format!("{}:{index}", card.id),
        }
    }
}

/// Each of a card's choices, with its label.
pub(crate) fn choices(card: &cards::Model) -> Vec<(Choice, String)> {
    let calls = card.calls();
    let labels: &[&str] = match card.kind {
        Kind::Question => {
            let options = calls.first().and_then(|call| call.arguments.get("options")?.as_array());
            let labels = options.into_iter().flatten().filter_map(|option| option.as_str().map(str::to_owned));
            let options = labels.enumerate().map(|(index, label)| (Choice::Option(index), label));
            return options.chain([(Choice::Correct, "Write an answer".to_owned())]).collect();
        }
        Kind::Outcome => &["It happened", "It did not happen"],
        _ if calls.len() > 1 => &["Approve all", "Deny all", "Deny with a correction"],
        Kind::Ask | Kind::Review | Kind::Loan => &["Approve", "Deny", "Deny with a correction"],
    };
    [Choice::Yes, Choice::No, Choice::Correct].into_iter().zip(labels.iter().map(|&label| label.to_owned())).collect()
}

/// A card's message as it should now be: its Markdown and its buttons.
pub fn card_face(card: &cards::Model) -> (String, Vec<Button>) {
    let by = card.decider().map_or("an admin".to_owned(), literal);
    let verdict = match (card.state_at(now()), card.kind) {
        (State::Pending, _) => {
            let button = |(choice, label): (Choice, String)| {
                let tone = match choice {
                    Choice::Yes => Tone::Yes,
                    Choice::No => Tone::No,
                    Choice::Correct | Choice::Option(_) => Tone::Neutral,
                };
                Button { label, data: choice.data(card), tone }
            };
            return (card.text.clone(), choices(card).into_iter().map(button).collect());
        }
        (State::Approved, Kind::Outcome) => format!("**It happened**, says {by}."),
        (State::Denied, Kind::Outcome) => format!("**It did not happen**, says {by}."),
        (State::Approved, _) => format!("**Approved** by {by}."),
        (State::Denied, _) if card.answer.is_some() => format!("**Denied** with a correction by {by}."),
        (State::Denied, _) => format!("**Denied** by {by}."),
        (State::Answered, _) => format!("**Answered** by {by}."),
        (State::Expired, _) => "**Expired**: nobody decided within 24 hours.".to_owned(),
        (State::Withdrawn, _) => "**Withdrawn**: it is no longer needed.".to_owned(),
    };
    (format!("{}\n\n{verdict}", card.text), Vec::new())
}

/// Someone else's words as inline code, in which they can pass for nothing else.
pub fn literal(text: &str) -> String {
    let shown = |c: char| match c {
        '`' => '\'',
        c if is_hidden(c) => ' ',
        c => c,
    };
    let text: String = text.chars().map(shown).collect();
    format!("`{}`", if text.trim().is_empty() { "?" } else { text.trim() })
}

/// Whether a reader would not see a character, or it would reorder what they see.
pub fn is_hidden(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{e0000}'..='\u{e0fff}')
}
