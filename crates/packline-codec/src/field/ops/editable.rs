//! The buffers that elements are changed in, and how a `Vec` takes resized ones.

use crate::Result;
use crate::Sealed;
use crate::decode::Body;
#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::ops::Range;

/// The bytes that [`update_each`](crate::field::update_each) works on: a slice, an array or a `Vec`.
pub trait Editable: AsMut<[u8]> {
    #[doc(hidden)]
    type Resizing: Resizing;
    #[doc(hidden)]
    const SEALED: Sealed;

    /// Puts the resized elements in. `find_bodies` shows the bodies around them.
    #[doc(hidden)]
    #[inline]
    fn apply(
        &mut self,
        _: Self::Resizing,
        _find_bodies: impl FnOnce(&[u8], &mut dyn FnMut(Body)) -> Result<()>,
    ) -> Result<()> {
        Ok(())
    }
}

/// Where resized elements wait. Bytes of a fixed length have `()`.
pub trait Resizing: Default {
    /// The current element, if it has moved here.
    #[inline]
    fn moved(&mut self) -> Option<&mut [u8]> {
        None
    }

    /// Ends the element that was at `old` in `payload`.
    #[inline]
    fn finish_element(&mut self, _payload: &[u8], _old: Range<usize>) -> Result<()> {
        Ok(())
    }
}

impl Resizing for () {}

impl Editable for [u8] {
    type Resizing = ();
    const SEALED: Sealed = Sealed;
}

impl<const N: usize> Editable for [u8; N] {
    type Resizing = ();
    const SEALED: Sealed = Sealed;
}

/// The payload is rebuilt beside the old one, so that many resized elements cost one pass.
#[cfg(feature = "alloc")]
#[derive(Default)]
pub struct Rebuilt {
    pub(super) element: Vec<u8>,
    pub(super) has_element: bool,
    /// What takes the place of `replaced`, from the first resized element to the last.
    output: Vec<u8>,
    replaced: Option<Range<usize>>,
}

#[cfg(feature = "alloc")]
impl Resizing for Rebuilt {
    #[inline]
    fn moved(&mut self) -> Option<&mut [u8]> {
        self.has_element.then_some(&mut self.element)
    }

    #[inline]
    fn finish_element(&mut self, payload: &[u8], old: Range<usize>) -> Result<()> {
        if core::mem::take(&mut self.has_element) {
            let replaced = self.replaced.get_or_insert(old.start..old.start);
            let between = &payload[replaced.end..old.start];
            self.output
                .try_reserve(between.len() + self.element.len())
                .map_err(|_| crate::Error::out_of_memory())?;
            self.output.extend_from_slice(between);
            self.output.extend_from_slice(&self.element);
            replaced.end = old.end;
        }
        Ok(())
    }
}

#[cfg(feature = "alloc")]
impl Editable for Vec<u8> {
    type Resizing = Rebuilt;
    const SEALED: Sealed = Sealed;

    #[inline]
    fn apply(
        &mut self,
        rebuilt: Rebuilt,
        find_bodies: impl FnOnce(&[u8], &mut dyn FnMut(Body)) -> Result<()>,
    ) -> Result<()> {
        let Some(replaced) = rebuilt.replaced else { return Ok(()) };
        let mut bodies = Vec::new();
        find_bodies(self, &mut |body| bodies.push(body))?;
        super::splice::splice(self, replaced, &rebuilt.output, &bodies)
    }
}
