//! Discord's limits on arguments, checked before anyone is asked to approve them.

use std::{fmt::Display, num::NonZeroU64, ops::RangeInclusive};

use base64::{Engine, prelude::BASE64_STANDARD};
use postern_chat::{
    File,
    tools::{ActionError, Run},
};
use postern_policy::Id;
use serenity::model::Permissions;

use super::Outcome;
use crate::{
    ids::{self, Typed},
    payload::LONGEST_NAME,
    permissions,
    render::render,
};

pub(super) fn failed(why: impl Into<String>) -> ActionError {
    ActionError::Failed(why.into())
}

pub(super) fn ensure(holds: bool, otherwise: &str) -> Outcome<()> {
    if holds { Ok(()) } else { Err(failed(otherwise)) }
}

pub(super) fn id<T: Typed>(id: Id) -> Outcome<T> {
    T::from_typed(id).ok_or_else(|| failed(format!("`{id}` is not a Discord {}", T::KIND)))
}

/// The id of a message or a sticker.
pub(super) fn bare_id<T: From<NonZeroU64>>(digits: &str) -> Outcome<T> {
    ids::parse(digits).ok_or_else(|| failed(format!("`{digits}` is not an id, which is all digits")))
}

pub(super) fn within<T: PartialOrd + Display>(what: &str, value: T, range: RangeInclusive<T>) -> Outcome<T> {
    ensure(range.contains(&value), &format!("{what} must be from {} to {}", range.start(), range.end()))?;
    Ok(value)
}

/// Discord trims a text before it counts.
pub(super) fn text<'a>(argument: &str, text: &'a str, length: RangeInclusive<usize>) -> Outcome<&'a str> {
    let text = text.trim();
    within(&format!("the length of `{argument}`"), text.encode_utf16().count(), length).map(|_| text)
}

pub(super) fn optional<'a>(argument: &str, given: Option<&'a str>, longest: usize) -> Outcome<Option<&'a str>> {
    given.map(|given| text(argument, given, 0..=longest)).transpose()
}

pub(super) fn name(name: &str) -> Outcome<&str> {
    text("name", name, 1..=LONGEST_NAME)
}

/// Markdown as the content of one message.
pub(super) fn content(markdown: &str) -> Outcome<String> {
    match render(markdown).as_slice() {
        [chunk] => Ok(chunk.0.clone()),
        [] => Err(failed("`text` is empty")),
        _ => Err(failed("`text` is too long for one message, which holds about 2000 characters")),
    }
}

pub(super) fn color(color: &str) -> Outcome<u32> {
    let digits = color.strip_prefix('#').unwrap_or(color);
    let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    u32::from_str_radix(digits, 16).ok().filter(|_| is_hex).ok_or_else(|| failed("`color` must be like `#3366ff`"))
}

pub(super) fn permissions(names: &[String]) -> Outcome<Permissions> {
    let named = |name: &String| permissions::named(name).ok_or_else(|| failed(format!("`{name}` is no permission")));
    names.iter().map(named).collect()
}

/// The run's image, if it is of one of these kinds and small enough.
pub(super) fn image<'a>(run: &'a Run, kinds: &[&str], largest_kib: usize) -> Outcome<&'a File> {
    let image = run.image.as_ref().ok_or_else(|| failed("the image is missing"))?;
    let is_taken = image.media_type.strip_prefix("image/").is_some_and(|kind| kinds.contains(&kind));
    ensure(is_taken, &format!("the image must be one of: {}", kinds.join(", ")))?;
    ensure(image.bytes.len() <= largest_kib * 1024, &format!("the image may have at most {largest_kib} KiB"))?;
    Ok(image)
}

/// The run's image as a `data:` URL.
pub(super) fn inline_image(run: &Run, largest_kib: usize) -> Outcome<String> {
    let image = image(run, &["png", "jpeg", "gif", "webp"], largest_kib)?;
    Ok(format!("data:{};base64,{}", image.media_type, BASE64_STANDARD.encode(&image.bytes)))
}
