//! Containers of text.

use crate::layout::{Layout, Size};
use crate::{Decoder, Error, Result, Source};

/// Gives a type with `AsRef<str>` and `From<&str>` the bytes of `String` and every trait that
/// `String` has here. With `max`, a length in bytes, it needs only `TryFrom<&str>`, longer input is
/// refused and `max_size` is known.
///
/// ```
/// struct Name(Box<str>);
/// # impl AsRef<str> for Name { fn as_ref(&self) -> &str { &self.0 } }
/// # impl From<&str> for Name { fn from(text: &str) -> Self { Self(text.into()) } }
/// packline::ext::impl_string!(impl[] Name);
///
/// assert_eq!(packline::encode(&Name::from("hi"))?, b"\x02hi");
/// # Ok::<(), packline::Error>(())
/// ```
#[macro_export]
macro_rules! impl_string {
    (impl[$($generics:tt)*] $type:ty) => {
        $crate::impl_string!(@any [$($generics)*] $type, ::core::option::Option::None, {
            #[inline]
            fn skip<__S: $crate::Source<'de>>(
                decoder: &mut $crate::Decoder<__S>,
            ) -> $crate::Result<()> {
                <&str as $crate::Deserialize<'de>>::skip(decoder)
            }
        });
        $crate::stands_for!([$($generics)*] str as str => $type);

        // A field takes any `str` as its new value, so reading must take any too.
        const _: () = {
            fn _takes_any_text<$($generics)*>(text: &str) -> $type {
                ::core::convert::From::from(text)
            }
        };
    };
    (impl[$($generics:tt)*] $type:ty, max $max:expr) => {
        $crate::impl_string!(@any [$($generics)*] $type, ::core::option::Option::Some($max), {});
    };
    (@any [$($generics:tt)*] $type:ty, $max:expr, { $($skip:tt)* }) => {
        impl<$($generics)*> $crate::Serialize for $type {
            const WIRE_LAYOUT: $crate::__backend::Layout<Self> =
                $crate::__backend::string_layout($max);

            $crate::write_methods!(as str, |this| ::core::convert::AsRef::as_ref(this), max $max);
        }

        impl<'de, $($generics)*> $crate::Deserialize<'de> for $type {
            $crate::column_reader!('de);

            const WIRE_LAYOUT: $crate::__backend::Layout<Self> =
                $crate::__backend::string_layout($max);

            #[inline]
            fn deserialize<__S: $crate::Source<'de>>(
                decoder: &mut $crate::Decoder<__S>,
            ) -> $crate::Result<Self> {
                decoder.read_converted_string($max)
            }

            $($skip)*
        }

        $crate::viewable!([$($generics)*] $type => str);

        $crate::impl_columnar!(
            [$($generics)*] $type where [],
            true,
            |rows, columns, _| $crate::__backend::columns::gather_strings(rows, columns, $max),
            |signature, _| $crate::__backend::columns::sign_bounded::<str>(signature, false, $max),
            where [] |_, _| $crate::__backend::columns::string_reader($max)
        );

        $crate::impl_describe!(
            [$($generics)*] $type
            => |registry, _| <str as $crate::Describe>::describe(registry, false).up_to($max),
            zero $crate::default_is_empty!()
        );
    };
}

/// The layout of a string of up to `max` bytes.
pub const fn string_layout<T>(max: Option<usize>) -> Layout<T> {
    Layout::of(match max {
        Some(max) => Size::exactly(1).up_to(max),
        None => Size::TEXT,
    })
}

#[doc(hidden)]
impl<'de, S: Source<'de>> Decoder<S> {
    /// Reads a string of up to `max` bytes. Text that is longer than a `T` must be on the heap, and
    /// is charged to `max_alloc`.
    #[inline]
    pub fn read_converted_string<T: for<'a> TryFrom<&'a str>>(
        &mut self,
        max: Option<usize>,
    ) -> Result<T> {
        let start = self.position();
        self.convert_str(size_of::<T>(), |text| match max {
            Some(max) if text.len() > max => Err(Error::over_capacity(text.len(), max, start)),
            _ => T::try_from(text)
                .map_err(|_| fault!(Invalid, "the string is no value of its type").at(start)),
        })
    }

    /// Gives a string to `convert`, which keeps a copy on the heap if it has more than `inline` bytes.
    #[inline]
    pub(crate) fn convert_str<T>(
        &mut self,
        inline: usize,
        convert: impl FnOnce(&str) -> Result<T>,
    ) -> Result<T> {
        core::cfg_select! {
            feature = "alloc" => {
                let (start, left) = (self.position(), self.alloc_left());
                let (value, heap) = self.inspect_str(|text| {
                    let heap = if text.len() > inline { text.len() } else { 0 };
                    let refusal = || Err(crate::limits::too_much_memory(start));
                    (if heap > left { refusal() } else { convert(text) }, heap)
                })?;
                self.charge(heap, 1, start).and(value)
            }
            _ => {
                let _ = inline;
                self.inspect_str(convert)?
            }
        }
    }
}
