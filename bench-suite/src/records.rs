//! Results as tab-separated lines, which `xtask::results` reads. The first field names the kind.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use crate::growth::Growth;
use crate::measure::Timing;
use crate::row::{Role, Row};

/// A file of records.
pub struct Records(File);

impl Records {
    /// Creates the file if need be.
    pub fn append_to(path: &Path) -> io::Result<Self> {
        let file = File::options().create(true).append(true).open(path);
        let named = |error| io::Error::other(format!("{}: {error}", path.display()));
        file.map(Self).map_err(named)
    }

    /// Each contestant's time and peak heap. A `rival` is a peer that the row is against.
    pub fn timings(&mut self, row: &Row, timings: &[Timing], peaks: &[usize]) -> io::Result<()> {
        self.section(row)?;
        for (Timing { name, role, nanoseconds, .. }, peak) in timings.iter().zip(peaks) {
            let role = match role {
                Role::Ours => "ours",
                Role::Batch => "batch",
                Role::Peer { .. } if row.against.includes(name, *role) => "rival",
                Role::Peer { .. } => "peer",
                Role::Unvalidated => "unvalidated",
                Role::Floor => "floor",
            };
            writeln!(self.0, "time\t{}\t{name}\t{role}\t{nanoseconds}\t{peak}", row.name)?;
        }
        Ok(())
    }

    /// One contestant's sizes.
    #[cfg(feature = "peers")]
    pub fn sizes(&mut self, row: &Row, name: &str, sizes: &crate::sizes::Sizes) -> io::Result<()> {
        self.section(row)?;
        let crate::sizes::Sizes { plain, zlib, zstd, zstd_nanoseconds } = sizes;
        let workload = row.workload();
        writeln!(self.0, "size\t{workload}\t{name}\t{plain}\t{zlib}\t{zstd}\t{zstd_nanoseconds}")
    }

    /// One contestant's growth.
    pub fn growth(&mut self, row: &str, Growth { name, time, memory }: &Growth) -> io::Result<()> {
        let memory = memory.map_or("-".into(), |ratio| ratio.to_string());
        writeln!(self.0, "growth\t{row}\t{name}\t{time}\t{memory}")
    }

    /// Says where the records that follow belong.
    fn section(&mut self, Row { section, .. }: &Row) -> io::Result<()> {
        writeln!(self.0, "section\t{}\t{}", section.title, section.about)
    }
}
