//! `packline encode`.

use crate::support::{Folder, Item, Ran, TEA, TEA_LINE, checked};
use std::fs::{self, File};

#[test]
fn a_value_and_each_kind_of_frame_come_back() {
    let folder = Folder::new::<Item>(b"{\r\n  \"gift\": true,\r\n  \"name\": \"tea\"\r\n}");
    assert_eq!(folder.run("encode -s schema data").all(), (0, "\x03tea\x01", ""));
    folder.write("lines", TEA_LINE.repeat(3));
    for kind in
        ["plain", "serial", "serial-without-crc", "lines --hex", "serial --base64", "checked"]
    {
        let ran = folder.run_with_stdin(&format!("encode -s schema -f {kind} -o out"), "lines");
        assert_eq!(ran.all(), (0, "", ""), "{kind}");
        let ran = folder.run(&format!("json -s schema -f {kind} out"));
        assert_eq!(ran.all(), (0, &*TEA_LINE.repeat(3), ""), "{kind}");
    }
    assert_eq!(folder.read("out"), checked(&[TEA; 3]));
}

#[test]
fn a_payload_without_a_frame_is_exactly_one_value() {
    let folder = Folder::new::<Item>(TEA_LINE.repeat(2).as_bytes());
    let second =
        "packline: data: line 2: a second value; several need --frames to keep them apart\n";
    assert_eq!(folder.run("encode -s schema data").all(), (1, "", second));
    folder.write("data", "\n").run("encode -s schema data").fails(1, "there is no JSON value");
    assert_eq!(folder.run("encode -s schema -f plain data").all(), (0, "", ""));
    folder.run("encode -s schema -f lines data").fails(2, "needs --hex or --base64");
}

#[test]
fn a_failure_leaves_every_file_as_it_was() {
    let folder =
        Folder::new::<Item>((TEA_LINE.repeat(20_000) + r#"{"name":7,"gift":true}"#).as_bytes());
    folder.write("old", "kept");
    let message = "packline: data: line 20001, column 9: expected a string, found 7, in name\n";
    for output in ["old", "new"] {
        let ran = folder.run(&format!("encode -s schema -f checked data -o {output}"));
        assert_eq!(ran.all(), (1, "", message));
    }
    let appended = File::options().append(true).open(folder.path("old")).unwrap();
    Ran::of(folder.command("encode -s schema -f checked data").stdout(appended)).fails(1, "20001");
    assert_eq!(folder.read("old"), b"kept");
    assert_eq!(folder.names(), ["data", "old", "schema"]);
}

#[test]
fn an_input_or_a_file_in_use_is_not_replaced() {
    let folder = Folder::new::<Item>(TEA_LINE.as_bytes());
    for args in ["data -o data", "data -o ./schema", "-o data"] {
        let ran = folder.run_with_stdin(&format!("encode -s schema {args}"), "data");
        ran.fails(2, "would replace an input");
    }
    let _live = packline::frame::FrameWriter::append(folder.path("live")).unwrap();
    folder.run("encode -s schema data -o live").fails(2, "another program is writing");
    folder.run("encode -s schema data -o absent/out").fails(2, "absent/out: ");
    assert_eq!(folder.read("data"), TEA_LINE.as_bytes());
}

#[test]
#[cfg(target_os = "linux")]
fn links_permissions_and_devices_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new::<Item>(TEA_LINE.as_bytes());
    folder.write("secret", "old");
    fs::set_permissions(folder.path("secret"), PermissionsExt::from_mode(0o600)).unwrap();
    symlink("secret", folder.path("link")).unwrap();
    assert_eq!(folder.run("encode -s schema data -o link").all(), (0, "", ""));
    assert_eq!(folder.read("secret"), TEA);
    assert_eq!(fs::metadata(folder.path("secret")).unwrap().permissions().mode() & 0o777, 0o600);
    folder.run("encode -s schema data -o /dev/full").fails(2, "cannot write to /dev/full");
    let appended = File::options().append(true).open(folder.path("secret")).unwrap();
    Ran::of(folder.command("encode -s schema data -o /dev/stdout").stdout(appended));
    assert_eq!(folder.read("secret"), TEA.repeat(2));
}

#[test]
fn a_frame_that_no_reader_would_take_is_refused() {
    let folder = Folder::new::<Item>(format!("\n{TEA_LINE}").as_bytes());
    for kind in ["plain", "checked", "serial", "serial-without-crc"] {
        let ran = folder.run(&format!("encode -s schema -f {kind} --max-frame-len 4 data"));
        ran.fails(4, "data: line 2: ");
        assert!(ran.out.is_empty() && ran.err.contains("--max-frame-len"), "{}", ran.err);
    }
}

#[test]
fn a_version_is_raised_only_by_the_flag() {
    let folder = Folder::new::<u8>(br#"{"$version":1}"#);
    let schema = r#"{"packline_schema":2,"root":{"ref":"Job"},"types":{"Job":{"version":2,
        "upgrade":true,"struct":[{"name":"retries","type":"u8","since":2,"default":"03"}]}}}"#;
    assert_eq!(
        folder.write("schema", schema).run("encode -s schema --hex data").all(),
        (0, "0100\n", "")
    );
    let ran = folder.run("encode -s schema --hex --upgrade-with-defaults data");
    ran.fails(0, "older values of Job got defaults only");
    assert_eq!(ran.out, "020103\n");
    folder.write("data", "{}").run("encode -s schema data").fails(1, "see --upgrade-with-defaults");
}

#[test]
fn big_integers_go_out_and_come_back_as_strings() {
    let folder = Folder::new::<(u32, u64)>(&packline::encode(&(7u32, u64::MAX)).unwrap());
    let ran = folder.run("json -s schema --big-ints-as-strings data");
    assert_eq!(ran.all(), (0, "[7,\"18446744073709551615\"]\n", ""));
    assert_eq!(folder.write("json", ran.out).run("encode -s schema json -o out").code, 0);
    assert_eq!(folder.read("out"), folder.read("data"));
}

#[test]
fn an_array_of_records_is_split_and_time_zones_are_looked_up() {
    let schema = r#"{"packline_schema":2,"root":{"ref":"Call"},"types":{"Call":{"struct":[
        {"name":"at","type":"zoned_time"},{"name":"note","type":{"option":"json"}}]}}}"#;
    let calls = r#"[{"at":"2025-05-01T00:00:00Z[Europe/Oslo]","note":["red"]},
        {"at":"2025-05-01T00:00:00+02:00[+02:00]"}]"#;
    let folder = Folder::new::<Item>(calls.as_bytes());
    let encoded = folder.write("schema", schema).run("encode -s schema -f plain data -o out");
    assert_eq!(encoded.all(), (0, "", ""));
    let lines = r#"{"at":"2025-05-01T02:00:00+02:00[Europe/Oslo]","note":["red"]}
{"at":"2025-05-01T00:00:00+02:00","note":null}
"#;
    assert_eq!(folder.run("json -s schema -f plain out").all(), (0, lines, ""));
}
