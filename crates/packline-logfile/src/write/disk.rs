//! What a writer needs of its file.

use crate::read::Input;
use packline_frame::__backend::{Lock, cut_tail, open_locked, sync_directory_of};
use packline_frame::CutTail;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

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
}

struct LockedFile {
    file: File,
    path: PathBuf,
    _lock: Lock,
}

/// Opens or creates a file, and keeps other writers out.
pub(super) fn open(path: &Path) -> io::Result<Box<dyn Disk>> {
    let (file, _lock) = open_locked(path)?;
    Ok(Box::new(LockedFile { file, path: path.into(), _lock }))
}

impl Disk for LockedFile {
    fn input(&self) -> io::Result<Box<dyn Input>> {
        Ok(Box::new(self.file.try_clone()?))
    }

    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.write_all(bytes)
    }

    fn sync(&mut self) -> io::Result<()> {
        self.file.sync_data()
    }

    fn sync_directory(&mut self) -> io::Result<()> {
        sync_directory_of(&self.path)
    }

    fn cut(&mut self, len: u64) -> io::Result<Option<CutTail>> {
        cut_tail(&self.file, &self.path, len).map(Some)
    }
}
