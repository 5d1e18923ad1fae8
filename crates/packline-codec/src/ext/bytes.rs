//! `Bytes` and `BytesMut`, which have the encoding of `Vec<u8>`.
//!
//! They share their memory with a source or a sink, which no public hook offers.

use crate::encode::estimate;
use crate::impls::prelude::*;
use alloc::vec::Vec;
use bytes::{Bytes, BytesMut};

impl Serialize for Bytes {
    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

    #[inline]
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.nested(|encoder| {
            encoder.write_len(self.len());
            encoder.sink.put_shared(self);
            Ok(())
        })
    }

    #[inline]
    fn estimate_len<const FIXED: bool>(&self, _: usize) -> usize {
        estimate::counted(self.len())
    }
}

impl<'de> Deserialize<'de> for Bytes {
    column_reader!('de);

    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

    #[inline]
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        let (start, len) = (decoder.position(), decoder.read_len()?);
        // Shared bytes are charged too, so that a limit means the same for every source.
        decoder.check_count::<u8, false>(len, start)?;
        decoder.nested(start, |decoder| {
            if let Some(shared) = decoder.source.share(len) {
                return Ok(shared);
            }
            let mut copy = Vec::new();
            decoder.extend_vec::<u8, false>(&mut copy, len, start)?;
            Ok(copy.into())
        })
    }

    #[inline]
    fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
        decoder.skip_sequence::<u8, false>(None)
    }
}

serialize_through!([] BytesMut => [u8], |this| this);
deserialize_through!(
    [] BytesMut => Vec<u8>,
    new |bytes| Self::from(Bytes::from(bytes)),
    |this| core::mem::take(this).into()
);

macro_rules! like_a_byte_slice {
    ($($type:ty),*) => {$(
        crate::like_a_slice!([] $type => u8);
        crate::viewable!([] $type => [u8]);

        #[cfg(feature = "columns")]
        columnar!(
            [] $type,
            true,
            |rows, columns, _| crate::columns::gather_slices(rows, |bytes| bytes, columns, false),
            |signature, fixed| <[u8]>::sign(signature, fixed),
        );

        #[cfg(feature = "columns")]
        readable!([] $type, |input, _| {
            let copies = Vec::<u8>::column_reader(input, false);
            crate::columns::mapped(copies, |bytes| Self::from(Bytes::from(bytes)))
        });

        impl_describe!([] $type => |registry, _| <[u8] as crate::Describe>::describe(registry, false), zero true);
    )*};
}

like_a_byte_slice!(Bytes, BytesMut);
