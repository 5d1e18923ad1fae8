//! Sorting entries by the bytes of their keys, with no memory to keep those in.

use crate::{Encoder, Result, Sealed, Serialize, Sink};
use core::cmp::Ordering;
use packline_wire::varint;

/// How many entries one pass over the collection puts in order.
const PER_PASS: usize = 16;

struct Ranked<'a, K, V> {
    /// The first bytes of the key, which decide most comparisons.
    prefix: u64,
    /// Its place in the collection, which orders equal keys.
    index: usize,
    entry: (&'a K, &'a V),
}

/// Gives `visit` each of `entries` in the order of the encoded keys, and whether its key has the bytes
/// of the one before.
pub(super) fn for_each_by_key<'a, K: Serialize + 'a, V: 'a, S: Sink, I>(
    encoder: &mut Encoder<S>,
    entries: impl Fn() -> I,
    mut visit: impl FnMut(&mut Encoder<S>, (&'a K, &'a V), bool) -> Result<()>,
) -> Result<()>
where
    I: Iterator<Item = (&'a K, &'a V)>,
{
    let mut last = None::<Ranked<'a, K, V>>;
    loop {
        // The lowest entries above `last`, in order.
        let mut lowest = [const { None::<Ranked<'a, K, V>> }; PER_PASS];
        for (index, entry) in entries().enumerate() {
            let new = Ranked { prefix: excerpt(encoder, entry.0, 0).bits(), index, entry };
            let is_below = |other: &Ranked<'a, K, V>| {
                compare_keys(encoder, other, &new).then(other.index.cmp(&index)).is_lt()
            };
            if last.as_ref().is_none_or(is_below) {
                let place = lowest.partition_point(|other| other.as_ref().is_some_and(is_below));
                if place < PER_PASS {
                    lowest[place..].rotate_right(1);
                    lowest[place] = Some(new);
                }
            }
        }
        for next in lowest {
            let Some(next) = next else { return Ok(()) };
            let is_repeat = last.is_some_and(|last| compare_keys(encoder, &last, &next).is_eq());
            visit(encoder, next.entry, is_repeat)?;
            last = Some(next);
        }
    }
}

/// No key's bytes are the start of another's, so the first difference decides.
fn compare_keys<K: Serialize, V, S: Sink>(
    encoder: &Encoder<S>,
    left: &Ranked<'_, K, V>,
    right: &Ranked<'_, K, V>,
) -> Ordering {
    let (mut order, mut offset) = (left.prefix.cmp(&right.prefix), 0);
    while order.is_eq() {
        offset += size_of::<u64>();
        let [left, right] = [left, right].map(|side| excerpt(encoder, side.entry.0, offset));
        if left.position.max(right.position) <= offset {
            break;
        }
        order = left.bits().cmp(&right.bits());
    }
    order
}

fn excerpt<K: Serialize, S: Sink>(encoder: &Encoder<S>, key: &K, offset: usize) -> Excerpt {
    let mut trial = encoder.with_sink(Excerpt { offset, ..Excerpt::default() });
    // A key that cannot be encoded fails again when it is written, where its path is known.
    let _ = trial.write(key);
    trial.sink
}

/// A sink that keeps only the eight bytes at `offset`, with zeros after the end.
#[derive(Default)]
struct Excerpt {
    offset: usize,
    bytes: [u8; 8],
    position: usize,
    /// The open bodies. A body is only measured at first, since its length comes before it.
    measuring: usize,
    measured: Option<usize>,
}

impl Excerpt {
    fn bits(&self) -> u64 {
        u64::from_be_bytes(self.bytes)
    }
}

impl Sink for Excerpt {
    const SEALED: Sealed = Sealed;
    const REPEATS_BODIES: bool = true;

    fn position(&self) -> usize {
        self.position
    }

    fn put_bytes(&mut self, bytes: &[u8]) {
        if self.measuring == 0 {
            let kept = self.bytes.iter_mut().skip(self.position.saturating_sub(self.offset));
            let given = bytes.iter().skip(self.offset.saturating_sub(self.position));
            kept.zip(given).for_each(|(kept, given)| *kept = *given);
        }
        self.position = self.position.saturating_add(bytes.len());
    }

    fn open_body(&mut self) -> usize {
        self.measuring += 1;
        self.position
    }

    fn close_body(&mut self, start: usize) {
        let len = self.position - start;
        self.measuring -= 1;
        if self.measuring == 0 {
            (self.position, self.measured) = (start, Some(len));
        }
        self.put_bytes(&varint::Encoded::new(len as u128));
    }

    fn body_to_repeat(&mut self) -> Option<usize> {
        self.measured.take()
    }
}
