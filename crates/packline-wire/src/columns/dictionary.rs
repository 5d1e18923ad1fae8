//! Finding the strings that repeat in a column.

use alloc::vec::Vec;

/// Codes are 16 bits, and one value marks a free slot.
const MOST_WORDS: usize = u16::MAX as usize;
/// The probes that a string may take on average. Strings made to collide use them up, and then
/// the column is written without a dictionary, so the time stays linear.
const PROBES_EACH: usize = 2;
/// After this many strings, their repeats show roughly how many words the column has.
const TRIAL: usize = 1024;

/// The most blocks in the head of a string.
const MOST_BLOCKS: usize = 4;

/// Sixteen bytes of a string.
type Block = [u64; 2];

#[derive(Clone, Copy)]
struct Word {
    start: u32,
    len: u32,
}

/// The distinct strings of a column. It keeps its memory for the next one.
#[derive(Default)]
pub struct WordFinder {
    /// For each hash, one more than a word's code, or 0.
    slots: Vec<u16>,
    words: Vec<Word>,
    /// The head of each word, which is all of most.
    heads: Vec<Block>,
    codes: Vec<[u8; 2]>,
}

impl WordFinder {
    /// Finds the words of strings with these 32-bit `lengths`, which fill `text`, of under 4 GiB.
    /// False unless that makes the column smaller.
    pub fn build(&mut self, lengths: &[u8], text: &[u8]) -> bool {
        let (longest, lengths) = (super::largest(lengths, 4) as usize, lengths.as_chunks().0);
        self.words.clear();
        self.codes.resize(lengths.len(), [0; 2]);
        let is_one_word = longest.checked_mul(lengths.len()) == Some(text.len())
            && text[longest..] == text[..text.len() - longest];
        let is_found = match longest {
            _ if is_one_word => {
                self.words.push(Word { start: 0, len: longest as u32 });
                self.codes.fill([0; 2]);
                true
            }
            ..=16 => self.find_words::<1>(lengths, text),
            17..=32 => self.find_words::<2>(lengths, text),
            33..=48 => self.find_words::<3>(lengths, text),
            _ => self.find_words::<MOST_BLOCKS>(lengths, text),
        };
        // Codes of up to a byte cost about as much as the lengths that they replace.
        let size = || self.words.iter().map(|word| word.len as usize + 1).sum::<usize>();
        is_found && size() + 8 + if self.words.len() > 256 { lengths.len() } else { 0 } < text.len()
    }

    /// Heads have the same `BLOCKS` in a whole column, so that no branch depends on a length.
    #[inline(never)]
    fn find_words<const BLOCKS: usize>(&mut self, lengths: &[[u8; 4]], text: &[u8]) -> bool {
        let most_words = (lengths.len() / 2).min(MOST_WORDS);
        let Self { slots, words, heads, codes } = self;
        slots.clear();
        slots.resize((4 * most_words).next_power_of_two(), 0);
        heads.clear();

        let (slots, mut start, mut probes) = (&mut slots[..], 0, PROBES_EACH * lengths.len());
        for (index, (&len, code)) in lengths.iter().zip(codes).enumerate() {
            let len = u32::from_le_bytes(len) as usize;
            let head = head::<BLOCKS>(&text[start..], len);
            let tail = |start: usize| &text[start..][16 * BLOCKS..len];
            let has_tail = BLOCKS == MOST_BLOCKS && len > 16 * BLOCKS;
            let mut hash = mix(len as u64, head);
            if has_tail {
                hash = mix_tail(hash, tail(start));
            }
            let mut slot = (hash >> 24) as usize & (slots.len() - 1);
            let found = loop {
                let known = usize::from(slots[slot]).wrapping_sub(1);
                let Some(word) = words.get(known) else { break None };
                let pairs = heads.as_chunks::<BLOCKS>().0[known].into_iter().zip(head);
                let differs = pairs.fold(0, |bits, (a, b)| bits | a[0] ^ b[0] | a[1] ^ b[1]);
                if differs | word.len as u64 ^ len as u64 == 0
                    && (!has_tail || tail(word.start as usize) == tail(start))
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
                words.push(Word { start: start as u32, len: len as u32 });
                heads.extend(head);
                slots[slot] = words.len() as u16;
            }
            *code = (found.unwrap_or(words.len() - 1) as u16).to_le_bytes();
            start += len;
        }
        true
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

/// The first `len` bytes of `bytes`, cut or padded with zeros. What follows a string in its column
/// is loaded with it and masked off.
#[inline(always)]
fn head<const BLOCKS: usize>(bytes: &[u8], len: usize) -> [Block; BLOCKS] {
    const MOST: usize = 16 * MOST_BLOCKS;
    const MASKS: &[u8] = [[0xff; MOST], [0; MOST]].as_flattened();
    let mut padded;
    let bytes = match bytes.get(..16 * BLOCKS) {
        Some(bytes) => bytes,
        None => {
            core::hint::cold_path();
            padded = [0; MOST];
            padded[..bytes.len()].copy_from_slice(bytes);
            &padded[..16 * BLOCKS]
        }
    };
    let (words, masks) = (bytes.as_chunks().0, MASKS[MOST - len.min(MOST)..].as_chunks().0);
    let word = |at: usize| u64::from_le_bytes(words[at]) & u64::from_le_bytes(masks[at]);
    core::array::from_fn(|block| [word(2 * block), word(2 * block + 1)])
}

#[inline(always)]
fn mix<const BLOCKS: usize>(hash: u64, blocks: [Block; BLOCKS]) -> u64 {
    // No product waits for another. The rotation keeps equal blocks from cancelling.
    blocks.into_iter().fold(0, |sum: u64, [low, high]| {
        let product = u128::from(low ^ hash ^ 0x243f_6a88_85a3_08d3)
            * u128::from(high ^ 0x9e37_79b9_7f4a_7c15);
        sum.rotate_left(23) ^ product as u64 ^ (product >> 64) as u64
    })
}

#[inline(never)]
fn mix_tail(hash: u64, tail: &[u8]) -> u64 {
    tail.chunks(32).fold(hash, |hash, part| mix(hash, head::<2>(part, part.len())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::collection::vec;
    use proptest::prelude::*;

    fn build(strings: &[&[u8]]) -> Option<Vec<Vec<u8>>> {
        let lengths: Vec<u8> =
            strings.iter().flat_map(|it| (it.len() as u32).to_le_bytes()).collect();
        let (text, mut dictionary) = (strings.concat(), WordFinder::default());
        dictionary.build(&lengths, &text).then(|| {
            let words: Vec<_> = dictionary.words(&text).collect();
            let word = |&code| words[usize::from(u16::from_le_bytes(code))].to_vec();
            dictionary.codes.iter().map(word).collect()
        })
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_codes_spell_the_strings(words in vec(vec(0u8..2, 3..40), 1..6), picks in vec(0usize..6, 99), shared in 0usize..80) {
            let words: Vec<_> = words.iter().map(|word| [&[1].repeat(shared), &word[..]].concat()).collect();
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
