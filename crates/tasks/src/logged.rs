//! What an agent may see of the chat log, and what that draws on.

use postern_policy::{
    Policy, Tier,
    document::{Context, ContextFrom},
};
use postern_store::{
    chat_log,
    sources::{self, Source, Sources},
};

/// A logged message's text, unless the rule hid it then or hides it now.
pub(crate) fn visible_text<'m>(policy: &Policy, context: Context, message: &'m chat_log::Model) -> Option<&'m str> {
    let is_open = match message.tier.as_str() {
        "stranger" => context.from == ContextFrom::All,
        "peer" => context.peers,
        _ => true,
    };
    message.text.as_deref().filter(|_| is_open && !is_shut_out(policy, context, &message.sender))
}

/// A logged message as a source, with whatever the bot drew on for it.
pub(crate) fn logged_sources(message: &chat_log::Model) -> Sources {
    let mut sources = sources::read(message.sources.as_deref());
    sources.insert(Source::message(&message.conversation, &message.message));
    sources
}

/// Whether `people` has come to mark someone whose lines were once welcome.
pub(crate) fn is_shut_out(policy: &Policy, context: Context, sender: &str) -> bool {
    match sender.parse().ok().and_then(|id| policy.document().tier_of(id)) {
        Some(Tier::Blocked) => true,
        Some(Tier::Stranger) => context.from != ContextFrom::All,
        _ => false,
    }
}
