use postern_policy::{Change, Event, Policy};

use super::{checked, gain, world::World};

const EDITS: u64 = 30;
const EVENTS: usize = 300;

/// Replays every example of random edits, and looks for an event that gains or loses unreported.
fn compare_random_edits(hooks: bool) -> Vec<Change> {
    let (mut changes, mut quiet, mut loud) = (Vec::new(), 0, 0);
    for seed in 0..EDITS {
        let mut world = World::new(seed, hooks);
        let [(old, old_text), (new, new_text)] = world.edit();
        let found = checked(&old, &new);
        let events: Vec<Event> = (0..EVENTS).map(|_| world.event()).collect();
        let missed = |before: &Policy, after: &Policy, but: &str| {
            events.iter().find_map(|event| Some((gain(before, after, event).filter(|kind| *kind != but)?, event)))
        };
        let context = || format!("seed {seed}\n{old_text}\n{new_text}\n{found:#?}");
        if found.widens {
            loud += 1;
        } else {
            quiet += 1;
            assert_eq!(missed(&old, &new, ""), None, "{}", context());
        }
        // Another agent is listed as a widening only.
        if found.narrowings.is_empty() {
            assert_eq!(missed(&new, &old, "agent"), None, "{}", context());
        }
        let all = found.widenings.iter().chain(&found.narrowings);
        assert!(hooks || all.clone().all(|change| change.certain), "{}", context());
        changes.extend(all.cloned());
    }
    assert!(quiet * 4 > loud && loud * 4 > quiet, "{quiet} edits open nothing, and {loud} do");
    changes
}

#[test]
fn without_hooks_the_comparison_is_exact() {
    let changes = compare_random_edits(false);
    assert!(changes.iter().filter(|change| change.example.is_some()).count() > changes.len() * 3 / 4);
}

#[test]
fn with_hooks_nothing_is_missed_and_little_is_in_doubt() {
    let changes = compare_random_edits(true);
    let doubts = changes.iter().filter(|change| !change.certain).count();
    assert!(doubts * 10 < changes.len(), "{doubts} of {}", changes.len());
}
