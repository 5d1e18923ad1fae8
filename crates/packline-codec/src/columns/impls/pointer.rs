//! References, smart pointers and `Cow`.

use super::prelude::*;
use alloc::borrow::{Cow, ToOwned};
use alloc::{boxed::Box, rc::Rc};

/// Appends what pointers lead to, one level deeper.
#[inline(always)]
fn gather_pointees<'r, T: Columnar + 'r>(
    rows: impl Rows<'r, T>,
    columns: &mut Gather<'_>,
    fixed: bool,
) -> Result<()> {
    columns.nested(size_of::<T>(), |columns| T::gather(rows, columns, fixed))
}

columnar!([T: Columnar] &T, T::PLAN.splits, |rows, columns, fixed| {
    gather_pointees(rows.copied(), columns, fixed)
});
columnar!([T: Columnar] &mut T, T::PLAN.splits, |rows, columns, fixed| {
    gather_pointees(rows.map(|row| &**row), columns, fixed)
});

macro_rules! smart_pointer {
    ($pointer:ident) => {
        columnar!([T: Columnar] $pointer<T>, T::PLAN.splits, |rows, columns, fixed| {
            gather_pointees(rows.map(|row| &**row), columns, fixed)
        });
        smart_pointer!([] $pointer<str>: str);
        smart_pointer!([T: Columnar] $pointer<[T]>: [T]);
        #[cfg(feature = "std")]
        impl Columnar for $pointer<std::path::Path> {}
        impl Columnar for $pointer<core::ffi::CStr> {}
    };
    ([$($generics:tt)*] $pointer:ty: $target:ty) => {
        columnar!([$($generics)*] $pointer, <$target>::PLAN.splits, |rows, columns, fixed| {
            <$target>::gather(rows.map(|row| &**row), columns, fixed)
        });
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
    |rows, columns, fixed| T::gather(rows.map(|row| &**row), columns, fixed),
);
