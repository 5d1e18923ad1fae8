//! Containers that keep their items in one slice.

use crate::decode::read_layout;
use crate::layout::{Layout, Size};
use crate::stack::Copies;
use crate::{Decoder, Deserialize, Error, Result, Source};
use core::ops::DerefMut;

/// How a container like `Vec` is filled. [`impl_vector!`](crate::impl_vector) needs it.
pub trait Vector: Default + DerefMut<Target = [Self::Item]> {
    /// The type of the elements.
    type Item;

    /// How many elements it holds without the heap. A sequence up to this long is not charged to
    /// `max_alloc`; a longer one is charged for all its elements.
    fn inline_capacity() -> usize {
        0
    }

    /// How many elements it holds without allocating again. Decoding fills it in place up to this
    /// length, and uses `from_vec` for a longer sequence.
    fn capacity(&self) -> usize;

    /// Drops the elements from `len` on, if there are any.
    fn truncate(&mut self, len: usize);

    /// Appends an element. Decoding never takes the length past the `max` of `impl_vector!`.
    fn push(&mut self, item: Self::Item);

    /// Builds the container from a decoded sequence that is longer than its `capacity`. The default
    /// pushes each element; override it if the type can take over the `Vec` or allocate once.
    #[cfg(feature = "alloc")]
    fn from_vec(items: alloc::vec::Vec<Self::Item>) -> Self {
        let mut vector = Self::default();
        items.into_iter().for_each(|item| vector.push(item));
        vector
    }
}

/// Gives a [`Vector`] the bytes of `Vec` and every trait that `Vec` has here: `fixed`, field access,
/// schemas and columns work on it. With `max`, longer input is refused and `max_size` is known.
///
/// The square brackets hold the impl's generic parameters and their bounds. The type after `=>`
/// must be [`Vector::Item`].
///
/// ```
/// use packline::ext::{Vector, impl_vector};
///
/// struct Stack<T>(Vec<T>);
/// # impl<T> Default for Stack<T> { fn default() -> Self { Self(Vec::new()) } }
/// # impl<T> std::ops::Deref for Stack<T> { type Target = [T]; fn deref(&self) -> &[T] { &self.0 } }
/// # impl<T> std::ops::DerefMut for Stack<T> { fn deref_mut(&mut self) -> &mut [T] { &mut self.0 } }
///
/// impl<T> Vector for Stack<T> {
///     type Item = T;
///     fn capacity(&self) -> usize { self.0.capacity() }
///     fn truncate(&mut self, len: usize) { self.0.truncate(len) }
///     fn push(&mut self, item: T) { self.0.push(item) }
/// }
/// impl_vector!(impl[T] Stack<T> => T, max 3);
///
/// assert_eq!(packline::decode::<Stack<u16>>(&[1, 0xac, 0x02])?.0, [300]);
/// assert_eq!(packline::max_size::<Stack<u16>>(), Some(10));
/// # Ok::<(), packline::Error>(())
/// ```
#[macro_export]
macro_rules! impl_vector {
    (impl[$($($generics:tt)+)?] $type:ty => $item:ty) => {
        $crate::impl_vector!(@any [$($($generics)+)?] $type, $item, ::core::option::Option::None);

        impl<$($($generics)+)?> $crate::field::Container for $type {
            type Inner = [$item];
            const SIZE: ::core::option::Option<::core::primitive::usize> =
                ::core::option::Option::Some(::core::mem::size_of::<Self>());
            const SEALED: $crate::__backend::Sealed = $crate::__backend::Sealed;
        }

        // A field of this type takes a slice or an array as its new value.
        $crate::stands_for!([$($($generics)+)?] [$item] as [$item] => $type);
        $crate::stands_for!(
            [$($($generics)+,)? const __LEN: usize] [$item; __LEN] as [$item] => $type
        );
    };
    // A field of this type takes no slice as its new value, since that could be too long.
    (impl[$($generics:tt)*] $type:ty => $item:ty, max $max:expr) => {
        $crate::impl_vector!(@any [$($generics)*] $type, $item, ::core::option::Option::Some($max));

        impl<$($generics)*> $crate::field::Container for $type {
            type Inner = Self;
            const SIZE: ::core::option::Option<::core::primitive::usize> =
                ::core::option::Option::Some(::core::mem::size_of::<Self>());
            const SEALED: $crate::__backend::Sealed = $crate::__backend::Sealed;
        }

        impl<$($generics)*> $crate::field::Sequence for $type {
            type Item = $item;
            const CAPACITY: usize = $max;
            const SEALED: $crate::__backend::Sealed = $crate::__backend::Sealed;
        }
    };
    (@any [$($generics:tt)*] $type:ty, $item:ty, $max:expr) => {
        impl<$($generics)*> $crate::Serialize for $type where $item: $crate::Serialize {
            const WIRE_LAYOUT: $crate::__backend::Layout<Self> =
                $crate::__backend::vector_layout(<$item as $crate::Serialize>::WIRE_LAYOUT, $max);

            $crate::at_both_widths!(write [$item], |this| &**this, max $max);
        }

        impl<'de, $($generics)*> $crate::Deserialize<'de> for $type
        where
            $item: $crate::Deserialize<'de>,
        {
            $crate::column_reader!('de);

            const WIRE_LAYOUT: $crate::__backend::Layout<Self> = $crate::__backend::vector_layout(
                <$item as $crate::Deserialize<'de>>::WIRE_LAYOUT,
                $max,
            );

            $crate::at_both_widths!('de deserialize deserialize_fixed(, decoder) -> Self {
                let mut vector = <Self as ::core::default::Default>::default();
                decoder.read_vector::<Self, FIXED>(&mut vector, $max)?;
                ::core::result::Result::Ok(vector)
            });

            $crate::at_both_widths!(
                'de deserialize_in_place deserialize_fixed_in_place(self, decoder) -> () {
                    decoder.read_vector::<Self, FIXED>(self, $max)
                }
            );

            $crate::at_both_widths!('de skip skip_fixed(, decoder) -> () {
                decoder.skip_vector::<$item, FIXED>($max)
            });

            fn deserialize_into<'__p, const __FIXED: bool, __S: $crate::Source<'de>>(
                decoder: &mut $crate::Decoder<__S>,
                place: &'__p mut ::core::mem::MaybeUninit<Self>,
            ) -> $crate::Result<$crate::__backend::Filled<'__p, Self>> {
                decoder.read_vector_into::<Self, __FIXED>(place, $max)
            }
        }

        // Without the unused `for<'__x>`, a bound that a concrete type fails would not compile.
        // With it, the impl just does not apply.
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> $crate::FixedWidth for $type where for<'__x> $item: $crate::FixedWidth {
            const SEALED: $crate::__backend::Sealed = $crate::__backend::Sealed;
        }

        impl<'de, $($generics)*> $crate::field::Viewable<'de> for $type
        where
            for<'__x> Self: $crate::Vector<Item = u8>,
        {
            type View = &'de [u8];
            const SEALED: $crate::__backend::Sealed = $crate::__backend::Sealed;
        }

        $crate::impl_columnar!(
            [$($generics)*] $type where [for<'__x> $item: $crate::Columnar],
            <$item as $crate::Columnar>::PLAN.splits,
            |rows, columns, fixed| {
                $crate::__backend::columns::gather_vectors(rows, columns, fixed, $max)
            },
            where [$item: $crate::Deserialize<'__de>]
            |input, fixed| $crate::__backend::columns::vector_reader(input, fixed, |count| {
                $crate::__backend::columns::vector_heap::<Self>(count, $max)
            })
        );

        $crate::if_describe! {
            impl<$($generics)*> $crate::Describe for $type where for<'__x> $item: $crate::Describe {
                fn describe(
                    registry: &mut $crate::__backend::Registry,
                    fixed: bool,
                ) -> $crate::__backend::Shape {
                    <[$item] as $crate::Describe>::describe(registry, fixed).up_to($max)
                }

                $crate::default_is_empty_in_ext!();
            }
        }
    };
}

/// The layout of a sequence of up to `max` of `item`.
pub const fn vector_layout<T, V>(item: Layout<T>, max: Option<usize>) -> Layout<V> {
    let layout = match max {
        Some(max) => {
            Layout::of(item.size.up_to(max)).with_fixed(item.at(true).size.up_to(max), None)
        }
        None => Layout::of(Size::COUNTED),
    };
    layout.with_copies(Copies::STAGED)
}

/// Refuses to write a length that reading would refuse.
#[inline(always)]
pub fn check_len(len: usize, max: Option<usize>) -> Result<()> {
    match max {
        Some(max) if len > max => Err(too_long(len, max)),
        _ => Ok(()),
    }
}

#[cold]
#[inline(never)]
fn too_long(len: usize, max: usize) -> Error {
    fault!(Unsupported, "length {len} exceeds the type's capacity of {max}", len = len, max = max)
}

#[doc(hidden)]
impl<'de, S: Source<'de>> Decoder<S> {
    /// Makes `target` the next sequence, reusing its elements.
    #[inline]
    pub fn read_vector<V, const FIXED: bool>(
        &mut self,
        target: &mut V,
        max: Option<usize>,
    ) -> Result<()>
    where
        V: Vector<Item: Deserialize<'de>>,
    {
        let (start, count) = (self.position(), self.read_len()?);
        if let Some(max) = max.filter(|&max| count > max) {
            return Err(Error::over_capacity(count, max, start));
        }
        #[cfg(feature = "alloc")]
        if count > V::inline_capacity() {
            self.charge(count, size_of::<V::Item>(), start)?;
        }
        self.expect_elements(count, const { read_layout::<V::Item, FIXED>().size }, start)?;
        target.truncate(count);
        self.nested(size_of::<V::Item>(), start, |decoder| {
            #[cfg(feature = "alloc")]
            if count > target.capacity() {
                return decoder.read_new_vector::<V, FIXED>(target, count, start);
            }
            decoder.overwrite_each::<V::Item, FIXED>(target)?;
            decoder
                .push_each::<V::Item, FIXED>(target.len()..count, |item| target.push(item.take()))
        })
    }

    /// Reads `count` elements into a `Vec`, and replaces `target` with them. It is a separate
    /// function so that a large inline vector is not on the stack twice in a debug build.
    #[cfg(feature = "alloc")]
    #[inline]
    fn read_new_vector<V, const FIXED: bool>(
        &mut self,
        target: &mut V,
        count: usize,
        start: usize,
    ) -> Result<()>
    where
        V: Vector<Item: Deserialize<'de>>,
    {
        let mut items = alloc::vec::Vec::new();
        self.extend_vec::<V::Item, FIXED>(&mut items, count, start)?;
        *target = V::from_vec(items);
        Ok(())
    }

    /// Builds a large vector in `place`.
    pub fn read_vector_into<'p, V, const FIXED: bool>(
        &mut self,
        place: &'p mut core::mem::MaybeUninit<V>,
        max: Option<usize>,
    ) -> Result<crate::raw::Filled<'p, V>>
    where
        V: Vector<Item: Deserialize<'de>>,
    {
        let mut vector = crate::raw::Filled::build(place, V::default);
        self.read_vector::<V, FIXED>(vector.get_mut(), max)?;
        Ok(vector)
    }

    #[inline(always)]
    pub fn skip_vector<T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        max: Option<usize>,
    ) -> Result<()> {
        self.counted::<T, FIXED, ()>(max.unwrap_or(usize::MAX), Self::skip_each::<T, FIXED>)
    }
}
