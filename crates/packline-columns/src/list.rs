//! A `Vec` that is encoded as a batch.

use crate::open::{Opened, take};
use alloc::{borrow::Cow, vec::Vec};
use packline_codec::__backend::columns::{Context, CopiedSource};
use packline_codec::__backend::{Layout, Size};
use packline_codec::{Columnar, Decoder, Deserialize, Encoder, Result, Serialize, Sink, Source};

/// Decodes a batch that takes up all of `input`. The rows may borrow their strings and bytes from it.
///
/// ```
/// let bytes = packline::columns::encode(&[(1u8, "one"), (2, "two")])?;
/// assert_eq!(packline::columns::decode::<(u8, &str)>(&bytes)?, [(1, "one"), (2, "two")]);
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn decode<'de, T: Columnar + Deserialize<'de>>(input: &'de [u8]) -> Result<Vec<T>> {
    packline_codec::decode(input).map(|Columns(rows)| rows)
}

/// Makes `rows` what [`decode`] would give, reusing their allocations. After an error they are valid,
/// but may be any mix of old and new.
///
/// ```
/// let mut names = vec![String::with_capacity(32)];
/// packline::columns::decode_in_place(&mut names, &packline::columns::encode(&["Ada", "Bo"])?)?;
/// assert_eq!((names[0].as_str(), names[0].capacity(), names.len()), ("Ada", 32, 2));
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn decode_in_place<'de, T: Columnar + Deserialize<'de>>(
    rows: &mut Vec<T>,
    input: &'de [u8],
) -> Result<()> {
    let mut columns = Columns(core::mem::take(rows));
    let outcome = packline_codec::decode_in_place(&mut columns, input);
    *rows = columns.0;
    outcome
}

/// Rows that are encoded as a batch, for `Config`, frames, streams and every other entry point.
///
/// ```
/// use packline::{Config, columns::Columns};
///
/// let bytes = packline::encode(&Columns(vec![7u64; 1000]))?;
/// assert!(Config::new().with_max_alloc(4096).decode::<Columns<u64>>(&bytes).is_err());
/// assert_eq!(packline::decode::<Columns<u64>>(&bytes)?.len(), 1000);
/// # Ok::<(), packline::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Columns<T>(pub Vec<T>);

impl<T> Default for Columns<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> From<Vec<T>> for Columns<T> {
    fn from(rows: Vec<T>) -> Self {
        Self(rows)
    }
}

impl<T> core::ops::Deref for Columns<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T> core::ops::DerefMut for Columns<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<T> Columnar for Columns<T> {}

impl<T: Columnar + Serialize> Serialize for Columns<T> {
    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        as_columns::serialize(self, encoder)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Columns<T> {
    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        as_columns::deserialize(decoder).map(Self)
    }

    fn deserialize_in_place<S: Source<'de>>(&mut self, decoder: &mut Decoder<S>) -> Result<()> {
        read::<T, S, true>(decoder, self)
    }

    /// Who only looks for a later field passes a batch by its length.
    fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
        if decoder.is_seeking() {
            return decoder.skip_bytes();
        }
        open(decoder, &mut |batch, context| batch.skip_all::<T>(context))
    }
}

fn read<'de, T, S, const IN_PLACE: bool>(
    decoder: &mut Decoder<S>,
    target: &mut Vec<T>,
) -> Result<()>
where
    T: Deserialize<'de>,
    S: Source<'de>,
{
    open(decoder, &mut |batch, context| batch.read_all::<T, IN_PLACE>(context, target))
}

type Read<'r, 'de> = &'r mut dyn for<'a> FnMut(&Opened<'a, 'de>, &mut Context<'a>) -> Result<()>;

/// Opens the next batch for `read`. It is compiled once for all types of rows.
#[inline(never)]
fn open<'de, S: Source<'de>>(decoder: &mut Decoder<S>, read: Read<'_, 'de>) -> Result<()> {
    decoder.check_stack(0)?;
    let (bytes, base, origin) = take(decoder)?;
    let borrowable = if let Cow::Borrowed(bytes) = bytes { Some(bytes) } else { None };
    let batch = Opened::new(&bytes, borrowable, (base, origin), decoder)?;
    decoder.with_source(CopiedSource::stored(&[]), |context| read(&batch, context))
}

/// The `with` module behind `#[packline(columns)]`.
pub mod as_columns {
    use super::*;

    /// Writes the field.
    pub fn serialize<T: Columnar + Serialize, S: Sink>(
        rows: &[T],
        encoder: &mut Encoder<S>,
    ) -> Result<()> {
        crate::builder::to_bytes(rows, encoder).map(|bytes| encoder.sink.put_bytes(&bytes))
    }

    /// Reads the field.
    pub fn deserialize<'de, T: Deserialize<'de>, S: Source<'de>>(
        decoder: &mut Decoder<S>,
    ) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        read::<T, S, false>(decoder, &mut rows).map(|()| rows)
    }
}
