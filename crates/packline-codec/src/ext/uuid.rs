//! `Uuid`, which is a byte string of length 16 as in serde.

use crate::impls::prelude::*;
use uuid::Uuid;

const LEN: usize = 16;

impl Serialize for Uuid {
    const WIRE_LAYOUT: Layout<Self> =
        Layout::of(Size::varint(LEN as u128).then(Size::exactly(LEN)));

    #[inline]
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.write_len(LEN);
        encoder.write_as::<_, false>(self.as_bytes())
    }
}

impl<'de> Deserialize<'de> for Uuid {
    column_reader!('de);

    const WIRE_LAYOUT: Layout<Self> = <Self as Serialize>::WIRE_LAYOUT;

    #[inline]
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        decoder.read_uuid().map(Self::from_bytes)
    }
}

impl_describe!([] Uuid => |_, _| crate::describe::Shape::Scalar(crate::describe::Scalar::Uuid), zero true);

#[cfg(feature = "columns")]
columnar_as!(
    [] Uuid => (u8, [u8; LEN]),
    |this| Ok((LEN as u8, this.into_bytes())),
    |(len, bytes)| (usize::from(len) == LEN).then(|| Uuid::from_bytes(bytes)),
);
