//! What can be wrong with a Discord bot, and each fix.

use postern_chat::{Finding, State, Status};

const TURN_ON_CONTENT: &str =
    "In the Discord Developer Portal, open the application's Bot page and turn on Message Content Intent.";
const KEEPS_TRYING: &str = "Postern reconnects by itself, and catches up afterwards. If it lasts, check \
                            Discord's status page and the workers' network.";
const STOP_RESTARTS: &str = "Stop any other program that keeps reconnecting with this token. Postern starts a \
                             session by itself once Discord renews the allowance.";

pub(crate) fn no_message_content() -> Finding {
    let message = "The Message Content intent is off. DMs, mentions of the bot, slash commands and buttons work. \
                   In servers the bot can't read messages that are not addressed to it, so `engage: always`, mention \
                   patterns and overheard context do not work, nor do mentions of its role and replies without a ping.";
    Finding::new("message_content_intent", message, TURN_ON_CONTENT)
}

pub(crate) fn interactions_endpoint() -> Finding {
    Finding::new(
        "interactions_endpoint",
        "The application has an Interactions Endpoint URL, so slash commands and buttons go there and not to Postern.",
        "In the Discord Developer Portal, clear that URL on the application's General Information page.",
    )
}

pub(crate) fn few_identifies(remaining: u32) -> Finding {
    let message = format!("The bot may start only {remaining} more sessions today. At none, Discord resets its token.");
    Finding::new("few_identifies", message, STOP_RESTARTS)
}

pub(crate) fn identifies_spent() -> Status {
    let message = "The bot has started nearly all the sessions that Discord allows in a day. Postern has stopped, \
                   because Discord would reset the token.";
    Status::because(State::IdentifiesSpent, Finding::new("identifies_spent", message, STOP_RESTARTS))
}

pub(crate) fn token_revoked() -> Status {
    let fix = "In the Discord Developer Portal, press Reset Token on the Bot page and give Postern the new one.";
    Status::because(State::TokenRevoked, Finding::new("token_revoked", "Discord no longer accepts the token.", fix))
}

/// A close code after which connecting again unchanged is useless.
pub(crate) fn rejected(close_code: u16) -> Status {
    const RESHARD: &str =
        "Ask the installation's staff to set the bot's shard count to the one that Discord recommends.";
    const UPGRADE: &str = "Ask the installation's staff to upgrade Postern.";
    let (code, subject, fix) = match close_code {
        4010 => ("invalid_shard", "this shard", RESHARD),
        4011 => ("sharding_required", "so few shards", RESHARD),
        4012 => ("invalid_api_version", "this version of its API", UPGRADE),
        4013 => ("invalid_intents", "these intents", UPGRADE),
        _ => ("disallowed_intents", "an intent that the bot asks for", TURN_ON_CONTENT),
    };
    let message = format!("Discord refuses {subject} (close code {close_code}).");
    Status::because(State::Rejected, Finding::new(code, message, fix))
}

pub(crate) fn unreachable(cause: &str) -> Finding {
    Finding::new("platform_unreachable", format!("Postern cannot connect to Discord: {cause}."), KEEPS_TRYING)
}

pub(crate) fn connection_lost(cause: &str) -> Finding {
    Finding::new("connection_lost", format!("The connection to Discord ended: {cause}."), KEEPS_TRYING)
}

pub(crate) fn zombie() -> Finding {
    Finding::new("zombie_socket", "The connection to Discord stayed open but went silent.", KEEPS_TRYING)
}

pub(crate) fn resume_loop() -> Finding {
    Finding::new("resume_loop", "Discord keeps dropping the session, so Postern starts a new one.", KEEPS_TRYING)
}
