//! What can be wrong with a Telegram bot, and each fix.

use postern_chat::{Finding, PlatformError, State, Status};
use url::Url;

pub(crate) fn privacy_mode() -> Finding {
    Finding::new(
        "privacy_mode",
        "Privacy mode is on. In groups the bot hears commands and replies to it, but not mentions.",
        "Send /setprivacy to @BotFather and choose Disable, then remove the bot from each group and add it again. \
         Or make it an administrator there.",
    )
}

pub(crate) fn groups_off() -> Finding {
    Finding::new(
        "groups_off",
        "The bot cannot be added to groups.",
        "Send /setjoingroups to @BotFather and choose Enable.",
    )
}

/// It names only the host, since a webhook's path often holds a secret.
pub(crate) fn foreign_webhook(url: Option<&str>) -> Finding {
    let url = url.and_then(|url| Url::parse(url).ok());
    let host = url.as_ref().and_then(Url::host_str).unwrap_or("another address");
    Finding::new(
        "foreign_webhook",
        format!("Telegram sends this bot's messages to a webhook at {host}."),
        "If nothing needs that webhook any more, remove it from the bot's page. Otherwise make a new bot for Postern.",
    )
}

pub(crate) fn conflict() -> Finding {
    Finding::new(
        "polling_conflict",
        "Another program polls with this bot's token, and takes some of its messages.",
        "Stop that program. If you cannot find it, send /revoke to @BotFather and give Postern the new token.",
    )
}

pub(crate) fn webhook_failing(cause: &str) -> Finding {
    Finding::new(
        "webhook_failing",
        format!("Telegram cannot deliver to Postern's webhook: {cause}"),
        "POSTERN_PUBLIC_URL must be reachable from the internet by HTTPS, on port 443, 80, 88 or 8443.",
    )
}

pub(crate) fn token_revoked() -> Status {
    let fix = "Send /token to @BotFather and give Postern the token that it shows.";
    Status::because(State::TokenRevoked, Finding::new("token_revoked", "Telegram no longer accepts the token.", fix))
}

pub(crate) fn unreachable(cause: &PlatformError) -> Finding {
    Finding::new(
        "platform_unreachable",
        format!("Postern gets no updates from Telegram: {cause}."),
        "Postern keeps trying, and Telegram keeps messages for a day. If it lasts, check the workers' network.",
    )
}
