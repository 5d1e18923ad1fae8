//! Reading the values that have no parts, with the codec's own impls.

use super::text::{Float, Hex, Quoted};
use super::walk::{Input, Walk};
use packline_codec::__backend::{Integer, Scalar};
use packline_codec::{Deserialize, Error, Result};
use std::{fmt::Display, time::Duration};

/// The bytes of a byte string that go on one line.
const ROW: usize = 32;

impl Walk<'_, '_> {
    pub(super) fn value(
        &mut self,
        input: &Input<'_>,
        start: usize,
        text: &dyn Display,
    ) -> Result<()> {
        self.observer.span(start..input.position(), &self.path, text)?;
        self.observer.json(text)
    }

    pub(super) fn integer(&mut self, input: &mut Input<'_>, integer: Integer) -> Result<()> {
        fn read<T>(walk: &mut Walk<'_, '_>, input: &mut Input<'_>, integer: Integer) -> Result<()>
        where
            T: for<'de> Deserialize<'de> + Display + Default + PartialEq,
        {
            let start = input.position();
            let value = if integer.fixed {
                input.read_as::<T, true>()?
            } else {
                input.read_as::<T, false>()?
            };
            if integer.nonzero && value == T::default() {
                return Err(Error::zero(start));
            }
            // Few JSON parsers keep 128 bits in a number.
            let quote = if integer.bits > 64 { "\"" } else { "" };
            walk.value(input, start, &format_args!("{quote}{value}{quote}"))
        }

        let read = match (integer.bits, integer.signed) {
            (8, false) => read::<u8>,
            (8, true) => read::<i8>,
            (16, false) => read::<u16>,
            (16, true) => read::<i16>,
            (32, false) => read::<u32>,
            (32, true) => read::<i32>,
            (64, false) => read::<u64>,
            (64, true) => read::<i64>,
            (_, false) => read::<u128>,
            (_, true) => read::<i128>,
        };
        read(self, input, integer)
    }

    /// `most` bounds the length of a string.
    pub(super) fn scalar(
        &mut self,
        input: &mut Input<'_>,
        scalar: Scalar,
        most: u64,
    ) -> Result<()> {
        let start = input.position();
        match scalar {
            Scalar::Bool => input.read::<bool>().and_then(|value| self.value(input, start, &value)),
            Scalar::F32 => input
                .read::<f32>()
                .and_then(|value| self.value(input, start, &Float::Single(value.to_bits()))),
            Scalar::F64 => input
                .read::<f64>()
                .and_then(|value| self.value(input, start, &Float::Double(value.to_bits()))),
            Scalar::Char => input.read::<char>().and_then(|value| {
                self.value(input, start, &Quoted(value.encode_utf8(&mut [0; 4])))
            }),
            Scalar::String => {
                let mut text = std::mem::take(&mut self.text);
                input.without_charge(|input| input.read_string_in_place(&mut text))?;
                check_len(text.len(), most, start)?;
                self.value(input, start, &Quoted(&text))?;
                self.text = text;
                Ok(())
            }
            Scalar::CString => {
                let text = input.without_charge(|input| input.read::<std::ffi::CString>())?;
                self.value(input, start, &format_args!("\"{}\"", Hex(text.as_bytes())))
            }
            Scalar::Duration | Scalar::SystemTime => {
                let time = input.read::<Duration>()?;
                let seconds = match scalar {
                    Scalar::Duration => i128::from(time.as_secs()),
                    _ => i128::from(time.as_secs() as i64),
                };
                self.value(
                    input,
                    start,
                    &format_args!("{{\"secs\":{seconds},\"nanos\":{}}}", time.subsec_nanos()),
                )
            }
            Scalar::Uuid => {
                let id = input.read_uuid()?;
                let [a, b, c, d, e] =
                    [0..4, 4..6, 6..8, 8..10, 10..16].map(|group| Hex(&id[group]));
                self.value(input, start, &format_args!("\"{a}-{b}-{c}-{d}-{e}\""))
            }
        }
    }

    /// Reads `len` bytes as hex, a row at a time, of an item that began at `start`.
    pub(super) fn bytes(
        &mut self,
        input: &mut Input<'_>,
        mut len: u64,
        start: usize,
    ) -> Result<()> {
        self.observer.json(&'"')?;
        while len > 0 {
            let (from, mut row, mut filled, wanted) =
                (input.position(), [0; ROW], 0, len.min(ROW as u64) as usize);
            let mut outcome = Ok(());
            while filled < wanted && outcome.is_ok() {
                outcome = input.read_piece(wanted - filled, start).map(|piece| {
                    row[filled..][..piece.len()].copy_from_slice(piece);
                    filled += piece.len();
                });
            }
            if filled > 0 {
                self.observer.span(
                    from..from + filled,
                    &self.path,
                    &format_args!("hex {}", Hex(&row[..filled])),
                )?;
            }
            outcome?;
            self.observer.json(&Hex(&row[..filled]))?;
            len -= filled as u64;
        }
        self.observer.json(&'"')
    }
}

pub(super) fn check_len(len: usize, most: u64, start: usize) -> Result<()> {
    if len as u64 > most { Err(Error::over_capacity(len, most as usize, start)) } else { Ok(()) }
}
