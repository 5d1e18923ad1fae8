//! The bound of the checked ways to write.

use alloc::{ffi::CString, string::String, vec::Vec};
use serde::{Deserialize, Serialize};

/// What the native dialect writes: a type with both of serde's traits, a slice or a `str`, or a
/// [`WriteOnly`](crate::WriteOnly). It is implemented for all of those, so only name it in a bound.
///
/// The `Deserialize` impl shows whether a value would be read back as it is written. One that would not
/// is refused with `Unsupported`.
///
/// ```
/// #[derive(serde::Serialize, serde::Deserialize)]
/// enum Entry { #[serde(skip)] Hidden, Refund(u8), Charge(u8) }
///
/// // serde would read this as `Charge(5)`.
/// let error = packline::serde::to_vec(&Entry::Refund(5)).unwrap_err();
/// assert_eq!(error.kind(), packline::ErrorKind::Unsupported);
/// ```
///
/// A type with no `Deserialize` does not compile, and the error says what to write instead.
///
/// ```compile_fail,E0277
/// #[derive(serde::Serialize)]
/// struct Report(u8);
///
/// packline::serde::to_vec(&Report(7));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` needs serde's `Serialize` and `Deserialize`, so that packline can check that it reads back",
    label = "needs both of serde's traits",
    note = "for a reference, pass the value itself, or write `packline::serde::SerdeRef(&value)` for `Serde(&value)`",
    note = "for a value with no `Deserialize`, write `packline::serde::WriteOnly(&value)`, which is not checked"
)]
pub trait Checkable<'de>: Serialize {
    /// The type that reads it.
    #[doc(hidden)]
    type Owned: Serialize + Deserialize<'de>;

    #[doc(hidden)]
    const IS_CHECKED: bool = true;
}

#[diagnostic::do_not_recommend]
impl<'de, T: Serialize + Deserialize<'de>> Checkable<'de> for T {
    type Owned = T;
}

#[diagnostic::do_not_recommend]
impl<'de, T: Serialize + Deserialize<'de>> Checkable<'de> for [T] {
    type Owned = Vec<T>;
}

macro_rules! unsized_text {
    ($($(#[$condition:meta])? $text:ty: $owned:ty,)*) => {$(
        $(#[$condition])?
        #[diagnostic::do_not_recommend]
        impl Checkable<'_> for $text {
            type Owned = $owned;
        }
    )*};
}

unsized_text! {
    str: String,
    core::ffi::CStr: CString,
    #[cfg(feature = "std")]
    std::path::Path: std::path::PathBuf,
    #[cfg(all(feature = "std", any(unix, windows)))]
    std::ffi::OsStr: std::ffi::OsString,
}
