//! Types that the `bitflags!` macro made.

/// Gives a type that `bitflags!` made the bytes and the traits of its integer. Bits that have no name
/// are kept, so an older program passes on a newer one's flags. Needs the `bitflags` feature.
///
/// ```
/// bitflags::bitflags! {
///     pub struct Access: u16 { const READ = 1; const WRITE = 2; }
/// }
/// packline::ext::impl_bitflags!(Access);
///
/// assert_eq!(packline::encode(&(Access::READ | Access::WRITE))?, [3]);
/// # Ok::<(), packline::Error>(())
/// ```
#[macro_export]
macro_rules! impl_bitflags {
    ($type:ty) => {
        $crate::impl_bitflags!(@with $type, <$type as $crate::__backend::Flags>::Bits);
    };
    (@with $type:ty, $bits:ty) => {
        impl $crate::Serialize for $type {
            const WIRE_LAYOUT: $crate::__backend::Layout<Self> =
                $crate::__backend::Layout::around(<$bits as $crate::Serialize>::WIRE_LAYOUT);

            $crate::write_methods!(as $bits, |this| &$crate::__backend::Flags::bits(this));
        }

        impl<'de> $crate::Deserialize<'de> for $type {
            $crate::column_reader!('de);

            const WIRE_LAYOUT: $crate::__backend::Layout<Self> =
                <Self as $crate::Serialize>::WIRE_LAYOUT;

            $crate::read_methods!(into: |decoder, place| {
                decoder.read_wrapped::<$bits, FIXED, _>(place, $crate::__backend::Flags::from_bits_retain)
            });
        }

        impl $crate::FixedWidth for $type {
            const SEALED: $crate::__backend::Sealed = $crate::__backend::Sealed;
        }

        $crate::impl_columnar!(
            [] $type where [],
            true,
            |rows, columns, fixed| columns.converted(
                rows,
                |flags| ::core::result::Result::Ok($crate::__backend::Flags::bits(flags)),
                |bits, columns| <$bits as $crate::Columnar>::gather(bits, columns, fixed),
            ),
            where [] |input, fixed| $crate::__backend::columns::mapped(
                <$bits as $crate::Deserialize>::column_reader(input, fixed),
                $crate::__backend::Flags::from_bits_retain,
            )
        );

        $crate::impl_describe!([] $type => |registry, fixed| <$bits as $crate::Describe>::describe(registry, fixed));
    };
}
