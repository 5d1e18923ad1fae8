//! References, smart pointers and `Cow`.

use super::prelude::*;
use alloc::borrow::{Cow, ToOwned};
use alloc::{boxed::Box, rc::Rc};

/// Implements `Columnar` for a pointer to a `$target`. One that has a `$size` lies a level deeper.
macro_rules! pointer {
    ([$($generics:tt)*] $pointer:ty: $target:ty, $size:expr) => {
        columnar!(
            [$($generics)*] $pointer,
            <$target>::PLAN.splits,
            |rows, columns, fixed| rows.map(|row| &**row, |rows| match $size {
                Some(size) => columns.nested(size, |columns| <$target>::gather(rows, columns, fixed)),
                None => <$target>::gather(rows, columns, fixed),
            }),
            |signature, fixed| <$target>::sign(signature, fixed),
        );
    };
}

pointer!([T: Columnar] &T: T, Some(size_of::<T>()));
pointer!([T: Columnar] &mut T: T, Some(size_of::<T>()));

macro_rules! smart_pointer {
    ($pointer:ident) => {
        pointer!([T: Columnar] $pointer<T>: T, Some(size_of::<T>()));
        pointer!([] $pointer<str>: str, None);
        pointer!([T: Columnar] $pointer<[T]>: [T], None);
        #[cfg(feature = "std")]
        impl Columnar for $pointer<std::path::Path> {}
        #[cfg(feature = "std")]
        impl Columnar for $pointer<std::ffi::OsStr> {}
        impl Columnar for $pointer<core::ffi::CStr> {}
    };
}

smart_pointer!(Box);
smart_pointer!(Rc);
#[cfg(target_has_atomic = "ptr")]
const _: () = {
    use alloc::sync::Arc;
    smart_pointer!(Arc);
};

columnar!(
    [T: Columnar + ToOwned<Owned: Columnar> + ?Sized] Cow<'_, T>,
    T::PLAN.splits && T::Owned::PLAN.splits,
    |rows, columns, fixed| rows.map(|row| &**row, |rows| T::gather(rows, columns, fixed)),
    |signature, fixed| T::sign(signature, fixed),
);
