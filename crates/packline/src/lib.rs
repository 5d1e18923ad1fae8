//! A fast, compact binary format with schema evolution, zero-copy views and in-place update.
