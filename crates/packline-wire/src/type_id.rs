//! The identity of a type that may borrow, which `TypeId::of` refuses.

use core::any::TypeId;
use core::marker::PhantomData;

/// Whether `A` and `B` are one type, lifetimes aside. An optimised build knows the answer at compile time.
#[inline(always)]
pub fn same_type<A: ?Sized, B: ?Sized>() -> bool {
    erased_id::<A>() == erased_id::<B>()
}

/// Stands for a `T` without holding one.
struct Marker<T: ?Sized>(PhantomData<T>);

/// The bound is on the method, so that the marker of any type can become a trait object.
trait Identified {
    fn id(&self) -> TypeId
    where
        Self: 'static;
}

impl<T: ?Sized> Identified for Marker<T> {
    #[inline(always)]
    fn id(&self) -> TypeId
    where
        Self: 'static,
    {
        TypeId::of::<Self>()
    }
}

#[inline(always)]
fn erased_id<T: ?Sized>() -> TypeId {
    let marker: &dyn Identified = &Marker::<T>(PhantomData);
    // SAFETY: only the object's lifetime bound changes, and a vtable does not depend on lifetimes.
    // The marker has no data, and `id` reads none, so nothing is used past its lifetime.
    let marker: &(dyn Identified + 'static) = unsafe { core::mem::transmute(marker) };
    marker.id()
}

#[cfg(test)]
mod tests {
    use super::same_type;

    #[test]
    fn ignores_lifetimes_and_nothing_else() {
        fn is_str_reference<T>(_: T) -> bool {
            same_type::<T, &'static str>()
        }
        let local = *b"text";
        assert!(is_str_reference(core::str::from_utf8(&local).unwrap()));
        assert!(!is_str_reference(&local[..]));

        #[repr(transparent)]
        struct Wrapper(u8);
        assert!(same_type::<[u8], [u8]>());
        assert!(!same_type::<u8, Wrapper>());
        assert!(!same_type::<&u8, &mut u8>());
        assert!(!same_type::<[u8; 1], [u8; 2]>());
        assert!(!same_type::<for<'a> fn(&'a u8), fn(&'static u8)>());
    }
}
