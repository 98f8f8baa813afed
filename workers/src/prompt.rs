//! What a model is told.

use postern_agent::Role;
use postern_chat::Message;
use postern_gate::LiveBot;
use postern_policy::{Event, Ruling, document::Agent};
use postern_store::lines::Line;

/// How much of the conversation so far goes with a turn, in bytes: about 6,000 tokens.
const CONTEXT_BYTES: usize = 24_000;
/// How much of one answer is remembered, in characters.
const LONGEST_LINE: usize = 8_000;

/// The instructions: Postern's own, then the agent's, the place's and a hook's. Nothing from a chat is among them.
pub(crate) fn system(bot: &LiveBot, agent: &Agent, ruling: &Ruling<'_>, event: &Event) -> String {
    let place = match event.chat {
        Some(_) => "a group chat, where each message starts with its sender's name and id",
        None => "a direct message",
    };
    let own =
        format!("You are the {} bot @{}, in {place}. Answer in Markdown.", bot.platform.as_str(), bot.row.username);
    let parts = [Some(own.as_str()), agent.prompt.as_deref(), ruling.rule.prompt(), ruling.steer];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}

/// One sender's messages as a line of the conversation.
pub(crate) fn line_of(messages: &[&Message]) -> Line {
    let bodies =
        messages.iter().map(|message| if message.body.trim().is_empty() { "(no text)" } else { &message.body });
    let text = bodies.collect::<Vec<_>>().join("\n");
    let sender = messages.first().map(|message| message.event.sender.id.to_string());
    match (messages.first().filter(|message| message.event.chat.is_some()), &sender) {
        (Some(message), Some(id)) => Line { text: format!("{} ({id}): {text}", message.display_name), sender },
        _ => Line { sender, text },
    }
}

/// The newest of the `earlier` lines that fit, and then the `new` ones.
pub(crate) fn context(earlier: &[Line], new: &[Line]) -> Vec<postern_agent::Line> {
    let mut bytes = 0;
    let too_old = earlier.iter().rposition(|line| {
        bytes += line.text.len();
        bytes > CONTEXT_BYTES
    });
    let lines = earlier.iter().skip(too_old.map_or(0, |index| index + 1)).chain(new);
    let role = |line: &Line| if line.sender.is_some() { Role::User } else { Role::Assistant };
    lines.map(|line| postern_agent::Line { role: role(line), text: line.text.clone() }).collect()
}

/// An answer as it is remembered.
pub(crate) fn shortened(answer: &str) -> String {
    answer.chars().take(LONGEST_LINE).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_lines_give_way_and_the_new_one_never_does() {
        let line = |letter: &str, length| Line { sender: Some("someone".into()), text: letter.repeat(length) };
        let earlier = [line("a", 10), line("b", CONTEXT_BYTES), line("c", 10)];
        let sent = context(&earlier, &[line("d", CONTEXT_BYTES * 2)]);
        assert_eq!(sent.iter().filter_map(|line| line.text.chars().next()).collect::<String>(), "cd");
    }
}
