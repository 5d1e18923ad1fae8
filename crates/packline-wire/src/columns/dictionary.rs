//! Finding the strings that repeat in a column.

use super::heads::{Heads, Plain};
use alloc::vec::Vec;

/// Codes are 16 bits, and one value marks a free slot.
const MOST_WORDS: usize = u16::MAX as usize;
/// The probes that a string may take on average. Strings made to collide use them up, and then
/// the column is written without a dictionary, so the time stays linear.
const PROBES_EACH: usize = 2;
/// After this many strings, their repeats show roughly how many words the column has.
const TRIAL: usize = 1024;

/// The bytes of a string that are compared at once, and the longest string that has no more.
const LONGEST_HEAD: usize = 64;

#[derive(Clone, Copy)]
struct Word {
    start: u32,
    len: u32,
    slot: u32,
}

/// The distinct strings of a column. It keeps its memory for the next one.
#[derive(Default)]
pub struct WordFinder {
    /// For each hash, one more than a word's code, or 0.
    slots: Vec<u16>,
    words: Vec<Word>,
    /// A head that no string has, and then that of each word.
    heads: Vec<u8>,
    codes: Vec<[u8; 2]>,
}

impl WordFinder {
    /// Finds the words of strings with these 32-bit `lengths`, which fill `text`, of under 4 GiB. Each is
    /// UTF-8. False unless that makes the column smaller.
    pub fn build(&mut self, lengths: &[u8], text: &[u8]) -> bool {
        let (longest, lengths) = (super::largest(lengths, 4) as usize, lengths.as_chunks().0);
        // Few slots are in use, so this is faster than clearing all.
        self.words.drain(..).for_each(|word| {
            self.slots.get_mut(word.slot as usize).into_iter().for_each(|it| *it = 0)
        });
        self.codes.resize(lengths.len(), [0; 2]);
        let is_one_word = longest.checked_mul(lengths.len()) == Some(text.len())
            && text[longest..] == text[..text.len() - longest];
        let is_found = match longest {
            _ if is_one_word => {
                self.words.push(Word { start: 0, len: longest as u32, slot: 0 });
                self.codes.fill([0; 2]);
                true
            }
            ..=16 => self.find_words::<16>(lengths, text),
            17..=32 => self.find_words::<32>(lengths, text),
            _ => self.find_words::<LONGEST_HEAD>(lengths, text),
        };
        // Codes of up to a byte cost about as much as the lengths that they replace.
        let size = || self.words.iter().map(|word| word.len as usize + 1).sum::<usize>();
        is_found && size() + 8 + if self.words.len() > 256 { lengths.len() } else { 0 } < text.len()
    }

    /// Heads have the same `LEN` in a whole column, so that no branch depends on a length.
    fn find_words<const LEN: usize>(&mut self, lengths: &[[u8; 4]], text: &[u8]) -> bool {
        #[cfg(target_arch = "x86_64")]
        if super::heads::has_vectors() {
            #[target_feature(enable = "avx512bw,avx512vl,bmi2,aes")]
            fn find<const LEN: usize>(
                finder: &mut WordFinder,
                lengths: &[[u8; 4]],
                text: &[u8],
            ) -> bool {
                finder.find_with::<LEN>(lengths, text, super::heads::Vectors::new())
            }
            // SAFETY: the CPU has the features.
            return unsafe { find::<LEN>(self, lengths, text) };
        }
        self.find_with::<LEN>(lengths, text, Plain)
    }

    #[inline(always)]
    fn find_with<const LEN: usize>(
        &mut self,
        lengths: &[[u8; 4]],
        text: &[u8],
        way: impl Heads<LEN>,
    ) -> bool {
        let most_words = (lengths.len() / 2).min(MOST_WORDS);
        let Self { slots, words, heads, codes } = self;
        let mask = (4 * most_words).next_power_of_two().max(1024) - 1;
        slots.resize(slots.len().max(mask + 1), 0);
        heads.clear();
        heads.extend([0xfe; LEN]);
        let (slots, codes) = (&mut slots[..=mask], &mut codes[..lengths.len()]);

        let (mut index, mut start, mut probes) = (0, 0, PROBES_EACH * lengths.len());
        let mut is_new = true;
        loop {
            let is_short =
                lengths.get(index).is_some_and(|&len| u32::from_le_bytes(len) as usize <= LEN);
            // After a new word, the next string is likely to be one too.
            if is_short && !is_new {
                let known = (&*slots, heads.as_chunks::<LEN>().0);
                let (rest, codes_left) = ((&lengths[index..], &text[start..]), &mut codes[index..]);
                let passed = way.call(
                    #[inline(always)]
                    move || pass_known(way, known, rest, codes_left),
                );
                (index, start) = (index + passed.0, start + passed.1);
            }
            let Some(&len) = lengths.get(index) else { return true };

            let string = &text[start..][..u32::from_le_bytes(len) as usize];
            let mut hash = 0usize;
            for at in (0..string.len().max(1)).step_by(LEN) {
                let part = way.load(&padded(&text[start + at..]), (string.len() - at).min(LEN));
                hash = hash.wrapping_mul(31) ^ way.hash(part);
            }
            let mut slot = hash & mask;
            while let Some(word) = words.get(usize::from(slots[slot]).wrapping_sub(1))
                && text[word.start as usize..][..word.len as usize] != *string
            {
                // A long string pays for its longer comparison.
                let Some(left) = probes.checked_sub(1 + string.len() / 256) else { return false };
                (probes, slot) = (left, (slot + 1) & mask);
            }
            is_new = slots[slot] == 0;
            if is_new {
                // Among `TRIAL` draws from `n` words, about `TRIAL² / 2n` are repeats.
                let is_hopeless =
                    words.len() == TRIAL && (index - TRIAL) * 4 * most_words < TRIAL * TRIAL;
                if words.len() == most_words || is_hopeless {
                    return false;
                }
                words.push(Word {
                    start: start as u32,
                    len: string.len() as u32,
                    slot: slot as u32,
                });
                heads.extend_from_slice(&match string.len() <= LEN {
                    true => way.store(way.load(&padded(&text[start..]), string.len())),
                    false => [0xfe; LEN],
                });
                slots[slot] = words.len() as u16;
            }
            codes[index] = (slots[slot] - 1).to_le_bytes();
            (index, start) = (index + 1, start + string.len());
        }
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

/// Gives their codes to strings for as long as each is short, and a word that is in the first slot for
/// it, as most are. Gives their number and their length.
#[inline(always)]
fn pass_known<const LEN: usize>(
    way: impl Heads<LEN>,
    (slots, heads): (&[u16], &[[u8; LEN]]),
    (lengths, text): (&[[u8; 4]], &[u8]),
    codes: &mut [[u8; 2]],
) -> (usize, usize) {
    let (Some(mask), count) = (slots.len().checked_sub(1), lengths.len().min(codes.len())) else {
        return (0, 0);
    };
    let (mut index, mut rest) = (0, text);
    while index < count {
        let len = u32::from_le_bytes(lengths[index]) as usize;
        let Some(bytes) = rest.first_chunk::<LEN>().filter(|_| len <= LEN) else { break };
        let head = way.load(bytes, len);
        let known = slots[way.hash(head) & mask];
        match heads.get(usize::from(known)) {
            Some(stored) if way.is_same(head, stored) => {
                codes[index] = known.wrapping_sub(1).to_le_bytes()
            }
            _ => break,
        }
        (index, rest) = (index + 1, &rest[len..]);
    }
    (index, text.len() - rest.len())
}

/// The first `LEN` of `bytes`, of which there may be fewer.
#[inline]
fn padded<const LEN: usize>(bytes: &[u8]) -> [u8; LEN] {
    bytes.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; LEN];
        padded[..bytes.len()].copy_from_slice(bytes);
        padded
    })
}

#[cfg(test)]
mod tests {
    use super::super::simd::tests::at_each_level;
    use super::*;
    use alloc::{format, vec};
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
        fn the_codes_spell_the_strings(words in vec(vec(0u8..2, 3..12), 1..6), picks in vec(0usize..6, 99), shared in 0usize..140) {
            let words: Vec<_> = words.iter().map(|word| [&[1].repeat(shared), &word[..]].concat()).collect();
            let strings: Vec<_> = picks.iter().map(|pick| &words[pick % words.len()][..]).collect();
            at_each_level(|| assert_eq!(build(&strings).unwrap(), strings));
        }
    }

    #[test]
    fn strings_made_to_collide_get_no_dictionary() {
        // These last eight bytes make the plain hash zero, whatever comes before them.
        let word = |index: u64, end: u64| {
            [format!("{index:08}").into_bytes(), end.to_le_bytes().into()].concat()
        };
        for (end, gets_one) in [(super::super::heads::KEYS[1], false), (1, true)] {
            let words: Vec<_> = (0..4000).map(|index| word(index % 500, end)).collect();
            let (lengths, text) = (vec![16u32.to_le_bytes(); words.len()], words.concat());
            let mut finder = WordFinder { codes: vec![[0; 2]; words.len()], ..Default::default() };
            assert_eq!(finder.find_with::<16>(&lengths, &text, Plain), gets_one);
        }
    }

    #[test]
    fn a_string_of_each_length_differs_from_its_neighbours() {
        let letters = [0; 140];
        for longest in 1..letters.len() {
            let strings = Vec::from_iter(
                (0..600).map(|index| &letters[..longest - index % 4 % (longest + 1)]),
            );
            at_each_level(|| assert_eq!(build(&strings).unwrap(), strings));
        }
    }
}
