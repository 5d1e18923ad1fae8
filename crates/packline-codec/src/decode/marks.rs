//! Where the fields of a struct were found while it was skipped, so that nobody has to look again.

/// Takes note of fields.
pub trait Mark {
    /// The field at `index` has a value, which starts at `position`.
    fn mark(&mut self, index: usize, position: usize);
}

impl Mark for () {
    #[inline]
    fn mark(&mut self, _: usize, _: usize) {}
}

/// The first fields of one struct. Once inlined, only those that are asked for cost anything.
#[derive(Clone, Copy, Default)]
pub(crate) struct Marks {
    /// A bit for each position that holds.
    known: u32,
    positions: [usize; u32::BITS as usize],
}

impl Marks {
    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<usize> {
        self.positions.get(index).copied().filter(|_| self.known & 1 << index != 0)
    }

    #[inline]
    pub(crate) fn forget(&mut self) {
        self.known = 0;
    }
}

impl Mark for Marks {
    #[inline]
    fn mark(&mut self, index: usize, position: usize) {
        if let Some(place) = self.positions.get_mut(index) {
            *place = position;
            self.known |= 1 << index;
        }
    }
}
