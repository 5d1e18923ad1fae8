//! A test that lacks its program is skipped in plain view, and fails under `.ci/run`.

use std::{env, process::Command};

use xtask::programs::{NO_SKIPS, find_or_skip};

#[test]
#[ignore = "the test below runs it"]
fn needs_a_missing_program() {
    assert_eq!(find_or_skip("no-such-program"), None);
}

#[test]
fn a_skip_is_shown_or_refused() {
    let mut test = Command::new(env::current_exe().unwrap());
    test.args(["--ignored", "--exact", "skipping::needs_a_missing_program"]);
    let skipped = test.env_remove(NO_SKIPS).output().unwrap();
    assert!(skipped.status.success());
    assert_eq!(
        String::from_utf8_lossy(&skipped.stderr),
        "SKIPPED skipping::needs_a_missing_program: no-such-program is not installed\n"
    );
    assert!(!test.env(NO_SKIPS, "1").output().unwrap().status.success());
}
