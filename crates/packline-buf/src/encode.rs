//! Encoding to any `BufMut`.

use alloc::vec::Vec;
use bytes::{BufMut, BytesMut};
use packline_codec::{Config, Error, Result, Serialize};
use packline_wire::{Scratch, same_type, write_buf};

/// Whether the next chunk of a `B` is spare capacity. The writer's wide stores run past the value,
/// and in any other buffer the caller may have data there.
#[inline]
fn has_spare_capacity<B: ?Sized>(_: &B) -> bool {
    same_type::<B, BytesMut>()
        || same_type::<B, &mut BytesMut>()
        || same_type::<B, Vec<u8>>()
        || same_type::<B, &mut Vec<u8>>()
}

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
    if !has_spare_capacity(buffer) {
        return encode_by_copy(value, buffer, config);
    }
    write_buf(
        buffer,
        #[inline(always)]
        |sink| config.encode_to_sink(value, sink),
    )?
    .map_err(|_| Error::out_of_memory())
}

fn encode_by_copy<T: Serialize + ?Sized>(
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
