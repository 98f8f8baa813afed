//! The emojis that Telegram takes as reactions.

use postern_chat::tools::ActionError;

use super::failed;

const EMOJIS: &str = "❤ 👍 👎 🔥 🥰 👏 😁 🤔 🤯 😱 🤬 😢 🎉 🤩 🤮 💩 🙏 👌 🕊 🤡 🥱 🥴 😍 🐳 ❤\u{200d}🔥 \
    🌚 🌭 💯 🤣 ⚡ 🍌 🏆 💔 🤨 😐 🍓 🍾 💋 🖕 😈 😴 😭 🤓 👻 👨\u{200d}💻 👀 🎃 🙈 😇 😨 \
    🤝 ✍ 🤗 🫡 🎅 🎄 ☃ 💅 🤪 🗿 🆒 💘 🙉 🦄 😘 💊 🙊 😎 👾 🤷\u{200d}♂ 🤷 🤷\u{200d}♀ 😡";

/// The emoji as Telegram writes it: without the variation selector that keyboards add.
pub(super) fn find(emoji: &str) -> Result<&'static str, ActionError> {
    let bare = emoji.trim().replace('\u{fe0f}', "");
    let known = EMOJIS.split(' ').find(|known| *known == bare);
    known.ok_or_else(|| failed(format!("Telegram takes only these reactions: {EMOJIS}")))
}
