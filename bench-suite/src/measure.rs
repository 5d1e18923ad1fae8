//! Times a row's contestants against each other on a noisy machine.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::random::Random;
use crate::row::{Prepared, Role, Row};
use crate::{heap, memory};

/// How often all contestants are set up anew, so that none is stuck with unlucky addresses.
const HEATS: u32 = 7;
/// Up to this encoded size a heat's buffers stay to the end, or the next would get the same addresses.
const KEPT_SIZE: usize = 8 << 20;
/// Rounds that a heat runs even when its time is up.
const MIN_ROUNDS: usize = 3;
/// Long enough to make the clock's cost vanish, short enough to fit between interruptions.
const BATCH: Duration = Duration::from_micros(200);

/// What one contestant achieved.
#[derive(Clone, Debug)]
pub struct Timing {
    /// The contestant's name.
    pub name: &'static str,
    /// The contestant's role.
    pub role: Role,
    /// The time of one iteration; see [`settle`].
    pub nanoseconds: f64,
    /// The length of its encoded form, if it has one.
    pub size: Option<usize>,
}

/// Interleaves the contestants for about `budget`, set-up included, and gives their timings in the
/// row's order. Every heat and every round takes them in a new order.
pub fn measure(row: &Row, budget: Duration) -> Vec<Timing> {
    let count = row.contestants.len();
    let (mut order, mut sizes): (Vec<_>, _) = ((0..count).collect(), vec![None; count]);
    let (mut random, mut rounds, mut kept) = (Random::new(0), Vec::new(), Vec::new());
    let start = Instant::now();

    for heat in 1..=HEATS {
        random.shuffle(&mut order);
        let mut runners = Vec::with_capacity(count);
        for &index in &order {
            heap::merge_free_blocks();
            let mut prepared = row.contestants[index].prepare();
            sizes[index] = prepared.size;
            runners.push((index, batch_size(&mut prepared), prepared));
        }

        let least = rounds.len() / count + MIN_ROUNDS;
        while rounds.len() / count < least || start.elapsed() < budget * heat / HEATS {
            random.shuffle(&mut runners);
            let first = rounds.len();
            rounds.resize(first + count, 0.0);
            for (index, iterations, prepared) in &mut runners {
                warm_up(prepared);
                rounds[first + *index] =
                    time(prepared, *iterations).as_nanos() as f64 / *iterations as f64;
            }
        }
        if start.elapsed() >= budget {
            break;
        }
        if sizes.iter().flatten().all(|&size| size <= KEPT_SIZE) {
            kept.push(runners);
        }
    }
    let each = row.contestants.iter().zip(settle(&rounds, count)).zip(sizes);
    each.map(|((it, nanoseconds), size)| Timing { name: it.name, role: it.role, nanoseconds, size })
        .collect()
}

/// One time for each of `count` contestants, from their times in each round: its median standing
/// within a round, at the pace of the fastest round.
///
/// A shared machine changes pace by half from one moment to the next. Each one's own best time would
/// favour whoever met a quiet moment.
pub fn settle(rounds: &[f64], count: usize) -> Vec<f64> {
    let pace =
        |round: &[f64]| (round.iter().map(|time| time.ln()).sum::<f64>() / count as f64).exp();
    let fastest = rounds.chunks(count).map(pace).fold(f64::INFINITY, f64::min);
    let settled = |index: usize| {
        let mut standings: Vec<_> = rounds.chunks(count).map(|it| it[index] / pace(it)).collect();
        standings.sort_by(f64::total_cmp);
        standings[standings.len() / 2] * fastest
    };
    (0..count).map(settled).collect()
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
