//! `assert_compatible` in each state. It reads the environment, so it runs in a child process.
#![allow(dead_code, reason = "these types are only described")]

use packline::Describe;
use packline::schema::{Schema, assert_compatible};
use std::path::{Path, PathBuf};
use std::{env, fs};

#[derive(Describe)]
#[packline(version = 2)]
struct Payment {
    from: u64,
    to: u64,
    #[packline(since = 2)]
    note: Option<String>,
}

const SNAPSHOT: &str = "schemas/payment.json";
const IS_CHILD: &str = "PACKLINE_TEST_IS_CHILD";

fn run(folder: &Path, words: &str) -> Result<(), String> {
    let output = crate::common::rerun("snapshots::each_state_needs_its_words")
        .current_dir(folder)
        .envs([(IS_CHILD, "1"), ("PACKLINE_SCHEMA", words), ("RUST_BACKTRACE", "0")])
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("running 1 test"));
    output.status.success().then_some(()).ok_or(String::from_utf8_lossy(&output.stderr).into())
}

#[test]
fn each_state_needs_its_words() {
    if env::var_os(IS_CHILD).is_some() {
        return assert_compatible::<Payment>(SNAPSHOT);
    }
    let current = Schema::of::<Payment>().to_json();
    let swapped = current.replace("from", "@").replace("\"to\"", "\"from\"").replace('@', "to");
    let words = ["", "record", "record,break"];
    // What is recorded, the first words that suffice, and what the failure says without them.
    let states = [
        (Some(format!("\u{feff}{}", current.replace('\n', "\r\n"))), 0, ""),
        (Some(current.replace("\"00\"", "\"0100\"")), 1, "the default changes"),
        (Some(current.replace("false", "true")), 1, "`upgrade` is taken away"),
        (None, 1, "there is no snapshot"),
        (Some(current.replace("from", "payer")), 1, "notice: Payment.payer: the field is renamed"),
        (Some(swapped), 2, "BREAK: Payment.to: the fields are reordered"),
        (Some("<<<<<<<".into()), 2, "not JSON"),
    ];
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR"))
        .join(format!("snapshots-{}", std::process::id()));
    let snapshot = folder.join(SNAPSHOT);
    for (recorded, needed, problem) in states {
        for given in 0..words.len() {
            fs::create_dir_all(&folder).unwrap();
            if let Some(text) = &recorded {
                fs::create_dir_all(snapshot.parent().unwrap()).unwrap();
                fs::write(&snapshot, text).unwrap();
            }
            let outcome = run(&folder, words[given]);
            assert_eq!(outcome.is_ok(), given >= needed, "{problem}, {given}: {outcome:?}");
            let expected =
                if outcome.is_ok() && needed > 0 { Some(&current) } else { recorded.as_ref() };
            assert_eq!(fs::read_to_string(&snapshot).ok().as_ref(), expected);
            match outcome {
                Ok(()) => assert_eq!(fs::read_dir(folder.join("schemas")).unwrap().count(), 1),
                Err(message) => {
                    for part in
                        [SNAPSHOT, problem, &format!("PACKLINE_SCHEMA={} and", words[needed])]
                    {
                        assert!(message.contains(part), "`{message}` should say `{part}`");
                    }
                }
            }
            fs::remove_dir_all(&folder).unwrap();
        }
    }

    // As release 0.2 wrote it. It passes, and recording adds what it lacks.
    let poorer = current.replace(r#", "default": "00""#, "").replace(r#""upgrade": false,"#, "");
    fs::create_dir_all(snapshot.parent().unwrap()).unwrap();
    fs::write(&snapshot, &poorer).unwrap();
    for (words, expected) in [("", &poorer), ("record", &current)] {
        run(&folder, words).unwrap();
        assert_eq!(fs::read_to_string(&snapshot).unwrap(), *expected);
    }
    fs::remove_dir_all(&folder).unwrap();

    #[cfg(unix)]
    {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let private = folder.join("private.json");
        fs::create_dir_all(snapshot.parent().unwrap()).unwrap();
        fs::write(&private, &poorer).unwrap();
        fs::set_permissions(&private, fs::Permissions::from_mode(0o600)).unwrap();
        symlink(&private, &snapshot).unwrap();
        run(&folder, "record").unwrap();
        assert_eq!(fs::read_to_string(&private).unwrap(), current);
        assert_eq!(fs::metadata(&private).unwrap().permissions().mode() & 0o777, 0o600);
        fs::remove_dir_all(&folder).unwrap();
    }

    fs::create_dir_all(&snapshot).unwrap();
    assert!(run(&folder, "record,break").unwrap_err().contains("cannot read the snapshot"));
    for wrong in ["1", "break"] {
        assert!(run(&folder, wrong).unwrap_err().contains("it may be `record` or `record,break`"));
    }
    fs::remove_dir_all(&folder).unwrap();
}
