//! Reads the link that Discord or Telegram gives for a message.

use postern_policy::Id;
use url::Url;

/// What a supergroup's number in a link is subtracted from to give its id.
const SUPERGROUPS: i64 = -1_000_000_000_000;

/// The message's id, and its chat where that is needed and known.
pub fn read(link: &str) -> Result<(String, Option<Id>), &'static str> {
    const EXPECTED: &str =
        "expected a message's link, like `https://discord.com/channels/1/2/3` or `https://t.me/c/1/2`";
    let link = link.trim().trim_matches(['<', '>']);
    let url = Url::parse(link).or_else(|_| Url::parse(&format!("https://{link}"))).map_err(|_| EXPECTED)?;
    let host = url.host_str().unwrap_or_default();
    let site = ["www.", "ptb.", "canary."].iter().find_map(|prefix| host.strip_prefix(prefix)).unwrap_or(host);
    let path: Vec<_> = url.path().split('/').filter(|segment| !segment.is_empty()).collect();
    let (message, chat) = match (site, path.as_slice()) {
        ("discord.com" | "discordapp.com", ["channels", _, _, message]) => (message, None),
        ("t.me" | "telegram.me", ["c", chat, message] | ["c", chat, _, message]) => {
            let chat = chat.parse().ok().and_then(|number| SUPERGROUPS.checked_sub_unsigned(number));
            (message, Some(Id::TelegramChat(chat.ok_or(EXPECTED)?)))
        }
        // A public group's link has its user name, which the log does not.
        ("t.me" | "telegram.me", [name, message] | [name, _, message]) if *name != "c" => (message, None),
        _ => return Err(EXPECTED),
    };
    Ok((message.parse::<u64>().map_err(|_| EXPECTED)?.to_string(), chat))
}
