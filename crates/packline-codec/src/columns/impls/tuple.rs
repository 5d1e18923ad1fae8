//! Tuples, `()` and `PhantomData`.

use super::prelude::*;
use core::marker::PhantomData;

/// Makes a list of pairs of its arguments, as an expression or a pattern.
macro_rules! pairs {
    () => { () };
    ($first:tt $($rest:tt)*) => { ($first, pairs!($($rest)*)) };
}

macro_rules! tuple {
    ($($member:ident $index:tt)*) => {
        #[allow(non_snake_case, reason = "each reader has the name of its member's type")]
        #[allow(unused_variables, clippy::unused_unit, reason = "`()` has no members")]
        const _: () = {
            columnar!(
                [$($member: Columnar),*] ($($member,)*),
                true $(&& $member::PLAN.splits)*,
                |rows, columns, _| {
                    $($member::gather(rows.clone().map(|row| &row.$index), columns, false)?;)*
                    Ok(())
                },
                |loan, _| {
                    $(let $member = $member::reader(loan.part::<$member, $index>(), false);)*
                    build(
                        pairs!($($member)*),
                        #[inline(always)]
                        |pairs!($($member)*), index, heap| ($($member.take(index, heap),)*),
                        #[inline(always)]
                        |pairs!($($member)*), index, heap, target| {
                            $($member.overwrite(index, heap, &mut target.$index);)*
                        },
                    )
                },
            );
        };
    };
}

crate::tuples::for_each_tuple!(tuple);

columnar!(
    [T: ?Sized] PhantomData<T>,
    true,
    |_, _, _| Ok(()),
    |_, _| build((), |(), _, _| PhantomData, |(), _, _, _| ()),
);
