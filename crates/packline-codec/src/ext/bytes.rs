//! `Bytes` and `BytesMut`, which have the encoding of `Vec<u8>`.
//!
//! They share their memory with a source or a sink, which no public hook offers.

use crate::encode::estimate;
use crate::field::{Container, Viewable};
use crate::impls::prelude::*;
use crate::{Sealed, stands_for};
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

impl<'de> Deserialize<'de> for BytesMut {
    column_reader!('de);

    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

    #[inline]
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        decoder.read_as::<Vec<u8>, false>().map(|bytes| Bytes::from(bytes).into())
    }

    fn deserialize_in_place<S: Source<'de>>(&mut self, decoder: &mut Decoder<S>) -> Result<()> {
        let mut bytes = core::mem::take(self).into();
        decoder.read_vec_in_place::<u8, false>(&mut bytes)?;
        *self = Bytes::from(bytes).into();
        Ok(())
    }

    #[inline]
    fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
        decoder.skip_sequence::<u8, false>(None)
    }
}

macro_rules! like_a_byte_slice {
    ($($type:ty),*) => {$(
        impl Container for $type {
            type Inner = [u8];
            const SEALED: Sealed = Sealed;
        }

        impl<'de> Viewable<'de> for $type {
            type View = &'de [u8];
            const SEALED: Sealed = Sealed;
        }

        stands_for!([] [u8] as [u8] => $type);
        stands_for!([const LEN: usize] [u8; LEN] as [u8] => $type);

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

        #[cfg(feature = "describe")]
        describe!([] $type => |registry, _| <[u8] as crate::Describe>::describe(registry, false), zero true);
    )*};
}

like_a_byte_slice!(Bytes, BytesMut);
