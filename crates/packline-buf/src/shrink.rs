//! Giving back the memory that a large frame took in a buffer of `Framed`, which never shrinks.

use bytes::BytesMut;

/// A buffer that has grown for a frame above this length is replaced afterwards.
pub(crate) const LARGE_FRAME: usize = 512 << 10;
/// What `Framed` starts with.
const SMALL_CAPACITY: usize = 8 << 10;

/// What a codec knows of the buffer that it writes to.
#[derive(Default)]
pub(crate) struct WriteBuffer {
    has_grown: bool,
}

impl WriteBuffer {
    /// Call it after adding a frame of `len` bytes to `output`.
    #[inline]
    pub(crate) fn note_frame(&mut self, len: usize, output: &mut BytesMut) {
        if len > LARGE_FRAME {
            self.has_grown = true;
        } else if self.has_grown && output.len() <= LARGE_FRAME {
            self.has_grown = false;
            move_to_small_buffer(output);
        }
    }
}

#[cold]
pub(crate) fn move_to_small_buffer(buffer: &mut BytesMut) {
    let mut small = BytesMut::with_capacity(buffer.len().max(SMALL_CAPACITY));
    small.extend_from_slice(buffer);
    *buffer = small;
}
