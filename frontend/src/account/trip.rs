//! Trips to a platform and back: to sign in, to link an account, or to install a bot.

use leptos::prelude::*;
use postern_api::Link;

use crate::query::Query;
use crate::remote::{Answer, Task};
use crate::ui::{Notice, Tone};

/// Sends the browser to the platform's page that `call` names.
pub fn depart(task: Task, call: impl Future<Output = Answer<Link>> + 'static) {
    task.run(call, move |link| {
        if location().assign(&link.url).is_err() {
            task.fail("the browser would not open the platform's page");
        }
    });
}

/// Says why a trip failed, if the page was reached by one that did.
#[component]
pub fn TripFailure() -> impl IntoView {
    let query = Query::current();
    move || query.get("error").map(|code: String| view! { <Notice tone=Tone::Bad>{explain(&code)}</Notice> })
}

fn explain(code: &str) -> &'static str {
    match code {
        "denied" => "You cancelled it, so nothing has changed.",
        "state_mismatch" => "That took too long, or began in another browser. Try again.",
        "made_up_id" => "The sandbox's made-up people cannot sign in.",
        "not_offered" => "This installation does not offer that.",
        "rate_limited" => "There have been too many attempts. Try again in a minute.",
        "quota_exceeded" => "This tenant has as many bots as its quota allows. Remove one, or ask the staff for more.",
        "cannot_link" => {
            "That account cannot be linked: it is linked to another already, or is one of the staff's. A member of staff links from that account."
        }
        "signed_out" => "You were signed out meanwhile, so nothing has changed.",
        "forbidden" => "You may no longer change this tenant, so nothing has changed.",
        "failed" => "Postern could not finish it. Try again in a moment.",
        _ => "The platform did not confirm it. Try again in a moment.",
    }
}
