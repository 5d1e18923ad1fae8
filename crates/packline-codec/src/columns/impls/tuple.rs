//! Tuples, `()` and `PhantomData`.

use super::prelude::*;
use core::marker::PhantomData;

macro_rules! tuple {
    ($($member:ident $index:tt)*) => {
        #[allow(unused_variables, clippy::unused_unit, reason = "`()` has no members")]
        const _: () = {
            columnar!(
                [$($member: Columnar),*] ($($member,)*),
                true $(&& $member::PLAN.splits)*,
                |rows, columns, _| {
                    $($member::gather(rows.field(|row| &row.$index), columns, false)?;)*
                    Ok(())
                },
                |signature, _| signature.word("tuple")$(.part::<$member>(false))*,
);
        };
    };
}

crate::tuples::for_each_tuple!(tuple);

columnar!(
    [T: ?Sized] PhantomData<T>,
    true,
    |_, _, _| Ok(()), |signature, _| signature.word("tuple")
);
