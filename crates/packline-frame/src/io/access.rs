//! Keeping a copy as private as its source.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;

/// Creates a file that at no moment lets in anybody whom `source` keeps out.
#[cfg(unix)]
#[inline]
pub fn create_like(path: &Path, source: &Metadata) -> io::Result<File> {
    use std::fs::Permissions;
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};

    // The new file may get another group, so that group starts with only what everybody has.
    let (group, others) = (source.mode() >> 3 & 0o6, source.mode() & 0o6);
    let mode = source.mode() & 0o600 | ((group & others) * 0o11);
    let file = File::options().read(true).write(true).create_new(true).mode(mode).open(path)?;
    if group > others && fchown(&file, None, Some(source.gid())).is_ok() {
        // Where this fails, the file only stays more private.
        let _ = file.set_permissions(Permissions::from_mode(file.metadata()?.mode() | group << 3));
    }
    Ok(file)
}

/// Creates a file, which gets the access list of its directory.
#[cfg(not(unix))]
#[inline]
pub fn create_like(path: &Path, _source: &Metadata) -> io::Result<File> {
    File::create_new(path)
}
