//! Reads what `bench-suite --records` writes.

#![allow(missing_docs, reason = "the fields are those of `bench_suite::records`")]

use std::path::Path;

use crate::{Result, shell};

/// Everything in one file of records, in the catalog's order.
#[derive(Default)]
pub struct Results {
    pub sections: Vec<Section>,
    pub growth: Vec<Growth>,
}

#[derive(Default)]
pub struct Section {
    pub title: String,
    pub about: String,
    pub rows: Vec<Row>,
    pub sizes: Vec<Sizes>,
}

/// The first entry is packline's.
pub struct Row {
    pub name: String,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub name: String,
    pub role: Role,
    pub nanoseconds: f64,
    pub peak: u64,
}

/// In the order of a table's lines.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Ours,
    /// A batch of packline's, beside its rows.
    Batch,
    /// A validating peer that the row is against.
    Rival,
    /// Any other validating peer.
    Peer,
    Unvalidated,
    Floor,
}

pub struct Sizes {
    pub workload: String,
    pub name: String,
    pub plain: u64,
    pub zlib: u64,
    pub zstd: u64,
    pub zstd_nanoseconds: f64,
}

pub struct Growth {
    pub row: String,
    pub name: String,
    pub time: f64,
    pub memory: Option<f64>,
}

impl Section {
    /// The row `workload/operation`.
    pub fn row(&self, workload: &str, operation: &str) -> Option<&Row> {
        self.rows.iter().find(|it| it.name.split_once('/') == Some((workload, operation)))
    }
}

impl Row {
    /// packline's entry.
    pub fn ours(&self) -> &Entry {
        &self.entries[0]
    }

    /// The entry of this name.
    pub fn find(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|it| it.name == name)
    }

    /// The fastest entry with one of these roles.
    pub fn fastest(&self, roles: &[Role]) -> Option<&Entry> {
        let entries = self.entries.iter().filter(|it| roles.contains(&it.role));
        entries.min_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds))
    }

    /// packline's time over `other`'s.
    pub fn ratio(&self, other: &Entry) -> f64 {
        self.ours().nanoseconds / other.nanoseconds
    }
}

impl Results {
    /// Reads a file of records.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&shell::read(path)?)
    }

    /// Reads records.
    pub fn parse(text: &str) -> Result<Self> {
        let (mut results, mut section) = (Self::default(), 0);
        for line in text.lines() {
            let added = results.add(line, &mut section);
            added.map_err(|error| format!("bad record `{line}`: {error}"))?;
        }
        Ok(results)
    }

    /// The section of this title.
    pub fn section(&self, title: &str) -> Option<&Section> {
        self.sections.iter().find(|it| it.title == title)
    }

    /// The rows of all sections.
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.sections.iter().flat_map(|it| &it.rows)
    }

    fn add(&mut self, line: &str, current: &mut usize) -> Result {
        let section = self.sections.get_mut(*current).ok_or("no section comes before it");
        match line.split('\t').collect::<Vec<_>>()[..] {
            ["section", title, about] => {
                let known = self.sections.iter().position(|it| it.title == title);
                *current = known.unwrap_or(self.sections.len());
                if known.is_none() {
                    let (title, about) = (title.into(), about.into());
                    self.sections.push(Section { title, about, ..Section::default() });
                }
            }
            ["time", row, name, role, nanoseconds, peak] => {
                let entry = Entry {
                    name: name.into(),
                    role: parse_role(role)?,
                    nanoseconds: nanoseconds.parse()?,
                    peak: peak.parse()?,
                };
                let rows = &mut section?.rows;
                if entry.role == Role::Ours {
                    rows.push(Row { name: row.into(), entries: Vec::new() });
                }
                let last = rows.last_mut().filter(|it| it.name == row);
                last.ok_or("packline must come first in its row")?.entries.push(entry);
            }
            ["size", workload, name, plain, zlib, zstd, time] => section?.sizes.push(Sizes {
                workload: workload.into(),
                name: name.into(),
                plain: plain.parse()?,
                zlib: zlib.parse()?,
                zstd: zstd.parse()?,
                zstd_nanoseconds: time.parse()?,
            }),
            ["growth", row, name, time, memory] => self.growth.push(Growth {
                row: row.into(),
                name: name.into(),
                time: time.parse()?,
                memory: (memory != "-").then(|| memory.parse()).transpose()?,
            }),
            _ => return Err("unknown kind or wrong number of fields".into()),
        }
        Ok(())
    }
}

fn parse_role(word: &str) -> Result<Role> {
    Ok(match word {
        "ours" => Role::Ours,
        "batch" => Role::Batch,
        "rival" => Role::Rival,
        "peer" => Role::Peer,
        "unvalidated" => Role::Unvalidated,
        "floor" => Role::Floor,
        _ => return Err("unknown role".into()),
    })
}
