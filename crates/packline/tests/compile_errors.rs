//! The derives' error messages. Refresh them with `TRYBUILD=overwrite`, then read the diff.

#[test]
fn ui() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
