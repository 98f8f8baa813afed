//! The commands that people can send a bot, once the policy has let them.

use postern_policy::{Event, Ruling, Tier, document::Command};

const HELP: [(Command, &str); 8] = [
    (Command::Talk, "`/talk TEXT` asks me something"),
    (Command::Tasks, "`/tasks` lists your tasks, to pause, resume, export or forget"),
    (Command::Steer, "`/steer TEXT` adds to what I am doing for you"),
    (Command::Stop, "`/stop` stops it"),
    (Command::New, "`/new` starts afresh in your DM"),
    (Command::Clear, "`/clear` makes me forget this conversation"),
    (Command::Whoami, "`/whoami` shows your id and standing"),
    (Command::Help, "`/help` shows this list"),
];

/// What a command does.
pub(crate) struct Effect {
    pub(crate) reply: String,
    /// Whether the conversation so far is forgotten.
    pub(crate) forgets: bool,
}

pub(crate) fn run(command: &str, event: &Event, ruling: &Ruling<'_>) -> Effect {
    let forgets = command == "clear" || (command == "new" && event.chat.is_none());
    let reply = match command {
        _ if forgets => "I have forgotten this conversation. Let's start afresh.".to_owned(),
        "new" => "This conversation is shared, so it takes `/clear` to start it afresh.".to_owned(),
        "whoami" => format!("You are `{}`. Your tier here is {}.", event.sender.id, ruling.tier.as_str()),
        "help" => help(ruling),
        _ => format!("I don't offer `/{command}`.\n\n{}", help(ruling)),
    };
    Effect { reply, forgets }
}

fn help(ruling: &Ruling<'_>) -> String {
    let open = HELP.iter().filter(|(command, _)| ruling.tier == Tier::Owner || ruling.rule.may_run(*command));
    open.fold("Write to me, and I will answer.\n".to_owned(), |text, (_, line)| format!("{text}\n- {line}"))
}
