//! Encoding that leaves large `Bytes` where they are.

use alloc::{collections::VecDeque, vec::Vec};
use bytes::{Buf, BufMut, Bytes, BytesMut};
use packline_codec::__backend::Sealed;
use packline_codec::{Config, Error, Result, Serialize, Sink};
use packline_wire::{Store, Writer, varint};

/// Below this, copying costs less than one more slice in a vectored write.
const LARGE: usize = 1 << 10;

/// Encodes `value` without copying its `Bytes` fields of 1 KiB or more, for a vectored write.
///
/// ```
/// use packline::buf::bytes::{Buf, Bytes};
///
/// let body = Bytes::from(vec![0; 4096]);
/// let mut chunks = packline::buf::encode_chunks(&(7u8, body.clone()))?;
/// assert_eq!(chunks.chunk(), [7, 0x80, 0x20]);
/// chunks.advance(3);
/// assert_eq!(chunks.chunk().as_ptr(), body.as_ptr());
/// # Ok::<(), packline::Error>(())
/// ```
pub fn encode_chunks<T: Serialize + ?Sized>(value: &T) -> Result<Chunks> {
    encode_chunks_with(value, &Config::new())
}

/// [`encode_chunks`] with these limits.
pub fn encode_chunks_with<T: Serialize + ?Sized>(value: &T, config: &Config) -> Result<Chunks> {
    let mut copied = Vec::new();
    let mut store = Store::vec(&mut copied);
    let sink = Splicer { writer: Writer::new(&mut store), splices: Vec::new(), spliced_len: 0 };
    let Splicer { writer, splices, spliced_len } = config.encode_to_sink(value, sink)?;
    let copied_len = writer.finish().map_err(|_| Error::out_of_memory())?;
    let remaining = copied_len.checked_add(spliced_len).filter(|&len| len < usize::MAX);
    let remaining = remaining.ok_or_else(Error::too_long)?;

    let (mut copied, mut position) = (Bytes::from(copied), 0);
    let mut pieces = VecDeque::with_capacity(2 * splices.len() + 1);
    for Splice { start, bytes } in splices {
        let before = copied.split_to(start - position);
        position = start + bytes.len();
        pieces.extend([before, bytes]);
    }
    pieces.push_back(copied);
    pieces.retain(|piece| !piece.is_empty());
    Ok(Chunks { pieces, remaining })
}

/// An encoding in pieces, from [`encode_chunks`]. Read it as a `Buf`.
#[derive(Clone, Debug)]
pub struct Chunks {
    /// None is empty.
    pieces: VecDeque<Bytes>,
    remaining: usize,
}

impl Buf for Chunks {
    fn remaining(&self) -> usize {
        self.remaining
    }

    fn chunk(&self) -> &[u8] {
        self.pieces.front().map_or(&[], |piece| piece)
    }

    #[cfg(feature = "std")]
    fn chunks_vectored<'a>(&'a self, slices: &mut [std::io::IoSlice<'a>]) -> usize {
        for (slice, piece) in slices.iter_mut().zip(&self.pieces) {
            *slice = std::io::IoSlice::new(piece);
        }
        slices.len().min(self.pieces.len())
    }

    fn advance(&mut self, mut len: usize) {
        self.remaining = self.remaining.checked_sub(len).expect("cannot advance past the end");
        while let Some(passed) = self.pieces.pop_front_if(|piece| piece.len() <= len) {
            len -= passed.len();
        }
        if let Some(piece) = self.pieces.front_mut() {
            piece.advance(len);
        }
    }

    fn copy_to_bytes(&mut self, len: usize) -> Bytes {
        if let Some(piece) = self.pieces.front().filter(|piece| len <= piece.len()) {
            let shared = piece.slice(..len);
            self.advance(len);
            return shared;
        }
        assert!(len <= self.remaining, "cannot copy past the end");
        let mut copy = BytesMut::with_capacity(len);
        copy.put(self.take(len));
        copy.freeze()
    }
}

struct Splice {
    /// Where the bytes belong in the whole encoding.
    start: usize,
    bytes: Bytes,
}

/// A writer that notes large `Bytes` instead of copying them.
struct Splicer<'a> {
    writer: Writer<'a>,
    splices: Vec<Splice>,
    spliced_len: usize,
}

macro_rules! to_writer {
    ($($method:ident($($argument:ident: $type:ty),*);)*) => {$(
        #[inline(always)]
        fn $method(&mut self, $($argument: $type),*) {
            self.writer.$method($($argument),*);
        }
    )*};
}

impl Sink for Splicer<'_> {
    const SEALED: Sealed = Sealed;

    to_writer! {
        put_bytes(bytes: &[u8]);
        put_const_len(bytes: &[u8]);
        put_counted(count: usize, bytes: &[u8]);
        put_len(len: usize);
    }

    #[inline]
    fn put_varint<const BITS: u32>(&mut self, value: u64) {
        self.writer.put_varint::<BITS>(value);
    }

    #[inline]
    fn position(&self) -> usize {
        self.writer.position().saturating_add(self.spliced_len)
    }

    #[inline]
    fn put_shared(&mut self, bytes: &Bytes) {
        if bytes.len() < LARGE {
            return self.put_bytes(bytes);
        }
        self.splices.push(Splice { start: self.position(), bytes: bytes.clone() });
        self.spliced_len = self.spliced_len.saturating_add(bytes.len());
    }

    #[inline]
    fn open_body(&mut self) -> usize {
        self.writer.open_body();
        self.position()
    }

    #[inline]
    fn close_body(&mut self, start: usize) {
        let len = self.position() - start;
        let extra = varint::len(len as u64) - 1;
        let mut written = len;
        for splice in self.splices.iter_mut().rev().take_while(|splice| splice.start >= start) {
            written = written.saturating_sub(splice.bytes.len());
            splice.start = splice.start.saturating_add(extra);
        }
        self.writer.close_body(written, len);
    }
}
