//! Appending to a file of checked frames.

use super::lock::open_locked;
use super::recover::{Tail, recover_with};
use super::sync::{rewrite, sync_directory_of, sync_file};
use super::tail::{CutTail, cut_tail, is_blank};
use super::writer::{FrameWriter, Log};
use packline_codec::{Config, Result, fault};
use packline_wire::frame::{BadHeader, Framing, LONGEST_HEADER};
use std::boxed::Box;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::vec::Vec;

impl FrameWriter<BufWriter<File>> {
    /// Opens a file of checked frames to add to it, creating it if need be.
    ///
    /// It reads the whole file. It moves a torn tail to a new file beside the log, and
    /// [`cut_tail`](Self::cut_tail) says so. It leaves the log alone and fails if the tail cannot be
    /// saved, or if the log is corrupt, does not start like one, or is held by another such writer.
    ///
    /// ```
    /// # let path = std::env::temp_dir().join(format!("packline-doc-{}", std::process::id()));
    /// let mut log = packline::frame::FrameWriter::append(&path)?;
    /// log.write("paid")?;
    /// log.sync()?;
    /// # assert_eq!(std::fs::metadata(&path)?.len(), 14);
    /// # drop(log);
    /// # std::fs::remove_file(&path)?;
    /// # Ok::<(), packline::Error>(())
    /// ```
    pub fn append(path: impl AsRef<Path>) -> Result<Self> {
        Self::append_with(path, &Config::new())
    }

    /// [`append`](Self::append) with these limits.
    pub fn append_with(path: impl AsRef<Path>, config: &Config) -> Result<Self> {
        let path = path.as_ref();
        let (mut file, lock) = open_locked(path)?;
        let found = recover_with(&file, config)?;
        if found.frames == 0 {
            // The file may be new, or a crash may have come before its name was durable.
            sync_directory_of(path)?;
        }
        let mut synced = 0;
        let cut = match found.tail {
            Tail::Clean => None,
            Tail::Torn if found.frames == 0 && !starts_like_a_log(&file)? => {
                return Err(fault!(Invalid, "the file does not start with a checked frame"; "it was left as it is").at(0));
            }
            Tail::Torn => {
                // The cut syncs too, and must not be the one to learn of dropped pages.
                after_sync(&file, sync_file(&file), &mut synced)?;
                synced = found.valid_len;
                Some(cut_tail(&file, path, found.valid_len)?)
            }
            Tail::Corrupt { next_header } => {
                let error = fault!(
                    Checksum,
                    "frames go on from byte {next_header}, after a damaged one";
                    "the file was left as it is, since truncating would lose them",
                    next_header = next_header,
                );
                return Err(error.at(0).shifted(found.valid_len));
            }
        };
        file.seek(SeekFrom::Start(found.valid_len))?;
        let mut writer = Self::checked(BufWriter::new(file)).with_config(*config);
        writer.log = Some(Box::new(Log { lock, cut, synced }));
        Ok(writer)
    }

    /// What [`append`](Self::append) cut off the end of the file, if anything.
    pub fn cut_tail(&self) -> Option<&CutTail> {
        self.log.as_ref()?.cut.as_ref()
    }

    /// Flushes, and waits until the frames so far would survive a loss of power.
    #[inline]
    pub fn sync(&mut self) -> Result<()> {
        self.flush()?;
        let outcome = sync_file(self.get_ref().get_ref());
        self.finish_sync(outcome)
    }

    #[inline]
    fn finish_sync(&mut self, outcome: io::Result<()>) -> Result<()> {
        // Any other file may be one that cannot be read, or that appends each write.
        let Some(mut log) = self.log.take() else { return self.on_writer(|_| outcome) };
        let outcome = self.on_writer(|it| after_sync(it.get_ref(), outcome, &mut log.synced));
        self.log = Some(log);
        outcome
    }
}

/// Moves `synced` to the end of the file, or if the sync failed, leaves the rest to the next one.
#[inline]
fn after_sync(mut file: &File, outcome: io::Result<()>, synced: &mut u64) -> io::Result<()> {
    let len = file.metadata()?.len();
    match outcome {
        Ok(()) => *synced = len,
        // The sync's error is the one to report.
        Err(_) => drop(rewrite(file, *synced..len, |offset, bytes| {
            file.seek(SeekFrom::Start(offset)).and_then(|_| file.write_all(bytes))
        })),
    }
    outcome
}

/// To `recover`, any other kind of file is one torn tail. A torn first frame has a valid or an
/// unfinished header, or else the file is blank storage.
#[inline]
fn starts_like_a_log(mut file: &File) -> io::Result<bool> {
    let mut start = Vec::new();
    file.rewind()?;
    file.take(LONGEST_HEADER as u64).read_to_end(&mut start)?;
    let has_header = matches!(Framing::Checked.header(&start), Ok(_) | Err(BadHeader::Incomplete));
    Ok(has_header || is_blank(file, 0)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use packline_codec::ErrorKind;
    use std::time::SystemTime;

    /// Whether a sync that fails now writes anything again. It must change no byte.
    fn rewrites(mut log: FrameWriter<BufWriter<File>>, path: &Path) -> bool {
        log.flush().unwrap();
        log.get_ref().get_ref().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        let before = std::fs::read(path).unwrap();
        assert!(log.finish_sync(Err(io::Error::other("the sync failed"))).is_err());
        assert_eq!(log.write("more").unwrap_err().kind(), ErrorKind::Poisoned);
        assert!(std::fs::read(path).unwrap() == before);
        path.metadata().unwrap().modified().unwrap() != SystemTime::UNIX_EPOCH
    }

    #[test]
    fn a_failed_sync_writes_again_what_is_not_known_to_be_synced() {
        let path = std::env::temp_dir().join(std::format!("packline-sync-{}", std::process::id()));
        let open = || FrameWriter::append(&path).unwrap();
        let mut log = open();
        log.write(&[7u8; 100_000][..]).unwrap();
        assert!(rewrites(log, &path));
        // Nothing says that an earlier writer synced.
        assert!(rewrites(open(), &path));
        let mut log = open();
        log.sync().unwrap();
        assert!(!rewrites(log, &path));
        std::fs::remove_file(path).unwrap();
    }
}
