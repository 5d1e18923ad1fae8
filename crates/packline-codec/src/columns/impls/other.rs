//! Wrappers, times, addresses, ranges, and the types that are stored as their row bytes.

use super::prelude::*;
use crate::{Fixed, Seq};
use core::cell::{Cell, RefCell};
use core::cmp::Reverse;
use core::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use core::num::{Saturating, Wrapping};
use core::ops::{Bound, Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};
use core::time::Duration;

macro_rules! newtypes {
    ($($newtype:ident: $is_fixed:literal),*) => {$(
        columnar!(
            [T: Columnar] $newtype<T>,
            T::PLAN.splits,
            |rows, columns, fixed| T::gather(rows.field(|row| &row.0), columns, fixed || $is_fixed),
            |signature, fixed| T::sign(signature, fixed || $is_fixed),
);
    )*};
}

newtypes!(Wrapping: false, Saturating: false, Reverse: false, Fixed: true);

columnar_as!([T: Columnar + Copy] Cell<T> => T: fixed, |this| Ok(this.get()));

#[allow(unused_macros, reason = "a target may have no atomics")]
macro_rules! atomic {
    ($atomic:ident $value:ty) => {
        columnar_as!(
            [] core::sync::atomic::$atomic => $value: fixed,
            |this| Ok(this.load(core::sync::atomic::Ordering::Relaxed)),
            |value| Some(value.into()),
        );
    };
}

crate::atomics::for_each_atomic!(atomic);

columnar_as!(
    [] Duration => (u64, u32),
    |this| Ok((this.as_secs(), this.subsec_nanos())),
    |(seconds, nanos)| (nanos < 1_000_000_000).then(|| Duration::new(seconds, nanos)),
);
columnar_as!([] Ipv4Addr => [u8; 4], |this| Ok(this.octets()), |octets| Some(octets.into()));
columnar_as!([] Ipv6Addr => [u8; 16], |this| Ok(this.octets()), |octets| Some(octets.into()));
columnar_as!([] RangeFull => (), |_| Ok(()), |()| Some(..));

columnar!(
    [T: Columnar] Range<T>,
    T::PLAN.splits,
    |rows, columns, _| {
        T::gather(rows.field(|range| &range.start), columns, false)?;
        T::gather(rows.field(|range| &range.end), columns, false)
    },
);

columnar_rows!(IpAddr, SocketAddr, SocketAddrV4, SocketAddrV6, alloc::ffi::CString);

impl Columnar for core::ffi::CStr {}
impl Columnar for &core::ffi::CStr {}
impl<T> Columnar for Seq<'_, T> {}
impl<T: ?Sized> Columnar for RefCell<T> {}
impl<T> Columnar for Bound<T> {}
impl<T> Columnar for RangeFrom<T> {}
impl<T> Columnar for RangeTo<T> {}
impl<T> Columnar for RangeInclusive<T> {}
impl<T> Columnar for RangeToInclusive<T> {}

#[cfg(feature = "std")]
const _: () = {
    impl<T: ?Sized> Columnar for std::sync::Mutex<T> {}
    impl<T: ?Sized> Columnar for std::sync::RwLock<T> {}
    impl Columnar for std::ffi::OsStr {}
    impl Columnar for &std::ffi::OsStr {}
    impl Columnar for std::ffi::OsString {}
};
