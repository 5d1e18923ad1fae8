//! The bytes that each field takes in the file.

use super::columns::{FieldSize, Owners};
use crate::compression::{Compression, Compressor};
use crate::directory::Directory;
use packline_codec::Result;
use std::collections::BTreeMap;
use std::ops::Range;

/// Shares a body of `body_len` bytes out among the fields of its `batch`, whose layout starts at `base`.
pub(super) fn stored_sizes(
    (batch, base): (&[u8], usize),
    directory: Option<&Directory>,
    (compression, body_len): (Compression, u64),
    owners: &Owners,
    sizes: &mut [FieldSize],
) -> Result<()> {
    let whole = Directory::default();
    let directory = directory.unwrap_or(&whole);
    let mut compressor = Compressor::new(compression, 1)?;
    let mut share = |stored_len: u64,
                     places: &mut dyn Iterator<Item = Range<usize>>|
     -> Result<()> {
        let mut fields = BTreeMap::<usize, Vec<u8>>::new();
        for place in places.filter(|place| place.end > base) {
            let (start, mut end) = (place.start.saturating_sub(base), place.end - base);
            for (&offset, &field) in owners.range(..end).rev() {
                let from = offset.max(start);
                fields.entry(field).or_default().extend(&batch[base + from..base + end]);
                if from == start {
                    break;
                }
                end = from;
            }
        }
        // Fields that were compressed together share by what each would take alone.
        let (mut weights, is_shared) = (Vec::new(), fields.len() > 1);
        for (field, bytes) in fields {
            let mut alone = Vec::new();
            if is_shared {
                compressor.append((&bytes, &[]), false, &mut alone)?;
            }
            weights.push((field, alone.len().max(1) as u128));
        }
        let (mut left, mut weight_left) = (stored_len, weights.iter().map(|it| it.1).sum::<u128>());
        for (field, weight) in weights {
            let len = (u128::from(left) * weight / weight_left) as u64;
            sizes[field].stored_len += len;
            (left, weight_left) = (left - len, weight_left - weight);
        }
        Ok(())
    };
    let mut rest = body_len;
    for part in &directory.parts {
        rest -= part.stored.len() as u64;
        share(part.stored.len() as u64, &mut directory.holes[part.holes.clone()].iter().cloned())?;
    }
    share(rest, &mut directory.gaps(batch.len()))
}
