//! Containers that keep their items in one slice.

use crate::decode::read_layout;
use crate::layout::{Layout, Size};
use crate::stack::Built;
use crate::{Decoder, Deserialize, Encoder, Error, Result, Serialize, Sink, Source};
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
    (impl[$($generics:tt)*] $type:ty => $item:ty) => {
        $crate::impl_vector!(@any [$($generics)*] $type, $item, ::core::option::Option::None);
        $crate::like_a_slice!([$($generics)*] $type => $item);
    };
    // A field of this type takes no slice as its new value, since that could be too long.
    (impl[$($generics:tt)*] $type:ty => $item:ty, max $max:expr) => {
        $crate::impl_vector!(@any [$($generics)*] $type, $item, ::core::option::Option::Some($max));

        impl<$($generics)*> $crate::field::Container for $type {
            type Inner = Self;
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

            $crate::write_methods!(|this, encoder| encoder.write_vector::<$item, FIXED>(this, $max));

            #[inline]
            fn estimate_len<const FIXED: bool>(&self, samples: usize) -> usize {
                $crate::__backend::estimate::slice::<$item, FIXED>(self, samples)
            }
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

            $crate::read_methods! {
                into: |decoder, place| decoder.read_over_default::<Self, FIXED>(place),
                over: |this, decoder| decoder.read_vector::<Self, FIXED>(this, $max),
                skip: |decoder| decoder.skip_sequence::<$item, FIXED>($max),
            }
        }

        // Without the unused `for<'__x>`, a bound that a concrete type fails would not compile.
        // With it, the impl just does not apply.
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> $crate::FixedWidth for $type where for<'__x> $item: $crate::FixedWidth {
            const SEALED: $crate::__backend::Sealed = $crate::__backend::Sealed;
        }

        $crate::viewable!([$($generics)*] $type => [u8], where for<'__x> Self: $crate::Vector<Item = u8>);

        $crate::impl_columnar!(
            [$($generics)*] $type where [for<'__x> $item: $crate::Columnar],
            <$item as $crate::Columnar>::PLAN.splits,
            |rows, columns, fixed| {
                $crate::__backend::columns::gather_vectors(rows, columns, fixed, $max)
            },
            |signature, fixed| $crate::__backend::columns::sign_bounded::<[$item]>(signature, fixed, $max),
            where [$item: $crate::Deserialize<'__de>]
            |input, fixed| $crate::__backend::columns::vector_reader(input, fixed, |count| {
                $crate::__backend::columns::vector_heap::<Self>(count, $max)
            })
        );

        $crate::impl_describe!(
            [$($generics)*] $type where [for<'__x> $item: $crate::Describe]
            => |registry, fixed| <[$item] as $crate::Describe>::describe(registry, fixed).up_to($max),
            zero $crate::default_is_empty!()
        );
    };
}

/// The layout of a sequence of up to `max` of `item`.
pub const fn vector_layout<T, V>(item: Layout<T>, max: Option<usize>) -> Layout<V> {
    match max {
        Some(max) => {
            Layout::staged(item.size.up_to(max)).with_fixed(item.at(true).size.up_to(max), None)
        }
        None => Layout::staged(Size::COUNTED),
    }
}

/// Refuses to write a length that reading would refuse.
#[inline]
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
impl<S: Sink> Encoder<S> {
    /// Writes up to `max` items, which a decoder will push one by one.
    #[inline]
    pub fn write_vector<T: Serialize, const FIXED: bool>(
        &mut self,
        items: &[T],
        max: Option<usize>,
    ) -> Result<()> {
        check_len(items.len(), max)?;
        let moved = if items.is_empty() { 0 } else { size_of::<T>() };
        self.moving(moved, Built::Staged, |encoder| encoder.write_slice::<T, FIXED>(items))
    }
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
        self.check_stack(0)?;
        self.nested(start, |decoder| {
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
}
