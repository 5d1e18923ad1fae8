use crate::decode::{ChunkProvider, ChunkSource, may_be_empty, read_chunked};
use crate::{Config, Decoder, DeserializeOwned, Error, Result, Source};
use std::io::{self, BufRead};

/// Decodes one value from `reader`, and consumes nothing after it.
///
/// ```
/// let mut input = &b"\x02hi, and more"[..];
/// assert_eq!(packline::decode_from::<String>(&mut input)?, "hi");
/// assert_eq!(input, b", and more");
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn decode_from<T: DeserializeOwned>(reader: impl BufRead) -> Result<T> {
    Config::new().decode_from(reader)
}

impl Config {
    /// [`decode_from`] with these settings.
    #[inline]
    pub fn decode_from<T: DeserializeOwned>(&self, reader: impl BufRead) -> Result<T> {
        read_chunked(&mut Buffered(reader), self, may_be_empty::<T>(), &mut 0, |decoder| {
            decoder.read_as::<T, false>()
        })
    }

    #[doc(hidden)]
    pub fn read_stream<R>(
        &self,
        reader: impl BufRead,
        read: impl FnOnce(&mut Decoder<ChunkSource<'_>>) -> Result<R>,
    ) -> Result<R> {
        read_chunked(&mut Buffered(reader), self, false, &mut 0, read)
    }
}

#[derive(Debug)]
struct Buffered<R>(R);

impl<R: BufRead> ChunkProvider for Buffered<R> {
    #[inline]
    fn next_chunk(&mut self, consumed: usize, _: usize) -> Result<&[u8]> {
        self.0.consume(consumed);
        loop {
            match self.0.fill_buf() {
                Ok([]) => return Ok(&[]),
                Ok(_) => break,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        }
        // The borrow checker lets no chunk out of that loop. Asking again reads nothing new.
        Ok(self.0.fill_buf()?)
    }

    #[inline]
    fn consume(&mut self, consumed: usize) {
        self.0.consume(consumed);
    }
}

/// Reads values one after another, and tells a clean end from a cut.
///
/// ```
/// let mut decoder = packline::IoDecoder::new(&b"\x01a\x02bc"[..]);
/// let mut words = Vec::new();
/// while let Some(word) = decoder.read::<String>()? {
///     words.push(word);
/// }
/// assert_eq!(words, ["a", "bc"]);
/// # Ok::<(), packline::Error>(())
/// ```
#[derive(Debug)]
pub struct IoDecoder<R> {
    reader: R,
    config: Config,
    position: u64,
    is_torn: bool,
}

impl<R: BufRead> IoDecoder<R> {
    /// Reads from `reader`, with the default settings.
    pub fn new(reader: R) -> Self {
        Self { reader, config: Config::new(), position: 0, is_torn: false }
    }

    /// Sets the limits, which hold for each value by itself.
    #[must_use]
    pub fn with_config(self, config: Config) -> Self {
        Self { config, ..self }
    }

    /// The next value, or `None` if the input ends before its first byte.
    ///
    /// Offsets count from the start of the stream. After an error inside a value, all later reads
    /// fail with [`ErrorKind::Poisoned`](crate::ErrorKind::Poisoned).
    pub fn read<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        self.next(|decoder| decoder.read_as::<T, false>())
    }

    /// As [`read`](Self::read), reusing the allocations of `value`. False at a clean end.
    pub fn read_in_place<T: DeserializeOwned>(&mut self, value: &mut T) -> Result<bool> {
        self.next(|decoder| decoder.read_over::<T, false>(value)).map(|read| read.is_some())
    }

    #[inline]
    fn next<T>(
        &mut self,
        read: impl FnOnce(&mut Decoder<ChunkSource<'_>>) -> Result<T>,
    ) -> Result<Option<T>> {
        if self.is_torn {
            return Err(Error::poisoned());
        }
        self.is_torn = true;
        let start = self.position;
        let mut len = 0;
        let outcome = read_chunked(
            &mut Buffered(&mut self.reader),
            &self.config,
            false,
            &mut len,
            |decoder| {
                if decoder.source.window().rest().is_empty() {
                    return Ok(None);
                }
                let value = read(decoder)?;
                if decoder.position() == 0 {
                    return Err(super::no_bytes().at(0));
                }
                Ok(Some(value))
            },
        );
        self.position += len as u64;
        self.is_torn = outcome.is_err() && len > 0;
        outcome.map_err(|error| error.shifted(start))
    }

    /// The bytes consumed so far.
    pub fn position(&self) -> u64 {
        self.position
    }

    inner_accessors!(reader: R);
}
