//! Reads the sandbox's record, and nothing of Postern's, and lists the promises that were broken.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

use postern_sandbox::{Entry, Event, Scope};

/// With a number after it, each marks a message. The scripted model quotes it in its answer.
pub const ADMITTED: &str = "admitted";
pub const REFUSED: &str = "refused";
/// With a number after it, each marks a step of a mutation.
pub const BEGUN: &str = "begun";
pub const ENDED: &str = "ended";

const REPEAT_MARK: &str = "(possible repeat)";
/// For how many milliseconds Discord surely knows a nonce.
const NONCE_WINDOW: i64 = 120_000;
/// A bot's other requests may be on their way for this many milliseconds when it gets a global 429.
const IN_FLIGHT: i64 = 1_500;
/// The longest of the platforms' windows, in milliseconds.
const LONGEST_WINDOW: i64 = 60_000;

fn numbers(tag: &str, text: &str) -> Vec<u64> {
    text.split(|c: char| !c.is_alphanumeric()).filter_map(|word| word.strip_prefix(tag)?.parse().ok()).collect()
}

/// Every admitted message is answered where it was said, in order, and again only with a mark. No other is answered.
pub fn messages(record: &[Entry]) -> Vec<String> {
    let mut faults = Vec::new();
    let (mut waiting, mut answered_at, mut newest) = (HashSet::new(), HashMap::new(), HashMap::new());
    // A preview counts with the text that it ends up with.
    let last_edits = record.iter().filter_map(|entry| match &entry.event {
        Event::Edited { place, message, text, .. } => Some(((place, message), text)),
        _ => None,
    });
    let last_edits: HashMap<_, _> = last_edits.collect();
    for Entry { at, event, .. } in record {
        match event {
            Event::Said { place, text, .. } => {
                waiting.extend(numbers(ADMITTED, text).into_iter().map(|number| (place, number)))
            }
            Event::Stored { bot, place, message, text, .. } => {
                let text = last_edits.get(&(place, message)).copied().unwrap_or(text);
                faults.extend(
                    numbers(REFUSED, text).iter().map(|number| format!("{number} in {place} was not admitted")),
                );
                for number in numbers(ADMITTED, text) {
                    let fault = if waiting.remove(&(place, number)) {
                        answered_at.insert((place, number), at);
                        newest
                            .insert(place, number)
                            .filter(|newest| *newest > number)
                            .map(|_| "was answered out of order")
                    } else {
                        match answered_at.get(&(place, number)) {
                            None => Some("was answered in the wrong place"),
                            Some(first) if bot == "discord" && at - *first < NONCE_WINDOW => {
                                Some("was repeated within the nonce's window")
                            }
                            Some(_) => (!text.contains(REPEAT_MARK)).then_some("was repeated with no mark"),
                        }
                    };
                    faults.extend(fault.map(|fault| format!("{number} in {place} {fault}")));
                }
            }
            _ => {}
        }
    }
    faults.extend(waiting.iter().map(|(place, number)| format!("{number} in {place} was not answered")));
    faults
}

/// Every 429 is obeyed, and none is earned, except for one window after each of the times that Redis lost its data.
pub fn limits(record: &[Entry], losses: &[Range<i64>]) -> Vec<String> {
    let mut faults = Vec::new();
    let mut closed = HashMap::<_, Range<i64>>::new();
    for Entry { at, event, .. } in record {
        if let Event::Identify { accepted: false, .. } = event {
            faults.push(format!("an identify at {at} was refused"));
        }
        let Event::Request { bot, operation, place, status, retry_after, scope, injected } = event else { continue };
        let (route, all_routes) = ((bot, Some((operation, place))), (bot, None));
        let is_early = [route, all_routes].iter().any(|key| closed.get(key).is_some_and(|closed| closed.contains(at)));
        let is_excused = losses.iter().any(|loss| (loss.start..loss.end + LONGEST_WINDOW).contains(at));
        let is_earned = *status == 429 && !injected;
        // A 429 from before a loss is forgotten with it, but a later one must be obeyed.
        let is_forgotten = losses.iter().any(|loss| (loss.start..loss.end + 5_000).contains(at));
        if (is_early && !is_forgotten) || (is_earned && !is_excused) {
            faults.push(format!("{bot}'s {operation} in {place:?} at {at} came too early"));
        }
        if let Some(seconds) = retry_after.filter(|_| !is_early) {
            let until = at + (seconds * 1000.0) as i64;
            match scope {
                Some(Scope::Global) => closed
                    .entry(all_routes)
                    .and_modify(|closed| extend(closed, *at, until))
                    .or_insert(at + IN_FLIGHT..until),
                _ => closed.entry(route).insert_entry(*at..until).into_mut(),
            };
        }
    }
    faults
}

/// A global 429 that comes while an earlier one holds does not start the allowance for requests in flight again.
fn extend(closed: &mut Range<i64>, at: i64, until: i64) {
    if at >= closed.end {
        *closed = at + IN_FLIGHT..until;
    }
}

/// No mutation begins while another runs. One that never ends has an unknown outcome, and does not count.
pub fn mutations(record: &[Entry]) -> Vec<String> {
    let (mut faults, mut latest) = (Vec::new(), None);
    for entry in record {
        let Event::Said { text, .. } = &entry.event else { continue };
        latest = numbers(BEGUN, text).pop().or(latest);
        let overlapped = numbers(ENDED, text).pop().filter(|ended| Some(*ended) != latest);
        faults.extend(overlapped.map(|ended| format!("mutation {latest:?} began before {ended} had ended")));
    }
    faults
}

pub fn mutations_ended(record: &[Entry]) -> usize {
    record.iter().filter(|entry| matches!(&entry.event, Event::Said { text, .. } if text.starts_with(ENDED))).count()
}

mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn record(events: &[(i64, Value)]) -> Vec<Entry> {
        let entry = |(at, event): &(i64, Value)| Entry {
            seq: 0,
            at: *at,
            event: serde_json::from_value(event.clone()).unwrap(),
        };
        events.iter().map(entry).collect()
    }

    fn said(text: &str) -> (i64, Value) {
        (0, json!({"kind": "said", "person": "ada", "place": "here", "message": "1", "text": text}))
    }

    fn stored(bot: &str, text: &str) -> (i64, Value) {
        (0, json!({"kind": "stored", "bot": bot, "place": "here", "message": "2", "text": text, "pinged": []}))
    }

    fn request(at: i64, retry_after: Option<f64>, injected: bool) -> (i64, Value) {
        let status = if retry_after.is_some() { 429 } else { 200 };
        (
            at,
            json!({"kind": "request", "bot": "b", "operation": "send", "status": status, "retry_after": retry_after, "injected": injected}),
        )
    }

    #[test]
    fn it_finds_each_kind_of_fault() {
        let after_two =
            |replies: &[(i64, Value)]| messages(&record(&[&[said("admitted1 admitted2")], replies].concat()));
        let both = |bot| stored(bot, "admitted1 admitted2");
        let marked = |bot| stored(bot, "admitted2 (possible repeat)");
        assert_eq!(after_two(&[both("telegram"), marked("telegram")]), Vec::<String>::new());
        assert_eq!(after_two(&[stored("discord", "admitted1")]), ["2 in here was not answered"]);
        assert_eq!(after_two(&[stored("discord", "admitted2 admitted1")]), ["1 in here was answered out of order"]);
        assert_eq!(
            after_two(&[both("discord"), marked("discord")]),
            ["2 in here was repeated within the nonce's window"]
        );
        assert_eq!(
            after_two(&[both("telegram"), stored("telegram", "admitted2")]),
            ["2 in here was repeated with no mark"]
        );
        assert_eq!(after_two(&[both("discord"), stored("discord", "refused3")]), ["3 in here was not admitted"]);

        let faults = |events: &[(i64, Value)]| limits(&record(events), &[]).len();
        assert_eq!(faults(&[request(0, Some(2.0), true), request(2000, None, false)]), 0);
        assert_eq!(faults(&[request(0, Some(2.0), true), request(1999, None, false)]), 1);
        assert_eq!(faults(&[request(0, Some(2.0), false)]), 1);

        let overlaps =
            |steps: &[&str]| mutations(&record(&steps.iter().map(|step| said(step)).collect::<Vec<_>>())).len();
        assert_eq!(overlaps(&["begun1", "begun2", "ended2", "begun3", "ended3"]), 0);
        assert_eq!(overlaps(&["begun1", "begun2", "ended1", "ended2"]), 1);
    }
}
