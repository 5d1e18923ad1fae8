//! The table of rust_serialization_benchmark, put together from the rows and sizes of one section.

mod page;
mod picture;
mod svg;

pub use self::page::{page, text};
pub use self::picture::{all_modes, best_modes};
use super::markdown::{count, duration, is_loss};
use crate::results::{Role, Section, Sizes};

/// The title of that section, which is also a filter for its rows.
pub const TITLE: &str = "public";

const DATA_SETS: [&str; 4] = ["log", "mesh", "save", "game"];
/// packline's contestants, and what their lines are called.
const OURS: [(&str, &str); 3] = [
    ("packline", "rows"),
    ("batch-for-size", "batch for size"),
    ("batch-for-speed", "batch for speed"),
];

/// The other peers do their ordinary decode in the row `IN_PLACE`.
pub const PEERS_IN_PLACE: [&str; 2] = ["bincode1", "postcard"];

const IN_PLACE: &str = "decode-in-place";
const COLUMNS: [Column; 12] = [
    Column { title: "encode new", source: Source::Row("encode-new") },
    Column { title: "encode reused", source: Source::Row("encode-reused") },
    Column { title: "decode new", source: Source::Row("decode") },
    Column { title: "decode in place", source: Source::Row(IN_PLACE) },
    Column { title: "borrow", source: Source::Row("view") },
    Column { title: "size", source: Source::Bytes(|it| it.plain) },
    Column { title: "zlib size", source: Source::Bytes(|it| it.zlib) },
    Column { title: "zstd size", source: Source::Bytes(|it| it.zstd) },
    Column { title: "zstd time", source: Source::ZstdTime },
    Column { title: "access", source: Source::Row("access") },
    Column { title: "read", source: Source::Row("read") },
    Column { title: "update", source: Source::Row("update") },
];

struct Column {
    title: &'static str,
    source: Source,
}

#[derive(Clone, Copy)]
enum Source {
    /// The times of the row with this operation.
    Row(&'static str),
    Bytes(fn(&Sizes) -> u64),
    ZstdTime,
}

/// One data set's table.
pub struct Table<'a> {
    data: &'static str,
    /// packline's, then the validating peers', then the rest.
    lines: Vec<Line<'a>>,
}

struct Line<'a> {
    name: &'a str,
    role: Role,
    /// Nanoseconds or bytes, for each of `COLUMNS`.
    figures: [Option<f64>; COLUMNS.len()],
}

/// What one of packline's cells says.
enum Outcome<'a> {
    /// The column does not apply to the data.
    NothingToDo,
    /// packline has no way to do it.
    NoWay,
    /// A ratio that is no loss, and no win either because packline validates less than the peer.
    Lazy { ratio: f64 },
    /// packline's figure over that of the best validating peer.
    Against { peer: &'a str, ratio: f64 },
}

/// Whether `section` has every row of the public benchmark.
pub fn is_whole(section: &Section) -> bool {
    let has_all = |data| {
        COLUMNS.iter().filter(|column| column.applies_to(data)).all(|column| match column.source {
            Source::Row(operation) => section.row(data, operation).is_some(),
            Source::Bytes(_) | Source::ZstdTime => true,
        })
    };
    DATA_SETS.into_iter().all(has_all)
}

/// The four tables. An empty cell says that a library cannot do something, so a section that
/// lacks a row or sizes is refused.
pub fn tables(section: &Section) -> crate::Result<[Table<'_>; 4]> {
    let has_sizes = |data: &&str| section.sizes.iter().any(|it| it.workload == *data);
    if !is_whole(section) || !DATA_SETS.iter().all(has_sizes) {
        return Err("the records lack a part of the public benchmark".into());
    }
    Ok(DATA_SETS.map(|data| Table::new(section, data)))
}

impl Column {
    fn applies_to(&self, data: &str) -> bool {
        !matches!((data, self.source), ("mesh", Source::Row("view")))
    }

    fn figure(&self, section: &Section, data: &str, name: &str) -> Option<f64> {
        let sizes = || section.sizes.iter().find(|it| it.workload == data && it.name == name);
        Some(match self.source {
            Source::Row(operation) => section.row(data, operation)?.find(name)?.nanoseconds,
            Source::Bytes(bytes) => bytes(sizes()?) as f64,
            Source::ZstdTime => sizes()?.zstd_nanoseconds,
        })
    }

    fn show(&self, figure: f64) -> String {
        match self.source {
            Source::Bytes(_) => count(figure as u64),
            Source::Row(_) | Source::ZstdTime => duration(figure),
        }
    }
}

impl<'a> Table<'a> {
    fn new(section: &'a Section, data: &'static str) -> Self {
        let rows = section.rows.iter().filter(|row| row.name.split('/').next() == Some(data));
        let mut lines: Vec<Line> = Vec::new();
        for entry in rows.flat_map(|row| &row.entries) {
            if lines.iter().all(|line| line.name != entry.name) {
                let figures = COLUMNS.each_ref().map(|it| it.figure(section, data, &entry.name));
                // Every validating peer counts here, whichever its row is against.
                let role = if entry.role == Role::Rival { Role::Peer } else { entry.role };
                lines.push(Line { name: &entry.name, role, figures });
            }
        }
        lines.sort_by_key(|line| line.role);
        Self { data, lines }
    }

    fn ours(&self) -> impl Iterator<Item = &Line<'a>> {
        self.lines.iter().filter(|line| line.is_ours())
    }

    /// Those that validate.
    fn peers(&self) -> impl Iterator<Item = &Line<'a>> {
        self.lines.iter().filter(|line| line.role == Role::Peer)
    }

    /// The one of packline's lines that does best in `column`, if any has a figure there.
    fn best(&self, column: usize) -> Option<&Line<'a>> {
        let figures = self.ours().filter_map(|line| Some((line, line.figures[column]?)));
        figures.min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    fn outcome(&self, line: &Line, column: usize) -> Outcome<'a> {
        let figures = self.peers().filter_map(|it| Some((it.name, it.figures[column]?)));
        let Some((peer, best)) = figures.min_by(|a, b| a.1.total_cmp(&b.1)) else {
            return Outcome::NothingToDo;
        };
        let Some(ratio) = line.figures[column].map(|ours| ours / best) else {
            return Outcome::NoWay;
        };
        if line.is_lazy(&COLUMNS[column]) && !is_loss(ratio) {
            return Outcome::Lazy { ratio };
        }
        Outcome::Against { peer, ratio }
    }
}

impl Line<'_> {
    fn is_ours(&self) -> bool {
        matches!(self.role, Role::Ours | Role::Batch)
    }

    /// Whether it validates only the part of the bytes that it touches.
    fn is_lazy(&self, column: &Column) -> bool {
        matches!((self.role, column.source), (Role::Batch, Source::Row("access" | "read")))
    }

    /// The name, without "packline".
    fn label(&self) -> &str {
        OURS.iter().find(|it| it.0 == self.name).map_or(self.name, |it| it.1)
    }
}

impl<'a> Outcome<'a> {
    /// The peer that wins, and the ratio.
    fn loss(&self) -> Option<(&'a str, f64)> {
        match *self {
            Self::Against { peer, ratio } if is_loss(ratio) => Some((peer, ratio)),
            _ => None,
        }
    }
}
