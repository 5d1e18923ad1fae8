//! Appending to a file of checked frames.

use super::recover::{Tail, recover_with};
use super::writer::FrameWriter;
use packline_codec::{Config, Result, fault};
use packline_wire::frame::{BadHeader, Framing};
use std::fs::{File, TryLockError};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::vec::Vec;

impl FrameWriter<BufWriter<File>> {
    /// Opens a file of checked frames to add to it, creating it if need be.
    ///
    /// It reads the whole file, and cuts off a torn tail. It leaves the file alone and fails if that
    /// is corrupt, does not start like a file of checked frames, or is held by another such writer.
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
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        lock(&file)?;
        let found = recover_with(&file, config)?;
        match found.tail {
            Tail::Clean if found.frames == 0 => sync_directory_of(path)?,
            Tail::Clean => {}
            Tail::Torn if found.frames == 0 && !starts_like_a_log(&file)? => {
                return Err(fault!(Invalid, "the file does not start with a checked frame"; "it was left as it is").at(0));
            }
            Tail::Torn => {
                file.set_len(found.valid_len)?;
                file.sync_all()?;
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
        }
        file.seek(SeekFrom::Start(found.valid_len))?;
        Ok(Self::checked(BufWriter::new(file)).with_config(*config))
    }

    /// Flushes, and waits until the frames so far would survive a loss of power.
    pub fn sync(&mut self) -> Result<()> {
        self.on_writer(|writer| writer.flush().and_then(|()| writer.get_ref().sync_data()))
    }
}

/// A second writer would take the first one's unfinished frame for a torn tail.
fn lock(file: &File) -> io::Result<()> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(io::Error::new(
            io::ErrorKind::WouldBlock,
            "another writer is appending to the file",
        )),
        Err(TryLockError::Error(error)) if error.kind() != io::ErrorKind::Unsupported => Err(error),
        _ => Ok(()),
    }
}

/// To `recover`, any other kind of file is one torn tail. A torn first frame has a valid or an
/// unfinished header, or else the file is blank storage.
fn starts_like_a_log(mut file: &File) -> io::Result<bool> {
    let mut start = Vec::new();
    file.rewind()?;
    file.take(4096).read_to_end(&mut start)?;
    if matches!(Framing::Checked.header(&start), Ok(_) | Err(BadHeader::Incomplete)) {
        return Ok(true);
    }
    // All of it must be blank: a disk image only starts that way.
    let Some(&filler @ (0 | 0xff)) = start.first() else { return Ok(false) };
    let mut bytes = io::BufReader::new(start.as_slice().chain(file)).bytes();
    Ok(bytes.find(|byte| !matches!(byte, Ok(byte) if *byte == filler)).transpose()?.is_none())
}

/// Makes a new file's name durable, where directories can be opened.
fn sync_directory_of(path: &Path) -> io::Result<()> {
    let directory = path.parent().filter(|parent| !parent.as_os_str().is_empty());
    File::open(directory.unwrap_or(Path::new("."))).map_or(Ok(()), |directory| directory.sync_all())
}
