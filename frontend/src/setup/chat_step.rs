use leptos::prelude::*;
use postern_api::{Bot, BotChat};

use crate::bots::{InviteLink, ServeForm};
use crate::remote::Remote;
use crate::ui::{Pending, Select};

/// Picks one of the chats that a bot is in, and serves it.
#[component]
pub fn ChatStep(
    bot: Bot,
    chats: Remote<Vec<BotChat>>,
    /// Writes in a chat on the person's behalf, where that can be done.
    #[prop(optional_no_strip)]
    greeter: Option<Callback<(), AnyView>>,
) -> impl IntoView {
    let bot = StoredValue::new(bot);
    let picked = RwSignal::new(String::new());
    let chat = Signal::derive(move || {
        chats
            .with(|chats| chats.iter().find(|chat| chat.id.to_string() == *picked.read()).or(chats.first()).cloned())?
    });
    let options = Signal::derive(move || {
        chats.get().into_iter().flatten().map(|chat| (chat.id.to_string(), chat.name)).collect()
    });
    let value = Signal::derive(move || chat.get().map(|chat| chat.id.to_string()).unwrap_or_default());
    let waiting = move || {
        if let Some(greeter) = greeter {
            return greeter.run(());
        }
        view! {
            <p class="muted">"Add the bot to a server or a group. If it is in one already, write something there. The chat then appears here."</p>
            <div class="cluster"><InviteLink bot=bot.get_value() /></div>
        }
        .into_any()
    };
    view! {
        <Pending remote=chats />
        <Show when=move || chat.read().is_some() fallback=waiting>
            <div class="inline-form">
                <Select label="Chat" options value on_pick=move |id: String| picked.set(id) />
                <InviteLink bot=bot.get_value() />
            </div>
            <ServeForm bot=bot.get_value() chat />
        </Show>
    }
}
