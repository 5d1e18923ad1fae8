//! Does each of packline's rows inside one call of `measure::repeat`, for `cargo xtask bench-check`
//! to count under callgrind. Prints the row, its iterations, their allocations and the encoded size.
//!
//! Usage: `bench-count [FILTER...] [--slow ROW]`. `--slow` adds work to a row, to test the gate.

use std::error::Error;
use std::io::{self, Write};

use bench_suite::row::Prepared;
use bench_suite::scale::Scale;
use bench_suite::{catalog, measure, memory};

#[global_allocator]
static ALLOCATOR: memory::Counting<true> = memory::Counting;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = pico_args::Arguments::from_env();
    let slow: Option<String> = arguments.opt_value_from_str("--slow")?;
    let filters = arguments.finish();
    let filters: Vec<_> = filters.iter().map(|it| it.to_string_lossy()).collect();

    for row in catalog::select(catalog::ours(Scale::STANDARD), &filters)? {
        let mut prepared = row.contestants[0].prepare();
        let size = prepared.size.unwrap_or(0);
        if slow.as_ref() == Some(&row.name) {
            prepared = slowed(prepared);
        }
        // Small rows repeat, so that entering the loop does not show.
        let iterations = if size < 10_000 { 100 } else { 1 };
        prepared.run(1);
        let allocations = memory::usage(|| measure::repeat(&mut prepared, iterations)).allocations;
        writeln!(io::stdout(), "{}\t{iterations}\t{allocations}\t{size}", row.name)?;
    }
    Ok(())
}

/// Does every tenth operation twice.
fn slowed(mut prepared: Prepared) -> Prepared {
    let mut done = 0u64;
    Prepared::new(prepared.size, &(), move |()| {
        done += 1;
        prepared.run(1 + u64::from(done % 10 == 2));
    })
}
