//! Gives a workload's types the derives of every format, so that all work on the same values.

/// Declares types that every format can encode and decode.
macro_rules! owned_types {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, packline::Serialize, packline::Deserialize)]
        #[derive(packline::Columnar, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "peers", derive(
            bincode::Encode, bincode::Decode,
            bitcode::Encode, bitcode::Decode,
            pack_io::Serialize, pack_io::Deserialize,
            rkyv::Archive, rkyv::Serialize, rkyv::Deserialize,
            savefile::prelude::SavefileNoIntrospect,
            speedy::Writable, speedy::Readable,
            wincode::SchemaWrite, wincode::SchemaRead,
        ))]
        $item
    )*};
}

/// Declares rows that only batches and bitcode are measured on.
macro_rules! batch_types {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq)]
        #[derive(packline::Serialize, packline::Deserialize, packline::Columnar)]
        #[cfg_attr(feature = "peers", derive(bitcode::Encode, bitcode::Decode))]
        $item
    )*};
}

/// Declares types that borrow from their input. bitcode cannot borrow bytes, so a type asks for
/// that derive by itself.
macro_rules! view_types {
    ($($item:item)*) => {$(
        #[derive(Debug, PartialEq, packline::Deserialize, packline::Columnar)]
        #[cfg_attr(feature = "peers", derive(
            bincode::BorrowDecode,
            pack_io::DeserializeView,
            serde::Deserialize,
            speedy::Readable,
            wincode::SchemaRead,
        ))]
        $item
    )*};
}

/// Lets views hold these owned types. pack-io has a separate trait for that.
macro_rules! owned_in_views {
    ($($type:ty),*) => {$(
        #[cfg(feature = "peers")]
        impl<'a> pack_io::DeserializeView<'a> for $type {
            #[inline]
            fn deserialize_view(decoder: &mut pack_io::Decoder<'a>) -> pack_io::Result<Self> {
                decoder.read()
            }
        }
    )*};
}
