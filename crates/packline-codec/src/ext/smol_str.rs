//! `SmolStr` of smol_str 0.3.

crate::impl_string!(impl[] smol_str::SmolStr);
