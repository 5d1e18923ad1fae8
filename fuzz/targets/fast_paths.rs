//! The wide routines for varints, text, bools and copies equal plain ones that go byte by byte.

#![no_main]

use std::fmt::Debug;

use packline::{DeserializeOwned, Fixed, Serialize};
use packline_fuzz::plain::{read_varint, unzigzag, write_varint, zigzag};
use packline_fuzz::{LIMITS, exact};

trait Plain: Sized {
    fn read(input: &mut &[u8]) -> Option<Self>;
    fn write(&self, output: &mut Vec<u8>);
}

macro_rules! plain_varints {
    ($to_wire:path, $from_wire:path: $($type:ty),*) => {$(
        impl Plain for $type {
            fn read(input: &mut &[u8]) -> Option<Self> {
                $from_wire(read_varint(input, Self::BITS)?).try_into().ok()
            }

            fn write(&self, output: &mut Vec<u8>) {
                write_varint($to_wire((*self).into()), output);
            }
        }
    )*};
}

plain_varints!(std::convert::identity, std::convert::identity: u16, u32, u64, u128);
plain_varints!(zigzag, unzigzag: i16, i32, i64);

impl Plain for u8 {
    fn read(input: &mut &[u8]) -> Option<Self> {
        input.split_off_first().copied()
    }

    fn write(&self, output: &mut Vec<u8>) {
        output.push(*self);
    }
}

impl Plain for bool {
    fn read(input: &mut &[u8]) -> Option<Self> {
        u8::read(input)?.try_into().ok()
    }

    fn write(&self, output: &mut Vec<u8>) {
        output.push((*self).into());
    }
}

impl Plain for Fixed<u32> {
    fn read(input: &mut &[u8]) -> Option<Self> {
        Some(Fixed(u32::from_le_bytes(input.split_off(..4)?.try_into().ok()?)))
    }

    fn write(&self, output: &mut Vec<u8>) {
        output.extend(self.0.to_le_bytes());
    }
}

impl Plain for String {
    fn read(input: &mut &[u8]) -> Option<Self> {
        String::from_utf8(Plain::read(input)?).ok()
    }

    fn write(&self, output: &mut Vec<u8>) {
        self.as_bytes().to_vec().write(output);
    }
}

impl<A: Plain, B: Plain> Plain for (A, B) {
    fn read(input: &mut &[u8]) -> Option<Self> {
        Some((A::read(input)?, B::read(input)?))
    }

    fn write(&self, output: &mut Vec<u8>) {
        self.0.write(output);
        self.1.write(output);
    }
}

impl<T: Plain> Plain for Option<T> {
    fn read(input: &mut &[u8]) -> Option<Self> {
        if bool::read(input)? { T::read(input).map(Some) } else { Some(None) }
    }

    fn write(&self, output: &mut Vec<u8>) {
        self.is_some().write(output);
        self.iter().for_each(|value| value.write(output));
    }
}

impl<T: Plain> Plain for Vec<T> {
    fn read(input: &mut &[u8]) -> Option<Self> {
        (0..u64::read(input)?).map(|_| T::read(input)).collect()
    }

    fn write(&self, output: &mut Vec<u8>) {
        (self.len() as u64).write(output);
        self.iter().for_each(|item| item.write(output));
    }
}

fn check<T: Plain + Serialize + DeserializeOwned + PartialEq + Debug>(input: &[u8]) {
    let mut rest = input;
    let expected = T::read(&mut rest).map(|value| (value, rest));
    assert_eq!(LIMITS.decode_prefix::<T>(input).ok(), expected);
    let Some((value, rest)) = expected else { return };

    // Without the bytes after it, the value's end is read by the routines for tails.
    let alone = exact(&input[..input.len() - rest.len()]);
    assert_eq!(LIMITS.decode_prefix::<T>(&alone).unwrap().0, value);

    let mut plain = Vec::new();
    value.write(&mut plain);
    assert_eq!(packline::encode(&value).unwrap(), plain);
    assert_eq!(LIMITS.with_canonical(true).decode_prefix::<T>(input).is_ok(), plain == *alone);
    let mut fitted = vec![0; plain.len()].into_boxed_slice();
    assert_eq!(packline::encode_slice(&value, &mut fitted).unwrap(), plain.len());
    assert_eq!(*fitted, plain);
}

const CHECKS: &[fn(&[u8])] = &[
    check::<Vec<(u16, (i32, u64))>>,
    check::<String>,
    check::<Vec<u8>>,
    check::<Vec<String>>,
    check::<Vec<u64>>,
    check::<Vec<Fixed<u32>>>,
    check::<Vec<u16>>,
    check::<Vec<i32>>,
    check::<Vec<bool>>,
    check::<Vec<u32>>,
    check::<Vec<i16>>,
    check::<Vec<i64>>,
    check::<Vec<u128>>,
    check::<Vec<((Option<u32>, bool), (Option<i16>, (u8, Option<u64>)))>>,
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some((&choice, input)) = input.split_first() {
        CHECKS[usize::from(choice) % CHECKS.len()](input);
    }
});
