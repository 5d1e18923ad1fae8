//! One writer at a time: a second would take the first one's unfinished frame for a torn tail.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;

/// Releases a file's lock when it is dropped. Closing the file would not be enough, since a process
/// that another thread is spawning shares every descriptor until it starts its program.
pub struct Lock(Option<File>);

impl Lock {
    /// Lets the lock last until the file is closed.
    #[inline]
    pub(super) fn leave_to_file(mut self) {
        self.0 = None;
    }
}

impl Drop for Lock {
    #[inline]
    fn drop(&mut self) {
        if let Some(file) = &self.0 {
            // If this fails, closing the file still releases it.
            let _ = file.unlock();
        }
    }
}

/// Opens or creates a file, and keeps other writers out. Readers are not hindered.
#[inline]
pub fn open_locked(path: &Path) -> io::Result<(File, Lock)> {
    open(File::options().read(true).write(true).create(true).truncate(false), path)
}

#[cfg(not(windows))]
#[inline]
fn open(options: &mut OpenOptions, path: &Path) -> io::Result<(File, Lock)> {
    let file = options.open(path)?;
    let shared = file.try_clone()?;
    shared.try_lock().map_err(refusal)?;
    Ok((file, Lock(Some(shared))))
}

#[cfg(not(windows))]
#[inline]
fn refusal(error: std::fs::TryLockError) -> io::Error {
    let std::fs::TryLockError::Error(error) = error else { return another_writer() };
    let message = "the file system cannot lock the file, so a second writer could not be kept out";
    io::Error::new(error.kind(), std::format!("{message}: {error}"))
}

/// A lock on Windows denies reads too, so the file is opened without sharing it with writers.
#[cfg(windows)]
#[inline]
fn open(options: &mut OpenOptions, path: &Path) -> io::Result<(File, Lock)> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    const FILE_SHARE_DELETE: u32 = 4;
    const ERROR_SHARING_VIOLATION: i32 = 32;

    match options.share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE).open(path) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => {
            Err(another_writer())
        }
        opened => Ok((opened?, Lock(None))),
    }
}

#[inline]
fn another_writer() -> io::Error {
    io::Error::new(io::ErrorKind::WouldBlock, "another writer is appending to the file")
}

#[cfg(all(test, not(windows)))]
mod tests {
    use super::*;
    use std::fs::TryLockError;
    use std::string::ToString;

    #[test]
    fn a_file_system_without_locks_is_named() {
        let error = refusal(TryLockError::Error(io::ErrorKind::Unsupported.into()));
        assert_eq!(error.kind(), io::ErrorKind::Unsupported);
        assert!(error.to_string().starts_with("the file system cannot lock the file"), "{error}");
    }
}
