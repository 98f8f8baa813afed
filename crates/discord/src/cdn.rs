//! Where attachments and avatars may come from.

use url::Url;

const CDN: &str = "https://cdn.discordapp.com";
const CDN_ORIGINS: [&str; 2] = [CDN, "https://media.discordapp.net"];

/// The origin of the images that `api` names by their hash. A stand-in for Discord serves its own.
pub(crate) fn beside(api: &Url) -> String {
    if api.host_str() == Some("discord.com") { CDN.to_owned() } else { api.origin().ascii_serialization() }
}

pub(crate) fn is_discords(url: &Url, api: &Url) -> bool {
    let origin = url.origin();
    let is_plain = matches!(url.scheme(), "http" | "https") && url.username().is_empty() && url.password().is_none();
    is_plain && (origin == api.origin() || CDN_ORIGINS.contains(&origin.ascii_serialization().as_str()))
}
