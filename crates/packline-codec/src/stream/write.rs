use crate::{Config, Error, Result, Serialize};
use packline_wire::Scratch;
use std::fmt;
use std::io::Write;

/// Encodes `value` to `writer`, in few large writes. It does not flush.
///
/// After an error, the start of a value longer than 32 KiB may have been written.
///
/// ```
/// let mut file = Vec::new();
/// packline::encode_into("hi", &mut file)?;
/// assert_eq!(file, b"\x02hi");
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn encode_into<T: Serialize + ?Sized>(value: &T, writer: impl Write) -> Result<()> {
    Config::new().encode_into(value, writer)
}

impl Config {
    /// [`encode_into`] with these limits.
    #[inline]
    pub fn encode_into<T: Serialize + ?Sized>(
        &self,
        value: &T,
        mut writer: impl Write,
    ) -> Result<()> {
        write_value(value, &mut writer, self, &mut Scratch::default(), &mut false).map(drop)
    }
}

/// Gives whether the value had any bytes. Leaves `is_torn` set if it fails, or unwinds, once `writer` may have a part of the value.
fn write_value<T: Serialize + ?Sized>(
    value: &T,
    writer: &mut dyn Write,
    config: &Config,
    scratch: &mut Scratch,
    is_torn: &mut bool,
) -> Result<bool> {
    let mut failure = None;
    let mut drain = |bytes: &[u8]| {
        *is_torn |= !bytes.is_empty();
        writer.write_all(bytes).map_err(|error| failure = Some(error)).is_ok()
    };
    let rest = scratch.write(Some(&mut drain), |sink| config.encode_to_sink(value, sink));
    if matches!(rest, Ok(Ok(rest)) if drain(rest)) {
        return Ok(core::mem::take(is_torn));
    }
    Err(failure.map(Error::from).or(rest.err()).unwrap_or_else(Error::out_of_memory))
}

/// Writes values one after another, reusing its buffer. [`IoDecoder`](crate::IoDecoder) reads them.
///
/// Each value is written before `write` returns, so give it a `BufWriter` for many small ones.
///
/// ```
/// let mut encoder = packline::IoEncoder::new(Vec::new());
/// encoder.write(&300u16)?;
/// encoder.write("hi")?;
/// assert_eq!(encoder.into_inner(), b"\xac\x02\x02hi");
/// # Ok::<(), packline::Error>(())
/// ```
pub struct IoEncoder<W> {
    writer: W,
    config: Config,
    scratch: Scratch,
    is_torn: bool,
}

impl<W: Write> IoEncoder<W> {
    /// Writes to `writer`, with the default limits.
    pub fn new(writer: W) -> Self {
        Self { writer, config: Config::new(), scratch: Scratch::default(), is_torn: false }
    }

    /// Sets the limits.
    #[must_use]
    pub fn with_config(self, config: Config) -> Self {
        Self { config, ..self }
    }

    /// Writes one value. If that fails when a part of it may be written, all later writes fail with
    /// [`ErrorKind::Poisoned`](crate::ErrorKind::Poisoned), since a reader would misread them.
    pub fn write<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        if self.is_torn {
            return Err(Error::poisoned());
        }
        let written = write_value(
            value,
            &mut self.writer,
            &self.config,
            &mut self.scratch,
            &mut self.is_torn,
        );
        self.scratch.release_if_large();
        if written? { Ok(()) } else { Err(super::no_bytes()) }
    }

    /// Flushes the writer.
    pub fn flush(&mut self) -> Result<()> {
        Ok(self.writer.flush()?)
    }

    inner_accessors!(writer: W);
}

impl<W: fmt::Debug> fmt::Debug for IoEncoder<W> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("IoEncoder").field("writer", &self.writer).finish_non_exhaustive()
    }
}
