//! Strings, paths and C strings.

use super::prelude::*;
use crate::encode::estimate;
use core::ffi::CStr;

impl Serialize for str {
    const WIRE_LAYOUT: Layout<Self> = Layout::direct(Size::TEXT);
    const NESTS_BEHIND_POINTER: bool = false;

    #[inline(always)]
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.sink.put_counted(self.len(), self.as_bytes());
        Ok(())
    }

    #[inline]
    fn estimate_len<const FIXED: bool>(&self, _: usize) -> usize {
        estimate::counted(self.len())
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for &'a str {
    column_reader!('de);

    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::TEXT);

    #[inline(always)]
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        decoder.borrow_str()
    }

    #[inline]
    fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
        decoder.skip_str()
    }
}

/// Implements `Serialize` for an unsized type that is written as a string or as bytes.
macro_rules! serialize_as_text {
    ($type:ty, |$this:ident| $text:expr, $len:expr) => {
        impl Serialize for $type {
            const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);
            const NESTS_BEHIND_POINTER: bool = false;
            const IS_LOSSLESS: bool = true;

            #[inline]
            fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
                let $this = self;
                encoder.write_as::<_, false>($text)
            }

            #[inline]
            fn estimate_len<const FIXED: bool>(&self, _: usize) -> usize {
                let $this = self;
                estimate::counted($len)
            }
        }
    };
}

serialize_as_text!(CStr, |this| this.to_bytes(), this.count_bytes());

#[cfg(feature = "alloc")]
mod owned {
    use super::*;
    use alloc::{ffi::CString, string::String, vec::Vec};

    serialize_through!([] String => str, Layout::direct(Size::TEXT), |this| this);
    serialize_through!([] CString => CStr, |this| this);

    impl<'de> Deserialize<'de> for String {
        column_reader!('de);

        const WIRE_LAYOUT: Layout<Self> = Layout::direct(Size::TEXT);

        read_methods! {
            into: |decoder, place| Ok(Filled::new(place, decoder.read_string()?)),
            over: |this, decoder| decoder.read_string_in_place(this),
            skip: |decoder| decoder.skip_str(),
        }
    }

    impl<'de> Deserialize<'de> for CString {
        column_reader!('de);

        const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

        fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
            let start = decoder.position();
            decoder.charge(1, 1, start)?;
            Self::new(decoder.read_as::<Vec<u8>, false>()?).map_err(|_| inner_nul(start))
        }

        fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
            let start = decoder.position();
            // The level ends at once, as nothing lies inside it.
            let mut left =
                decoder.enter_sequence::<u8, false>(None).map(|len| decoder.leave(len))?;
            while left > 0 {
                let piece = decoder.read_piece(left, start)?;
                if piece.contains(&0) {
                    return Err(inner_nul(start));
                }
                left -= piece.len();
            }
            Ok(())
        }
    }

    #[cold]
    fn inner_nul(start: usize) -> crate::Error {
        fault!(Invalid, "NUL byte inside a C string").at(start)
    }
}

#[cfg(feature = "std")]
mod path {
    use super::*;
    use std::path::{Path, PathBuf};
    use std::string::String;

    serialize_as_text!(Path, |this| this.to_str().ok_or_else(not_utf8)?, this.as_os_str().len());
    serialize_through!([] PathBuf => Path, |this| this);
    deserialize_through!([] PathBuf => String, new Self::from, |this| {
        core::mem::take(this).into_os_string().into_string().unwrap_or_default()
    });

    #[cold]
    fn not_utf8() -> crate::Error {
        fault!(Unsupported, "the path is not UTF-8"; "store it as an OsString")
    }

    impl<'de: 'a, 'a> Deserialize<'de> for &'a Path {
        const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

        #[inline]
        fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
            decoder.borrow_str().map(Path::new)
        }

        #[inline]
        fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
            decoder.skip_str()
        }
    }
}

/// As in serde: tag 0 and bytes on Unix, tag 1 and UTF-16 units on Windows.
#[cfg(all(feature = "std", any(unix, windows)))]
mod os {
    use super::*;
    use std::ffi::{OsStr, OsString};
    use std::vec::Vec;

    const OWN_TAG: u32 = cfg!(windows) as u32;

    core::cfg_select! {
        unix => {
            use std::os::unix::ffi::{OsStrExt, OsStringExt};
            type Unit = u8;
            serialize_as_text!(OsStr, |this| &(OWN_TAG, this.as_bytes()), this.len() + 1);

            fn from_units(units: Vec<Unit>) -> OsString {
                OsString::from_vec(units)
            }
        }
        windows => {
            use std::os::windows::ffi::{OsStrExt, OsStringExt};
            type Unit = u16;
            serialize_as_text!(
                OsStr,
                |this| &(OWN_TAG, this.encode_wide().collect::<Vec<_>>()),
                this.len() + 1
            );

            fn from_units(units: Vec<Unit>) -> OsString {
                OsString::from_wide(&units)
            }
        }
    }

    serialize_through!([] OsString => OsStr, |this| this);

    fn read_own_tag<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
        match (decoder.position(), decoder.read_tag()?) {
            (_, OWN_TAG) => Ok(()),
            (start, tag) if tag <= 1 => {
                Err(fault!(Unsupported, "an OsString of another operating system").at(start))
            }
            (start, tag) => Err(crate::decode::unknown_tag(tag, "OsString", start)),
        }
    }

    impl<'de> Deserialize<'de> for OsString {
        const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

        fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
            read_own_tag(decoder)?;
            decoder.read_as::<_, false>().map(from_units)
        }

        fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
            read_own_tag(decoder)?;
            decoder.skip_as::<Vec<Unit>, false>()
        }
    }
}
