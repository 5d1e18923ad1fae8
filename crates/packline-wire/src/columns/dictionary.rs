//! Finding the strings that repeat in a column.

use alloc::vec::Vec;

/// Codes are 16 bits, and one value marks a free slot.
const MOST_WORDS: usize = u16::MAX as usize;
/// The probes that a string may take on average. Strings made to collide use them up, and then
/// the column is written without a dictionary, so the time stays linear.
const PROBES_EACH: usize = 2;
/// After this many strings, their repeats show roughly how many words the column has.
const TRIAL: usize = 1024;

#[derive(Clone, Copy)]
struct Word {
    /// The first 16 bytes, which are all of most words.
    head: u128,
    start: u32,
    len: u32,
}

/// The distinct strings of a column. It keeps its memory for the next one.
#[derive(Default)]
pub struct Dictionary {
    /// For each hash, one more than a word's code, or 0.
    slots: Vec<u16>,
    words: Vec<Word>,
    codes: Vec<[u8; 2]>,
}

impl Dictionary {
    /// Finds the words of strings with these 32-bit `lengths`, which fill `text`, of under 4 GiB.
    /// False unless that makes the column smaller.
    pub fn build(&mut self, lengths: &[u8], text: &[u8]) -> bool {
        let lengths = lengths.as_chunks().0;
        let most_words = (lengths.len() / 2).min(MOST_WORDS);
        let Self { slots, words, codes } = self;
        slots.clear();
        slots.resize((4 * most_words).next_power_of_two(), 0);
        words.clear();
        codes.resize(lengths.len(), [0; 2]);

        let (mut start, mut probes) = (0, PROBES_EACH * lengths.len());
        for (index, (&len, code)) in lengths.iter().zip(codes).enumerate() {
            let len = u32::from_le_bytes(len) as usize;
            let (head, hash) = head_and_hash(&text[start..], len);
            let mut slot = hash & (slots.len() - 1);
            let found = loop {
                let known = usize::from(slots[slot]).wrapping_sub(1);
                let Some(word) = words.get(known) else { break None };
                if word.head == head
                    && word.len as usize == len
                    && has_same_tail(&text[word.start as usize..], &text[start..], len)
                {
                    break Some(known);
                }
                // A long string pays for its longer comparison.
                let Some(left) = probes.checked_sub(1 + len / 256) else { return false };
                (probes, slot) = (left, (slot + 1) & (slots.len() - 1));
            };
            if found.is_none() {
                // Among `TRIAL` draws from `n` words, about `TRIAL² / 2n` are repeats.
                let is_hopeless =
                    words.len() == TRIAL && (index - TRIAL) * 4 * most_words < TRIAL * TRIAL;
                if words.len() == most_words || is_hopeless {
                    return false;
                }
                words.push(Word { head, start: start as u32, len: len as u32 });
                slots[slot] = words.len() as u16;
            }
            *code = (found.unwrap_or(words.len() - 1) as u16).to_le_bytes();
            start += len;
        }
        // Codes of up to a byte cost about as much as the lengths that they replace.
        let size: usize = words.iter().map(|word| word.len as usize + 1).sum();
        size + 8 + if words.len() > 256 { lengths.len() } else { 0 } < text.len()
    }

    /// The 16-bit code of each string.
    pub fn codes(&self) -> &[u8] {
        self.codes.as_flattened()
    }

    /// The words in the order of their codes, from the `text` that they were found in.
    pub fn words<'a>(&self, text: &'a [u8]) -> impl ExactSizeIterator<Item = &'a [u8]> {
        self.words.iter().map(|word| &text[word.start as usize..][..word.len as usize])
    }
}

/// The first `len` bytes of `bytes`, 16 at most. What follows a string in its column is loaded
/// with it and masked off, so that no branch depends on the length.
#[inline(always)]
fn block(bytes: &[u8], len: usize) -> u128 {
    const MASKS: &[u128; 17] = &{
        let (mut masks, mut len) = ([u128::MAX; 17], 0);
        while len < 16 {
            masks[len] = (1 << (8 * len)) - 1;
            len += 1;
        }
        masks
    };
    let loaded = match bytes.first_chunk() {
        Some(&block) => u128::from_le_bytes(block),
        None => bytes.iter().rev().fold(0, |block, &byte| block << 8 | u128::from(byte)),
    };
    loaded & MASKS[len.min(16)]
}

#[inline(always)]
fn head_and_hash(bytes: &[u8], len: usize) -> (u128, usize) {
    let mix = |hash: u64, block: u128| {
        let product = u128::from(block as u64 ^ hash ^ 0x243f_6a88_85a3_08d3)
            * u128::from((block >> 64) as u64 ^ 0x9e37_79b9_7f4a_7c15);
        product as u64 ^ (product >> 64) as u64
    };
    let head = block(bytes, len);
    let (mut hash, mut at) = (mix(len as u64, head), 16);
    while at < len {
        hash = mix(hash, block(&bytes[at..], len - at));
        at += 16;
    }
    (head, (hash >> 24) as usize)
}

/// Compares two strings of `len` bytes from byte 16 on.
#[inline(always)]
fn has_same_tail(one: &[u8], other: &[u8], len: usize) -> bool {
    let mut at = 16;
    while at < len && block(&one[at..], len - at) == block(&other[at..], len - at) {
        at += 16;
    }
    at >= len
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::collection::vec;
    use proptest::prelude::*;

    fn build(strings: &[&[u8]]) -> Option<Vec<Vec<u8>>> {
        let lengths: Vec<u8> =
            strings.iter().flat_map(|it| (it.len() as u32).to_le_bytes()).collect();
        let (text, mut dictionary) = (strings.concat(), Dictionary::default());
        dictionary.build(&lengths, &text).then(|| {
            let words: Vec<_> = dictionary.words(&text).collect();
            let word = |&code| words[usize::from(u16::from_le_bytes(code))].to_vec();
            dictionary.codes.iter().map(word).collect()
        })
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_codes_spell_the_strings(words in vec(vec(0u8..2, 3..40), 1..6), picks in vec(0usize..6, 99)) {
            let strings: Vec<_> = picks.iter().map(|pick| &words[pick % words.len()][..]).collect();
            prop_assert_eq!(build(&strings).unwrap(), strings);
        }
    }

    #[test]
    fn strings_made_to_collide_get_no_dictionary() {
        // These last eight bytes make the product zero, whatever comes before them.
        let word = |index: u64, end: u64| [index.to_le_bytes(), end.to_le_bytes()].concat();
        for (end, gets_one) in [(0x9e37_79b9_7f4a_7c15, false), (1, true)] {
            let words: Vec<_> = (0..4000).map(|index| word(index % 500, end)).collect();
            let strings: Vec<_> = words.iter().map(Vec::as_slice).collect();
            assert_eq!(build(&strings).is_some(), gets_one);
        }
    }
}
