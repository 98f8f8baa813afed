mod bounds;
mod hooks;
mod latent;
mod properties;
mod summaries;
mod who;
mod world;

use postern_policy::{Change, Diff, Event, Outcome, Policy, Reason, Ruling, Tier, diff, document::ContextFrom};

use crate::fixtures::{now, policy};

/// What `event` gets from `new` that it did not get from `old`, by the decisions alone.
fn gain(old: &Policy, new: &Policy, event: &Event) -> Option<&'static str> {
    let (was, is) = (old.decide(event, now()), new.decide(event, now()));
    let is_served = was.serving_agent.is_some() && is.serving_agent.is_some();
    let turns = |it: &Ruling| it.rule.turns_per_hour().wrapping_sub(1);
    let pins = |it: &Ruling| it.rule.contexts().cloned().unwrap_or_default();
    // A place that closes also stops the hook that blocked someone there, which gives them nothing.
    let is_shut = was.tier == Tier::Blocked
        && is.tier == Tier::Stranger
        && old.document().tier_of(event.sender.id) != Some(Tier::Blocked)
        && is.reason != Some(Reason::Stranger);
    let gains = [
        ("outcome", is.outcome != was.outcome && is.outcome >= Outcome::Command),
        ("tier", is.tier > was.tier && !is_shut),
        ("verdict", is.call > was.call),
        ("agent", is.serving_agent.is_some() && is.serving_agent != was.serving_agent),
        ("limit", is_served && is.tier == Tier::Member && turns(&is) > turns(&was) && was.tier == Tier::Member),
        (
            "context",
            is_served && is.rule.context().from == ContextFrom::All && was.rule.context().from != ContextFrom::All,
        ),
        ("peers", is_served && is.rule.context().peers && !was.rule.context().peers),
        ("browser", is_served && is.rule.browser() > was.rule.browser()),
        ("contexts", is_served && pins(&is).iter().any(|(key, value)| pins(&was).get(key) != Some(value))),
    ];
    gains.into_iter().find(|(_, is_gained)| *is_gained).map(|(kind, _)| kind)
}

/// The comparison, once each of its examples has been replayed.
#[track_caller]
fn checked(old: &Policy, new: &Policy) -> Diff {
    let found = diff(old, new, now());
    assert_eq!(found.widens, !found.widenings.is_empty());
    for (changes, before, after) in [(&found.widenings, old, new), (&found.narrowings, new, old)] {
        for change in changes {
            let Some(example) = &change.example else { continue };
            let example = Event::parse(&serde_json::to_string(example).unwrap()).unwrap();
            assert!(gain(before, after, &example).is_some(), "{change:#?}");
        }
    }
    found
}

/// The comparison of two policies that are `text` with `old` and with `new` in place of its `?`.
#[track_caller]
fn edited(text: &str, old: &str, new: &str) -> Diff {
    checked(&policy(&text.replace('?', old)), &policy(&text.replace('?', new)))
}

fn summaries(changes: &[Change]) -> Vec<&str> {
    changes.iter().map(|change| change.summary.as_str()).collect()
}

/// Asserts that the edit surely opens just what `expected` says, and closes nothing.
#[track_caller]
fn opens(text: &str, old: &str, new: &str, expected: &[&str]) {
    let found = edited(text, old, new);
    assert_eq!((summaries(&found.widenings), summaries(&found.narrowings)), (expected.to_vec(), vec![]));
    assert!(found.widenings.iter().all(|change| change.certain));
    assert_eq!(summaries(&edited(text, new, old).widenings), [""; 0]);
}
