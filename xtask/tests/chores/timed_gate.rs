//! The statistics of `bench-check --time`, on simulated machines.

use std::hash::{DefaultHasher, Hash, Hasher};

use xtask::gate::trial::{Outcome, Trials};

const ROWS: usize = 160;

/// A machine on which each timing is off by up to `jitter`, and one in `interrupted` takes up to
/// three times as long. Each row also differs by up to 4% between the builds in every turn.
#[derive(Clone, Copy)]
struct Machine {
    jitter: f64,
    interrupted: f64,
}

const QUIET: Machine = Machine { jitter: 0.02, interrupted: 50.0 };
const SHARED: Machine = Machine { jitter: 0.07, interrupted: 12.0 };
const OVERLOADED: Machine = Machine { jitter: 0.8, interrupted: 2.0 };

/// A number in `0..1` that depends only on `key`.
fn random(key: impl Hash) -> f64 {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    hasher.finish() as f64 / u64::MAX as f64
}

impl Machine {
    /// One run of the gate, after a change that made the first row `slowdown` times as slow.
    fn gate(self, seed: u32, slowdown: f64) -> Trials {
        let ratio = |row: &str, turn| {
            let time = |side: u8| {
                let draw = |purpose: &str| random((seed, row, turn, side, purpose));
                let is_interrupted = draw("interrupted") * self.interrupted < 1.0;
                (1.0 + self.jitter * (2.0 * draw("jitter") - 1.0))
                    * if is_interrupted { 1.0 + 2.0 * draw("pause") } else { 1.0 }
            };
            let change = if row == "0" { slowdown } else { 0.96 + 0.08 * random((seed, row)) };
            Ok(change * time(1) / time(0))
        };
        Trials::run((0..ROWS).map(|row| row.to_string()), ratio).unwrap()
    }
}

#[test]
fn unchanged_code_passes_ten_times_in_a_row() {
    for seed in 0..10 {
        assert_eq!(QUIET.gate(seed, 1.0).count(Outcome::Passed), ROWS);
        let shared = SHARED.gate(seed, 1.0);
        assert!(shared.verdict().is_ok() && shared.count(Outcome::Passed) >= ROWS - 1, "{shared}");
    }
}

#[test]
fn a_slowdown_of_15_percent_fails() {
    for (seed, machine) in (0..10).flat_map(|seed| [(seed, QUIET), (seed, SHARED)]) {
        let trials = machine.gate(seed, 1.15);
        assert!(trials.verdict().is_err() && trials.count(Outcome::Slower) == 1, "{trials}");
        assert!(trials.to_string().starts_with("WORSE  0: 1.1"), "{trials}");
    }
}

#[test]
fn an_overloaded_machine_is_called_noisy_and_does_not_fail() {
    for seed in 0..10 {
        let trials = OVERLOADED.gate(seed, 1.0);
        assert!(trials.verdict().is_ok(), "{trials}");
        assert!(trials.to_string().contains("too noisy to judge"), "{trials}");
    }
}
