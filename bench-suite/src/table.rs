//! Timings as lines of a text table. Every ratio is our time over theirs: below 1 is a win.

use crate::measure::Timing;
use crate::row::{Against, Role, Row};

/// The column titles of [`summary`].
pub fn header() -> String {
    let (peer, floor) = (columns("peer", "time", "ratio"), columns("floor", "time", "ratio"));
    format!("{:<30}{:>10}{peer}{floor}", "row", "packline")
}

/// Our time, the fastest of the peers that the row is against, and the floor. If some other
/// validating peer is faster still, the line ends by naming it.
pub fn summary(row: &Row, timings: &[Timing]) -> String {
    let ours = our_time(timings);
    let compare = |other: Option<&Timing>| match other {
        Some(it) => {
            columns(it.name, &duration(it.nanoseconds), &format!("{:.2}", ours / it.nanoseconds))
        }
        None => columns("-", "-", "-"),
    };
    let peer = fastest(timings, row.against);
    let floor = timings.iter().find(|it| it.role == Role::Floor);
    let mut line =
        format!("{:<30}{:>10}{}{}", row.name, duration(ours), compare(peer), compare(floor));
    if let Some(best) = fastest(timings, Against::AllPeers)
        && !row.against.includes(best.name, best.role)
    {
        line += &format!("   fastest peer: {} {:.2}", best.name, ours / best.nanoseconds);
    }
    line
}

/// A line for every contestant, fastest first, with its peak heap and encoded size.
pub fn details(timings: &[Timing], peaks: &[usize]) -> String {
    let ours = our_time(timings);
    let mut sorted: Vec<_> = timings.iter().zip(peaks).collect();
    sorted.sort_by(|(a, _), (b, _)| a.nanoseconds.total_cmp(&b.nanoseconds));
    let line = |(it, peak): (&Timing, &usize)| {
        let size = it.size.map_or(String::new(), |size| format!("{size:>11} bytes"));
        let (time, ratio) = (duration(it.nanoseconds), ours / it.nanoseconds);
        format!("    {:<26}{time:>10}{ratio:>8.2}{peak:>11} heap{size}\n", it.name)
    };
    sorted.into_iter().map(line).collect()
}

/// The fastest of the peers that `against` includes.
pub fn fastest(timings: &[Timing], against: Against) -> Option<&Timing> {
    let peers = timings.iter().filter(|it| against.includes(it.name, it.role));
    peers.min_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds))
}

fn our_time(timings: &[Timing]) -> f64 {
    timings.iter().find(|it| it.role == Role::Ours).expect("packline is in every row").nanoseconds
}

fn columns(name: &str, time: &str, ratio: &str) -> String {
    format!("   {name:<10}{time:>10}{ratio:>7}")
}

/// A time in the unit that suits it.
pub fn duration(nanoseconds: f64) -> String {
    match nanoseconds {
        ..1e3 => format!("{nanoseconds:.1} ns"),
        1e3..1e6 => format!("{:.1} us", nanoseconds / 1e3),
        _ => format!("{:.2} ms", nanoseconds / 1e6),
    }
}
