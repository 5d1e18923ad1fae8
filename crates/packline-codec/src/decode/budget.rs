use super::{Decoder, Source};
use crate::Config;
use crate::limits::Limits;
use crate::stack::{self, Stack};

/// What is left of a decoder's limits at some place in a value, to start again from there.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub(crate) limits: Limits,
    #[cfg(feature = "alloc")]
    memory: super::memory::Memory,
    stack: usize,
}

impl Budget {
    #[inline]
    pub(crate) fn of(config: &Config) -> Self {
        Self {
            limits: Limits::new(config),
            #[cfg(feature = "alloc")]
            memory: super::memory::Memory::new(config),
            stack: stack::allowance(config.max_depth()),
        }
    }

    /// A lenient decoder over `source`.
    #[inline]
    pub fn decoder<S>(self, source: S) -> Decoder<S> {
        self.decoder_with(source, Stack::new(self.stack, self.limits.levels))
    }

    #[inline]
    pub(super) fn decoder_with<S>(self, source: S, stack: Stack<1>) -> Decoder<S> {
        Decoder {
            source,
            limits: self.limits,
            #[cfg(feature = "alloc")]
            memory: self.memory,
            stack,
            body_end: usize::MAX,
            canonical: false,
            is_seeking: false,
            has_unreported_fault: false,
        }
    }
}

#[doc(hidden)]
impl<S> Decoder<S> {
    /// Goes on with what `budget` has left of the limits.
    #[cfg(feature = "columns")]
    #[inline]
    pub fn set_budget(&mut self, budget: Budget) {
        (self.limits, self.memory) = (budget.limits, budget.memory);
    }

    #[inline]
    pub fn budget(&self) -> Budget {
        Budget {
            limits: self.limits,
            #[cfg(feature = "alloc")]
            memory: self.memory,
            stack: self.stack.left(),
        }
    }
}

#[doc(hidden)]
impl<'de, S: Source<'de>> Decoder<S> {
    #[inline(always)]
    pub fn new(source: S, config: &Config) -> Self {
        Self { canonical: config.is_canonical(), ..Budget::of(config).decoder(source) }
    }
}
