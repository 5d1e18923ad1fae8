//! packline's lines of the four tables as grids of ratios.

use super::svg::{BOLD, document, text};
use super::{COLUMNS, Outcome, Table};
use crate::report::markdown::is_loss;

const WIDTH: usize = 830;
const MARGIN: usize = 8;
const LABEL_LEFT: usize = 52;
const GRID_TOP: usize = 54;
/// Between data sets.
const GAP: usize = 5;
const ALL_MODES: Grid = Grid { left: 150, cell_width: 56, cell_height: 26 };
const BEST_MODES: Grid = Grid { left: 54, cell_width: 64, cell_height: 44 };

const TITLE: &str = "packline's time or size over that of the best validating peer, on the data shapes of rust_serialization_benchmark";
const CENTRED: &str = " text-anchor='middle'";

// A loss differs from a win by its frame, its weight and its peer's name as well.
const WIN: &str = "fill='#cfe5fb'";
const LOSS: &str = "fill='#ffdcb8' stroke='#a33a00'";
const NEITHER: &str = "fill='#e9ecef'";

struct Grid {
    left: usize,
    cell_width: usize,
    cell_height: usize,
}

/// The SVG with a line for each mode on each data set.
pub fn all_modes(tables: &[Table; 4]) -> String {
    let (mut body, mut top) = (ALL_MODES.titles(), GRID_TOP);
    for table in tables {
        body += &text(MARGIN, top + 6, BOLD, table.data);
        for line in table.ours() {
            body += &text(LABEL_LEFT, top + 6, " font-size='11'", line.label());
            for column in 0..COLUMNS.len() {
                body += &ALL_MODES.cell(&table.outcome(line, column), None, column, top);
            }
            top += ALL_MODES.cell_height;
        }
        top += GAP;
    }
    document(WIDTH, top + 34, &(body + &legend(&tables[0], top)))
}

/// The SVG with one line for each data set, whose cells name the best mode.
pub fn best_modes(tables: &[Table; 4]) -> String {
    const MODES: &str =
        "Each cell has packline's best mode: rows, or a batch that is built for size or for speed.";
    let (mut body, mut top) = (BEST_MODES.titles(), GRID_TOP);
    for table in tables {
        body += &text(MARGIN, top + 15, BOLD, table.data);
        for column in 0..COLUMNS.len() {
            let best = table.best(column);
            let outcome = best.map_or(Outcome::NothingToDo, |line| table.outcome(line, column));
            let mode = best.map(|line| line.label().replace(" for", ":"));
            body += &BEST_MODES.cell(&outcome, mode.as_deref(), column, top);
        }
        top += BEST_MODES.cell_height;
    }
    body += &text(MARGIN, top + GAP, " font-size='11'", MODES);
    document(WIDTH, top + GAP + 50, &(body + &legend(&tables[0], top + GAP + 16)))
}

impl Grid {
    fn titles(&self) -> String {
        let style = format!("{CENTRED} font-size='11'");
        let mut svg = text(MARGIN, MARGIN, BOLD, TITLE);
        for (index, column) in COLUMNS.iter().enumerate() {
            let (upper, lower) = column.title.split_once(' ').unwrap_or(("", column.title));
            for (words, top) in [(upper, GRID_TOP - 28), (lower, GRID_TOP - 16)] {
                svg.extend(
                    (!words.is_empty()).then(|| text(self.middle(index), top, &style, words)),
                );
            }
        }
        svg
    }

    /// The figure, and under it the mode and the peer that wins.
    fn cell(&self, outcome: &Outcome, mode: Option<&str>, column: usize, top: usize) -> String {
        let (paint, figure) = match *outcome {
            Outcome::NothingToDo => (NEITHER, "n/a".into()),
            Outcome::NoWay => (NEITHER, "–".into()),
            Outcome::Lazy { ratio } => (NEITHER, format!("{}†", digits(ratio))),
            Outcome::Against { ratio, .. } if is_loss(ratio) => (LOSS, digits(ratio)),
            Outcome::Against { ratio: ratio @ ..0.995, .. } => (WIN, digits(ratio)),
            Outcome::Against { ratio, .. } => (NEITHER, digits(ratio)),
        };
        let peer = outcome.loss().map(|it| it.0);
        let notes = [mode.map(|it| (it, "")), peer.map(|it| (it, " font-style='italic'"))];
        let (width, height) = (self.cell_width - 3, self.cell_height - 3);
        let mut svg = tile(self.left + column * self.cell_width, top, width, height, paint);
        let mut top = top + (height - 11 - 11 * notes.iter().flatten().count()) / 2;
        let weight = if peer.is_some() { BOLD } else { "" };
        svg += &text(self.middle(column), top, &format!("{CENTRED}{weight}"), &figure);
        for (note, style) in notes.into_iter().flatten() {
            top += 11;
            svg +=
                &text(self.middle(column), top, &format!("{CENTRED} font-size='9'{style}"), note);
        }
        svg
    }

    fn middle(&self, column: usize) -> usize {
        self.left + column * self.cell_width + self.cell_width / 2 - 1
    }
}

/// Few enough to fit a cell.
fn digits(ratio: f64) -> String {
    match ratio {
        ..0.005 => "<0.01".into(),
        ..99.995 => format!("{ratio:.2}"),
        _ => format!("{ratio:.0}"),
    }
}

fn legend(table: &Table, top: usize) -> String {
    const SMALL: &str = " font-size='11'";
    let keys = [(MARGIN, WIN, "win: below 1"), (112, LOSS, "loss, with the peer that wins")];
    let keys = keys.map(|(left, paint, words)| {
        tile(left, top, 12, 12, paint) + &text(left + 17, top, SMALL, words)
    });
    let marks =
        "– cannot be done  ·  n/a: nothing to borrow  ·  † a batch validates only what is read";
    let peers: Vec<_> = table.peers().map(|it| it.name).collect();
    let peers =
        format!("Peers: {}. One that cannot decode in place decodes anew.", peers.join(", "));
    keys.concat() + &text(316, top, SMALL, marks) + &text(MARGIN, top + 16, SMALL, &peers)
}

/// Half a pixel in, so that a frame is sharp.
fn tile(left: usize, top: usize, width: usize, height: usize, paint: &str) -> String {
    format!("<rect x='{left}.5' y='{top}.5' width='{width}' height='{height}' rx='2' {paint}/>\n")
}
