//! What a `Serialize` impl gives back.

use super::stack::StackUse;

/// What the owner of a value must know of it. For most types it is a constant.
#[derive(Clone, Copy)]
pub(super) enum Written {
    Plain,
    /// It took no bytes.
    Empty,
    /// The owner has yet to write this tag. With no code in its arms, a `match` on the variant becomes
    /// arithmetic, where it would be a jump that mispredicts.
    UnitVariant(u32),
    /// Decoding it takes stack that counts.
    Deep(StackUse),
}

impl Written {
    #[inline]
    pub(super) fn new(stack: StackUse, is_empty: bool) -> Self {
        match stack {
            _ if is_empty => Self::Empty,
            _ if stack.is_none() => Self::Plain,
            _ => Self::Deep(stack),
        }
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        matches!(self, Self::Empty)
    }

    #[inline]
    pub(super) fn stack(self) -> StackUse {
        let Self::Deep(stack) = self else { return StackUse::NONE };
        core::hint::cold_path();
        stack
    }
}
