use leptos::prelude::*;
use postern_api::engine::Id;
use postern_api::engine::edit::Edit;
use postern_api::{Bot, BotChat, Role};

use super::{InviteLink, ServeForm};
use crate::policy::Publisher;
use crate::remote::Remote;
use crate::tenant::{Only, Tenant};
use crate::ui::{Badge, Button, Card, Dialog, Empty, Glyph, LinkButton, Loaded, Tone};
use crate::words;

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

/// The chats that a bot serves, and those that it only sees.
#[component]
pub fn Chats(bot: Bot) -> impl IntoView {
    let bot = StoredValue::new(bot);
    let chats = chats_of(move || Some(bot.read_value().name.clone()));
    let serving = RwSignal::new(None::<BotChat>);
    let close = move || serving.set(None);
    view! {
        <Card title="Chats" about="The bot is silent in a chat until you serve it." actions=move || view! { <InviteLink bot=bot.get_value() /> }>
            <Loaded remote=chats let:chats>
                {chats.is_empty().then(|| view! {
                    <Empty glyph=Glyph::CHAT title="It is in no chat yet" text="Add the bot to a server or a group, and that chat appears here." />
                })}
                <ul class="rows">
                    {chats.into_iter().map(|chat| view! { <Row bot=bot.read_value().name.clone() chat serving /> }).collect_view()}
                </ul>
            </Loaded>
        </Card>
        {move || serving.get().map(|chat| view! {
            <Dialog title=format!("Serve {}", chat.name) on_close=close>
                <ServeForm bot=bot.get_value() chat=Signal::stored(Some(chat)) on_review=close />
            </Dialog>
        })}
    }
}

#[component]
fn Row(bot: String, chat: BotChat, serving: RwSignal<Option<BotChat>>) -> impl IntoView {
    let (tenant, publisher) = (Tenant::current(), Publisher::current());
    let (id, name, about, served) = (chat.id, chat.name.clone(), describe(&chat), chat.served);
    let who = tenant.path(&format!("/who?bot={bot}&chat={id}"));
    let toggle = Callback::new(move |()| {
        if served {
            publisher
                .review(format!("Stop serving {}", chat.name), vec![Edit::StopServing { bot: bot.clone(), chat: id }]);
        } else {
            serving.set(Some(chat.clone()));
        }
    });
    let (text, tone, label, role) = match served {
        true => ("Served", Tone::Good, "Stop serving", Role::Editor),
        false => ("Seen, not served", Tone::Neutral, "Serve", Role::Admin),
    };
    view! {
        <li class="row">
            <div class="grow">
                <p class="cluster"><strong>{name}</strong><Badge text tone /></p>
                <p class="small">{about}</p>
            </div>
            {served.then(|| view! { <LinkButton label="Who can?" look="quiet" href=who /> })}
            <Only role><Button label on_press=toggle /></Only>
        </li>
    }
}

/// A chat's kind, its size, and how much of it is served.
fn describe(chat: &BotChat) -> String {
    let kind = if matches!(chat.id, Id::DiscordGuild(_)) { "Server".into() } else { words::label(&chat.kind) };
    let size = chat.size.map(|size| words::count(size as usize, "member"));
    let served = chat.channels.iter().filter(|channel| channel.served).count();
    let channels = (chat.served && served < chat.channels.len())
        .then(|| format!("{served} of {} served", words::count(chat.channels.len(), "channel")));
    [Some(kind), size, channels].into_iter().flatten().collect::<Vec<_>>().join(" · ")
}
