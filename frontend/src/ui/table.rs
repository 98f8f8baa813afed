use leptos::prelude::*;

/// A table that scrolls sideways where it does not fit. Its children are its rows.
#[component]
pub fn Table(
    columns: &'static [&'static str],
    /// Whether each row ends with a cell of buttons.
    #[prop(optional)]
    actions: bool,
    children: Children,
) -> impl IntoView {
    view! {
        <div class="table-scroll" tabindex="0">
            <table>
                <thead>
                    <tr>
                        {columns.iter().map(|column| view! { <th scope="col">{*column}</th> }).collect_view()}
                        {actions.then(|| view! { <th scope="col" class="actions"><span class="unseen">"Actions"</span></th> })}
                    </tr>
                </thead>
                <tbody>{children()}</tbody>
            </table>
        </div>
    }
}
