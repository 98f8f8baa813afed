//! Where attachments may come from.

use url::Url;

const CDN_ORIGINS: [&str; 2] = ["https://cdn.discordapp.com", "https://media.discordapp.net"];

pub(crate) fn is_discords(url: &Url, api: &Url) -> bool {
    let origin = url.origin();
    let is_plain = matches!(url.scheme(), "http" | "https") && url.username().is_empty() && url.password().is_none();
    is_plain && (origin == api.origin() || CDN_ORIGINS.contains(&origin.ascii_serialization().as_str()))
}
