//! Making bytes and names survive a loss of power.

use core::ops::Range;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

/// The standard library has no `ErrorKind` for these.
const EBADF: i32 = 9;
const ENOTSUP_ON_APPLE: i32 = 45;

/// Syncs a file's bytes and its length.
#[inline]
pub fn sync_file(file: &File) -> io::Result<()> {
    or_plain_fsync(file, file.sync_data())
}

/// On macOS the standard library syncs with `F_FULLFSYNC`, which SMB and others refuse.
#[inline]
fn or_plain_fsync(file: &File, synced: io::Result<()>) -> io::Result<()> {
    match synced {
        Err(error) if means_unsupported(&error) => packline_wire::fsync(file),
        outcome => outcome,
    }
}

/// Writes a range of a file again, as it is. After a failed sync, Linux calls the pages clean although
/// the disk lacks them. The next writer would read them from the cache, and its sync would pass them over.
pub fn rewrite(
    mut file: impl Read + Seek,
    range: Range<u64>,
    mut write_at: impl FnMut(u64, &[u8]) -> io::Result<()>,
) -> io::Result<()> {
    const CHUNK: usize = 64 << 10;
    for offset in range.clone().step_by(CHUNK) {
        let mut chunk = std::vec![0; (range.end - offset).min(CHUNK as u64) as usize];
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(&mut chunk)?;
        write_at(offset, &chunk)?;
    }
    Ok(())
}

/// Syncs the directory that holds `file`. Only Unix has a way to.
#[inline]
pub fn sync_directory_of(file: &Path) -> io::Result<()> {
    if !cfg!(unix) {
        return Ok(());
    }
    // Through a symbolic link, the file is in another directory than its path says.
    let sync = |real: &Path| {
        let directory = File::open(real.parent().unwrap_or(real))?;
        match or_plain_fsync(&directory, directory.sync_all()) {
            Err(error) if means_unsupported(&error) => Ok(()),
            outcome => outcome,
        }
    };
    file.canonicalize().and_then(|real| sync(&real)).map_err(|error| {
        let message = std::format!("cannot sync the directory of {}: {error}", file.display());
        io::Error::new(error.kind(), message)
    })
}

/// Some network and FUSE file systems lack a kind of sync, and say so in these ways.
#[inline]
fn means_unsupported(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported)
        || error.raw_os_error() == Some(EBADF)
        || cfg!(target_vendor = "apple") && error.raw_os_error() == Some(ENOTSUP_ON_APPLE)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use std::string::ToString;

    #[test]
    fn only_a_lack_of_support_is_passed_over() {
        let (einval, enotsup, eio, enospc) = (22, 95, 5, 28);
        let passes = |code| means_unsupported(&io::Error::from_raw_os_error(code));
        assert_eq!([einval, EBADF, enotsup].map(passes), [true; 3]);
        assert_eq!([eio, enospc].map(passes), [false; 2]);
    }

    #[test]
    fn a_sync_that_is_not_supported_becomes_a_plain_fsync() {
        let (enotsup, eio, einval) = (95, 5, 22);
        let after = |path, code| {
            let failed = Err(io::Error::from_raw_os_error(code));
            or_plain_fsync(&File::open(path).unwrap(), failed).map_err(|it| it.raw_os_error())
        };
        assert_eq!(after("Cargo.toml", enotsup), Ok(()));
        assert_eq!(after("Cargo.toml", eio), Err(Some(eio)));
        // Only a real call can find that this device has no `fsync`.
        assert_eq!(after("/dev/null", enotsup), Err(Some(einval)));
    }

    #[test]
    fn a_directory_that_cannot_be_opened_is_reported() {
        let error = sync_directory_of(Path::new("no such directory/log")).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::NotFound);
        assert!(error.to_string().contains("directory of no such directory/log"), "{error}");
    }
}
