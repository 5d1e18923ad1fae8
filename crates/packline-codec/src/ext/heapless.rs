//! The collections of heapless 0.9.

use crate::impl_string;
#[cfg(target_has_atomic = "ptr")]
use heapless::spsc;
use heapless::{BinaryHeap, CString, Deque, HistoryBuf, IndexMap, IndexSet, LenType, LinearMap};
use heapless::{String, Vec, binary_heap, sorted_linked_list};

inline_vector!([T, const N: usize, L: LenType] Vec<T, N, L>, push);
impl_string!(impl[const N: usize, L: LenType] String<N, L>, max N);
heapless_collections!();
sorted_list!(sorted_linked_list::SortedLinkedList<T, O, N, u8>, new Self::new_u8());
sorted_list!(sorted_linked_list::SortedLinkedList<T, O, N, u16>, new Self::new_u16());
sorted_list!(sorted_linked_list::SortedLinkedList<T, O, N, usize>, new Self::new_usize());

/// The bytes of a C string, without its NUL, for which `N` has room too.
mod c_string {
    use super::*;
    use crate::Error;
    use crate::hooks::string::string_layout;
    use crate::impls::prelude::*;

    serialize_through!(
        [const N: usize, L: LenType] CString<N, L> => core::ffi::CStr,
        string_layout(Some(N - 1)),
        |this| this.as_c_str()
    );

    impl<'de, const N: usize, L: LenType> Deserialize<'de> for CString<N, L> {
        const WIRE_LAYOUT: Layout<Self> = string_layout(Some(N - 1));

        fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
            let (start, bytes) = (decoder.position(), decoder.read::<Vec<u8, N, L>>()?);
            let mut text = Self::new();
            if bytes.contains(&0) {
                return Err(fault!(Invalid, "a C string has a NUL inside").at(start));
            }
            match text.extend_from_bytes(&bytes) {
                Ok(()) => Ok(text),
                Err(_) => Err(Error::over_capacity(bytes.len(), N - 1, start)),
            }
        }
    }

    #[cfg(feature = "columns")]
    impl<const N: usize, L: LenType> crate::Columnar for CString<N, L> {}

    impl_describe!([const N: usize, L: LenType] CString<N, L> => |registry, _| {
        <core::ffi::CStr as crate::Describe>::describe(registry, false)
    }, zero true);
}
