//! The impls for other crates' types, which the orphan rule keeps here. Each crate has one file,
//! with all its impls, behind a feature of its name.

/// Implements every trait for a small type that is converted to and from a `$form`. In a schema it is
/// the scalar `$meaning`, or else its form. `zero true` says that its default is the form's zero.
#[allow(unused_macros, reason = "each feature is optional")]
macro_rules! scalar {
    (
        $type:ty => $form:ty $(, meaning $meaning:ident)? $(, zero $zero:literal)?,
        |$this:ident| $to_form:expr,
        |$read:pat_param| $from_form:expr $(,)?
    ) => {
        const _: () = {
            use crate::impls::prelude::*;

            converted!($type => $form, |$this| $to_form, |$read| $from_form);
        };
        #[cfg(feature = "columns")]
        columnar_as!([] $type => $form, |$this| $to_form, |$read| {
            let value: crate::Result<Self> = $from_form;
            value.ok()
        });
        scalar!(@describe $type => $form $(, meaning $meaning)? $(, zero $zero)?);
    };
    (@describe $type:ty => $form:ty $(, zero $zero:literal)?) => {
        impl_describe!([] $type => |registry, _| {
            registry.differs_from_serde = true;
            <$form as crate::Describe>::describe(registry, false)
        } $(, zero $zero)?);
    };
    (@describe $type:ty => $form:ty, meaning $meaning:ident $(, zero $zero:literal)?) => {
        impl_describe!([] $type => |registry, _| {
            registry.differs_from_serde = true;
            crate::describe::Shape::Scalar(crate::describe::Scalar::$meaning)
        } $(, zero $zero)?);
    };
}

/// Implements every trait for a vector that holds up to `N` of `T` in itself. `$try_push` appends one.
#[allow(unused_macros, reason = "each feature is optional")]
macro_rules! inline_vector {
    ([$($generics:tt)*] $type:ty, $try_push:ident) => {
        impl<$($generics)*> crate::Vector for $type {
            type Item = T;

            fn inline_capacity() -> usize {
                N
            }

            fn capacity(&self) -> usize {
                N
            }

            fn truncate(&mut self, len: usize) {
                self.truncate(len);
            }

            fn push(&mut self, item: T) {
                // It cannot fail, as no more than `N` are pushed.
                let _ = self.$try_push(item);
            }
        }

        crate::impl_vector!(impl[$($generics)*] $type => T, max N);
    };
}

#[cfg(feature = "arrayvec")]
mod arrayvec;
#[cfg(feature = "bitflags")]
mod bitflags;
#[cfg(any(feature = "heapless", feature = "heapless08"))]
#[macro_use]
mod bounded;
#[cfg(feature = "bytes")]
mod bytes;
#[cfg(feature = "chrono")]
mod chrono;
#[cfg(feature = "compact_str")]
mod compact_str;
#[cfg(feature = "hashbrown")]
mod hashbrown;
#[cfg(feature = "heapless")]
mod heapless;
#[cfg(feature = "heapless08")]
mod heapless08;
#[cfg(feature = "indexmap")]
mod indexmap;
#[cfg(feature = "jiff02")]
mod jiff02;
#[cfg(feature = "ordered-float")]
mod ordered_float;
#[cfg(feature = "rust_decimal")]
mod rust_decimal;
#[cfg(feature = "serde_json")]
mod serde_json;
#[cfg(feature = "smallvec")]
mod smallvec;
#[cfg(feature = "smol_str")]
mod smol_str;
#[cfg(feature = "time")]
mod time;
#[cfg(feature = "url")]
mod url;
#[cfg(feature = "uuid")]
mod uuid;
