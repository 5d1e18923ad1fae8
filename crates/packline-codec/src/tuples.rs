//! The tuples that have impls.

/// Calls a macro with the type names and indices of each tuple of up to 16 members.
macro_rules! for_each_tuple {
    ($each:ident) => {
        $each!();
        $crate::tuples::for_each_tuple!(
            $each [] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11 M 12 N 13 O 14 P 15
        );
    };
    ($each:ident [$($done:tt)*]) => {};
    ($each:ident [$($done:tt)*] $member:ident $index:tt $($rest:tt)*) => {
        $each!($($done)* $member $index);
        $crate::tuples::for_each_tuple!($each [$($done)* $member $index] $($rest)*);
    };
}
pub(crate) use for_each_tuple;
