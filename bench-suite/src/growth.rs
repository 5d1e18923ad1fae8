//! How the cost of a byte changes when there is more data.

use std::time::Duration;

use crate::measure::{self, Timing};
use crate::row::{Role, Row};

/// Slower peers would take most of the time, and say little.
const PEERS: usize = 3;

/// One contestant's cost per encoded byte on the large data, over that on the small.
pub struct Growth {
    /// The contestant's name.
    pub name: &'static str,
    /// For time.
    pub time: f64,
    /// For peak heap. None if it needs no heap for the small data.
    pub memory: Option<f64>,
}

/// Interleaves two sizes of one row, for packline, its batches and the peers that are fastest on `small`.
pub fn measure(mut small: Row, large: Row, budget: Duration) -> Vec<Growth> {
    let mut peers = measure::measure(&small, Duration::ZERO);
    peers.retain(|it| matches!(it.role, Role::Peer { .. }));
    peers.sort_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds));
    peers.truncate(PEERS);

    small.contestants.extend(large.contestants);
    let is_ours = |role| matches!(role, Role::Ours | Role::Batch);
    (small.contestants)
        .retain(|it| is_ours(it.role) || peers.iter().any(|peer| peer.name == it.name));
    let results: Vec<_> =
        measure::measure(&small, budget).into_iter().zip(measure::peaks(&small)).collect();
    let (small, large) = results.split_at(results.len() / 2);
    small.iter().zip(large).map(|(small, large)| compare(small, large)).collect()
}

/// Compares two pairs of timing and peak heap.
pub fn compare(small: &(Timing, usize), large: &(Timing, usize)) -> Growth {
    let bytes = |timing: &Timing| timing.size.expect("only floors have no size") as f64;
    let more_bytes = bytes(&large.0) / bytes(&small.0);
    Growth {
        name: small.0.name,
        time: large.0.nanoseconds / small.0.nanoseconds / more_bytes,
        memory: (small.1 > 0).then(|| large.1 as f64 / small.1 as f64 / more_bytes),
    }
}
