//! What is done at the end of a path.
//!
//! A path calls its visitor from inside its steps, so that each step can check its body's end and
//! add its name to an error without any list being kept.

use super::member::Member;
use crate::decode::{Body, Budget, NonBorrowingSource, SliceSource};
use crate::{Config, Decoder, Encoder, Error, ErrorKind, Result, Source};
use packline_wire::Writer;

/// Acts on a value of type `T`.
pub trait Visit<'de, T>: Sized {
    /// What it gives.
    type Output;

    /// Whether it needs the value's bytes in the payload, so that a default will not do.
    const WRITES: bool = false;

    /// The value is next in `decoder`.
    fn present<S: Source<'de>>(self, decoder: &mut Decoder<S>) -> Result<Self::Output>;

    /// The path goes on inside `body`.
    #[inline]
    fn enter(&mut self, _body: Body) {}

    /// The value is a field without bytes, so this visits the encoding of its default.
    #[cold]
    fn absent<M: Member<'de, T, N>, const N: usize>(self) -> Result<Self::Output> {
        /// The encoding of most defaults, which a view can borrow.
        static ZEROS: [u8; 64] = [0; 64];

        let config = Config::new();
        #[cfg(feature = "alloc")]
        let mut scratch = packline_wire::Scratch::default();
        #[cfg(not(feature = "alloc"))]
        let mut scratch = [0; 256];
        let bytes = core::cfg_select! {
            feature = "alloc" => scratch.write(None, write_default::<M, T, N, _>)?.ok(),
            _ => packline_wire::write_slice(&mut scratch, write_default::<M, T, N, _>)?.ok().map(|len| &scratch[..len]),
        };
        match bytes.ok_or_else(Error::out_of_memory)? {
            bytes if ZEROS.starts_with(bytes) => {
                self.present(&mut Decoder::from_slice(&ZEROS, &config))
            }
            bytes => self
                .present(&mut Budget::of(&config).decoder(non_borrowing(bytes)))
                .map_err(explain_default),
        }
    }
}

fn explain_default(error: Error) -> Error {
    match error.kind() {
        ErrorKind::Unsupported => fault!(
            Unsupported,
            "the payload lacks this field, and its default cannot be borrowed";
            "read it with `get`",
        ),
        _ => error,
    }
}

fn write_default<'a, 'de, M: Member<'de, T, N>, T, const N: usize, const EXACT: bool>(
    sink: Writer<'a, EXACT>,
) -> Result<Writer<'a, EXACT>> {
    let mut encoder = Encoder::new(sink, &Config::new());
    M::write_default(&mut encoder).map(|()| encoder.sink)
}

/// A source for bytes that are about to change, or to be dropped.
#[inline]
pub(crate) fn non_borrowing(bytes: &[u8]) -> NonBorrowingSource<'_> {
    NonBorrowingSource(SliceSource::new(bytes, &Config::new()))
}
