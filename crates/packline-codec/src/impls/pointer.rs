//! References, smart pointers and `Cow`.

use super::prelude::*;
use crate::FixedWidth;
use crate::encode::estimate;

macro_rules! serialize_pointer {
    ($pointer:ty $(, $more:item)?) => {
        fixed_width!([T: FixedWidth + ?Sized] $pointer);

        impl<T: Serialize + ?Sized> Serialize for $pointer {
            const WIRE_LAYOUT: Layout<Self> = match T::NESTS_BEHIND_POINTER {
                true => Layout::of(Size::UNKNOWN),
                false => Layout::of(Size::COUNTED),
            };

            serialize_at_both_widths!(#[inline(always)] |this, encoder| {
                encoder.write_pointee::<T, FIXED>(this)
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
    #[inline(always)]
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

                const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::UNKNOWN);

                deserialize_at_both_widths!(
                    #[inline]
                    |decoder| {
                        let start = decoder.position();
                        decoder.charge(1, $header, start)?;
                        // Going through a box costs a second allocation, but spares the stack.
                        if const { $header == 0 || size_of::<T>() > 256 } {
                            return T::deserialize_boxed::<FIXED, S>(decoder).map(Self::from);
                        }
                        decoder.charge(1, size_of::<T>(), start)?;
                        decoder.behind_pointer::<T, Self>(|decoder| {
                            decoder.read_as::<T, FIXED>().map(Self::new)
                        })
                    }
                );

                in_place_at_both_widths!(
                    #[inline]
                    |this, decoder| {
                        let $this = &mut *this;
                        let Some(value) = $unique else {
                            return decoder.replace::<Self, FIXED>(this);
                        };
                        decoder.charge(1, $header + size_of::<T>(), decoder.position())?;
                        decoder.behind_pointer::<T, ()>(|decoder| {
                            decoder.read_in_place_as::<T, FIXED>(value)
                        })
                    }
                );

                skip_at_both_widths!(|decoder| {
                    decoder.behind_pointer::<T, ()>(Decoder::skip_as::<T, FIXED>)
                });
            }
        };
    }

    /// A pointer to an unsized value, read as its owned form.
    macro_rules! unsized_pointer {
        ([$($generics:tt)*] $pointer:ty => $owned:ty, $header:expr, |$this:ident, $decoder:ident| $reuse:expr) => {
            impl<'de, $($generics)*> Deserialize<'de> for $pointer {
                column_reader!('de);

                const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

                skip_at_both_widths!(|decoder| decoder.skip_as::<$owned, FIXED>());

                deserialize_at_both_widths!(#[inline] |decoder| {
                    decoder.charge(1, $header, decoder.position())?;
                    decoder.read_as::<$owned, FIXED>().map(Self::from)
                });

                in_place_at_both_widths!(#[inline] |target, $decoder| {
                    let $this = &mut *target;
                    *target = $reuse;
                    Ok(())
                });
            }
        };
    }

    macro_rules! unsized_box {
        ([$($generics:tt)*] $target:ty => $owned:ty) => {
            unsized_pointer!([$($generics)*] Box<$target> => $owned, 0, |this, decoder| {
                let mut owned = <$owned>::from(core::mem::replace(this, <$owned>::default().into()));
                decoder.read_in_place_as::<$owned, FIXED>(&mut owned)?;
                owned.into()
            });
        };
    }

    smart_pointer!(Box, 0, |this| Some(&mut **this));
    unsized_box!([] str => String);
    unsized_box!([T: Deserialize<'de>] [T] => Vec<T>);
    unsized_box!([] CStr => CString);
    #[cfg(feature = "std")]
    unsized_box!([] Path => PathBuf);
    #[cfg(all(feature = "std", any(unix, windows)))]
    unsized_box!([] OsStr => OsString);

    /// The strong and the weak count.
    const COUNTS: usize = 2 * size_of::<usize>();

    macro_rules! counted_pointer {
        ($pointer:ident) => {
            smart_pointer!($pointer, COUNTS, |this| $pointer::get_mut(this));
            counted_pointer!([] $pointer<str> => String);
            counted_pointer!([T: Deserialize<'de>] $pointer<[T]> => Vec<T>);
            counted_pointer!([] $pointer<CStr> => CString);
            #[cfg(feature = "std")]
            counted_pointer!([] $pointer<Path> => PathBuf);
            #[cfg(all(feature = "std", any(unix, windows)))]
            counted_pointer!([] $pointer<OsStr> => OsString);
        };
        ([$($generics:tt)*] $pointer:ty => $owned:ty) => {
            unsized_pointer!([$($generics)*] $pointer => $owned, COUNTS, |_this, decoder| {
                decoder.read_as::<Self, FIXED>()?
            });
        };
    }

    counted_pointer!(Rc);

    #[cfg(target_has_atomic = "ptr")]
    const _: () = {
        use alloc::sync::Arc;
        counted_pointer!(Arc);
    };

    fixed_width!([T: FixedWidth + ToOwned + ?Sized] Cow<'_, T>);
    serialize_through!(
        [T: Serialize + ToOwned + ?Sized] Cow<'_, T> => T,
        Layout::of(Size { max: None, exact: false, ..T::WIRE_LAYOUT.size })
            .with_fixed(Size { max: None, exact: false, ..T::WIRE_LAYOUT.at(true).size }, None)
            .with_copies(Copies::STAGED),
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
