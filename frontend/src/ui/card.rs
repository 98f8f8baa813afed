use leptos::prelude::*;

/// A titled section of a page.
#[component]
pub fn Card(
    #[prop(into)] title: String,
    #[prop(optional, into)] about: Option<String>,
    #[prop(optional, into)] actions: ViewFnOnce,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <section class="card" aria-label=title.clone()>
            <header class="card-head">
                <div>
                    <h2>{title.clone()}</h2>
                    {about.map(|about| view! { <p class="small">{about}</p> })}
                </div>
                <div class="cluster">{actions.run()}</div>
            </header>
            {children.map(|children| children())}
        </section>
    }
}
