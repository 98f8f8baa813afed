use leptos::prelude::*;
use postern_api::engine::edit::Edit;
use postern_api::{Bot, Role};

use super::OwnerCode;
use crate::policy::add_to_draft;
use crate::tenant::{Only, Tenant};
use crate::ui::{Avatar, Button, Card, Dialog, Empty, Glyph, Loaded};

/// The owners who can reach a bot.
#[component]
pub fn Owners(bot: Bot) -> impl IntoView {
    let (tenant, bot) = (Tenant::current(), StoredValue::new(bot));
    let adding = RwSignal::new(false);
    let close = move || adding.set(false);
    let actions = move || {
        view! {
            <Only role=Role::Admin><Button label="Add an owner" glyph=Glyph::PLUS on_press=move || adding.set(true) /></Only>
        }
    };
    let rows = move |outline: crate::tenant::Outline| {
        let owners = outline.owners_of(&bot.read_value());
        if owners.is_empty() {
            return view! { <Empty glyph=Glyph::KEY title="No owner yet" text="Nobody can talk to this bot in a direct message." /> }.into_any();
        }
        let rows = owners.into_iter().map(|(person, entry)| {
            let name = entry.note.unwrap_or_else(|| "Owner".into());
            let remove = move || add_to_draft(vec![Edit::RemovePerson { person }]);
            view! {
                <li class="row">
                    <Avatar name=name.clone() picture=Tenant::current().picture(person) />
                    <div class="grow"><strong>{name}</strong><p class="small"><code>{person.to_string()}</code></p></div>
                    <Only role=Role::Editor><Button label="Remove" look="quiet" on_press=remove /></Only>
                </li>
            }
        });
        view! { <ul class="rows">{rows.collect_view()}</ul> }.into_any()
    };
    view! {
        <Card title="Owners" about="An owner may talk to all of this tenant's bots, wherever they serve." actions>
            <Loaded remote=tenant.outline children=rows />
        </Card>
        <Show when=move || adding.get()>
            <Dialog title="Add an owner" on_close=close><OwnerCode bot=bot.get_value() on_used=close /></Dialog>
        </Show>
    }
}
