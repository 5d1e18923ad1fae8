//! The shapes that most impls of `Columnar` have.

/// Implements `Columnar` from whether it splits, how it gathers, and its signature unless it is opaque.
macro_rules! columnar {
    (
        [$($generics:tt)*] $type:ty, $splits:expr,
        $(#[$inline:meta])? |$rows:pat_param, $columns:pat_param, $fixed:pat_param| $gather:expr
        $(, |$signature:pat_param, $sign_fixed:pat_param| $sign:expr)? $(,)?
    ) => {
        impl<$($generics)*> $crate::columns::Columnar for $type {
            const PLAN: $crate::columns::Plan<Self> = $crate::columns::Plan::splitting($splits);

            $(#[$inline])?
            fn gather(
                $rows: $crate::columns::Rows<'_, Self>,
                $columns: &mut $crate::columns::Gather<'_>,
                $fixed: bool,
            ) -> $crate::Result<()> {
                $gather
            }

            $(fn sign($signature: &mut $crate::columns::Signature, $sign_fixed: bool) {
                $sign;
            })?
        }
    };
}

/// Implements `ReadColumns`.
macro_rules! readable {
    ([$($generics:tt)*] $type:ty, |$input:pat_param, $fixed:pat_param| $reader:expr $(,)?) => {
        impl<'de, $($generics)*> $crate::columns::ReadColumns<'de> for $type {
            #[inline]
            fn reader<'a>(
                $input: $crate::columns::Input<'de>,
                $fixed: bool,
            ) -> impl $crate::columns::Reader<'a, Self> {
                $reader
            }
        }
    };
}

/// Implements `Columnar` for a type that has the row bytes of `$form`. `$to_form` gives a `Result`
/// of one, and `$from_form` an `Option` of the type: after `None`, the row decoder says what is
/// wrong. With `fixed`, that attribute reaches the form.
macro_rules! columnar_as {
    (
        [$($generics:tt)*] $type:ty => $form:ty $(: $takes:ident)?,
        |$this:pat_param| $to_form:expr, |$read:pat_param| $from_form:expr $(,)?
    ) => {
        columnar_as!([$($generics)*] $type => $form $(: $takes)?, |$this| $to_form);
        readable!([$($generics)*] $type, |input, _fixed| {
            let fixed = columnar_as!(@fixed _fixed $($takes)?);
            let form = <$form as $crate::Deserialize>::column_reader(input, fixed);
            $crate::columns::converted(form, |$read| $from_form)
        });
    };
    ([$($generics:tt)*] $type:ty => $form:ty $(: $takes:ident)?, |$this:pat_param| $to_form:expr) => {
        columnar!(
            [$($generics)*] $type,
            <$form as $crate::columns::Columnar>::PLAN.splits,
            |rows, columns, _fixed| columns.converted::<_, $form>(rows, |$this| $to_form, |forms, columns| {
                $crate::columns::Columnar::gather(forms, columns, columnar_as!(@fixed _fixed $($takes)?))
            }),
        );
    };
    (@fixed $given:ident fixed) => { $given };
    (@fixed $given:ident) => { false };
}

/// Implements `Columnar` for types whose values are stored as their row bytes. Unlike an empty
/// impl, it lets the collection or the tuple around them have columns.
macro_rules! columnar_rows {
    ($($type:ty),* $(,)?) => {$(
        columnar!(
            [] $type,
            true,
            |rows, columns, fixed| columns.rows(rows, Some(match fixed {
                true => |row, encoder| encoder.write_as::<Self, true>(row),
                false => |row, encoder| encoder.write_as::<Self, false>(row),
            })),
        );
        readable!([] $type, |_, fixed| $crate::columns::RowsReader::of_type(fixed));
    )*};
}
