use leptos::prelude::*;

/// A page inside the shell.
#[component]
pub fn Page(
    #[prop(into)] title: String,
    #[prop(optional, into)] about: Option<String>,
    #[prop(optional, into)] actions: ViewFnOnce,
    #[prop(optional)] wide: bool,
    children: Children,
) -> impl IntoView {
    name_the_tab(&title);
    view! {
        <div class="page" class:wide=wide>
            <header class="page-head">
                <div><h1>{title}</h1>{about.map(|about| view! { <p>{about}</p> })}</div>
                <div class="cluster">{actions.run()}</div>
            </header>
            {children()}
        </div>
    }
}

/// A page that stands alone, for someone who is in no tenant yet.
#[component]
pub fn Lobby(title: &'static str, about: &'static str, children: Children) -> impl IntoView {
    name_the_tab(title);
    view! {
        <main class="lobby">
            <div class="lobby-card">
                <img src="/assets/logo.svg" alt="" width="40" height="40" />
                <div><h1>{title}</h1><p>{about}</p></div>
                {children()}
            </div>
        </main>
    }
}

fn name_the_tab(title: &str) {
    document().set_title(&format!("{title} · Postern"));
}
