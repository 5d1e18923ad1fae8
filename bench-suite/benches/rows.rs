//! Every row under Criterion: `cargo bench -p bench-suite -- log/decode`.

use std::time::Duration;

use bench_suite::scale::Scale;
use bench_suite::{catalog, heap, measure};
use criterion::Criterion;

fn main() {
    heap::pin_thresholds();
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .sample_size(20)
        .configure_from_args();
    for row in catalog::rows(Scale::STANDARD) {
        let mut group = criterion.benchmark_group(&row.name);
        for contestant in &row.contestants {
            // Criterion calls the closure once a sample, and never if its filter leaves it out.
            let mut prepared = None;
            group.bench_function(contestant.name, |bencher| {
                let prepared = prepared.get_or_insert_with(|| contestant.prepare());
                measure::warm_up(prepared);
                bencher.iter_custom(|iterations| measure::time(prepared, iterations));
            });
        }
        group.finish();
    }
    criterion.final_summary();
}
