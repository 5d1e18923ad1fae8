//! `inspect` and `json`.

use crate::support::{BAD_TEA, Folder, Item, TEA, TEA_LINE, checked};
use packline::encode;
use std::collections::BTreeMap;

#[test]
fn checked_frames_that_are_read_as_something_else_are_named() {
    let folder = Folder::new::<Item>(&checked(&[TEA, BAD_TEA]));
    for args in ["json", "inspect", "json -f plain"] {
        folder.run(&format!("{args} -s schema data")).fails(1, "give --frames checked");
    }
    folder.write("payload", BAD_TEA);
    for args in ["json -s schema -f checked data", "json -s schema payload"] {
        let ran = folder.run(args);
        ran.fails(1, "invalid bool");
        assert!(!ran.err.contains("--frames"), "{}", ran.err);
    }
}

#[test]
fn a_file_and_standard_input_give_the_same() {
    let folder = Folder::new::<Item>(TEA);
    for ran in [
        folder.run("json --schema schema data"),
        folder.run_with_stdin("json --schema schema", "data"),
        folder.run_with_stdin("json --schema schema -", "data"),
        folder.run_with_stdin("json --schema - data", "schema"),
    ] {
        assert_eq!(ran.all(), (0, TEA_LINE, ""));
    }
    folder.run("json --schema -").fails(2, "only one");
}

#[test]
fn json_loses_nothing_and_escapes_control_characters() {
    type Awkward = (u128, f64, Vec<u8>, BTreeMap<u8, bool>, String);
    let value: Awkward =
        (u128::MAX, f64::NAN, vec![0, 255], [(1, true)].into(), "\x1b[2J\u{9b}".into());
    let folder = Folder::new::<Awkward>(&encode(&value).unwrap());
    let json =
        r#"["340282366920938463463374607431768211455","NaN","00ff",[[1,true]],"\u001b[2J\u009b"]"#;
    assert_eq!(folder.run("json -s schema data").all(), (0, &*format!("{json}\n"), ""));
    folder.run("inspect -s schema data").says(0, r#" 4 = "\u001b[2J\u009b""#);
}

#[test]
fn a_bad_value_shows_its_start_in_inspect_and_nothing_in_json() {
    let folder = Folder::new::<Item>(BAD_TEA);
    let message = "packline: data: invalid bool 0x07 at byte 4, in gift\n";
    assert_eq!(
        folder.run("inspect -s schema data").all(),
        (1, "       0..4         name = \"tea\"\n", message)
    );
    assert_eq!(folder.run("json -s schema data").all(), (1, "", message));
    folder
        .write("data", [TEA, b"x"].concat())
        .run("json -s schema data")
        .fails(1, "trailing bytes");
    folder.write("data", "").run("json -s schema data").fails(1, "truncated");
}

#[test]
fn offsets_count_from_the_start_of_the_file() {
    let folder = Folder::new::<Item>(&checked(&[TEA, BAD_TEA]));
    let ran = folder.run("inspect -s schema --frames checked data");
    ran.fails(1, "data: frame 2: invalid bool 0x07 at byte 23, in gift");
    assert!(
        ran.out.ends_with("frame 2, bytes 14..28\n      19..23        name = \"tea\"\n"),
        "{}",
        ran.out
    );

    // The first length is padded.
    folder.write("data", [b"\x85\x00", TEA, b"\x05", BAD_TEA].concat());
    let ran = folder.run("inspect -s schema --frames plain data");
    ran.fails(1, "frame 2: invalid bool 0x07 at byte 12");
    assert!(ran.out.starts_with("frame 1, bytes 0..7\n       2..6 "), "{}", ran.out);
}

#[test]
fn a_bad_frame_leaves_no_part_of_a_line() {
    let log = checked(&[TEA, BAD_TEA, TEA]);
    let folder = Folder::new::<Item>(&log);
    let message = "packline: data: frame 2: invalid bool 0x07 at byte 23, in gift\n";
    assert_eq!(folder.run("json -s schema -f checked data").all(), (1, TEA_LINE, message));
    assert_eq!(
        folder.run("json -s schema -f checked --keep-going data").all(),
        (1, &*TEA_LINE.repeat(2), message)
    );

    let ran = folder.write("data", &log[..20]).run("json -s schema -f checked -k data");
    assert_eq!(ran.all(), (1, TEA_LINE, "packline: data: frame 2: truncated frame at byte 14\n"));
}

#[test]
fn a_line_too_long_to_hold_is_whole_or_absent() {
    let name = "n".repeat(1 << 20);
    let good = encode(&Item { name: name.clone(), gift: true }).unwrap();
    let bad = [&good[..good.len() - 1], &[7]].concat();
    let folder = Folder::new::<Item>(&checked(&[&good, &bad, TEA]));
    let ran = folder.run("json -s schema -f checked -k data");
    ran.fails(1, "frame 2: invalid bool");
    assert!(ran.out == TEA_LINE.replace("tea", &name) + TEA_LINE);
}

#[test]
fn each_limit_names_its_flag_and_can_be_raised() {
    let check = |folder: Folder, args: &str, flag: &str, low: &str, high: &str| {
        folder.run(&format!("json -s schema {args} {flag} {low}")).fails(4, flag);
        folder.run(&format!("json -s schema {args} {flag} {high}")).says(0, "\n");
    };
    check(Folder::new::<Item>(&checked(&[TEA])), "-f checked data", "--max-frame-len", "4", "1KiB");
    check(Folder::new::<Item>(TEA), "data", "--max-alloc", "2", "1M");
    check(Folder::new::<Vec<()>>(&[9]), "data", "--max-empty-elements", "8", "9");

    #[derive(packline::Describe)]
    #[expect(dead_code, reason = "only described")]
    struct Chain(Option<Box<Chain>>);
    let deeper_than_the_main_stack = [vec![1; 30_000], vec![0]].concat();
    check(Folder::new::<Chain>(&deeper_than_the_main_stack), "data", "--max-depth", "128", "40000");
}

struct Bitmap;
packline::schema::describe_as!(Bitmap => opaque "bitmap");

#[test]
#[allow(dead_code, reason = "these types are only described")]
fn an_opaque_field_gives_exit_code_4_wherever_it_lies() {
    #[derive(packline::Describe)]
    #[packline(version = 1)]
    struct Versioned<T>(u8, T, u8);
    #[derive(packline::Describe)]
    #[packline(open)]
    enum Open {
        Image(u8, Bitmap),
    }

    #[track_caller]
    fn check<T: packline::Describe>(payload: &[u8], line: &str) {
        let folder = Folder::new::<T>(payload);
        folder.write("log", checked(&[payload, payload]));
        for (args, lines) in [("data", 1), ("-f checked log", 2), ("-k -f checked log", 2)] {
            let json = folder.run(&format!("json -s schema {args}"));
            json.fails(4, "opaque field \"bitmap\"");
            assert_eq!(json.out, line.repeat(lines));
            folder.run(&format!("inspect -s schema {args}")).fails(4, "opaque field \"bitmap\"");
        }
        folder.run("verify -s schema log").says(4, "opaque field \"bitmap\"");
    }

    check::<(u8, Bitmap)>(&[7, 0xaa], "");
    check::<Open>(&[0, 2, 7, 0xaa], "");
    check::<Versioned<Option<Bitmap>>>(&[1, 4, 7, 1, 0xaa, 8], "");
    let line = "{\"$version\":1,\"0\":7,\"$unknown\":\"aa08\"}\n";
    check::<Versioned<Bitmap>>(&[1, 3, 7, 0xaa, 8], line);
    check::<Versioned<Bitmap>>(&[1, 1, 7], "{\"$version\":1,\"0\":7}\n");

    // A payload that does not reach the field is read whole, and bad data is still bad.
    let absent = Folder::new::<Versioned<Option<Bitmap>>>(&[1, 3, 7, 0, 8]);
    absent.run("json -s schema data").says(0, "null");
    Folder::new::<(Versioned<Bitmap>, bool)>(&[1, 1, 7, 2])
        .run("json -s schema data")
        .fails(1, "bool");
}

#[test]
fn a_batch_is_read_by_its_schema_file() {
    let folder = Folder::new::<u8>(&[]);
    folder.write("schema", r#"{"packline_schema":2,"root":{"batch":"u16"}}"#);
    folder.write("data", checked(&[&[8, 7, 0x21, 5, 1, 0xac, 2, 2, 0x34]]));
    assert_eq!(folder.run("json -s schema -f checked data").all(), (0, "[300,301,303]\n", ""));
    let column = "7..14        . = column 0: unsigned, 3 value(s)";
    folder.run("inspect -s schema -f checked data").says(0, column);
    folder.run("verify -s schema data").says(0, "all 1 decode");
}
