//! `Describe` for every type that the codec has impls for.

use super::registry::{Describe, Registry};
use super::shape::{Definition, Field, Integer, Keys, Scalar, Shape, Variant};
use crate::describe_as;
use crate::{Fixed, Seq};
use alloc::borrow::{Cow, ToOwned};
use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap, LinkedList, VecDeque};
use alloc::{boxed::Box, ffi::CString, rc::Rc, string::String, sync::Arc, vec, vec::Vec};
use core::cell::{Cell, RefCell};
use core::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use core::num::{NonZero, Saturating, Wrapping};
use core::ops::{Bound, Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};
use core::sync::atomic;
use core::{cmp::Reverse, ffi::CStr, marker::PhantomData, time::Duration};
use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, RwLock};

/// Implements `Describe` for each type. `fixed` says whether its integers are at full width, and
/// `zero` whether its default is zero.
macro_rules! describe {
    ($([$($generics:tt)*] $type:ty),+ => |$registry:pat_param, $fixed:pat_param| $shape:expr) => {
        describe!($([$($generics)*] $type),+ => |$registry, $fixed| $shape, zero false);
    };
    ($([$($generics:tt)*] $type:ty),+ => |$registry:pat_param, $fixed:pat_param| $shape:expr, zero $zero:expr) => {$(
        impl<$($generics)*> $crate::Describe for $type {
            fn describe(
                $registry: &mut $crate::describe::Registry,
                $fixed: bool,
            ) -> $crate::describe::Shape {
                $shape
            }

            fn default_is_zero() -> bool {
                $zero
            }
        }
    )+};
}

fn plain<T: Describe + ?Sized>(registry: &mut Registry) -> Box<Shape> {
    Box::new(T::describe(registry, false))
}

macro_rules! integers {
    ($($integer:ty: $wide:ty),*) => {$(
        describe!([] $integer => |_, fixed| integer(<$wide>::BITS, <$wide>::MIN != 0, fixed, false), zero true);
        describe!([] NonZero<$integer> => |_, fixed| integer(<$wide>::BITS, <$wide>::MIN != 0, fixed, true));
    )*};
}

fn integer(bits: u32, signed: bool, fixed: bool, nonzero: bool) -> Shape {
    Shape::Integer(Integer { bits, signed, fixed: fixed && bits > 8, nonzero })
}

integers!(u8: u8, u16: u16, u32: u32, u64: u64, u128: u128, usize: u64);
integers!(i8: i8, i16: i16, i32: i32, i64: i64, i128: i128, isize: i64);

describe!([] bool => |_, _| Shape::Scalar(Scalar::Bool), zero true);
describe!([] f32 => |_, _| Shape::Scalar(Scalar::F32), zero true);
describe!([] f64 => |_, _| Shape::Scalar(Scalar::F64), zero true);
describe!([] char => |_, _| Shape::Scalar(Scalar::Char), zero true);
describe!([] str, [] String, [] Path, [] PathBuf => |_, _| Shape::Scalar(Scalar::String), zero true);
describe!([] CStr, [] CString => |_, _| Shape::Scalar(Scalar::CString), zero true);
describe!([] Duration => |_, _| Shape::Scalar(Scalar::Duration), zero true);
describe!([] std::time::SystemTime => |_, _| Shape::Scalar(Scalar::SystemTime));

describe!(
    [T: Describe + ?Sized] &T, [T: Describe + ?Sized] &mut T, [T: Describe + ?Sized] Box<T>,
    [T: Describe + ?Sized] Rc<T>, [T: Describe + ?Sized] Arc<T>, [T: Describe + ToOwned + ?Sized] Cow<'_, T>,
    [T: Describe] Cell<T>, [T: Describe + ?Sized] RefCell<T>, [T: Describe + ?Sized] Mutex<T>,
    [T: Describe + ?Sized] RwLock<T>, [T: Describe] Wrapping<T>, [T: Describe] Saturating<T>, [T: Describe] Reverse<T>
    => |registry, fixed| T::describe(registry, fixed), zero T::default_is_zero()
);
describe!([T: Describe] Fixed<T> => |registry, _| T::describe(registry, true), zero T::default_is_zero());

#[allow(unused_macros, reason = "a target may have no atomics")]
macro_rules! atomic {
    ($atomic:ident $value:ty) => {
        describe!([] atomic::$atomic => |registry, fixed| <$value>::describe(registry, fixed), zero true);
    };
}

crate::atomics::for_each_atomic!(atomic);

describe!(
    [T: Describe] [T], [T: Describe] Vec<T>, [T: Describe] VecDeque<T>, [T: Describe] LinkedList<T>, [T: Describe] Seq<'_, T>
    => |registry, fixed| Shape::Seq(T::describe(registry, fixed).into()), zero true
);
// Longer arrays have no `Default`.
describe!(
    [T: Describe, const N: usize] [T; N] => |registry, fixed| Shape::Array(T::describe(registry, fixed).into(), N as u64),
    zero N <= 32 && T::default_is_zero()
);
describe!([T: Describe] Option<T> => |registry, _| Shape::Option(plain::<T>(registry)), zero true);
describe!([T: Describe, E: Describe] Result<T, E> => |registry, _| {
    Shape::Result(Box::new([T::describe(registry, false), E::describe(registry, false)]))
});
describe!([] (), [] RangeFull, [T: ?Sized] PhantomData<T> => |_, _| Shape::Tuple(Vec::new()), zero true);

macro_rules! tuples {
    () => {};
    ($first:ident $($member:ident)*) => {
        describe!([$first: Describe $(, $member: Describe)*] ($first, $($member,)*) => |registry, _| {
            Shape::Tuple(vec![$first::describe(registry, false) $(, $member::describe(registry, false))*])
        }, zero $first::default_is_zero() $(&& $member::default_is_zero())*);
        tuples!($($member)*);
    };
}

tuples!(A B C D E F G H I J K L M N O P);

fn map<K: Describe, V: Describe>(registry: &mut Registry, keys: Keys) -> Shape {
    Shape::Keyed(keys, plain::<K>(registry), Some(plain::<V>(registry)))
}

describe!(
    [K: Describe, V: Describe] BTreeMap<K, V>, [K: Describe, V: Describe, H] HashMap<K, V, H>
    => |registry, _| map::<K, V>(registry, Keys::Sorted), zero true
);
describe!([K: Describe] BTreeSet<K>, [K: Describe, H] HashSet<K, H> => |registry, _| Shape::Keyed(Keys::Sorted, plain::<K>(registry), None), zero true);
describe!([K: Describe] BinaryHeap<K> => |registry, _| Shape::Keyed(Keys::Repeated, plain::<K>(registry), None), zero true);

macro_rules! std_struct {
    ([$($generics:tt)*] $name:ident $(<$parameter:ident>)? { $($field:ident: $type:ty),* }) => {
        describe!([$($generics)*] $name $(<$parameter>)? => |registry, _| {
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
        describe!([$($generics)*] $name $(<$parameter>)? => |registry, _| {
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
