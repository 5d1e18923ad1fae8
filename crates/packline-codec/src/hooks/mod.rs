//! The public way to give a container all of packline's traits. `ext/` is built on it.
//!
//! Each macro writes the impls, which only call the generic functions beside it. They are macros
//! because a blanket impl of `Serialize` would overlap with every other impl.

#[cfg(feature = "columns")]
pub(crate) mod columns;
#[cfg(feature = "alloc")]
#[macro_use]
pub(crate) mod map;
#[cfg(feature = "alloc")]
#[macro_use]
pub(crate) mod refill;
pub(crate) mod string;
pub(crate) mod vector;

#[cfg(feature = "alloc")]
pub use refill::Map;
pub use vector::Vector;

/// Implements `Describe` for each type, if this crate has it: a `cfg` in an exported macro would test the
/// features of the crate that calls it. `fixed` says whether the type's integers are at full width, and
/// `zero` whether its default is zero.
#[cfg(feature = "describe")]
#[doc(hidden)]
#[macro_export]
macro_rules! impl_describe {
    (
        $([$($generics:tt)*] $type:ty $(where [$($bounds:tt)*])?),+
        => |$registry:pat_param, $fixed:pat_param| $shape:expr, zero $zero:expr
    ) => {$(
        impl<$($generics)*> $crate::Describe for $type $(where $($bounds)*)? {
            fn describe($registry: &mut $crate::__backend::Registry, $fixed: bool) -> $crate::__backend::Shape {
                $shape
            }

            fn default_is_zero() -> bool {
                $zero
            }
        }
    )+};
    ([$($generics:tt)*] $type:ty => |$registry:pat_param, $fixed:pat_param| $shape:expr) => {
        $crate::impl_describe!([$($generics)*] $type => |$registry, $fixed| $shape, zero false);
    };
}

#[cfg(not(feature = "describe"))]
#[doc(hidden)]
#[macro_export]
macro_rules! impl_describe {
    ($($any:tt)*) => {};
}

/// Whether a container's default is known to be empty. Ours is, and a user's may have any `Default`.
#[doc(hidden)]
#[macro_export]
macro_rules! default_is_empty {
    () => {
        ::core::module_path!().starts_with("packline_codec::")
    };
}

/// Implements `Columnar`, if this crate has it, from whether the type splits, how it gathers, its
/// signature unless it is opaque, and its reader.
#[cfg(feature = "columns")]
#[doc(hidden)]
#[macro_export]
macro_rules! impl_columnar {
    (
        [$($generics:tt)*] $type:ty where [$($bounds:tt)*], $splits:expr,
        |$rows:pat_param, $columns:pat_param, $fixed:pat_param| $gather:expr,
        $(|$signature:pat_param, $sign_fixed:pat_param| $sign:expr,)?
        where [$($read_bounds:tt)*] |$input:pat_param, $read_fixed:pat_param| $reader:expr
    ) => {
        impl<$($generics)*> $crate::Columnar for $type where $($bounds)* {
            const PLAN: $crate::__backend::columns::Plan<Self> =
                $crate::__backend::columns::Plan::splitting($splits);

            #[inline]
            fn gather(
                $rows: $crate::__backend::columns::Rows<'_, Self>,
                $columns: &mut $crate::__backend::columns::Gather<'_>,
                $fixed: bool,
            ) -> $crate::Result<()> {
                $gather
            }

            $(fn sign($signature: &mut $crate::__backend::columns::Signature, $sign_fixed: bool) {
                $sign
            })?
        }

        impl<'__de, $($generics)*> $crate::__backend::columns::ReadColumns<'__de> for $type
        where
            $($read_bounds)*
        {
            fn reader<'__a>(
                $input: $crate::__backend::columns::Input<'__de>,
                $read_fixed: bool,
            ) -> impl $crate::__backend::columns::Reader<'__a, Self> {
                $reader
            }
        }
    };
}

/// In an impl of `Deserialize<$de>` that reads just what the type's `ReadColumns` does, lets batches use
/// that. Without such an impl it changes nothing.
#[cfg(feature = "columns")]
#[doc(hidden)]
#[macro_export]
macro_rules! column_reader {
    ($de:lifetime) => {
        #[inline]
        fn column_reader<'__a>(
            __input: $crate::__backend::columns::Input<$de>,
            __fixed: ::core::primitive::bool,
        ) -> impl $crate::__backend::columns::Reader<'__a, Self> {
            use $crate::__backend::columns::*;
            Probe::<$de, Self>::reader(__input, __fixed)
        }
    };
}

#[cfg(not(feature = "columns"))]
#[doc(hidden)]
#[macro_export]
macro_rules! column_reader {
    ($de:lifetime) => {};
}

#[cfg(not(feature = "columns"))]
#[doc(hidden)]
#[macro_export]
macro_rules! impl_columnar {
    ($($any:tt)*) => {};
}

/// Defines `serialize` from a body in which `FIXED` says whether integers have their full width. The second
/// form writes the `&$form` that `$get` gives, and defines all the methods.
#[doc(hidden)]
#[macro_export]
macro_rules! write_methods {
    (|$this:ident, $encoder:ident| $body:expr) => {
        #[inline]
        fn serialize<__S: $crate::Sink>(&self, encoder: &mut $crate::Encoder<__S>) -> $crate::Result<()> {
            self.serialize_as::<false, __S>(encoder)
        }

        #[inline(always)]
        fn serialize_as<const FIXED: bool, __S: $crate::Sink>(
            &self,
            $encoder: &mut $crate::Encoder<__S>,
        ) -> $crate::Result<()> {
            let $this = self;
            $body
        }
    };
    (as $form:ty, |$this:ident| $get:expr $(, max $max:expr)?) => {
        $crate::write_methods!(|$this, encoder| {
            let form: &$form = $get;
            $($crate::__backend::check_len(form.len(), $max)?;)?
            encoder.write_as::<$form, FIXED>(form)
        });

        #[inline]
        fn estimate_len<const FIXED: bool>(&self, samples: usize) -> usize {
            let $this = self;
            <$form as $crate::Serialize>::estimate_len::<FIXED>($get, samples)
        }
    };
}

/// Defines `deserialize_into`, `deserialize_over` and `skip_marking` from bodies in which `FIXED` is
/// a constant, and `deserialize` from the first. The layout must be `direct` or `staged`.
#[doc(hidden)]
#[macro_export]
macro_rules! read_methods {
    (
        into: |$decoder:pat_param, $place:ident| $into:expr
        $(, over: |$this:ident, $over_decoder:pat_param| $over:expr)?
        $(, skip: |$skip_decoder:pat_param| $skip:expr)? $(,)?
    ) => {
        #[inline]
        fn deserialize<__S: $crate::Source<'de>>(decoder: &mut $crate::Decoder<__S>) -> $crate::Result<Self> {
            decoder.read_as::<Self, false>()
        }

        #[inline(always)]
        fn deserialize_into<'__p, const FIXED: bool, __S: $crate::Source<'de>>(
            $decoder: &mut $crate::Decoder<__S>,
            $place: &'__p mut ::core::mem::MaybeUninit<Self>,
        ) -> $crate::Result<$crate::__backend::Filled<'__p, Self>> {
            $into
        }

        $(#[inline(always)]
        fn deserialize_over<const FIXED: bool, __S: $crate::Source<'de>>(
            &mut self,
            $over_decoder: &mut $crate::Decoder<__S>,
        ) -> $crate::Result<()> {
            let $this = self;
            $over
        })?

        $(#[inline(always)]
        fn skip_marking<const FIXED: bool, __S: $crate::Source<'de>>(
            $skip_decoder: &mut $crate::Decoder<__S>,
            _: &mut impl $crate::__backend::Mark,
        ) -> $crate::Result<()> {
            $skip
        })?
    };
}
