//! Looking at a part of a file as if it were all of it.

use crate::input::handle_of;
use packline::Config;
use packline::logfile::__backend::{is_log, logs_in};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

/// Several blocks of the usual length.
const NEAR: u64 = 1 << 20;

/// Whether the file has blocks of a log near its start or its end, in their place or not.
pub fn looks_like_log(path: &Path) -> bool {
    let has_blocks = |file: &File| {
        let len = file.metadata().map_or(0, |about| about.len());
        [0..len.min(NEAR), len.saturating_sub(NEAR)..len].into_iter().any(|range| {
            Section::of(file, range)
                .is_ok_and(|it| logs_in(it, &Config::new()).is_ok_and(|logs| !logs.is_empty()))
        })
    };
    is_log(path).unwrap_or(false) || handle_of(path).is_some_and(|it| has_blocks(it.as_file()))
}

/// A range of a file. It seeks before each read, since clones of a file share their position.
pub struct Section {
    file: File,
    range: Range<u64>,
    position: u64,
}

impl Section {
    pub fn of(file: &File, range: Range<u64>) -> io::Result<Self> {
        Ok(Self { file: file.try_clone()?, range, position: 0 })
    }

    fn len(&self) -> u64 {
        self.range.end - self.range.start
    }
}

impl Read for Section {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.seek(SeekFrom::Start(self.range.start.saturating_add(self.position)))?;
        let len = (&self.file).take(self.len().saturating_sub(self.position)).read(buffer)?;
        self.position += len as u64;
        Ok(len)
    }
}

impl Seek for Section {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(by) => self.len().checked_add_signed(by),
            SeekFrom::Current(by) => self.position.checked_add_signed(by),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
