//! The logs that some paths stand for.

use crate::error::at;
use packline_codec::Result;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// `paths`, with the `*.plog` of each directory in its place, in the order of their names.
///
/// A directory leaves out the logs that are among `paths` themselves, since `logs/**` gives both.
pub fn expand_directories(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let (given, mut files) = (HashSet::<_>::from_iter(paths), Vec::new());
    for path in paths {
        // To the command, `-` is standard input.
        if path.is_dir() && path != Path::new("-") {
            let logs = logs_in(path).map_err(|error| at(path.display(), &error.into()))?;
            files.extend(logs.into_iter().filter(|log| !given.contains(log)));
        } else {
            files.push(path.clone());
        }
    }
    Ok(files)
}

fn logs_in(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let mut logs = Vec::new();
    for entry in fs::read_dir(directory)? {
        let name = entry?.file_name();
        // As in a shell, a hidden file does not match. macOS leaves such a one beside each copy.
        if name.as_encoded_bytes().ends_with(b".plog") && name.as_encoded_bytes()[0] != b'.' {
            logs.push(directory.join(name));
        }
    }
    if logs.is_empty() {
        return Err(io::Error::new(io::ErrorKind::NotFound, "the directory has no *.plog"));
    }
    logs.sort();
    Ok(logs)
}
