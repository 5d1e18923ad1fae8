//! packline's lines of the four tables as one grid of ratios, for the README.

use super::{COLUMNS, Outcome, Table};
use crate::report::markdown::is_loss;
use crate::report::svg::{BOLD, document, text};

const WIDTH: usize = 830;
const MARGIN: usize = 8;
const LABEL_LEFT: usize = 52;
const GRID_LEFT: usize = 150;
const GRID_TOP: usize = 54;
const CELL_WIDTH: usize = 56;
const CELL_HEIGHT: usize = 26;
/// Between data sets.
const GAP: usize = 5;

const TITLE: &str = "packline's time or size over that of the best validating peer, on the data shapes of rust_serialization_benchmark";
const CENTRED: &str = " text-anchor='middle'";

// A loss differs from a win by its frame, its weight and its peer's name as well.
const WIN: &str = "fill='#cfe5fb'";
const LOSS: &str = "fill='#ffdcb8' stroke='#a33a00'";
const NEITHER: &str = "fill='#e9ecef'";

/// The SVG.
pub fn picture(tables: &[Table; 4]) -> String {
    let mut body = text(MARGIN, MARGIN, BOLD, TITLE) + &titles();
    let mut top = GRID_TOP;
    for table in tables {
        body += &text(MARGIN, top + 6, BOLD, table.data);
        for line in table.ours() {
            body += &text(LABEL_LEFT, top + 6, " font-size='11'", line.label());
            for column in 0..COLUMNS.len() {
                body += &cell(&table.outcome(line, column), GRID_LEFT + column * CELL_WIDTH, top);
            }
            top += CELL_HEIGHT;
        }
        top += GAP;
    }
    document(WIDTH, top + 34, &(body + &legend(&tables[0], top)))
}

fn titles() -> String {
    let style = format!("{CENTRED} font-size='11'");
    let mut svg = String::new();
    for (index, column) in COLUMNS.iter().enumerate() {
        let (upper, lower) = column.title.split_once(' ').unwrap_or(("", column.title));
        let x = middle(GRID_LEFT + index * CELL_WIDTH);
        for (words, top) in [(upper, GRID_TOP - 28), (lower, GRID_TOP - 16)] {
            svg.extend((!words.is_empty()).then(|| text(x, top, &style, words)));
        }
    }
    svg
}

fn cell(outcome: &Outcome, left: usize, top: usize) -> String {
    let tile = |paint| tile(left, top, CELL_WIDTH - 3, CELL_HEIGHT - 3, paint);
    let plain = |paint, words: &str| tile(paint) + &text(middle(left), top + 6, CENTRED, words);
    match *outcome {
        Outcome::NothingToDo => plain(NEITHER, "n/a"),
        Outcome::NoWay => plain(NEITHER, "–"),
        Outcome::Lazy { ratio } => plain(NEITHER, &format!("{}†", digits(ratio))),
        Outcome::Against { peer, ratio } if is_loss(ratio) => {
            tile(LOSS)
                + &text(middle(left), top + 1, &format!("{CENTRED}{BOLD}"), &digits(ratio))
                + &text(middle(left), top + 11, &format!("{CENTRED} font-size='10'"), peer)
        }
        Outcome::Against { ratio: ratio @ ..0.995, .. } => plain(WIN, &digits(ratio)),
        Outcome::Against { ratio, .. } => plain(NEITHER, &digits(ratio)),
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

fn middle(left: usize) -> usize {
    left + CELL_WIDTH / 2 - 1
}

/// Half a pixel in, so that a frame is sharp.
fn tile(left: usize, top: usize, width: usize, height: usize, paint: &str) -> String {
    format!("<rect x='{left}.5' y='{top}.5' width='{width}' height='{height}' rx='2' {paint}/>\n")
}
