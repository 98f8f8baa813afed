use leptos::prelude::*;
use postern_api::{Replay, ReplayEffect, ReplayGroup, WorkingDraft};

use crate::remote::Remote;
use crate::tenant::Tenant;
use crate::ui::{Badge, Loaded, Tone};
use crate::words;

/// What would have become of the last week's messages under a draft. It asks nothing while that is `settled`.
#[component]
pub fn Replayed(work: WorkingDraft, settled: Signal<bool>) -> impl IntoView {
    let tenant = Tenant::current();
    let replay = Remote::new(move || {
        let (work, settled) = (work.clone(), settled.get());
        tenant.api.call(async move |api| if settled { std::future::pending().await } else { api.replay(&work).await })
    });
    let row = |ReplayGroup { effect, sentence, bot, .. }| {
        let (text, tone) = match effect {
            ReplayEffect::Silenced => ("Silenced", Tone::Accent),
            ReplayEffect::Answered => ("Answered", Tone::Warn),
            ReplayEffect::Rerouted => ("Another agent", Tone::Warn),
            ReplayEffect::TurnedAwayDifferently => ("Turned away", Tone::Neutral),
        };
        view! { <li class="row"><p class="grow">{words::sentence(&sentence)} <span class="small">" Bot: " {bot}</span></p><Badge text tone /></li> }
    };
    view! {
        <section class="changes neutral" aria-label="The last 7 days">
            <h3>"The last 7 days, replayed"</h3>
            <Loaded remote=replay let:replay>
                <ul class="rows">{replay.groups.iter().cloned().map(row).collect_view()}</ul>
                <p class="replayed small">{extent(&replay)}</p>
            </Loaded>
        </section>
    }
}

fn extent(replay: &Replay) -> String {
    if replay.replayed == 0 {
        return "There were no messages to replay.".into();
    }
    let replayed = words::count(replay.replayed as usize, "message");
    let mut sentences = vec![format!("{} of {replayed} would have ended otherwise.", replay.changed)];
    sentences.extend((replay.unknown > 0).then(|| format!("The log holds too little to tell for {}.", replay.unknown)));
    sentences.extend(replay.cut.then(|| "There was time only for the newest.".to_owned()));
    sentences.extend(replay.caveats.iter().map(|caveat| words::sentence(caveat)));
    sentences.join(" ")
}
