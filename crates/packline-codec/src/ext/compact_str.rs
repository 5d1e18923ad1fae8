//! `CompactString` of compact_str 0.9.

crate::impl_string!(impl[] compact_str::CompactString);
