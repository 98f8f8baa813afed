use leptos::prelude::*;
use postern_api::Review;

use crate::ui::{Button, Issue, Tone};

/// Whether a review found no error, no failing test and nothing to warn of.
pub fn all_clear(review: &Review) -> bool {
    review.problems.is_empty() && review.failing_tests.is_empty() && review.warnings.is_empty()
}

/// A draft's errors, failing tests and warnings, each with its line.
#[component]
pub fn Checks(review: Review, #[prop(optional)] go_to: Option<Callback<u32>>) -> impl IntoView {
    let row = move |tone, line: u32, message, fix| {
        let label = format!("Line {line}");
        let place = match go_to {
            Some(go_to) => view! { <Button label on_press=move || go_to.run(line) /> }.into_any(),
            None => view! { <span class="small">{label}</span> }.into_any(),
        };
        view! { <Issue tone message fix>{place}</Issue> }
    };
    let problems =
        review.problems.into_iter().map(|problem| row(Tone::Bad, problem.line, problem.message, problem.help));
    let tests = review
        .failing_tests
        .into_iter()
        .map(|test| row(Tone::Bad, test.line, format!("The test `{}` fails", test.name), Some(test.message)));
    let warnings =
        review.warnings.into_iter().map(|warning| row(Tone::Warn, warning.line, warning.message, Some(warning.fix)));
    view! { <ul class="rows">{problems.chain(tests).chain(warnings).collect_view()}</ul> }
}
