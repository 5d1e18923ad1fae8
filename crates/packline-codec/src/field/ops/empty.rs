//! Keeping an updated payload within `max_empty_elements`.
//!
//! That limit is on the whole payload, and an update sees only the way to its value. So when a new
//! value has more empty elements than the old one, which is rare, the rest is counted too.

use super::follow::seeking;
use crate::Result;
use crate::decode::Budget;
use crate::field::traits::{Locate, Reads, non_borrowing};
use crate::limits::Limits;

/// The empty elements that a payload may still gain.
pub(super) struct EmptyRoom {
    budget: Budget,
    skip_payload: fn(&[u8], Budget) -> Result<Limits>,
    /// The limits at the end of the payload, once it has been skipped.
    left: Option<Limits>,
}

impl EmptyRoom {
    /// For a payload that `P` starts at.
    #[inline]
    pub(super) fn new<'de, P: Locate<'de, Codec: Reads<'de, P::Target>>>(budget: Budget) -> Self {
        let skip_payload = |payload: &[u8], budget| {
            let mut decoder = seeking(non_borrowing(payload), budget);
            if !P::skip_root(&mut decoder)? {
                P::Codec::skip(&mut decoder, P::FIXED)?;
            }
            Ok(decoder.limits)
        };
        Self { budget, skip_payload, left: None }
    }

    /// Refuses `more` empty elements unless `payload` has room for them.
    #[inline]
    pub(super) fn take(&mut self, more: usize, payload: &[u8]) -> Result<()> {
        if more == 0 { Ok(()) } else { self.take_some(more, payload) }
    }

    #[cold]
    fn take_some(&mut self, more: usize, payload: &[u8]) -> Result<()> {
        let left = match &mut self.left {
            Some(left) => left,
            none => none.insert((self.skip_payload)(payload, self.budget)?),
        };
        left.count_empty(more)
    }
}
