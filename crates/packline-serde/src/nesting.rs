//! Depth, where serde hides the pointers.
//!
//! A recursive type must pass through a collection, an `Option` or an enum at every level.
//! Collections count as they do for derived types. The other two each get `max_depth` for themselves,
//! so that an enum holding a `Vec` is one level, as it is for the derive.

use packline_codec::__backend::too_deep;
use packline_codec::Result;

/// The `Option`s and the enums that may still be entered, in one register.
#[derive(Clone, Copy)]
pub(crate) struct Nesting(u64);

impl Nesting {
    #[inline]
    pub(crate) fn new(levels: usize) -> Self {
        // The innermost value may be one more of each without a pointer.
        let levels = u64::from(u32::try_from(levels).unwrap_or(u32::MAX).saturating_add(1));
        Self(levels << 32 | levels)
    }

    #[inline]
    pub(crate) fn in_option(self) -> Result<Self> {
        if self.0 as u32 == 0 { Err(too_deep()) } else { Ok(Self(self.0 - 1)) }
    }

    #[inline]
    pub(crate) fn in_enum(self) -> Result<Self> {
        self.0.checked_sub(1 << 32).map(Self).ok_or_else(too_deep)
    }
}
