//! Medians that hold up on a busy machine.

use std::time::{Duration, Instant};

/// The median time of each task. The tasks take turns, so that a busy spell slows all of them alike.
pub fn medians<const N: usize>(rounds: usize, tasks: [&dyn Fn(); N]) -> [Duration; N] {
    let mut samples = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (task, samples) in tasks.iter().zip(&mut samples) {
            let start = Instant::now();
            task();
            samples.push(start.elapsed());
        }
    }
    samples.map(|mut samples| {
        samples.sort_unstable();
        samples.get(rounds / 2).copied().unwrap_or_default()
    })
}
