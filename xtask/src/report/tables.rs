//! The report's tables. Their sections and rows are whatever the records hold.

use super::markdown::{count, duration, file_stem, folded, is_loss, ratio, table};
use crate::results::{Entry, Growth, Role, Row, Section, Sizes};

const VALIDATING: &[Role] = &[Role::Rival, Role::Peer];
const HEADLINE: [&str; 6] = ["Row", "packline", "Against", "Ratio", "Faster still", "Floor"];

/// The head of the table that [`summary`] gives lines for.
pub const SUMMARY: [&str; 5] = ["Data", "Rows won or tied", "Rows lost", "Best", "Worst"];

/// A section's wins and losses against the fastest validating peer of any kind, if it has peers.
pub fn summary(section: &Section) -> Option<Vec<String>> {
    let contest = |row: &Row| Some((row.name.clone(), row.ratio(row.fastest(VALIDATING)?)));
    let mut ratios: Vec<_> = section.rows.iter().filter_map(contest).collect();
    ratios.sort_by(|a, b| a.1.total_cmp(&b.1));
    let losses = ratios.iter().filter(|it| is_loss(it.1)).count();
    let named = |(row, value): &(String, f64)| format!("{row} {}", ratio(*value));
    Some(vec![
        format!("[{}]({}.md)", section.title, file_stem(&section.title)),
        (ratios.len() - losses).to_string(),
        losses.to_string(),
        named(ratios.first()?),
        named(ratios.last()?),
    ])
}

/// The page of one section.
pub fn section(section: &Section) -> String {
    let Section { title, about, rows, sizes, .. } = section;
    let mut text = format!("# {title}\n\n{about}\n\n");
    text += &table(&HEADLINE, rows.iter().map(headline));
    // The headline names two others.
    if rows.iter().any(|row| row.entries.len() > 3) {
        text += &folded("Every contestant's time", &matrix(rows, |it| duration(it.nanoseconds)));
    }
    if !sizes.is_empty() {
        let lines = sizes.chunk_by(|a, b| a.workload == b.workload).map(size_line);
        text += &table(&["Size, in bytes", "packline", "Smallest peer", "Ratio"], lines);
    }
    text
}

fn headline(row: &Row) -> Vec<String> {
    let rival = row.fastest(&[Role::Rival]);
    let other = row.fastest(VALIDATING).filter(|it| it.role == Role::Peer);
    let floor = row.entries.iter().find(|it| it.role == Role::Floor);
    let cells = [
        Some(row.name.clone()),
        Some(duration(row.ours().nanoseconds)),
        rival.map(|it| format!("{} {}", it.name, duration(it.nanoseconds))),
        rival.map(|it| ratio(row.ratio(it))),
        other.map(|it| format!("{} {}", it.name, ratio(row.ratio(it)))),
        floor.map(|it| format!("{} {:.2}", it.name, row.ratio(it))),
    ];
    cells.map(Option::unwrap_or_default).into()
}

/// A line for each row, and a column for each contestant.
pub(super) fn matrix(rows: &[Row], cell: fn(&Entry) -> String) -> String {
    let mut header = vec!["Row"];
    for entry in rows.iter().flat_map(|row| &row.entries) {
        if !header.contains(&entry.name.as_str()) {
            header.push(&entry.name);
        }
    }
    let line = |row: &Row| {
        let cells = header[1..].iter().map(|name| row.find(name).map(cell).unwrap_or_default());
        [row.name.clone()].into_iter().chain(cells).collect()
    };
    table(&header, rows.iter().map(line))
}

/// One workload's line, of sizes that start with packline's.
fn size_line(sizes: &[Sizes]) -> Vec<String> {
    let (ours, least) = (&sizes[0], sizes[1..].iter().min_by_key(|it| it.plain));
    vec![
        ours.workload.clone(),
        count(ours.plain),
        least.map(|it| format!("{} {}", it.name, count(it.plain))).unwrap_or_default(),
        least.map(|it| ratio(ours.plain as f64 / it.plain as f64)).unwrap_or_default(),
    ]
}

/// How costs grow with the data.
pub fn growth(growth: &[Growth]) -> String {
    let line = |of_row: &[Growth]| {
        let columns = |figure: fn(&Growth) -> Option<f64>| {
            let show = |it| figure(it).map_or("-".into(), |value| format!("{value:.2}"));
            let peers = of_row[1..].iter().map(|it| format!("{} {}", it.name, show(it)));
            vec![show(&of_row[0]), peers.collect::<Vec<_>>().join(", ")]
        };
        [vec![of_row[0].row.clone()], columns(|it| Some(it.time)), columns(|it| it.memory)].concat()
    };
    let header = ["Row", "Time: packline", "Time: others", "Heap: packline", "Heap: others"];
    format!(
        "# Ten times the data\n\nTime and peak heap per encoded byte on ten times the data, over \
         the same on the standard data,\nbeside the row's fastest peers and its batches. 1.00 is linear growth.\n\n{}",
        table(&header, growth.chunk_by(|a, b| a.row == b.row).map(line))
    )
}

/// The page of the program that is built for size.
pub fn firmware(sizes: &crate::size::Sizes) -> String {
    format!(
        "# Firmware size\n\n[A program](../../bench-suite/firmware/src/main.rs) with no `std` that \
         encodes and decodes three small\nmessages: `opt-level = \"z\"`, LTO and \
         [`--cfg packline_small`](../serial.md#small-programs).\n\n{sizes}\n"
    )
}
