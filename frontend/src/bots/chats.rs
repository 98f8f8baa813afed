use postern_api::BotChat;

use crate::remote::Remote;
use crate::tenant::Tenant;

/// The chats that the bot named by `bot` is in; none while it names no bot.
pub fn chats_of(bot: impl Fn() -> Option<String> + 'static) -> Remote<Vec<BotChat>> {
    let tenant = Tenant::current();
    Remote::new(move || {
        let bot = bot();
        tenant.api.call(async move |api| match bot {
            Some(bot) => api.bot_chats(&bot).await,
            None => Ok(Vec::new()),
        })
    })
}
