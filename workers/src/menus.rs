//! The command menus that a policy calls for. A menu only shows; the gate checks every command.

use std::collections::BTreeMap;

use chrono::Utc;
use postern_chat::{MenuItem, MenuScope, PlatformError};
use postern_gate::{Gate, LiveBot, Result, to_json};
use postern_policy::{Chat, Event, Id, Platform, Policy, document::Selector};
use postern_store::digest;

use crate::commands::catalog::{COMMANDS, open_under};

/// Each chat costs a request for itself and one for each owner.
const MOST_CHATS: usize = 100;
const MOST_OWNERS: usize = 5;

/// Sets the menus that differ from those that the bot last set, and removes those that it no longer needs.
pub(crate) async fn sync(gate: &Gate, bot: &LiveBot) -> Result<()> {
    let head = bot.head.get();
    let policy = head.policy()?;
    if bot.is_hub() && bot.platform == Platform::Discord {
        let choose =
            MenuItem { name: postern_gate::CHOOSE, description: "Send your DMs with me to this server", options: &[] };
        return set(
            gate,
            bot,
            &gate.store.menus(&bot.row.id).await?,
            MenuScope::Everywhere,
            &[COMMANDS, &[choose]].concat(),
        )
        .await;
    }
    // Many tenants share that bot, so its commands follow none of their policies.
    if bot.row.is_shared() || !policy.document().bots.get(&bot.row.name).is_some_and(|entry| entry.native_commands) {
        return Ok(());
    }
    let mut wanted = match bot.platform {
        Platform::Discord => BTreeMap::from([(MenuScope::Everywhere, COMMANDS.to_vec())]),
        Platform::Telegram => telegram_menus(gate, bot, policy).await?,
    };
    let known = gate.store.menus(&bot.row.id).await?;
    for scope in known.keys().filter_map(|scope| serde_json::from_str(scope).ok()) {
        wanted.entry(scope).or_default();
    }
    for (scope, items) in wanted {
        set(gate, bot, &known, scope, &items).await?;
    }
    Ok(())
}

/// Sets one menu, unless `known` says that it is set.
async fn set(
    gate: &Gate,
    bot: &LiveBot,
    known: &BTreeMap<String, String>,
    scope: MenuScope,
    items: &[MenuItem],
) -> Result<()> {
    let (key, digest) = (to_json(&scope), (!items.is_empty()).then(|| digest(&to_json(&items))));
    if known.get(&key) == digest.as_ref() {
        return Ok(());
    }
    match bot.api.set_menu(scope, items).await {
        Ok(()) => {}
        // An owner who is not in a group, or has never written to the bot, has no menu there yet.
        Err(PlatformError::Refused(_))
            if matches!(scope, MenuScope::Chat(_) | MenuScope::Member { .. }) && digest.is_some() =>
        {
            return Ok(());
        }
        Err(PlatformError::Refused(_)) if digest.is_none() => {}
        Err(error) => return Err(error.into()),
    }
    Ok(gate.store.record_menu(&bot.row.id, &key, digest.as_deref()).await?)
}

async fn telegram_menus(gate: &Gate, bot: &LiveBot, policy: &Policy) -> Result<BTreeMap<MenuScope, Vec<MenuItem>>> {
    let anyone = bot.id()?;
    let rule_in =
        |chat: Option<Chat>| policy.decide(&Event { chat, ..Event::new(&bot.row.name, anyone) }, Utc::now()).rule;
    let dm = rule_in(None);
    let serves_others = dm.enabled() && dm.members().list().iter().any(|selector| *selector != Selector::Owners);
    let default = open_under(&rule_in(Some(Chat::new(Id::TelegramChat(0)))));
    let mut menus = BTreeMap::from([(MenuScope::Dms, if serves_others { open_under(&dm) } else { Vec::new() })]);
    let owners: Vec<_> = bot.owners(policy).into_iter().take(MOST_OWNERS).collect();
    menus.extend(owners.iter().map(|&owner| (MenuScope::Chat(owner), COMMANDS.to_vec())));
    let present = gate.store.chats(&bot.row).await?.into_iter().filter(|chat| chat.present && chat.kind != "channel");
    let present = present.filter_map(|chat| Some(Chat { name: chat.name, ..Chat::new(chat.chat.parse().ok()?) }));
    for chat in present.filter(|chat| policy.serves(&bot.row.name, chat, None, None)).take(MOST_CHATS) {
        menus.extend(owners.iter().map(|&person| (MenuScope::Member { chat: chat.id, person }, COMMANDS.to_vec())));
        let (scope, own) = (MenuScope::Chat(chat.id), open_under(&rule_in(Some(chat))));
        // Telegram can't set an empty menu, and would fall back on the default one.
        let least = || COMMANDS.iter().filter(|item| item.name == "help").copied().collect();
        menus.extend((own != default).then(|| (scope, if own.is_empty() { least() } else { own })));
    }
    menus.insert(MenuScope::Groups, default);
    Ok(menus)
}
