//! Decoding from any `Buf`.

use bytes::{Buf, Bytes};
use packline_codec::__backend::{ChunkProvider, SliceSource, may_be_empty, read_chunked};
use packline_codec::{Config, Decoder, Deserialize, DeserializeOwned, Result};

/// Decodes one value from `buffer`, and leaves the rest. After an error, some input may be consumed.
///
/// A `Bytes` field that lies in one chunk shares it, if the buffer is made of `Bytes` or `BytesMut`.
///
/// ```
/// use packline::buf::bytes::Buf;
///
/// let mut pieces = [0xac][..].chain(&[0x02, 9][..]);
/// assert_eq!(packline::buf::decode::<u16>(&mut pieces)?, 300);
/// assert_eq!(pieces.remaining(), 1);
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn decode<T: DeserializeOwned>(buffer: &mut (impl Buf + ?Sized)) -> Result<T> {
    decode_with(buffer, &Config::new())
}

/// [`decode`] with these settings.
#[inline(always)]
pub fn decode_with<T: DeserializeOwned>(
    buffer: &mut (impl Buf + ?Sized),
    config: &Config,
) -> Result<T> {
    read_chunked(&mut Pieces(buffer), config, may_be_empty::<T>(), &mut 0, |decoder| {
        decoder.read_as::<T, false>()
    })
}

/// Decodes a value that takes up all of `input`. Its `Bytes` fields share `input`, and it may borrow.
///
/// ```
/// use packline::buf::bytes::Bytes;
///
/// let input = Bytes::from(vec![7, 2, 0xaa, 0xbb]);
/// let (_id, body): (u8, Bytes) = packline::buf::decode_bytes(&input)?;
/// assert_eq!(body.as_ptr(), input[2..].as_ptr());
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn decode_bytes<'de, T: Deserialize<'de>>(input: &'de Bytes) -> Result<T> {
    decode_bytes_with(input, &Config::new())
}

/// [`decode_bytes`] with these settings.
#[inline(always)]
pub fn decode_bytes_with<'de, T: Deserialize<'de>>(
    input: &'de Bytes,
    config: &Config,
) -> Result<T> {
    Decoder::new(SliceSource::shared(input, config), config).read_exactly_one()
}

struct Pieces<'a, B: ?Sized>(&'a mut B);

impl<B: Buf + ?Sized> Pieces<'_, B> {
    /// The bytes that both `chunk` and `remaining` vouch for. The methods of a `Buf` that lies in
    /// either may panic or never return when they are asked for more.
    #[inline]
    fn sure_chunk(&self) -> &[u8] {
        let chunk = self.0.chunk();
        &chunk[..chunk.len().min(self.0.remaining())]
    }
}

impl<B: Buf + ?Sized> ChunkProvider for Pieces<'_, B> {
    #[inline]
    fn next_chunk(&mut self, consumed: usize, _: usize) -> Result<&[u8]> {
        self.consume(consumed);
        Ok(self.sure_chunk())
    }

    #[inline]
    fn consume(&mut self, consumed: usize) {
        if consumed > 0 {
            self.0.advance(consumed);
        }
    }

    fn share(&mut self, len: usize) -> Option<Bytes> {
        (len <= self.sure_chunk().len()).then(|| self.0.copy_to_bytes(len))
    }
}
