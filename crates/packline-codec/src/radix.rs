//! Sorting the entries of a map by the bytes of their keys, with few comparisons.
//!
//! The entries stay where they are. Each gets a `Rank`, and those are sorted by four bytes of the keys
//! at a time, passing over the bytes that all keys share.

use core::cmp::Ordering;

/// Keys that are in the order of their bytes.
pub(crate) trait Bytes {
    /// Eight bytes of a key from `offset` on, big-endian, with zeros past its end.
    fn window(&self, index: usize, offset: usize) -> u64;
    fn compare(&self, left: usize, right: usize) -> Ordering;
}

/// An entry's index, below four bytes of its key.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank(u64);

impl Rank {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as u32 as usize
    }

    #[inline]
    fn digits(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

/// The most entries that a `Rank` can tell apart.
const MOST_ENTRIES: usize = u32::MAX as usize;
/// Up to this many keys are simply compared.
const FEW: usize = 3;
/// From this many keys on, counting digits is faster than comparing them.
const MANY: usize = 192;
/// Keys that are still tied after this many rounds are compared, which bounds the recursion.
const MOST_ROUNDS: usize = 16;

/// Sorts `room.len() / 2` keys, equal ones by index. Gives their ranks, and whether any two are equal.
pub(crate) fn sort<'a>(keys: &impl Bytes, room: &'a mut [Rank]) -> (&'a mut [Rank], bool) {
    let (ranks, spare) = room.split_at_mut(room.len() / 2);
    ranks.iter_mut().zip(0..).for_each(|(rank, index)| *rank = Rank(index));
    let has_equal = sort_from(keys, ranks, spare, 0, MOST_ROUNDS);
    (ranks, has_equal)
}

/// Sorts `ranks`, whose keys agree before `offset`. Gives whether any two are equal.
fn sort_from(
    keys: &impl Bytes,
    ranks: &mut [Rank],
    spare: &mut [Rank],
    offset: usize,
    rounds: usize,
) -> bool {
    if ranks.len() <= FEW || rounds == 0 {
        let compare = |left: &Rank, right: &Rank| keys.compare(left.index(), right.index());
        ranks.sort_unstable_by(|left, right| {
            compare(left, right).then(left.index().cmp(&right.index()))
        });
        return ranks.windows(2).any(|pair| compare(&pair[0], &pair[1]).is_eq());
    }
    let spare = &mut spare[..ranks.len()];
    let (first, mut varying) = (keys.window(ranks[0].index(), offset), 0);
    for (rank, window) in ranks.iter().zip(&mut *spare) {
        window.0 = keys.window(rank.index(), offset);
        varying |= window.0 ^ first;
    }
    if varying == 0 {
        return sort_from(keys, ranks, spare, offset + 8, rounds - 1);
    }
    let shared = (varying.leading_zeros() / 8).min(4);
    sort_by_digits(ranks, spare, 8 * shared, (varying << (8 * shared) >> 32) as u32);

    let (mut has_equal, mut rest) = (false, ranks);
    while let Some(start) = rest.windows(2).position(|pair| pair[0].digits() == pair[1].digits()) {
        let digits = rest[start].digits();
        let len = rest[start..].iter().take_while(|rank| rank.digits() == digits).count();
        let ties;
        (ties, rest) = rest[start..].split_at_mut(len);
        has_equal |= sort_from(keys, ties, spare, offset + shared as usize + 4, rounds - 1);
    }
    has_equal
}

/// Gives each of `ranks` the digits that follow the first `shift` bits of its window, and sorts them by
/// those. They differ only in the bits of `varying`. The windows are lost.
fn sort_by_digits(ranks: &mut [Rank], windows: &mut [Rank], shift: u32, varying: u32) {
    for (rank, window) in ranks.iter_mut().zip(&*windows) {
        rank.0 = (window.0 << shift) >> 32 << 32 | rank.index() as u64;
    }
    if ranks.len() < MANY {
        return ranks.sort_unstable();
    }
    count_and_move(ranks, windows, varying);
}

/// A stable sort by each digit that varies, the last one first.
#[inline(never)]
fn count_and_move(ranks: &mut [Rank], spare: &mut [Rank], varying: u32) {
    let mut counts = [[0u32; 256]; 4];
    for rank in &*ranks {
        for (counts, digit) in counts.iter_mut().zip(rank.digits().to_le_bytes()) {
            counts[usize::from(digit)] += 1;
        }
    }
    let (mut from, mut to, mut is_in_spare) = (ranks, spare, false);
    for (place, next) in counts.iter_mut().enumerate() {
        if varying.to_le_bytes()[place] == 0 {
            continue;
        }
        // Each count becomes the position of the next rank with that digit.
        next.iter_mut().fold(0, |start, count| start + core::mem::replace(count, start));
        for rank in &*from {
            let next = &mut next[usize::from((rank.digits() >> (8 * place)) as u8)];
            to[*next as usize] = *rank;
            *next += 1;
        }
        (from, to, is_in_spare) = (to, from, !is_in_spare);
    }
    if is_in_spare {
        to.copy_from_slice(from);
    }
}

/// Runs `work` with the room that `sort` needs for `count` keys. `None` if there is no memory for it.
#[inline]
pub(crate) fn with_room<R>(count: usize, work: impl FnOnce(&mut [Rank]) -> R) -> Option<R> {
    const ON_STACK: usize = 32;
    let (mut stack, mut heap) = ([Rank(0); ON_STACK], alloc::vec::Vec::new());
    if count > ON_STACK / 2 {
        heap.try_reserve_exact(count.checked_mul(2).filter(|_| count <= MOST_ENTRIES)?).ok()?;
        heap.resize(2 * count, Rank(0));
    }
    Some(work(if heap.is_empty() { &mut stack[..2 * count] } else { &mut heap }))
}

/// Puts `items` in the order of `ranks`, which are used up.
fn arrange<T>(items: &mut [T], ranks: &mut [Rank]) {
    for start in 0..ranks.len() {
        let mut at = start;
        // Follows one cycle of the permutation, and marks each of its places as done.
        loop {
            let source = core::mem::replace(&mut ranks[at], Rank(at as u64)).index();
            if source == start {
                break;
            }
            items.swap(at, source);
            at = source;
        }
    }
}

/// Sorts `entries` by the number that `ordinal` gives for each, equal ones in their order. It does
/// nothing if they are few, or if there is no memory for it.
#[inline]
pub(crate) fn presort<T>(entries: &mut [T], ordinal: impl Fn(&T) -> u64) {
    struct Numbers<'a, T, F>(&'a [T], F);

    impl<T, F: Fn(&T) -> u64> Bytes for Numbers<'_, T, F> {
        #[inline]
        fn window(&self, index: usize, offset: usize) -> u64 {
            self.1(&self.0[index]).unbounded_shl(8 * offset as u32)
        }

        #[inline]
        fn compare(&self, left: usize, right: usize) -> Ordering {
            self.window(left, 0).cmp(&self.window(right, 0))
        }
    }

    if entries.len() >= MANY && !entries.is_sorted_by_key(&ordinal) {
        with_room(entries.len(), |room| {
            let (ranks, _) = sort(&Numbers(entries, ordinal), room);
            arrange(entries, ranks);
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::vec::Vec;

    impl Bytes for Vec<Vec<u8>> {
        fn window(&self, index: usize, offset: usize) -> u64 {
            let byte = |at| self[index].get(offset + at).copied().unwrap_or(0);
            u64::from_be_bytes(core::array::from_fn(byte))
        }

        fn compare(&self, left: usize, right: usize) -> Ordering {
            self[left].cmp(&self[right])
        }
    }

    fn numbers() -> impl FnMut() -> u64 {
        let mut state = 1u64;
        move || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            state ^ state >> 29
        }
    }

    #[test]
    fn equals_a_stable_sort_of_the_keys() {
        let mut next = numbers();
        for count in [0, 1, 2, 4, 17, MANY - 1, MANY, 700] {
            for (shared, longest, letters) in [(0, 9, 256), (3, 30, 2), (13, 4, 5), (140, 12, 3)] {
                let key = |_| {
                    let own =
                        (0..next() % longest).map(|_| (next() >> 8) % letters).collect::<Vec<_>>();
                    core::iter::repeat_n(7, shared).chain(own).map(|byte| byte as u8).collect()
                };
                let keys: Vec<Vec<u8>> = (0..count).map(key).collect();
                let mut plain: Vec<usize> = (0..count).collect();
                plain.sort_by_key(|&index| &keys[index]);
                let has_equal = plain.windows(2).any(|pair| keys[pair[0]] == keys[pair[1]]);
                let fast = with_room(count, |room| {
                    let (ranks, has_equal) = sort(&keys, room);
                    (ranks.iter().map(|rank| rank.index()).collect(), has_equal)
                });
                assert_eq!(fast, Some((plain, has_equal)));
            }
        }
    }

    #[test]
    fn presorting_equals_a_stable_sort() {
        let mut next = numbers();
        for shift in [0, 20, 40, 58] {
            let mut fast: Vec<_> = (0..1000).map(|index| (next() >> shift, index)).collect();
            let mut plain = fast.clone();
            presort(&mut fast, |entry| entry.0);
            plain.sort_by_key(|entry| entry.0);
            assert_eq!(fast, plain);
        }
    }
}
