//! What a writer needs of its file.

use super::clock::{Clock, SystemClock};
use crate::read::Input;
use packline_frame::__backend::{Lock, cut_tail, open_locked, sync_directory_of, sync_file};
use packline_frame::CutTail;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A file that one writer holds. Tests put a simulated one in its place.
pub trait Disk: Send + Sync {
    /// A way to read it, between writes.
    fn input(&self) -> io::Result<Box<dyn Input>>;
    /// Writes all of `bytes`, or fails after any part of them.
    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()>;
    /// Makes its bytes survive a loss of power.
    fn sync(&mut self) -> io::Result<()>;
    /// Makes its name survive a loss of power.
    fn sync_directory(&mut self) -> io::Result<()>;
    /// Keeps what follows `len` elsewhere, truncates it, and syncs.
    fn cut(&mut self, len: u64) -> io::Result<Option<CutTail>>;
    /// Truncates it, and need not keep the rest.
    fn truncate(&mut self, len: u64) -> io::Result<()> {
        self.cut(len).map(drop)
    }
    /// Random bytes for the marker of a new log.
    fn fill_random(&self, bytes: &mut [u8]) -> io::Result<()> {
        Ok(getrandom::fill(bytes)?)
    }
    /// The clock of its machine.
    fn clock(&self) -> Arc<dyn Clock> {
        Arc::new(SystemClock)
    }
}

struct RealFile {
    file: File,
    path: PathBuf,
    _lock: Option<Lock>,
}

/// Opens or creates a file, and keeps other writers out.
pub(super) fn open(path: &Path) -> io::Result<Box<dyn Disk>> {
    let (file, lock) = open_locked(path)?;
    Ok(Box::new(RealFile { file, path: path.into(), _lock: Some(lock) }))
}

/// A new file that no other program knows of, so it needs no lock.
pub(super) fn private(file: File, path: &Path) -> Box<dyn Disk> {
    Box::new(RealFile { file, path: path.into(), _lock: None })
}

impl Disk for RealFile {
    fn input(&self) -> io::Result<Box<dyn Input>> {
        Ok(Box::new(self.file.try_clone()?))
    }

    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.write_all(bytes)
    }

    fn sync(&mut self) -> io::Result<()> {
        sync_file(&self.file)
    }

    fn sync_directory(&mut self) -> io::Result<()> {
        sync_directory_of(&self.path)
    }

    fn cut(&mut self, len: u64) -> io::Result<Option<CutTail>> {
        cut_tail(&self.file, &self.path, len).map(Some)
    }

    fn truncate(&mut self, len: u64) -> io::Result<()> {
        self.file.set_len(len)
    }
}
