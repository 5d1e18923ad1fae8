//! The fixed-capacity vector and string of arrayvec 0.7.

use crate::impl_string;
use arrayvec::{ArrayString, ArrayVec};

inline_vector!([T, const N: usize] ArrayVec<T, N>, try_push);
impl_string!(impl[const N: usize] ArrayString<N>, max N);
