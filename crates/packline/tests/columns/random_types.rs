//! Written by `schemas.rs`.

#![allow(dead_code, clippy::all, reason = "the types are random")]

use crate::sample::samples;
use packline::schema::{Unknown, UnknownVariant};
use packline::{Columnar, Describe, Fixed, Serialize, columns::Columns};
use std::{collections::BTreeMap, time::Duration};

#[derive(Serialize, Describe, Columnar)] struct T0(#[packline(fixed)] Vec<i16>, Columns<String>, Columns<Result<u64, u8>>, );
samples!(|r| [] T0 => Self(r.next(), r.next(), r.next(), ););
#[test] fn t0() { crate::schemas::assert_same_columns::<T0>() }

#[derive(Serialize, Describe, Columnar)] #[packline(version = 3)] struct T1(Box<(T0, T0)>, #[packline(since = 2)] u32, );
samples!(|r| [] T1 => Self(r.next(), r.next(), ););
#[test] fn t1() { crate::schemas::assert_same_columns::<T1>() }

#[derive(Serialize, Describe, Columnar)] #[packline(open)] enum T2 { A, B(Option<(u8, Box<Self>)>, Vec<Columns<u64>>, ), #[packline(index = 152)] C(Option<(u8, Box<Self>)>, Columns<(u16, bool)>, ),  }
samples!(|r| [] T2 => match r.below(3) { 0 => Self::A, 1 => Self::B((r.below(9) == 0).then(|| r.next()), r.next(), ), _ => Self::C((r.below(9) == 0).then(|| r.next()), r.next(), ) };);
#[test] fn t2() { crate::schemas::assert_same_columns::<T2>() }

#[derive(Serialize, Describe, Columnar)] struct T3(Columns<u128>, BTreeMap<String, i64>, T1, );
samples!(|r| [] T3 => Self(r.next(), r.next(), r.next(), ););
#[test] fn t3() { crate::schemas::assert_same_columns::<T3>() }

#[derive(Serialize, Describe, Columnar)] #[packline(version = 3)] struct T4(#[packline(fixed)] Vec<i16>, T0, #[packline(since = 2)] u32, );
samples!(|r| [] T4 => Self(r.next(), r.next(), r.next(), ););
#[test] fn t4() { crate::schemas::assert_same_columns::<T4>() }

#[derive(Serialize, Describe, Columnar)] #[packline(open)] enum T5 { A, B(i8, i8, #[packline(skip)] u8, ), #[packline(index = 302)] C(#[packline(fixed)] Vec<i16>, Vec<Duration>, BTreeMap<String, [Duration; 1]>, ), #[packline(other)] D(UnknownVariant) }
samples!(|r| [] T5 => match r.below(3) { 0 => Self::A, 1 => Self::B(r.next(), r.next(), 0, ), _ => Self::C(r.next(), r.next(), r.next(), ) };);
#[test] fn t5() { crate::schemas::assert_same_columns::<T5>() }

#[derive(Serialize, Describe, Columnar)] struct T6(u128, u64, Option<u128>, u16, );
samples!(|r| [] T6 => Self(r.next(), r.next(), r.next(), r.next(), ););
#[test] fn t6() { crate::schemas::assert_same_columns::<T6>() }

#[derive(Serialize, Describe, Columnar)] #[packline(version = 3)] struct T7(#[packline(skip)] u8, T5, #[packline(since = 2)] u32, #[packline(unknown)] Unknown);
samples!(|r| [] T7 => Self(0, r.next(), r.next(), Unknown::new()););
#[test] fn t7() { crate::schemas::assert_same_columns::<T7>() }

#[derive(Serialize, Describe, Columnar)] #[packline(open)] enum T8 { A, B(Option<(u8, Box<Self>)>, u16, Result<char, Option<i64>>, Option<()>, ), #[packline(index = 2)] C(Box<Option<f64>>, #[packline(skip)] u8, #[packline(fixed)] Vec<i16>, Vec<Columns<T6>>, ),  }
samples!(|r| [] T8 => match r.below(3) { 0 => Self::A, 1 => Self::B((r.below(9) == 0).then(|| r.next()), r.next(), r.next(), r.next(), ), _ => Self::C(r.next(), 0, r.next(), r.next(), ) };);
#[test] fn t8() { crate::schemas::assert_same_columns::<T8>() }

#[derive(Serialize, Describe, Columnar)] struct T9(Result<Option<char>, T5>, (i8, u64), Option<(u8, Box<Self>)>, bool, );
samples!(|r| [] T9 => Self(r.next(), r.next(), (r.below(9) == 0).then(|| r.next()), r.next(), ););
#[test] fn t9() { crate::schemas::assert_same_columns::<T9>() }

#[derive(Serialize, Describe, Columnar)] #[packline(version = 3)] struct T10(i32, char, #[packline(since = 2)] u32, #[packline(unknown)] Unknown);
samples!(|r| [] T10 => Self(r.next(), r.next(), r.next(), Unknown::new()););
#[test] fn t10() { crate::schemas::assert_same_columns::<T10>() }

#[derive(Serialize, Describe, Columnar)] enum T11 { A, B(Option<(u8, Box<Self>)>, T10, Option<BTreeMap<String, u8>>, Result<BTreeMap<String, f64>, BTreeMap<String, u128>>, ), #[packline(index = 302)] C(Vec<Option<T10>>, (u16, Duration), [BTreeMap<String, char>; 2], ),  }
samples!(|r| [] T11 => match r.below(3) { 0 => Self::A, 1 => Self::B((r.below(9) == 0).then(|| r.next()), r.next(), r.next(), r.next(), ), _ => Self::C(r.next(), r.next(), r.next(), ) };);
#[test] fn t11() { crate::schemas::assert_same_columns::<T11>() }

#[derive(Serialize, Describe, Columnar)] struct T12(Vec<Columns<u16>>, Vec<Fixed<u32>>, [Vec<Fixed<u32>>; 0], Columns<(i64, u64)>, );
samples!(|r| [] T12 => Self(r.next(), r.next(), r.next(), r.next(), ););
#[test] fn t12() { crate::schemas::assert_same_columns::<T12>() }

#[derive(Serialize, Describe, Columnar)] #[packline(version = 3)] struct T13(#[packline(fixed)] Vec<i16>, #[packline(since = 2)] u32, );
samples!(|r| [] T13 => Self(r.next(), r.next(), ););
#[test] fn t13() { crate::schemas::assert_same_columns::<T13>() }

#[derive(Serialize, Describe, Columnar)] #[packline(open)] enum T14 { A, B(Box<Result<Fixed<u32>, i8>>, i64, [char; 2], u64, ), #[packline(index = 2)] C(i8, ), #[packline(other)] D(UnknownVariant) }
samples!(|r| [] T14 => match r.below(3) { 0 => Self::A, 1 => Self::B(r.next(), r.next(), r.next(), r.next(), ), _ => Self::C(r.next(), ) };);
#[test] fn t14() { crate::schemas::assert_same_columns::<T14>() }

#[derive(Serialize, Describe, Columnar)] struct T15(u128, Vec<Result<u64, u8>>, );
samples!(|r| [] T15 => Self(r.next(), r.next(), ););
#[test] fn t15() { crate::schemas::assert_same_columns::<T15>() }

#[derive(Serialize, Describe, Columnar)] #[packline(version = 3)] struct T16((T15, Result<f64, String>), #[packline(since = 2)] u32, #[packline(unknown)] Unknown);
samples!(|r| [] T16 => Self(r.next(), r.next(), Unknown::new()););
#[test] fn t16() { crate::schemas::assert_same_columns::<T16>() }

#[derive(Serialize, Describe, Columnar)] enum T17 { A, B(Vec<Option<()>>, Result<Vec<f64>, u128>, ), #[packline(index = 152)] C(#[packline(skip)] u8, u16, ),  }
samples!(|r| [] T17 => match r.below(3) { 0 => Self::A, 1 => Self::B(r.next(), r.next(), ), _ => Self::C(0, r.next(), ) };);
#[test] fn t17() { crate::schemas::assert_same_columns::<T17>() }

#[derive(Serialize, Describe, Columnar)] struct T18(BTreeMap<String, String>, bool, );
samples!(|r| [] T18 => Self(r.next(), r.next(), ););
#[test] fn t18() { crate::schemas::assert_same_columns::<T18>() }

#[derive(Serialize, Describe, Columnar)] #[packline(version = 3)] struct T19(#[packline(skip)] u8, #[packline(retired = 2, removed = 3)] u16, Option<Columns<bool>>, Fixed<u32>, #[packline(since = 2)] u32, #[packline(unknown)] Unknown);
samples!(|r| [] T19 => Self(0, 0, r.next(), r.next(), r.next(), Unknown::new()););
#[test] fn t19() { crate::schemas::assert_same_columns::<T19>() }

#[derive(Serialize, Describe, Columnar)] #[packline(open)] enum T20 { A, B(Option<(u8, Box<Self>)>, ), #[packline(index = 2)] C(Result<Result<f64, Fixed<u32>>, Fixed<u32>>, u64, (Duration, Vec<u8>), ), #[packline(other)] D(UnknownVariant) }
samples!(|r| [] T20 => match r.below(3) { 0 => Self::A, 1 => Self::B((r.below(9) == 0).then(|| r.next()), ), _ => Self::C(r.next(), r.next(), r.next(), ) };);
#[test] fn t20() { crate::schemas::assert_same_columns::<T20>() }

#[derive(Serialize, Describe, Columnar)] struct T21(u64, i32, #[packline(skip)] u8, );
samples!(|r| [] T21 => Self(r.next(), r.next(), 0, ););
#[test] fn t21() { crate::schemas::assert_same_columns::<T21>() }

#[derive(Serialize, Describe, Columnar)] #[packline(version = 3)] struct T22(f64, String, Option<Columns<T20>>, #[packline(since = 2)] u32, #[packline(unknown)] Unknown);
samples!(|r| [] T22 => Self(r.next(), r.next(), r.next(), r.next(), Unknown::new()););
#[test] fn t22() { crate::schemas::assert_same_columns::<T22>() }

#[derive(Serialize, Describe, Columnar)] #[packline(open)] enum T23 { A, B(#[packline(skip)] u8, #[packline(fixed)] Vec<i16>, Vec<(bool, char)>, ), #[packline(index = 2)] C((((), ()), Vec<T20>), Box<T20>, ), #[packline(other)] D(UnknownVariant) }
samples!(|r| [] T23 => match r.below(3) { 0 => Self::A, 1 => Self::B(0, r.next(), r.next(), ), _ => Self::C(r.next(), r.next(), ) };);
#[test] fn t23() { crate::schemas::assert_same_columns::<T23>() }

#[derive(Serialize, Describe, Columnar)] struct T24(Option<(u8, Box<Self>)>, );
samples!(|r| [] T24 => Self((r.below(9) == 0).then(|| r.next()), ););
#[test] fn t24() { crate::schemas::assert_same_columns::<T24>() }

#[derive(Serialize, Describe, Columnar)] #[packline(version = 3)] struct T25(#[packline(fixed)] Vec<i16>, #[packline(fixed)] Vec<i16>, u16, #[packline(since = 2)] u32, #[packline(unknown)] Unknown);
samples!(|r| [] T25 => Self(r.next(), r.next(), r.next(), r.next(), Unknown::new()););
#[test] fn t25() { crate::schemas::assert_same_columns::<T25>() }

#[derive(Serialize, Describe, Columnar)] #[packline(open)] enum T26 { A, B(BTreeMap<String, i8>, (), #[packline(fixed)] Vec<i16>, ), #[packline(index = 2)] C(Option<(u8, Box<Self>)>, Vec<[String; 0]>, u8, Columns<Fixed<u32>>, ),  }
samples!(|r| [] T26 => match r.below(3) { 0 => Self::A, 1 => Self::B(r.next(), r.next(), r.next(), ), _ => Self::C((r.below(9) == 0).then(|| r.next()), r.next(), r.next(), r.next(), ) };);
#[test] fn t26() { crate::schemas::assert_same_columns::<T26>() }

#[derive(Serialize, Describe, Columnar)] struct T27(T25, (), );
samples!(|r| [] T27 => Self(r.next(), r.next(), ););
#[test] fn t27() { crate::schemas::assert_same_columns::<T27>() }

#[derive(Serialize, Describe, Columnar)] #[packline(version = 3)] struct T28(#[packline(retired = 2)] String, u16, #[packline(since = 2)] u32, );
samples!(|r| [] T28 => Self(r.next(), r.next(), r.next(), ););
#[test] fn t28() { crate::schemas::assert_same_columns::<T28>() }

#[derive(Serialize, Describe, Columnar)] enum T29 { A, B(u64, i32, ), #[packline(index = 152)] C(Result<(u16, T25), u8>, ),  }
samples!(|r| [] T29 => match r.below(3) { 0 => Self::A, 1 => Self::B(r.next(), r.next(), ), _ => Self::C(r.next(), ) };);
#[test] fn t29() { crate::schemas::assert_same_columns::<T29>() }
