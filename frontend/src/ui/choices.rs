use leptos::prelude::*;

use super::fresh_id;

/// One of the answers that [`Choices`] offers.
pub struct Choice<T> {
    value: T,
    title: String,
    about: String,
}

impl<T> Choice<T> {
    /// An answer, with a line that says what it means.
    pub fn new(value: T, title: impl Into<String>, about: impl Into<String>) -> Self {
        Self { value, title: title.into(), about: about.into() }
    }
}

/// A group of radio buttons.
#[component]
pub fn Choices<T>(label: &'static str, options: Vec<Choice<T>>, value: RwSignal<T>) -> impl IntoView
where
    T: Clone + PartialEq + Send + Sync + 'static,
{
    let group = fresh_id();
    let options = options.into_iter().map(|option| {
        let own = StoredValue::new(option.value);
        view! {
            <label class="choice">
                <input
                    type="radio"
                    name=group.clone()
                    prop:checked=move || value.get() == own.get_value()
                    on:change=move |_| value.set(own.get_value())
                />
                <span class="grow"><strong>{option.title}</strong><span class="small">{option.about}</span></span>
            </label>
        }
    });
    view! {
        <fieldset class="field">
            <legend>{label}</legend>
            <div class="choices">{options.collect_view()}</div>
        </fieldset>
    }
}
