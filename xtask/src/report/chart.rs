//! A section as SVG bar charts: a panel for each row, fastest contestant first.

use super::markdown::duration;
use super::svg::{BOLD, document, text};
use crate::results::{Role, Row, Section};

const COLUMNS: usize = 2;
const PANEL_WIDTH: usize = 420;
const LABEL_WIDTH: usize = 125;
const BAR_WIDTH: f64 = 210.0;
const LINE: usize = 17;
const MARGIN: usize = 14;
/// Bars stop at this multiple of the slower of packline and its rival, or one slow peer would
/// flatten the rest.
const CUT: f64 = 4.0;

const OURS: &str = "#d9480f";
const PEER: &str = "#4c78a8";
const OTHER: &str = "#adb5bd";

/// The SVG.
pub fn draw(section: &Section) -> String {
    let mut body = legend();
    let mut top = MARGIN + 2 * LINE;
    for rows in section.rows.chunks(COLUMNS) {
        for (column, row) in rows.iter().enumerate() {
            body += &panel(row, MARGIN + column * PANEL_WIDTH, top);
        }
        top += LINE * (2 + rows.iter().map(|row| row.entries.len()).max().unwrap_or(0));
    }
    document(COLUMNS * PANEL_WIDTH + 2 * MARGIN, top, &body)
}

fn legend() -> String {
    let keys = [
        (0, OURS, "packline"),
        (95, PEER, "validating peer"),
        (235, OTHER, "floor or unvalidated"),
    ];
    let keys = keys.map(|(offset, colour, label)| {
        bar(MARGIN + offset, MARGIN, 12.0, colour) + &text(MARGIN + offset + 17, MARGIN, "", label)
    });
    keys.concat()
        + &text(
            MARGIN + PANEL_WIDTH,
            MARGIN,
            "",
            "Shorter is faster. » marks a bar that is cut short.",
        )
}

fn panel(row: &Row, left: usize, top: usize) -> String {
    let mut entries: Vec<_> = row.entries.iter().collect();
    entries.sort_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds));
    let rival = row.fastest(&[Role::Rival]).unwrap_or(row.ours());
    let cut = CUT * rival.nanoseconds.max(row.ours().nanoseconds);
    let full = entries.last().map_or(cut, |slowest| slowest.nanoseconds.min(cut));

    let mut svg = text(left, top, BOLD, &row.name);
    for (index, entry) in entries.into_iter().enumerate() {
        let (x, y) = (left + LABEL_WIDTH, top + LINE * (index + 1));
        let (colour, weight) = match entry.role {
            Role::Ours | Role::Batch => (OURS, BOLD),
            Role::Rival | Role::Peer => (PEER, ""),
            Role::Unvalidated | Role::Floor => (OTHER, ""),
        };
        let width = (BAR_WIDTH * entry.nanoseconds / full).clamp(1.0, BAR_WIDTH);
        let mark = if entry.nanoseconds > full { "» " } else { "" };
        let time = format!("{mark}{}", duration(entry.nanoseconds));
        svg += &text(x - 6, y, &format!(" text-anchor='end'{weight}"), &entry.name);
        svg += &bar(x, y, width, colour);
        svg += &text(x + width as usize + 5, y, weight, &time);
    }
    svg
}

fn bar(x: usize, top: usize, width: f64, colour: &str) -> String {
    format!("<rect x='{x}' y='{top}' width='{width:.1}' height='12' fill='{colour}'/>\n")
}
