//! Encoding to any `BufMut`.

use bytes::BufMut;
use packline_codec::internal::wire::{Scratch, write_buf};
use packline_codec::{Config, Error, Result, Serialize};

/// A buffer that claims this much room is one that grows, such as `BytesMut` and `Vec`.
const GROWABLE: usize = isize::MAX as usize / 4 * 3;

/// Appends the encoding of `value` to `buffer`. After an error, nothing is written.
///
/// ```
/// let mut buffer = packline::buf::bytes::BytesMut::new();
/// packline::buf::encode("hi", &mut buffer)?;
/// assert_eq!(buffer[..], *b"\x02hi");
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn encode<T: Serialize + ?Sized>(value: &T, buffer: &mut (impl BufMut + ?Sized)) -> Result<()> {
    encode_with(value, buffer, &Config::new())
}

/// [`encode`] with these limits.
#[inline(always)]
pub fn encode_with<T: Serialize + ?Sized>(
    value: &T,
    buffer: &mut (impl BufMut + ?Sized),
    config: &Config,
) -> Result<()> {
    // The writer's wide stores run past the value. That is harmless only in spare capacity: after a
    // bounded buffer's position may lie data of the caller's.
    if buffer.remaining_mut() < GROWABLE {
        return encode_bounded(value, buffer, config);
    }
    write_buf(
        buffer,
        #[inline(always)]
        |sink| config.encode_to_sink(value, sink),
    )?
    .map_err(|_| Error::out_of_memory())
}

fn encode_bounded<T: Serialize + ?Sized>(
    value: &T,
    buffer: &mut (impl BufMut + ?Sized),
    config: &Config,
) -> Result<()> {
    let mut scratch = Scratch::default();
    let bytes = scratch.write(None, |sink| config.encode_to_sink(value, sink))?;
    let bytes = bytes.map_err(|_| Error::out_of_memory())?;
    if bytes.len() > buffer.remaining_mut() {
        return Err(Error::buffer_too_small(bytes.len(), buffer.remaining_mut()));
    }
    buffer.put_slice(bytes);
    Ok(())
}
