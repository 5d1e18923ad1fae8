//! The input cursor of a stream.

use crate::Window;
use crate::reader::Cursor;
use core::{marker::PhantomData, ptr::NonNull};

/// A cursor over the chunk that a provider gave last. Asking the provider for it again before every
/// read would cost more than the read.
pub struct Chunks<'s, S: ?Sized> {
    /// Over nothing, or over a chunk borrowed from the provider, which is then left alone.
    cursor: Cursor,
    provider: NonNull<S>,
    borrow: PhantomData<&'s mut S>,
}

impl<'s, S: ?Sized> Chunks<'s, S> {
    /// Starts without a chunk.
    #[inline]
    pub fn new(provider: &'s mut S) -> Self {
        Self { cursor: Cursor::new(&[], false), provider: provider.into(), borrow: PhantomData }
    }

    /// The unread bytes of the chunk.
    #[inline]
    pub fn window(&mut self) -> Window<'_, '_> {
        // SAFETY: the chunk stays until `release`, which needs the borrow that the window holds.
        unsafe { Window::new(&mut self.cursor) }
    }

    /// The bytes of the chunk that are read.
    #[inline]
    pub fn consumed(&self) -> &[u8] {
        // SAFETY: as in `window`.
        unsafe { self.cursor.consumed() }
    }

    /// Gives up the chunk, to reach the provider.
    #[inline]
    pub fn release(&mut self) -> &mut S {
        self.cursor = Cursor::new(&[], false);
        // SAFETY: we borrow it uniquely for `'s`, and have just ended the only borrow from it.
        unsafe { self.provider.as_mut() }
    }

    /// Goes on to the chunk that `next` gets from the provider. See [`Reader::new`](crate::Reader::new)
    /// for `block_varints`.
    #[inline]
    pub fn load<E>(
        &mut self,
        block_varints: bool,
        next: impl for<'a> FnOnce(&'a mut S) -> Result<&'a [u8], E>,
    ) -> Result<(), E> {
        self.cursor = Cursor::new(next(self.release())?, block_varints);
        Ok(())
    }
}
