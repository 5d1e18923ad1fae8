//! The functions of bincode 1, for each of bincode's two formats.

/// An example in which `bincode` is the module that it documents.
macro_rules! example {
    ($module:ident, $($line:literal),+) => {
        concat!(
            "\n```\nuse packline::serde::", stringify!($module), " as bincode;\n\n",
            $($line, "\n",)+
            "# Ok::<(), bincode::Error>(())\n```"
        )
    };
}

/// The parameters are in bincode 1's order, so that its callers change nothing but the import.
macro_rules! functions {
    ($module:ident, $dialect:ty) => {
        use crate::bridge::{In, read_prefix};
        use alloc::vec::Vec;
        use core::marker::PhantomData;
        use packline_codec::Config;
        #[doc(no_inline)]
        pub use packline_codec::{Error, ErrorKind, Result};
        use serde::{Deserialize, Serialize};

        /// Encodes `value` into a new vector.
        #[doc = example!(
                    $module,
                    "assert_eq!(bincode::serialize(&(7u8, true))?, [7, 1]);"
                )]
        #[inline]
        pub fn serialize<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
            serialize_with(value, &Config::new())
        }

        /// [`serialize`] with these limits.
        #[inline]
        pub fn serialize_with<T: Serialize + ?Sized>(
            value: &T,
            config: &Config,
        ) -> Result<Vec<u8>> {
            config.encode(&In::<$dialect, _>::new(value))
        }

        /// Appends the encoding of `value` to `output`, which is as it was after an error. It spares
        /// the copy that writing to a `Vec` as to any other writer makes.
        #[doc = example!(
                    $module,
                    "let mut output = vec![9];",
                    "bincode::serialize_append(&(7u8, true), &mut output)?;",
                    "assert_eq!(output, [9, 7, 1]);"
                )]
        #[inline]
        pub fn serialize_append<T: Serialize + ?Sized>(
            value: &T,
            output: &mut Vec<u8>,
        ) -> Result<()> {
            serialize_append_with(value, output, &Config::new())
        }

        /// [`serialize_append`] with these limits.
        #[inline]
        pub fn serialize_append_with<T: Serialize + ?Sized>(
            value: &T,
            output: &mut Vec<u8>,
            config: &Config,
        ) -> Result<()> {
            config.encode_append(&In::<$dialect, _>::new(value), output)
        }

        /// Encodes `value` to `writer`, in few large writes. It does not flush.
        #[doc = example!(
                    $module,
                    "let mut file = Vec::new();",
                    "bincode::serialize_into(&mut file, &(7u8, true))?;",
                    "assert_eq!(file, [7, 1]);"
                )]
        #[cfg(feature = "std")]
        #[inline]
        pub fn serialize_into<W: std::io::Write, T: Serialize + ?Sized>(
            writer: W,
            value: &T,
        ) -> Result<()> {
            serialize_into_with(writer, value, &Config::new())
        }

        /// [`serialize_into`] with these limits.
        #[cfg(feature = "std")]
        #[inline]
        pub fn serialize_into_with<W: std::io::Write, T: Serialize + ?Sized>(
            writer: W,
            value: &T,
            config: &Config,
        ) -> Result<()> {
            config.encode_into(&In::<$dialect, _>::new(value), writer)
        }

        /// The length of the encoding of `value`.
        #[doc = example!(
                    $module,
                    "assert_eq!(bincode::serialized_size(&(7u8, true))?, 2);"
                )]
        #[inline]
        pub fn serialized_size<T: Serialize + ?Sized>(value: &T) -> Result<u64> {
            serialized_size_with(value, &Config::new())
        }

        /// [`serialized_size`] with these limits.
        #[inline]
        pub fn serialized_size_with<T: Serialize + ?Sized>(
            value: &T,
            config: &Config,
        ) -> Result<u64> {
            config.encoded_len(&In::<$dialect, _>::new(value)).map(|len| len as u64)
        }

        /// Decodes the value at the start of `input`, and ignores any bytes after it.
        #[doc = example!(
                    $module,
                    "assert_eq!(bincode::deserialize::<(u8, bool)>(&[7, 1, 9])?, (7, true));"
                )]
        #[inline]
        pub fn deserialize<'de, T: Deserialize<'de>>(input: &'de [u8]) -> Result<T> {
            deserialize_with(input, &Config::new())
        }

        /// [`deserialize`] with these limits.
        #[inline]
        pub fn deserialize_with<'de, T: Deserialize<'de>>(
            input: &'de [u8],
            config: &Config,
        ) -> Result<T> {
            read_prefix::<$dialect, _>(PhantomData, input, config, &mut 0)
        }

        /// As [`deserialize`], and gives the bytes after the value too.
        #[doc = example!(
                    $module,
                    "assert_eq!(bincode::deserialize_prefix::<u8>(&[7, 9])?, (7, &[9][..]));"
                )]
        #[inline]
        pub fn deserialize_prefix<'de, T: Deserialize<'de>>(
            input: &'de [u8],
        ) -> Result<(T, &'de [u8])> {
            deserialize_prefix_with(input, &Config::new())
        }

        /// [`deserialize_prefix`] with these limits.
        #[inline]
        pub fn deserialize_prefix_with<'de, T: Deserialize<'de>>(
            input: &'de [u8],
            config: &Config,
        ) -> Result<(T, &'de [u8])> {
            let mut len = 0;
            read_prefix::<$dialect, _>(PhantomData, input, config, &mut len)
                .map(|value| (value, &input[len..]))
        }

        /// Decodes one value from `reader`, and reads nothing after it. That takes many small reads,
        /// so give it a `BufReader` around a file or a socket.
        #[doc = example!(
                    $module,
                    "let mut input = &[7, 9][..];",
                    "assert_eq!(bincode::deserialize_from::<_, u8>(&mut input)?, 7);",
                    "assert_eq!(input, [9]);"
                )]
        #[cfg(feature = "std")]
        pub fn deserialize_from<R: std::io::Read, T: serde::de::DeserializeOwned>(
            reader: R,
        ) -> Result<T> {
            deserialize_from_with(reader, &Config::new())
        }

        /// [`deserialize_from`] with these limits.
        #[cfg(feature = "std")]
        pub fn deserialize_from_with<R: std::io::Read, T: serde::de::DeserializeOwned>(
            reader: R,
            config: &Config,
        ) -> Result<T> {
            crate::stream::read::<$dialect, _>(PhantomData, reader, u64::MAX, config)
        }
    };
}
