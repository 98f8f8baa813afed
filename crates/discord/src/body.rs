//! A message's mentions, and its text as an agent reads it.

use std::collections::BTreeSet;

use postern_policy::Id;
use serenity::model::id::{RoleId, UserId};

use crate::{
    directory::Guild,
    ids::Typed,
    mention::{self, Mention},
    wire,
};

/// A message, with what is needed to name those whom it mentions.
pub(crate) struct Names<'a> {
    pub bot: UserId,
    pub guild: Option<&'a Guild>,
    pub message: &'a wire::Message,
}

impl<'a> Names<'a> {
    /// Whether it mentions the bot, and whether anyone else. `@everyone` is neither.
    pub(crate) fn mentions(&self) -> (bool, bool) {
        let bot = self.bot.typed();
        (self.mentioned().any(|id| id == bot), self.mentioned().any(|id| id != bot))
    }

    /// The others whom it mentions or replies to.
    pub(crate) fn aimed_at(&self) -> Vec<String> {
        let answered = self.message.referenced_message.as_ref().and_then(|quoted| quoted.author.as_ref());
        let others = self.mentioned().chain(answered.map(|author| author.id.typed()));
        let others: BTreeSet<Id> = others.filter(|&id| id != self.bot.typed()).collect();
        others.iter().map(Id::to_string).collect()
    }

    /// Users and roles. A bot's managed role stands for that bot.
    fn mentioned(&self) -> impl Iterator<Item = Id> {
        let users = self.message.mentions.iter().flatten().map(|user| user.id.typed());
        let everyone = self.message.guild_id.map(|guild| guild.everyone_role());
        let roles = self.message.mention_roles.iter().flatten().filter(move |&&role| Some(role) != everyone);
        let roles = roles.map(|&role| self.bot_behind(role).map_or(role.typed(), Typed::typed));
        // Discord lists a role only if the writer may ping it, but a leading mention is aimed at its bot either way.
        let leading = match Mention::parse(&self.message.content) {
            Some((Mention::Role(role), _)) => self.bot_behind(role),
            Some((Mention::User(user), _)) => Some(user).filter(|&user| user == self.bot),
            _ => None,
        };
        users.chain(roles).chain(leading.map(Typed::typed))
    }

    fn bot_behind(&self, role: RoleId) -> Option<UserId> {
        self.guild?.bot_roles.get(&role).copied()
    }

    /// The content without a leading mention of the bot.
    pub(crate) fn after_own_mention(&self) -> &'a str {
        let content = self.message.content.trim_start();
        match Mention::parse(content) {
            Some((mention, rest)) if self.is_own(mention) => rest.trim_start(),
            _ => content,
        }
    }

    pub(crate) fn body(&self) -> String {
        let message = self.message;
        let mut lines = vec![self.readable(&message.content)];
        let forwarded = message.message_snapshots.iter().flatten();
        lines.extend(forwarded.map(|snapshot| format!("[forwarded: {}]", self.readable(&snapshot.message.content))));
        // The other kinds are previews of links that the content already has.
        let written = message.embeds.iter().flatten().filter(|embed| embed.kind.as_deref() == Some("rich"));
        lines.extend(written.flat_map(|embed| [embed.title.clone(), embed.description.clone()]).flatten());
        lines.extend(message.attachments.iter().flatten().map(|file| format!("[attachment: {}]", file.filename)));
        lines.extend(message.sticker_items.iter().flatten().map(|sticker| format!("[sticker: {}]", sticker.name)));
        lines.join("\n").trim().to_owned()
    }

    fn readable(&self, text: &str) -> String {
        mention::replace_all(text, |mention| self.name(mention))
    }

    /// What stands for a mention in the body: nothing, for the bot's own.
    fn name(&self, mention: Mention) -> Option<String> {
        Some(match mention {
            _ if self.is_own(mention) => String::new(),
            Mention::User(id) => {
                format!("@{}", self.message.mentions.as_ref()?.iter().find(|user| user.id == id)?.shown_name())
            }
            Mention::Role(id) => format!("@{}", self.guild?.roles.get(&id)?.trim_start_matches('@')),
            Mention::Channel(id) => format!("#{}", self.guild?.channels.get(&id)?.name),
        })
    }

    fn is_own(&self, mention: Mention) -> bool {
        match mention {
            Mention::User(id) => id == self.bot,
            Mention::Role(id) => self.bot_behind(id) == Some(self.bot),
            Mention::Channel(_) => false,
        }
    }
}
