//! The accounts of each platform, and what they inherit.

use std::collections::HashSet;

use postern_policy::Platform;

use crate::input::Field;

const SHARED_KEYS: &str = "enabled name dmPolicy allowFrom groupPolicy dm actions execApprovals commands accounts \
    defaultAccount capabilities markdown configWrites defaultTo mentionPatterns contextVisibility historyLimit \
    dmHistoryLimit dms textChunkLimit streaming heartbeat heartbeatVisibility healthMonitor responsePrefix mediaMaxMb \
    replyToMode joinIntro proxy threadBindings ackReaction streamMode chunkMode blockStreaming blockStreamingCoalesce \
    draftChunk retry";
const DISCORD_KEYS: &str = "token guilds allowBots botLoopProtection dangerouslyAllowNameMatching slashCommand \
    applicationId activities mentionAliases suppressEmbeds maxLinesPerMessage thread agentComponents intents voice \
    pluralkit ackReactionScope activity status autoPresence activityType activityUrl inboundWorker eventQueue \
    gatewayInfoTimeoutMs gatewayReadyTimeoutMs gatewayRuntimeReadyTimeoutMs";
const TELEGRAM_KEYS: &str = "botToken tokenFile apiRoot groupAllowFrom groups direct webhookUrl webhookSecret \
    webhookPath webhookHost webhookPort webhookCertPath groupMentionsOnly requireMention includeGroupHistoryContext \
    reactionLevel reactionNotifications customCommands linkPreview network timeoutSeconds errorPolicy";

/// The account that a platform has when it names none, and that a binding means when it names none.
pub const DEFAULT: &str = "default";

pub struct Account<'a> {
    pub platform: Platform,
    /// In lower case, as OpenClaw compares it.
    pub id: String,
    /// Whether OpenClaw would start it.
    pub runs: bool,
    /// Whether its platform has other accounts.
    pub has_siblings: bool,
    /// `accounts.ID`, which may be absent.
    pub own: Field<'a>,
    /// `channels.PLATFORM`.
    pub section: Field<'a>,
    /// The whole file.
    pub file: Field<'a>,
}

impl<'a> Account<'a> {
    /// The account's setting, which replaces the platform's whole, or else the platform's.
    pub fn get(&self, key: &str) -> Field<'a> {
        self.find(|scope| scope.get(key))
    }

    /// Like [`Self::get`], for a setting that takes more than a key to find.
    pub fn find(&self, pick: impl Fn(&Field<'a>) -> Field<'a>) -> Field<'a> {
        let own = pick(&self.own);
        if own.is_set() { own } else { pick(&self.section) }
    }
}

pub fn all<'a>(file: &Field<'a>) -> Vec<Account<'a>> {
    let mut accounts = Vec::new();
    for (name, section) in file.get("channels").entries() {
        match name {
            "discord" | "telegram" if !section.is_map() => section.leave_out("it should be a map of settings"),
            "discord" => accounts.extend(of_platform(Platform::Discord, &section, file)),
            "telegram" => accounts.extend(of_platform(Platform::Telegram, &section, file)),
            "defaults" => section.leave_out("each platform's own defaults come first, so it admits nobody"),
            "$include" => _ = file.get("channels").unknown_keys("discord telegram defaults"),
            _ => section.leave_out("Postern serves only Discord and Telegram"),
        }
    }
    accounts
}

fn of_platform<'a>(platform: Platform, section: &Field<'a>, file: &Field<'a>) -> Vec<Account<'a>> {
    let (keys, token_keys): (_, &[_]) = match platform {
        Platform::Discord => (DISCORD_KEYS, &["token"]),
        Platform::Telegram => (TELEGRAM_KEYS, &["botToken", "tokenFile"]),
    };
    let is_on = |scope: &Field<'a>| {
        let is_whole = !scope.unknown_keys(&format!("{SHARED_KEYS} {keys}")).contains(&"$include");
        if !is_whole {
            scope.note("closed: the included file may keep people out");
        }
        scope.get("enabled").flag(false) != Some(false) && is_whole
    };
    let token = |scope: &Field<'a>| {
        let token = token_keys.iter().map(|key| scope.get(key)).find(Field::is_set)?;
        token.leave_out("a policy holds no secrets, so give the bot its token on the dashboard");
        let text = token.text().map(|text| text.trim_start_matches("Bot ").to_owned());
        text.or_else(|| token.value().map(ToString::to_string)).filter(|text| !text.is_empty())
    };

    let (section_is_on, shared_token) = (is_on(section), token(section));
    let entries = entries(section, shared_token.is_some());
    let has_siblings = entries.len() > 1;
    let mut tokens = HashSet::new();
    let account = |(id, own): (String, Field<'a>)| {
        let mut runs = is_on(&own) && section_is_on;
        if let Some(token) =
            token(&own).or_else(|| shared_token.clone()).filter(|token| runs && own.spend(token.len() / 16))
            && !tokens.insert(token)
        {
            own.note("closed: it has the token of an earlier account, so OpenClaw does not start it");
            runs = false;
        }
        Account { platform, id, runs, has_siblings, own, section: section.clone(), file: file.clone() }
    };
    entries.into_iter().map(account).collect()
}

fn entries<'a>(section: &Field<'a>, has_token: bool) -> Vec<(String, Field<'a>)> {
    let accounts = section.get("accounts");
    let mut ids = HashSet::new();
    let mut entries = Vec::new();
    for (key, own) in accounts.entries() {
        let id = key.trim().to_lowercase();
        if !own.is_map() || key == "$include" {
            own.leave_out("it should be a map of an account's settings, and other files are not read");
        } else if ids.insert(id.clone()) {
            entries.push((id, own));
        } else {
            own.leave_out("an earlier account has the same name");
        }
    }
    let names_none = !accounts.is_set() || accounts.is_empty_map();
    if !ids.contains(DEFAULT) && (has_token || names_none) {
        entries.insert(0, (DEFAULT.to_owned(), accounts.get(DEFAULT)));
    }
    entries
}
