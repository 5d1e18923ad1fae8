//! Buffers that are kept from one block to the next.

use packline_codec::{Error, Result};

/// Gives `buffer` this length, with any bytes.
pub(crate) fn resize(buffer: &mut Vec<u8>, len: usize) -> Result<()> {
    release_spare(buffer, len);
    buffer.try_reserve(len.saturating_sub(buffer.len())).map_err(|_| Error::out_of_memory())?;
    buffer.resize(len, 0);
    Ok(())
}

/// Shortens a buffer that is far larger than `needed`, so that one large record costs no memory for good.
pub(crate) fn release_spare(buffer: &mut Vec<u8>, needed: usize) {
    if buffer.capacity() / 4 > needed.max(1 << 18) {
        buffer.truncate(needed);
        buffer.shrink_to(needed);
    }
}
