//! Times a row's contestants against each other on a noisy machine.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::random::Random;
use crate::row::{Prepared, Role, Row};
use crate::{heap, memory};

/// How often all contestants are set up anew, so that none is stuck with unlucky addresses.
const HEATS: u32 = 4;
/// Rounds that a heat runs even when its time is up.
const MIN_ROUNDS: u32 = 3;
/// Long enough to make the clock's cost vanish, short enough to fit between interruptions.
const BATCH: Duration = Duration::from_micros(200);

/// What one contestant achieved.
#[derive(Clone, Debug)]
pub struct Timing {
    /// The contestant's name.
    pub name: &'static str,
    /// The contestant's role.
    pub role: Role,
    /// The time of one iteration in its best round.
    pub nanoseconds: f64,
    /// The length of its encoded form, if it has one.
    pub size: Option<usize>,
}

/// Interleaves the contestants for about `budget`, set-up included, and gives their timings in the
/// row's order. Every heat and every round takes them in a new order.
pub fn measure(row: &Row, budget: Duration) -> Vec<Timing> {
    let mut timings: Vec<_> = (row.contestants.iter())
        .map(|it| Timing { name: it.name, role: it.role, nanoseconds: f64::INFINITY, size: None })
        .collect();
    let mut order: Vec<_> = (0..timings.len()).collect();
    let mut random = Random::new(0);
    let start = Instant::now();

    for heat in 1..=HEATS {
        random.shuffle(&mut order);
        let mut runners = Vec::with_capacity(order.len());
        for &index in &order {
            heap::merge_free_blocks();
            let mut prepared = row.contestants[index].prepare();
            timings[index].size = prepared.size;
            runners.push((index, batch_size(&mut prepared), prepared));
        }

        let mut rounds = 0;
        while rounds < MIN_ROUNDS || start.elapsed() < budget * heat / HEATS {
            random.shuffle(&mut runners);
            for (index, iterations, prepared) in &mut runners {
                warm_up(prepared);
                let each = time(prepared, *iterations).as_nanos() as f64 / *iterations as f64;
                timings[*index].nanoseconds = timings[*index].nanoseconds.min(each);
            }
            rounds += 1;
        }
        if start.elapsed() >= budget {
            break;
        }
    }
    timings
}

/// The most heap that one iteration of each contestant holds, beyond the buffers that it reuses.
pub fn peaks(row: &Row) -> Vec<usize> {
    let peak = |mut prepared: Prepared| {
        prepared.run(1);
        memory::usage(|| prepared.run(1)).peak
    };
    row.contestants.iter().map(|it| peak(it.prepare())).collect()
}

/// Leaves the caches and the free lists as this contestant itself leaves them.
pub fn warm_up(prepared: &mut Prepared) {
    heap::merge_free_blocks();
    prepared.run(1);
}

/// The wall time of `iterations` iterations.
pub fn time(prepared: &mut Prepared, iterations: u64) -> Duration {
    let start = Instant::now();
    repeat(prepared, iterations);
    start.elapsed()
}

/// All measured work happens inside this function, so a profiler can select it by name:
/// `valgrind --tool=callgrind --toggle-collect=bench_suite::measure::repeat`.
#[inline(never)]
pub fn repeat(prepared: &mut Prepared, iterations: u64) {
    prepared.run(iterations);
    // A tail call would take this frame off the stack.
    black_box(prepared);
}

/// The number of iterations that fill a batch.
fn batch_size(prepared: &mut Prepared) -> u64 {
    let mut iterations = 1;
    while time(prepared, iterations) < BATCH {
        iterations *= 2;
    }
    iterations
}
