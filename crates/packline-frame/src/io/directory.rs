//! Making the name of a new file durable.

use std::fs::File;
use std::io;
use std::path::Path;

/// The same number on every Unix. The standard library has no `ErrorKind` for it.
const EBADF: i32 = 9;

/// Syncs the directory that holds `file`. Only Unix has a way to.
#[inline]
pub fn sync_directory_of(file: &Path) -> io::Result<()> {
    if !cfg!(unix) {
        return Ok(());
    }
    // Through a symbolic link, the file is in another directory than its path says.
    let sync = |real: &Path| match File::open(real.parent().unwrap_or(real))?.sync_all() {
        Err(error) if means_unsupported(&error) => Ok(()),
        outcome => outcome,
    };
    file.canonicalize().and_then(|real| sync(&real)).map_err(|error| {
        let message = std::format!("cannot sync the directory of {}: {error}", file.display());
        io::Error::new(error.kind(), message)
    })
}

/// Some network and FUSE file systems cannot sync a directory, and say so in these ways.
#[inline]
fn means_unsupported(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported)
        || error.raw_os_error() == Some(EBADF)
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
    fn a_directory_that_cannot_be_opened_is_reported() {
        let error = sync_directory_of(Path::new("no such directory/log")).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::NotFound);
        assert!(error.to_string().contains("directory of no such directory/log"), "{error}");
    }
}
