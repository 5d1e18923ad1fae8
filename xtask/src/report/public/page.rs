//! The tables as Markdown, and as text for a terminal.

use super::{COLUMNS, IN_PLACE, Line, PEERS_IN_PLACE, Source, Table};
use crate::report::markdown::{self, count, folded};
use crate::report::tables::matrix;
use crate::results::{Role, Section};

const INTRODUCTION: &str = "\
# The public benchmark

The data sets and columns of [rust_serialization_benchmark](https://github.com/djkoloski/rust_serialization_benchmark),
on generated data of the same shapes. `cargo xtask bench public` prints these tables, and with `--report` it rewrites this page.
[Performance](../performance.md#method) has the method. The contestants of a column take turns, so compare figures within a column.
Times that are within a few percent of each other can change places in another run.

packline has three lines: its ordinary encoding (rows), and a [batch](../batches.md) for each goal. Every peer validates
its input, except `rkyv-unvalidated`, which sets no ratio. `memcpy` of packline's bytes and `clone` of the value are floors.

![packline's rows and batches against the best validating peer, in every column](public.svg)

| Column | What is measured |
| --- | --- |
| encode | into a new buffer, which is then freed, or into one that is reused; a batch's builder is new or reused with it |
| decode | validating and building an owned value: a new one, which is then dropped, or in place of the last. bincode1 and postcard do that through serde's hidden `deserialize_in_place` |
| borrow | validating and building a value that borrows its strings and bytes. For rkyv this is its access. On `game`, packline's rows borrow their sequences too, as `Seq`, so only rkyv does the like; the batches and the other peers build a `Vec` for each |
| size | bytes as encoded and after compression, and the time that zstd takes |
| access | validating the bytes and reaching the sequence in them, without decoding |
| read, update | access, and reading or overwriting some fields of every element. packline's updated integers are `fixed` |

";

const LOSS: &str = "A loss is packline's figure over that of the best validating peer.";

const MARKS: [(&str, &str); 4] = [
    ("–", "the library has no way to do this with these types"),
    ("n/a", "there are no strings or bytes to borrow"),
    ("( )", "the peer cannot decode in place, so this is its ordinary decode"),
    (
        "†",
        "a batch checks its columns' headers when it is opened, and only the values that are read",
    ),
];

fn about(data: &str) -> &'static str {
    match data {
        "log" => {
            "10,000 lines of a web server's log: many short strings. Read and update take each address, code and size."
        }
        "mesh" => "125,000 triangles: nothing but `f32`. Read and update take each normal.",
        "save" => {
            "500 saved Minecraft players: nested structs with a little of everything. Read takes each game mode; update sets it and the spawn."
        }
        _ => {
            "1,000 updates of mk48.io: small integers, options and short sequences. Read and update take each score."
        }
    }
}

/// The page, up to the facts of the run.
pub fn page(tables: &[Table], section: &Section) -> String {
    let mut page = INTRODUCTION.to_owned();
    let marks = MARKS.map(|(mark, meaning)| format!("| {mark} | {meaning} |\n")).concat();
    page += &format!(
        "| Mark | Meaning |\n| --- | --- |\n| **bold** | a validating peer does better |\n{marks}\n{LOSS}\n\n"
    );
    for table in tables {
        // A narrow page would break a time before its unit.
        let unbroken = |(index, cell): (usize, String)| match index {
            0 => cell,
            _ => cell.replace(' ', "\u{a0}"),
        };
        let lines = table.lines.iter().map(|line| cells(table, line, "**"));
        let lines = lines.map(|cells| cells.into_iter().enumerate().map(unbroken).collect());
        page += &format!("## {}\n\n{}\n\n", table.data, about(table.data));
        page += &markdown::table(&header(""), lines);
        page.extend(losses(table).lines().map(|line| format!("- {line}\n")));
        page += "\n";
    }
    page + &folded("Peak heap, in bytes", &matrix(&section.rows, |it| count(it.peak)))
}

/// The tables in aligned columns, each with its losses.
pub fn text(tables: &[Table]) -> String {
    let mut text = String::new();
    for table in tables {
        // A title's first word goes on a line of its own, to keep the columns narrow.
        let titles =
            header(table.data).into_iter().map(|it| it.split_once(' ').unwrap_or(("", it)));
        let (upper, lower) = titles.map(|(upper, lower)| (upper.into(), lower.into())).unzip();
        let mut lines = vec![upper, lower];
        lines.extend(table.lines.iter().map(|line| cells(table, line, "")));
        text += &format!("\n{}\n{}", aligned(&lines), losses(table));
    }
    let marks = MARKS.map(|(mark, meaning)| format!("{mark:<5}{meaning}\n")).concat();
    format!("{text}\n{marks}{LOSS} Every peer validates, except rkyv-unvalidated.\n")
}

fn header(corner: &str) -> Vec<&str> {
    [corner].into_iter().chain(COLUMNS.iter().map(|it| it.title)).collect()
}

/// A line's name and figures, with `emphasis` around each loss.
fn cells(table: &Table, line: &Line, emphasis: &str) -> Vec<String> {
    let cell = |index: usize| {
        let column = &COLUMNS[index];
        let Some(figure) = line.figures[index].map(|it| column.show(it)) else {
            return match line.role {
                Role::Unvalidated | Role::Floor => "",
                _ if column.applies_to(table.data) => "–",
                _ => "n/a",
            }
            .to_owned();
        };
        let is_loss = line.is_ours() && table.outcome(line, index).loss().is_some();
        let figure = if is_loss { format!("{emphasis}{figure}{emphasis}") } else { figure };
        match (line.role, column.source) {
            (Role::Peer, Source::Row(IN_PLACE)) if !PEERS_IN_PLACE.contains(&line.name) => {
                format!("({figure})")
            }
            _ if line.is_lazy(column) => format!("{figure} †"),
            _ => figure,
        }
    };
    let name = if line.is_ours() { format!("packline {}", line.label()) } else { line.name.into() };
    [name].into_iter().chain((0..COLUMNS.len()).map(cell)).collect()
}

fn losses(table: &Table) -> String {
    let of_line = |line: &Line| {
        let loss = |index: usize| {
            let (peer, ratio) = table.outcome(line, index).loss()?;
            Some(format!("{} {ratio:.2} ({peer})", COLUMNS[index].title))
        };
        let losses: Vec<_> = (0..COLUMNS.len()).filter_map(loss).collect();
        let losses = if losses.is_empty() { "none".into() } else { losses.join(", ") };
        format!("Losses of {}: {losses}\n", line.label())
    };
    table.ours().map(of_line).collect()
}

/// Every column but the first is set to the right.
fn aligned(lines: &[Vec<String>]) -> String {
    let width = |index: usize| lines.iter().map(|it| it[index].chars().count()).max().unwrap_or(0);
    let line = |cells: &Vec<String>| {
        let rest = (1..cells.len()).map(|index| format!("  {:>1$}", cells[index], width(index)));
        let line = format!("{:<1$}", cells[0], width(0)) + &rest.collect::<String>();
        format!("{}\n", line.trim_end())
    };
    lines.iter().map(line).collect()
}
