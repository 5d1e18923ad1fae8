//! The one kind of sync that the standard library does not offer on every system.

use std::fs::File;
use std::io;

/// Calls `fsync`. On macOS, [`File::sync_all`] asks for more, and some file systems refuse that.
#[cfg(unix)]
#[inline]
pub fn fsync(file: &File) -> io::Result<()> {
    // SAFETY: `fsync` touches no memory, and `file` keeps its descriptor open.
    match unsafe { libc::fsync(std::os::fd::AsRawFd::as_raw_fd(file)) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// Other systems have one kind of sync.
#[cfg(not(unix))]
#[inline]
pub fn fsync(file: &File) -> io::Result<()> {
    file.sync_all()
}
