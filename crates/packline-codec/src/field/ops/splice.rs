//! Putting bytes of another length into a payload.

use crate::decode::Body;
use crate::{Error, Result};
use alloc::vec::Vec;
use core::ops::Range;
use packline_wire::varint;

/// Puts `new` in the place of `old`, which lies in `bodies`, outermost first, and updates
/// their lengths.
pub(super) fn splice(
    bytes: &mut Vec<u8>,
    old: Range<usize>,
    new: &[u8],
    bodies: &[Body],
) -> Result<()> {
    fn put(bytes: &mut Vec<u8>, old: Range<usize>, new: &[u8]) {
        let (end, new_end, len) =
            (bytes.len(), old.start + new.len(), bytes.len() - old.len() + new.len());
        bytes.resize(len.max(end), 0);
        if new_end != old.end {
            bytes.copy_within(old.end..end, new_end);
        }
        bytes[old.start..new_end].copy_from_slice(new);
        bytes.truncate(len);
    }

    let before = bytes.len();
    if new.len() > old.len() {
        // With the room reserved, nothing can fail half way.
        let most = new.len() - old.len() + bodies.len() * varint::max_len(64);
        bytes.try_reserve(most).map_err(|_| Error::out_of_memory())?;
    }
    put(bytes, old, new);
    for body in bodies.iter().rev() {
        if bytes.len() != before {
            let len = body.end - body.start + bytes.len() - before;
            put(bytes, body.header..body.start, &varint::Encoded::new(len as u128));
        }
    }
    Ok(())
}
