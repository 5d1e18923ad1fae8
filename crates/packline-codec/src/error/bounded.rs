//! The list behind an error's path and text: a `Vec` with `alloc`, else a short array.

/// Holds any number of items with `alloc`, and the first `N` without.
pub(super) struct Bounded<T, const N: usize> {
    #[cfg(feature = "alloc")]
    items: alloc::vec::Vec<T>,
    #[cfg(not(feature = "alloc"))]
    items: [T; N],
    #[cfg(not(feature = "alloc"))]
    len: u8,
    dropped_some: bool,
}

impl<T: Copy + Default, const N: usize> Bounded<T, N> {
    pub(super) fn new() -> Self {
        core::cfg_select! {
            feature = "alloc" => Self { items: alloc::vec::Vec::new(), dropped_some: false },
            _ => Self { items: [T::default(); N], len: 0, dropped_some: false },
        }
    }

    /// Adds all of `items` or, from the first time that they do not fit, none.
    pub(super) fn extend(&mut self, items: &[T]) {
        #[cfg(feature = "alloc")]
        self.items.extend_from_slice(items);
        #[cfg(not(feature = "alloc"))]
        match self.items[self.len.into()..].get_mut(..items.len()) {
            Some(room) if !self.dropped_some => {
                room.copy_from_slice(items);
                self.len += items.len() as u8;
            }
            _ => self.dropped_some = true,
        }
    }

    pub(super) fn items(&self) -> &[T] {
        core::cfg_select! {
            feature = "alloc" => &self.items,
            _ => &self.items[..self.len.into()],
        }
    }

    #[cfg(feature = "alloc")]
    pub(super) fn last_mut(&mut self) -> Option<&mut T> {
        self.items.last_mut()
    }

    pub(super) fn dropped_some(&self) -> bool {
        self.dropped_some
    }
}

impl<const N: usize> core::fmt::Write for Bounded<u8, N> {
    fn write_str(&mut self, text: &str) -> core::fmt::Result {
        text.chars().for_each(|letter| self.extend(letter.encode_utf8(&mut [0; 4]).as_bytes()));
        Ok(())
    }
}
