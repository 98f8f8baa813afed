//! The sidebar, and the frame around every signed-in page.

mod account;
mod nav_link;
mod switcher;

use leptos::prelude::*;
pub use nav_link::NavLink;

use self::account::Account;
use self::switcher::Switcher;
use crate::ui::{Confirmations, Confirmer, Glyph, Icon, on_leaving_the_page};

/// Frames its children. `home` is the path of the tenant or console that `nav` belongs to.
#[component]
pub fn Shell(home: String, #[prop(into)] nav: ViewFnOnce, children: Children) -> impl IntoView {
    provide_context(Confirmer::default());
    let menu_open = RwSignal::new(false);
    let main = NodeRef::<leptos::html::Main>::new();
    let enter_the_page = move || drop(main.try_get_untracked().flatten().map(|main| main.focus()));
    // Nothing else tells a screen reader or the keyboard that there is a new page.
    on_leaving_the_page(move || {
        menu_open.set(false);
        enter_the_page();
    });
    view! {
        <div class="shell">
            <button class="button skip" on:click=move |_| enter_the_page()>"Skip to the page"</button>
            <div class="rail">
                <aside class="sidebar" class:open=menu_open>
                    <div class="sidebar-head">
                        <a href=home.clone() class="brand">
                            <img src="/assets/logo.svg" alt="" width="24" height="24" />"Postern"
                        </a>
                        <button
                            class="button quiet"
                            aria-label="Menu"
                            aria-expanded=move || menu_open.get().to_string()
                            on:click=move |_| menu_open.set(!menu_open.get())
                        >
                            <Icon glyph=Glyph::MENU />
                        </button>
                    </div>
                    <div class="sidebar-body">
                        <Switcher home=home.clone() />
                        <nav class="nav" aria-label="Main">{nav.run()}</nav>
                        <Account />
                    </div>
                </aside>
            </div>
            <main node_ref=main tabindex="-1">{children()}</main>
        </div>
        <Confirmations />
    }
}
