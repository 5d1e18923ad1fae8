//! COBS, which spells any bytes without a zero, so that a zero can end a frame.

/// The most bytes that follow one code.
const LONGEST_RUN: usize = 254;

/// Ends a frame after a whole block, so that it is invalid: the last block lacks its byte.
pub const ABORT: [u8; 2] = [2, 0];

/// Goes before [`ABORT`] in a frame that was cut anywhere. It fills the open block, and then is
/// empty blocks.
pub const FILLER: [u8; LONGEST_RUN] = [1; _];

/// The longest frame for `len` bytes of data, with its closing zero.
pub const fn max_frame_len(len: usize) -> usize {
    len.saturating_add(len / LONGEST_RUN + 2)
}

/// Makes a frame of the data in `buffer[1..=len]`, and gives its length if it fits.
pub fn encode_in_place(buffer: &mut [u8], len: usize) -> Option<usize> {
    // Each zero becomes the code of the next block, so the data stays where it is until a full block
    // needs a code that replaces no zero.
    let (mut code, mut read, mut end) = (0, 1, len + 1);
    loop {
        let run = nonzero_len(buffer.get(read..end.min(read + LONGEST_RUN))?);
        if read > code + 1 {
            buffer.copy_within(read..read + run, code + 1);
        }
        *buffer.get_mut(code)? = run as u8 + 1;
        (code, read) = (code + run + 1, read + run);
        if run < LONGEST_RUN {
            if read == end {
                *buffer.get_mut(code)? = 0;
                return Some(code + 1);
            }
            read += 1;
        } else if read == code {
            // Room for all the codes that will still come, so that the rest moves only once. More
            // would overwrite bytes after the frame.
            let gap = 1 + if crate::SMALL { 0 } else { full_blocks(buffer.get(read..end)?) };
            if gap > buffer.len() - end {
                return None;
            }
            buffer.copy_within(read..end, read + gap);
            (read, end) = (read + gap, end + gap);
        }
    }
}

/// How many blocks of `data` end without a zero.
fn full_blocks(mut data: &[u8]) -> usize {
    let mut count = 0;
    while data.len() >= LONGEST_RUN {
        let run = nonzero_len(data);
        count += run / LONGEST_RUN;
        data = data.get(run + 1..).unwrap_or_default();
    }
    count
}

/// Makes a frame of data that comes in pieces. It holds one block, since a code comes before its bytes.
pub struct Encoder {
    buffer: [u8; LONGEST_RUN + 2],
    /// Where the code of the open block goes. Finished blocks lie before it.
    code: usize,
    len: usize,
}

impl Default for Encoder {
    fn default() -> Self {
        Self { buffer: [0; _], code: 0, len: 1 }
    }
}

impl Encoder {
    /// Adds `data`, and hands whole blocks to `send` when the buffer is full.
    pub fn push(&mut self, data: &[u8], send: &mut dyn FnMut(&[u8])) {
        for &byte in data {
            self.put(byte, send);
            if byte != 0 && self.len - self.code > LONGEST_RUN {
                self.put(0, send);
            }
        }
    }

    /// Sends the rest of the frame.
    pub fn finish(&mut self, send: &mut dyn FnMut(&[u8])) {
        self.put(0, send);
        send(&self.buffer[..self.len]);
    }

    /// A zero closes the open block, and keeps the place of the next code.
    fn put(&mut self, byte: u8, send: &mut dyn FnMut(&[u8])) {
        if self.len == self.buffer.len() {
            send(&self.buffer[..self.code]);
            self.buffer.copy_within(self.code.., 0);
            (self.code, self.len) = (0, self.len - self.code);
        }
        if byte == 0 {
            self.buffer[self.code] = (self.len - self.code) as u8;
            self.code = self.len;
        }
        self.buffer[self.len] = byte;
        self.len += 1;
    }
}

/// Reads frames from bytes that come in pieces.
#[derive(Clone, Copy, Debug)]
pub struct Decoder {
    /// The data so far, with what did not fit.
    len: usize,
    /// That of the current block, or 0 between frames.
    code: u8,
    /// The bytes of that block that are still to come.
    left: u8,
}

/// A frame ended inside a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShortBlock;

impl Decoder {
    /// One that is between frames.
    pub const START: Self = Self { len: 0, code: 0, left: 0 };

    /// The length of the data so far, unless it is between frames.
    pub fn pending(&self) -> Option<usize> {
        (self.code != 0).then_some(self.len)
    }

    /// Consumes `input` to the end of a frame, if it has one, and gives the length of the frame's
    /// data. That is in `output` if it fits. Each call for one frame must get the same bytes there.
    pub fn feed(
        &mut self,
        input: &mut &[u8],
        output: &mut [u8],
    ) -> Option<Result<usize, ShortBlock>> {
        loop {
            let mut piece = input.split_off(..nonzero_len(input))?;
            while !piece.is_empty() {
                piece = &piece[self.take(piece, output)..];
            }
            input.split_off_first()?;
            if self.code != 0 {
                let Self { len, left, .. } = core::mem::replace(self, Self::START);
                return Some(if left == 0 { Ok(len) } else { Err(ShortBlock) });
            }
        }
    }

    /// Decodes some of `piece`, which has no zero, and says how much.
    #[inline(always)]
    fn take(&mut self, piece: &[u8], output: &mut [u8]) -> usize {
        if self.left == 0 && matches!(self.code, 0 | 0xff) {
            (self.code, self.left) = (piece[0], piece[0] - 1);
            return 1;
        }
        // Until a block is full, each code stands where a zero belongs. So one copy serves many blocks.
        let piece = &piece[..piece.len().min(2 * LONGEST_RUN)];
        let room = output.get_mut(self.len..).unwrap_or_default();
        let fitting = room.len().min(piece.len());
        room[..fitting].copy_from_slice(&piece[..fitting]);
        let (mut code, mut next) = (self.code, usize::from(self.left));
        while code != 0xff && next < piece.len() {
            if let Some(byte) = room.get_mut(next) {
                *byte = 0;
            }
            code = piece[next];
            next += usize::from(code);
        }
        let used = next.min(piece.len());
        *self = Self { len: self.len.saturating_add(used), code, left: (next - used) as u8 };
        used
    }
}

/// How many bytes come before the first zero, looking at eight at a time.
#[inline(always)]
fn nonzero_len(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 0xff;
    if crate::SMALL {
        return plain_nonzero_len(bytes);
    }
    let (words, rest) = bytes.as_chunks();
    for (index, word) in words.iter().enumerate() {
        let word = u64::from_le_bytes(*word);
        // Only a zero borrows, and the lowest mark is never a false one.
        let zeros = word.wrapping_sub(ONES) & !word & (ONES << 7);
        if zeros != 0 {
            return 8 * index + zeros.trailing_zeros() as usize / 8;
        }
    }
    8 * words.len() + plain_nonzero_len(rest)
}

#[inline]
fn plain_nonzero_len(bytes: &[u8]) -> usize {
    bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::{vec, vec::Vec};
    use proptest::{collection::vec, prelude::*};

    /// Runs of every length around that of a block, between zeros.
    fn data() -> impl Strategy<Value = Vec<u8>> {
        let len = prop_oneof![0..12usize, 252..257usize, 507..510usize];
        let runs = vec((len, 1..=255u8).prop_map(|(len, byte)| vec![byte; len]), 1..6);
        runs.prop_map(|runs| runs.join(&0))
    }

    fn plain(data: &[u8]) -> Vec<u8> {
        let mut frame = Vec::new();
        for run in data.split(|&byte| byte == 0) {
            let (full, rest) = run.as_chunks::<LONGEST_RUN>();
            for block in full.iter().map(|block| &block[..]).chain([rest]) {
                frame.push(block.len() as u8 + 1);
                frame.extend(block);
            }
        }
        [frame, vec![0]].concat()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 300, ..crate::seeded() })]

        #[test]
        fn in_place_an_exact_fit_is_enough(data in data(), spare in -3..9isize) {
            let expected = plain(&data);
            assert!(expected.len() <= max_frame_len(data.len()));
            let mut buffer = [&[9][..], &data].concat();
            buffer.resize(expected.len().saturating_add_signed(spare).max(buffer.len()), 9);
            let frame = encode_in_place(&mut buffer, data.len()).map(|len| &buffer[..len]);
            assert_eq!(frame, (spare >= 0).then_some(&expected[..]));
        }

        #[test]
        fn pieces_give_the_same_in_both_directions(data in data(), step in 1..300usize) {
            let (mut encoder, mut frame) = (Encoder::default(), Vec::new());
            let mut send = |bytes: &[u8]| frame.extend_from_slice(bytes);
            data.chunks(step).for_each(|piece| encoder.push(piece, &mut send));
            encoder.finish(&mut send);
            assert_eq!(frame, plain(&data));

            let (mut decoder, mut output) = (Decoder::START, vec![9; data.len()]);
            let ends = frame.chunks(step).filter_map(|mut piece| decoder.feed(&mut piece, &mut output));
            assert_eq!(ends.collect::<Vec<_>>(), [Ok(data.len())]);
            assert_eq!(output, data);
        }

        #[test]
        fn words_find_the_same_zero_as_bytes(bytes in vec(prop_oneof![0..3u8, any::<u8>()], 0..40)) {
            assert_eq!(nonzero_len(&bytes), plain_nonzero_len(&bytes));
        }
    }
}
