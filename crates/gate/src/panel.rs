//! The private list of a bot's grants and overrides, a page at a time.

use chrono::{SecondsFormat, Utc};
use postern_chat::{Button, Tone};
use postern_policy::{Id, Policy, document::Subject};

use crate::literal;

/// What the outbox's `card` and a button's data start with, for the panel. The page follows.
pub const PANEL_PREFIX: &str = "panel:";
/// With the longest ids, a page still fits one Discord message.
const PER_PAGE: usize = 8;

/// A page's Markdown and buttons. Past the last page it is the last.
pub(crate) fn panel(policy: &Policy, bot: &str, page: usize) -> (String, Vec<Button>) {
    let document = policy.document();
    let is_ours = |only: &Option<String>| only.as_deref().is_none_or(|only| only == bot);
    let place = |place: Option<Id>| place.map_or("everywhere".to_owned(), |place| format!("in `{place}`"));
    let grants = document.grants.iter().filter(|grant| is_ours(&grant.bot)).map(|grant| {
        let verb = if grant.holds_at(Utc::now()) { "until" } else { "**expired**" };
        let expiry = grant.expires.map(|at| format!(", {verb} {}", at.to_rfc3339_opts(SecondsFormat::Secs, true)));
        format!(
            "- Grant to `{}` {}: {}, {}{}",
            grant.to,
            place(grant.place),
            grant.level,
            grant.mode,
            expiry.unwrap_or_default()
        )
    });
    let overrides = document.overrides.iter().filter(|exception| is_ours(&exception.bot)).map(|exception| {
        let subject = match &exception.subject {
            Subject::Capability(pattern) => literal(&pattern.to_string().chars().take(60).collect::<String>()),
            Subject::Level(level) => format!("the level {level}"),
        };
        format!("- Rule for `{}` {}: {} {subject}", exception.to, place(exception.place), exception.effect)
    });
    let lines: Vec<_> = grants.chain(overrides).collect();
    let pages = lines.len().div_ceil(PER_PAGE);
    let page = page.min(pages.saturating_sub(1));
    let Some(shown) = lines.chunks(PER_PAGE).nth(page) else {
        return ("There are no grants or rules. `/access user:… level:write` makes a grant.".to_owned(), Vec::new());
    };
    let turn = |label: &str, page: usize| Button {
        label: label.to_owned(),
        data: format!("{PANEL_PREFIX}{page}"),
        tone: Tone::Neutral,
    };
    let buttons =
        [page.checked_sub(1).map(|page| turn("Previous", page)), (page + 1 < pages).then(|| turn("Next", page + 1))];
    (
        format!("**Grants and rules**, page {} of {pages}\n\n{}", page + 1, shown.join("\n")),
        buttons.into_iter().flatten().collect(),
    )
}
