//! References, smart pointers and `Cow`.

use super::prelude::*;
use crate::FixedWidth;
use crate::encode::estimate;

macro_rules! serialize_pointer {
    ($pointer:ty $(, $more:item)?) => {
        fixed_width!([T: FixedWidth + ?Sized] $pointer);

        impl<T: Serialize + ?Sized> Serialize for $pointer {
            const WIRE_LAYOUT: Layout<Self> =
                Layout::direct(if T::NESTS_BEHIND_POINTER { Size::UNKNOWN } else { Size::COUNTED });
            const IS_LOSSLESS: bool = T::IS_LOSSLESS;

            write_methods!(|this, encoder| match const { T::NESTS_BEHIND_POINTER } {
                true => encoder.write_pointee::<T, FIXED>(this),
                false => encoder.write_as::<T, FIXED>(this),
            });

            #[inline]
            fn estimate_len<const FIXED: bool>(&self, samples: usize) -> usize {
                estimate::pointee::<T, FIXED>(self, samples)
            }

            $($more)?
        }
    };
}

serialize_pointer!(
    &T,
    /// Here a reference only stands for its element, and is no level of nesting.
    #[inline]
    fn serialize_items<I: ExactSizeIterator, B: core::borrow::Borrow<Self>, S: Sink>(
        items: I,
        get: impl Fn(I::Item) -> B,
        encoder: &mut Encoder<S>,
    ) -> Result<usize> {
        T::serialize_items::<I, &T, S>(items, |item| *get(item).borrow(), encoder)
    }
);
serialize_pointer!(&mut T);

#[cfg(feature = "alloc")]
mod owned {
    use super::*;
    use crate::decode::DeserializeBorrowed;
    use crate::impls::wrapper::deserialize_wrapped;
    use crate::stack::is_large;
    use alloc::borrow::{Cow, ToOwned};
    use alloc::{boxed::Box, ffi::CString, rc::Rc, string::String, vec::Vec};
    use core::ffi::CStr;
    #[cfg(all(feature = "std", any(unix, windows)))]
    use std::ffi::{OsStr, OsString};
    #[cfg(feature = "std")]
    use std::path::{Path, PathBuf};

    /// `$header` is what the pointer allocates beside its value.
    macro_rules! smart_pointer {
        ($pointer:ident, $header:expr, |$this:ident| $unique:expr) => {
            serialize_pointer!($pointer<T>);

            impl<'de, T: Deserialize<'de>> Deserialize<'de> for $pointer<T> {
                column_reader!('de);

                const WIRE_LAYOUT: Layout<Self> = Layout::direct(Size::UNKNOWN);

                read_methods! {
                    into: |decoder, place| {
                        decoder.charge(1, $header, decoder.position())?;
                        // Going through a box costs a second allocation, but spares the stack.
                        if const { $header == 0 || is_large(size_of::<T>()) } {
                            return Ok(Filled::new(place, decoder.read_box::<T, FIXED>()?.into()));
                        }
                        decoder.charge(1, size_of::<T>(), decoder.position())?;
                        decoder.behind_pointer(|decoder| decoder.read_wrapped::<T, FIXED, _>(place, Self::new))
                    },
                    over: |this, decoder| {
                        let $this = &mut *this;
                        let Some(value) = $unique else { return decoder.replace::<Self, FIXED>(this) };
                        decoder.charge(1, $header + size_of::<T>(), decoder.position())?;
                        decoder.behind_pointer(|decoder| decoder.read_over::<T, FIXED>(value))
                    },
                    skip: |decoder| decoder.behind_pointer(|decoder| decoder.skip_as::<T, FIXED>()),
                }
            }

            unsized_pointer!([] $pointer<str> => String, $header);
            unsized_pointer!([T: Deserialize<'de>] $pointer<[T]> => Vec<T>, $header);
            unsized_pointer!([] $pointer<CStr> => CString, $header);
            #[cfg(feature = "std")]
            unsized_pointer!([] $pointer<Path> => PathBuf, $header);
            #[cfg(all(feature = "std", any(unix, windows)))]
            unsized_pointer!([] $pointer<OsStr> => OsString, $header);
        };
    }

    /// A pointer to an unsized value, read as its owned form. Only a box can give its memory back to that.
    macro_rules! unsized_pointer {
        ([$($generics:tt)*] Box<$target:ty> => $owned:ty, $header:expr) => {
            deserialize_through!([$($generics)*] Box<$target> => $owned, new Self::from, |this| {
                <$owned>::from(core::mem::replace(this, <$owned>::default().into()))
            });
        };
        ([$($generics:tt)*] $pointer:ty => $owned:ty, $header:expr) => {
            deserialize_through!([$($generics)*] $pointer => $owned, header $header, new Self::from);
        };
    }

    /// The strong and the weak count.
    const COUNTS: usize = 2 * size_of::<usize>();

    smart_pointer!(Box, 0, |this| Some(&mut **this));
    smart_pointer!(Rc, COUNTS, |this| Rc::get_mut(this));
    #[cfg(target_has_atomic = "ptr")]
    const _: () = {
        use alloc::sync::Arc;
        smart_pointer!(Arc, COUNTS, |this| Arc::get_mut(this));
    };

    fixed_width!([T: FixedWidth + ToOwned + ?Sized] Cow<'_, T>);
    serialize_through!(
        [T: Serialize + ToOwned + ?Sized] Cow<'_, T> => T,
        Layout::staged(Size { max: None, exact: false, ..T::WIRE_LAYOUT.size })
            .with_fixed(Size { max: None, exact: false, ..T::WIRE_LAYOUT.at(true).size }, None),
        |this| this
    );
    deserialize_wrapped!(
        [T: ToOwned<Owned: Deserialize<'de>> + ?Sized] Cow<'_, T> => T::Owned,
        Cow::Owned,
        |this| match this {
            Cow::Owned(owned) => Some(owned),
            Cow::Borrowed(_) => None,
        }
    );

    impl<'de, 'a, T> DeserializeBorrowed<'de> for Cow<'a, T>
    where
        T: ToOwned<Owned: Deserialize<'de>> + ?Sized,
        &'a T: Deserialize<'de>,
    {
        #[inline]
        fn deserialize_borrowed<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
            decoder.read_as::<&T, false>().map(Cow::Borrowed)
        }
    }
}
