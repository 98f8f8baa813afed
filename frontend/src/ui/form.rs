use leptos::prelude::*;

/// A form that is handled here instead of being posted.
#[component]
pub fn Form(
    #[prop(into)] on_submit: Callback<()>,
    #[prop(default = "stack")] class: &'static str,
    children: Children,
) -> impl IntoView {
    let submit = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        on_submit.run(());
    };
    view! { <form class=class on:submit=submit>{children()}</form> }
}
