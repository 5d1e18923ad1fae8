//! Cutting a torn tail off a log without losing its bytes.

use super::access::create_like;
use super::sync::{sync_directory_of, sync_file};
use core::ops::Range;
use std::format;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

/// What [`FrameWriter::append`](crate::FrameWriter::append), or the writer of a log file, cut off the
/// end of its file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CutTail {
    /// Where the bytes were.
    pub range: Range<u64>,
    /// The new file that holds them, or `None` if they were blank: all `00` or all `ff`.
    pub saved_to: Option<PathBuf>,
}

/// Truncates `log` to `start`, once what follows would survive a loss of power elsewhere.
#[inline]
pub fn cut_tail(log: &File, path: &Path, start: u64) -> io::Result<CutTail> {
    let range = start..log.metadata()?.len();
    let explain = |error: io::Error| {
        let message = format!(
            "cannot save the torn tail from byte {start} beside {}, which was left as it is: {error}",
            path.display(),
        );
        io::Error::new(error.kind(), message)
    };
    let saved_to = match is_blank(log, start)? {
        true => None,
        false => Some(save(log, path, start).map_err(explain)?),
    };
    log.set_len(start)?;
    sync_file(log)?;
    Ok(CutTail { range, saved_to })
}

/// Whether all from `start` on is what unwritten storage holds.
#[inline]
pub(super) fn is_blank(mut file: &File, start: u64) -> io::Result<bool> {
    file.seek(SeekFrom::Start(start))?;
    let mut bytes = BufReader::new(file).bytes();
    let Some(filler @ (0 | 0xff)) = bytes.next().transpose()? else { return Ok(false) };
    Ok(bytes.find(|byte| !matches!(byte, Ok(byte) if *byte == filler)).transpose()?.is_none())
}

#[inline]
fn save(mut log: &File, path: &Path, start: u64) -> io::Result<PathBuf> {
    log.seek(SeekFrom::Start(start))?;
    let (mut copy, name) = create_beside(log, path, start)?;
    let synced = io::copy(&mut log, &mut copy).and_then(|_| sync_file(&copy));
    if let Err(error) = synced.and_then(|()| sync_directory_of(&name)) {
        // The log still has the bytes, and a part of them would only mislead.
        let _ = fs::remove_file(&name);
        return Err(error);
    }
    Ok(name)
}

/// Creates `LOG.cut-START`, or else the first of `LOG.cut-START.2` and so on that does not exist.
#[inline]
fn create_beside(log: &File, path: &Path, start: u64) -> io::Result<(File, PathBuf)> {
    let source = log.metadata()?;
    let first = path.with_added_extension(format!("cut-{start}"));
    let (mut name, mut number) = (first.clone(), 1u64);
    loop {
        match create_like(&name, &source) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            created => return Ok((created?, name)),
        }
        name = first.with_added_extension(format!("{number}"));
    }
}
