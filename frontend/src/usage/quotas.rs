use leptos::prelude::*;
use postern_api::{QuotaReport, QuotaUse};

use crate::ui::{Meter, Tone, strain};
use crate::words;

/// One quota as it stands, with its words.
pub struct Quota {
    pub name: &'static str,
    /// What happens once it is used up.
    pub at_its_end: &'static str,
    pub stops_answers: bool,
    usage: QuotaUse,
    in_words: fn(u64) -> String,
}

impl Quota {
    /// How near it is to its limit, if it has one.
    pub fn tone(&self) -> Option<Tone> {
        Some(strain(self.usage.used, self.usage.limit?))
    }

    /// "800 of 1,000".
    pub fn standing(&self) -> String {
        let used = (self.in_words)(self.usage.used);
        self.usage
            .limit
            .map_or_else(|| format!("{used} used, no limit"), |limit| format!("{used} of {}", (self.in_words)(limit)))
    }
}

/// Each quota of a report.
pub fn quotas(report: QuotaReport) -> [Quota; 4] {
    let quota =
        |name, usage, at_its_end| Quota { name, at_its_end, stops_answers: true, usage, in_words: words::number };
    [
        Quota { stops_answers: false, ..quota("Bots", report.bots, "At the limit, no further bot can be connected.") },
        quota("Turns a day", report.turns_per_day, "At the limit, bots stop answering until midnight UTC."),
        quota("Tokens a month", report.tokens_per_month, "At the limit, bots stop answering until the next month."),
        Quota {
            in_words: words::bytes,
            ..quota("Storage", report.storage_bytes, "At the limit, bots stop answering until data is erased.")
        },
    ]
}

/// How much of each quota is used.
#[component]
pub fn QuotaMeters(report: QuotaReport) -> impl IntoView {
    let meter = |quota: Quota| {
        let (tone, standing, QuotaUse { used, limit }) =
            (quota.tone().unwrap_or_default(), quota.standing(), quota.usage);
        view! {
            <li class="quota">
                <strong>{quota.name}</strong>
                <span class="small">{standing}</span>
                {limit.map(|whole| view! { <Meter part=used whole tone /> })}
            </li>
        }
    };
    view! { <ul class="columns">{quotas(report).map(meter)}</ul> }
}
