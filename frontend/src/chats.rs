//! The chats that a bot is in, and where its page shows them.

use postern_api::engine::Id;
use postern_api::{BotChat, ChatFilter, Page};

use crate::remote::Remote;
use crate::tenant::Tenant;
use crate::ui::{Pager, first};

/// As many chats as a menu can usefully hold.
pub const CHATS_IN_A_MENU: u32 = 200;

/// The first of the chats that the bot named by `bot` is in; none while it names no bot.
pub fn chats_of(bot: impl Fn() -> Option<String> + 'static) -> Remote<Vec<BotChat>> {
    let tenant = Tenant::current();
    Remote::new(move || {
        let bot = bot();
        tenant.api.call(async move |api| match bot {
            Some(bot) => Ok(api.bot_chats_page(&bot, &ChatFilter::default(), &first(CHATS_IN_A_MENU)).await?.items),
            None => Ok(Vec::new()),
        })
    })
}

/// A page of that bot's chats, with the `open` one even if it is on another.
pub fn chats_around(
    bot: impl Fn() -> Option<String> + 'static,
    pager: Pager,
    open: impl Fn() -> Option<Id> + 'static,
) -> Remote<Page<BotChat>> {
    let tenant = Tenant::current();
    Remote::new(move || {
        let (bot, paging, id) = (bot(), pager.paging(), open());
        tenant.api.call(async move |api| {
            let Some(bot) = bot else { return Ok(Page::from_iter([])) };
            let mut page = api.bot_chats_page(&bot, &ChatFilter::default(), &paging).await?;
            if id.is_some_and(|id| page.items.iter().all(|chat| chat.id != id)) {
                page.items.extend(api.bot_chats_page(&bot, &ChatFilter { id }, &first(1)).await?.items);
            }
            page.items.iter_mut().for_each(|chat| chat.channels.sort_by(|one, other| one.name.cmp(&other.name)));
            Ok(page)
        })
    })
}

/// The address of a place on a bot's page. With no `chat` it is the bot's DMs.
pub fn place_address(tenant: Tenant, bot: &str, chat: &str, channel: &str) -> String {
    let given = [("chat", chat), ("channel", channel)].into_iter().filter(|(_, key)| !key.is_empty());
    let query = Vec::from_iter(given.map(|(name, key)| format!("{name}={key}"))).join("&");
    tenant.path(&format!("/bots/{bot}{}{query}", if query.is_empty() { "" } else { "?" }))
}
