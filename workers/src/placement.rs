//! Which worker a slot belongs with.

use postern_store::slots::Wanted;

/// The worker that the slot is pinned to, if it is among `workers`; else the one that rendezvous hashing picks.
pub(crate) fn home<'a>(slot: &Wanted, workers: &'a [String]) -> Option<&'a String> {
    let pinned = workers.iter().find(|worker| slot.pinned_to.as_ref() == Some(*worker));
    pinned.or_else(|| workers.iter().max_by_key(|worker| weight(slot, worker)))
}

/// Releases that run side by side must agree on it, so it is no hash that a library is free to change.
fn weight(slot: &Wanted, worker: &str) -> u64 {
    let bytes = slot.bot_id.bytes().chain(slot.shard.to_be_bytes()).chain(worker.bytes());
    bytes.fold(0, |hash: u64, byte| {
        let mixed = (hash ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mixed ^ (mixed >> 32)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slot(number: i64) -> Wanted {
        Wanted {
            bot_id: format!("bot{}", number / 4),
            shard: number % 4,
            tenant_id: String::new(),
            generation: 0,
            holder: None,
            epoch: 0,
            pinned_to: None,
            head: 0,
            revision: None,
        }
    }

    fn workers(count: usize) -> Vec<String> {
        (0..count).map(|number| format!("worker{number}")).collect()
    }

    #[test]
    fn a_new_worker_takes_its_share_and_nothing_else_moves() {
        let (three, four) = (workers(3), workers(4));
        let moved: Vec<_> = (0..4000).map(slot).filter(|slot| home(slot, &three) != home(slot, &four)).collect();
        assert!(moved.iter().all(|slot| home(slot, &four).unwrap() == "worker3"));
        assert!((900..1100).contains(&moved.len()), "{} of 4000 moved", moved.len());
    }

    #[test]
    fn a_pin_counts_only_while_its_worker_serves() {
        let pinned = Wanted { pinned_to: Some("worker3".into()), ..slot(0) };
        assert_eq!(home(&pinned, &workers(4)).unwrap(), "worker3");
        assert_eq!(home(&pinned, &workers(3)), home(&slot(0), &workers(3)));
    }
}
