//! OpenClaw's `openclaw.json`.

mod accounts;
mod agents;
mod bindings;
mod direct;
mod gates;
mod guilds;
mod mentions;
mod owners;
mod routing;
mod senders;
mod telegram_groups;

use postern_policy::{
    Platform,
    document::{HearBots, Limit},
};

use self::{accounts::Account, agents::Roster};
use crate::{
    ImportError,
    draft::{Bot, Draft, Rule},
    input::Field,
};

const SECTIONS: [&str; 7] = ["channels", "agents", "bindings", "accessGroups", "commands", "gateway", "$include"];

pub fn translate(root: &Field<'_>) -> Result<Draft, ImportError> {
    if !SECTIONS.iter().any(|section| root.value().is_some_and(|root| root.get(section).is_some())) {
        return Err(ImportError::Unrecognised("an openclaw.json, which has `channels`, `agents` or `bindings`"));
    }
    let mut draft = Draft { origin: "OpenClaw's openclaw.json", ..Draft::default() };
    let accounts = accounts::all(root);
    let mut roster = Roster::read(root, &mut draft);
    owners::read(root, &mut draft);
    for account in &accounts {
        let bot = bot(account, &mut roster, &mut draft);
        let (name, bot) =
            draft.bots.entry(&format!("{}-{}", account.platform.as_str(), account.id), &account.own, || bot);
        gates::read(account, &name, bot, &mut draft.overrides);
    }
    bindings::note_orphans(root, &accounts);

    let channels = root.get("channels");
    if accounts.is_empty() {
        channels.note("there is no Discord or Telegram account, so the policy has no bots");
    } else {
        draft.default.limit = Some(Limit { turns_per_hour: 0 });
        channels.note("OpenClaw limits nobody's turns, so neither does this policy; consider a `limit` or a `budget`");
        let scope = root.get("session").get("dmScope");
        scope.settle("each person's DM is a conversation of its own in Postern, whatever the scope was");
    }
    Ok(draft)
}

fn bot<'a>(account: &Account<'a>, roster: &mut Roster<'a>, draft: &mut Draft) -> Bot {
    let mut bot = Bot::new(account.platform);
    bot.default = Rule { enabled: Some(account.runs), ..Rule::default() };
    bot.chats = match account.platform {
        Platform::Discord => guilds::chats(account, roster, draft),
        Platform::Telegram => telegram_groups::chats(account, roster, draft),
    };
    if account.platform == Platform::Discord {
        let words = [("false", HearBots::Never), ("mentions", HearBots::Mentioned), ("true", HearBots::Always)];
        bot.default.hear_bots = account.get("allowBots").choice(&words);
        account.section.note("@everyone and @here do not count as a mention in Postern, but the bot's own role does");
    }
    direct::read(account, draft, &mut bot);
    routing::apply(account, roster, draft, &mut bot);
    mentions::apply(account, roster, &mut bot);
    owners::read_commands(account, &mut bot);
    bot
}

/// Who may talk in groups.
#[derive(Clone, Copy, PartialEq)]
enum GroupPolicy {
    Disabled,
    Allowlist,
    Open,
}

impl GroupPolicy {
    fn read(field: &Field<'_>) -> Option<Self> {
        field.choice(&[("disabled", Self::Disabled), ("allowlist", Self::Allowlist), ("open", Self::Open)])
    }
}
