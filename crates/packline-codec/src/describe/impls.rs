//! `Describe` for the standard library's types, apart from maps and sets.

use super::registry::Describe;
use super::shape::{Definition, Field, Integer, Scalar, Shape, Variant};
use crate::{Fixed, Seq, describe_as, impl_describe};
use alloc::borrow::{Cow, ToOwned};
use alloc::collections::{LinkedList, VecDeque};
use alloc::{boxed::Box, ffi::CString, rc::Rc, string::String, sync::Arc, vec, vec::Vec};
use core::cell::{Cell, RefCell};
use core::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use core::num::{NonZero, Saturating, Wrapping};
use core::ops::{Bound, Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};
use core::sync::atomic;
use core::{cmp::Reverse, ffi::CStr, marker::PhantomData, time::Duration};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, RwLock};

macro_rules! integers {
    ($($integer:ty: $wide:ty),*) => {$(
        impl_describe!([] $integer => |_, fixed| integer(<$wide>::BITS, <$wide>::MIN != 0, fixed, false), zero true);
        impl_describe!([] NonZero<$integer> => |_, fixed| integer(<$wide>::BITS, <$wide>::MIN != 0, fixed, true));
    )*};
}

fn integer(bits: u32, signed: bool, fixed: bool, nonzero: bool) -> Shape {
    Shape::Integer(Integer { bits, signed, fixed: fixed && bits > 8, nonzero })
}

integers!(u8: u8, u16: u16, u32: u32, u64: u64, u128: u128, usize: u64);
integers!(i8: i8, i16: i16, i32: i32, i64: i64, i128: i128, isize: i64);

impl_describe!([] bool => |_, _| Shape::Scalar(Scalar::Bool), zero true);
impl_describe!([] f32 => |_, _| Shape::Scalar(Scalar::F32), zero true);
impl_describe!([] f64 => |_, _| Shape::Scalar(Scalar::F64), zero true);
impl_describe!([] char => |_, _| Shape::Scalar(Scalar::Char), zero true);
impl_describe!([] str, [] String, [] Path, [] PathBuf => |_, _| Shape::Scalar(Scalar::String), zero true);
impl_describe!([] CStr, [] CString => |_, _| Shape::Scalar(Scalar::CString), zero true);
impl_describe!([] Duration => |_, _| Shape::Scalar(Scalar::Duration), zero true);
impl_describe!([] std::time::SystemTime => |_, _| Shape::Scalar(Scalar::SystemTime));

impl_describe!(
    [T: Describe + ?Sized] &T, [T: Describe + ?Sized] &mut T, [T: Describe + ?Sized] Box<T>,
    [T: Describe + ?Sized] Rc<T>, [T: Describe + ?Sized] Arc<T>, [T: Describe + ToOwned + ?Sized] Cow<'_, T>,
    [T: Describe] Cell<T>, [T: Describe + ?Sized] RefCell<T>, [T: Describe + ?Sized] Mutex<T>,
    [T: Describe + ?Sized] RwLock<T>, [T: Describe] Wrapping<T>, [T: Describe] Saturating<T>, [T: Describe] Reverse<T>
    => |registry, fixed| T::describe(registry, fixed), zero T::default_is_zero()
);
impl_describe!([T: Describe] Fixed<T> => |registry, _| T::describe(registry, true), zero T::default_is_zero());

#[allow(unused_macros, reason = "a target may have no atomics")]
macro_rules! atomic {
    ($atomic:ident $value:ty) => {
        impl_describe!([] atomic::$atomic => |registry, fixed| <$value>::describe(registry, fixed), zero true);
    };
}

crate::atomics::for_each_atomic!(atomic);

impl_describe!(
    [T: Describe] [T], [T: Describe] Vec<T>, [T: Describe] VecDeque<T>, [T: Describe] LinkedList<T>, [T: Describe] Seq<'_, T>
    => |registry, fixed| Shape::Seq(T::describe(registry, fixed).into()), zero true
);
// Longer arrays have no `Default`.
impl_describe!(
    [T: Describe, const N: usize] [T; N] => |registry, fixed| Shape::Array(T::describe(registry, fixed).into(), N as u64),
    zero N <= 32 && T::default_is_zero()
);
impl_describe!([T: Describe] Option<T> => |registry, _| Shape::Option(T::describe(registry, false).into()), zero true);
impl_describe!([T: Describe, E: Describe] Result<T, E> => |registry, _| {
    Shape::Result(Box::new([T::describe(registry, false), E::describe(registry, false)]))
});
impl_describe!([] (), [] RangeFull, [T: ?Sized] PhantomData<T> => |_, _| Shape::Tuple(Vec::new()), zero true);

macro_rules! tuples {
    () => {};
    ($first:ident $($member:ident)*) => {
        impl_describe!([$first: Describe $(, $member: Describe)*] ($first, $($member,)*) => |registry, _| {
            Shape::Tuple(vec![$first::describe(registry, false) $(, $member::describe(registry, false))*])
        }, zero $first::default_is_zero() $(&& $member::default_is_zero())*);
        tuples!($($member)*);
    };
}

tuples!(A B C D E F G H I J K L M N O P);

macro_rules! std_struct {
    ([$($generics:tt)*] $name:ident $(<$parameter:ident>)? { $($field:ident: $type:ty),* }) => {
        impl_describe!([$($generics)*] $name $(<$parameter>)? => |registry, _| {
            registry.define::<Self>(stringify!($name), "", |registry| {
                Definition::plain(vec![$(
                    Field::new(stringify!($field), <$type>::describe(registry, false))
                ),*])
            })
        });
    };
}

macro_rules! std_enum {
    ([$($generics:tt)*] $name:ident $(<$parameter:ident>)? { $($tag:literal $variant:ident $(($type:ty))?),* }) => {
        impl_describe!([$($generics)*] $name $(<$parameter>)? => |registry, _| {
            registry.define::<Self>(stringify!($name), "", |registry| Definition::Enum {
                open: false,
                keeps_unknown: false,
                variants: vec![$(
                    Variant::new($tag, stringify!($variant), [$(Field::new("0", <$type>::describe(registry, false)))?])
                ),*],
            })
        });
    };
}

std_struct!([T: Describe] Range<T> { start: T, end: T });
std_struct!([T: Describe] RangeInclusive<T> { start: T, last: T });
std_struct!([T: Describe] RangeFrom<T> { start: T });
std_struct!([T: Describe] RangeTo<T> { end: T });
std_struct!([T: Describe] RangeToInclusive<T> { last: T });
std_struct!([] SocketAddrV4 { ip: Ipv4Addr, port: u16 });
std_struct!([] SocketAddrV6 { ip: Ipv6Addr, port: u16 });
std_enum!([T: Describe] Bound<T> { 0 Unbounded, 1 Included(T), 2 Excluded(T) });
std_enum!([] IpAddr { 0 V4(Ipv4Addr), 1 V6(Ipv6Addr) });
std_enum!([] SocketAddr { 0 V4(SocketAddrV4), 1 V6(SocketAddrV6) });
std_enum!([] OsString { 0 Unix([u8]), 1 Windows([u16]) });
describe_as!(OsStr => OsString);
describe_as!(Ipv4Addr => [u8; 4]);
describe_as!(Ipv6Addr => [u8; 16]);

impl crate::keys::Keys {
    /// The shape of a collection with these rules.
    pub fn shape<K: Describe, V: Describe>(self, registry: &mut super::Registry) -> Shape {
        let order = match self {
            Self { distinct: false, .. } => super::Keys::Repeated,
            Self { sorted: true, .. } => super::Keys::Sorted,
            Self { sorted: false, .. } => super::Keys::Ordered,
        };
        let key = K::describe(registry, false).into();
        Shape::Keyed(order, key, self.have_values.then(|| V::describe(registry, false).into()))
    }
}
