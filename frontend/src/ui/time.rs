use std::time::Duration;

use chrono::{DateTime, Utc};
use leptos::prelude::*;

/// Ticks now and then, so that "2 min ago" stays true.
#[derive(Clone, Copy)]
pub struct Clock(Trigger);

impl Clock {
    /// Starts the clock for everything rendered below the caller.
    pub fn provide() {
        let tick = Trigger::new();
        crate::remote::every(Duration::from_secs(15), move || tick.notify());
        provide_context(Self(tick));
    }

    /// The browser's time.
    pub fn now() -> DateTime<Utc> {
        DateTime::from_timestamp_millis(js_sys::Date::now() as i64).unwrap_or_default()
    }
}

/// How long ago a moment was, or how far off it is. The tooltip has it in full.
#[component]
pub fn Time(at: DateTime<Utc>) -> impl IntoView {
    let Clock(tick) = expect_context();
    let date = js_sys::Date::new(&(at.timestamp_millis() as f64).into());
    let in_words = move || {
        tick.track();
        distance((Clock::now() - at).num_seconds())
    };
    view! { <time datetime=at.to_rfc3339() title=String::from(date.to_string())>{in_words}</time> }
}

fn distance(seconds_ago: i64) -> String {
    let span = match (seconds_ago.abs() + 30) / 60 {
        0 => return "just now".into(),
        minutes @ 1..60 => format!("{minutes} min"),
        minutes @ 60..2880 => format!("{} h", (minutes + 30) / 60),
        minutes => format!("{} days", (minutes + 720) / 1440),
    };
    if seconds_ago > 0 { format!("{span} ago") } else { format!("in {span}") }
}
