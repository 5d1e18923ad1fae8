//! The derives' error messages. Refresh them with `TRYBUILD=overwrite`, then read the diff.
//!
//! trybuild builds all of its package's dependencies anew, and this package has few.

#[test]
fn ui() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
