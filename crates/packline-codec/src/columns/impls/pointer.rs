//! References, smart pointers and `Cow`.

use super::prelude::*;
use crate::columns::read::PointerReader;
use alloc::borrow::{Cow, ToOwned};
use alloc::{boxed::Box, rc::Rc, string::String};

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

/// `$header` is what the pointer allocates beside its value, and `$unique` opens it for reuse.
macro_rules! smart_pointer {
    ($pointer:ident, $header:expr, |$this:ident| $unique:expr, |$loan:pat_param| $elements:expr) => {
        columnar!(
            [T: Columnar] $pointer<T>,
            T::PLAN.splits,
            |rows, columns, fixed| gather_pointees(rows.map(|row| &**row), columns, fixed),
            |_, fixed| build(
                PointerReader { reader: T::reader(Loan::NONE, fixed), size: size_of::<T>(), header: $header, nests: true },
                |inner, index, heap| Self::new(inner.reader.take(index, heap)),
                |inner, index, heap, $this| match $unique {
                    Some(value) => inner.reader.overwrite(index, heap, value),
                    None => *$this = Self::new(inner.reader.take(index, heap)),
                },
            ),
        );
        smart_pointer!([] $pointer<str>: str, $header, |_, _| String::reader(Loan::NONE, false));
        smart_pointer!([T: Columnar] $pointer<[T]>: [T], $header, |$loan, fixed| {
            read::vec::<T, _>(T::reader($elements, fixed))
        });
        #[cfg(feature = "std")]
        impl Columnar for $pointer<std::path::Path> {}
        #[cfg(feature = "std")]
        impl Columnar for $pointer<std::ffi::OsStr> {}
        impl Columnar for $pointer<core::ffi::CStr> {}
    };
    ([$($generics:tt)*] $pointer:ty: $target:ty, $header:expr, |$loan:pat_param, $fixed:pat_param| $owned:expr) => {
        columnar!(
            [$($generics)*] $pointer,
            <$target>::PLAN.splits,
            |rows, columns, fixed| <$target>::gather(rows.map(|row| &**row), columns, fixed),
            |$loan, $fixed| build(
                PointerReader { reader: $owned, size: 0, header: $header, nests: false },
                |owned, index, heap| owned.reader.take(index, heap).into(),
                |owned, index, heap, target| *target = owned.reader.take(index, heap).into(),
            ),
        );
    };
}

/// The strong and the weak count.
const COUNTS: usize = 2 * size_of::<usize>();

smart_pointer!(Box, 0, |this| Some(&mut **this), |loan| loan.part());
smart_pointer!(Rc, COUNTS, |this| Rc::get_mut(this), |_| Loan::NONE);
#[cfg(target_has_atomic = "ptr")]
const _: () = {
    use alloc::sync::Arc;
    smart_pointer!(Arc, COUNTS, |this| Arc::get_mut(this), |_| Loan::NONE);
};

columnar!(
    [T: Columnar + ToOwned<Owned: Columnar> + ?Sized] Cow<'_, T>,
    T::PLAN.splits && T::Owned::PLAN.splits,
    |rows, columns, fixed| T::gather(rows.map(|row| &**row), columns, fixed),
    |_, fixed| build(
        T::Owned::reader(Loan::NONE, fixed),
        |owned, index, heap| Cow::Owned(owned.take(index, heap)),
        |owned, index, heap, target| match target {
            Cow::Owned(value) => owned.overwrite(index, heap, value),
            Cow::Borrowed(_) => *target = Cow::Owned(owned.take(index, heap)),
        },
    ),
);
