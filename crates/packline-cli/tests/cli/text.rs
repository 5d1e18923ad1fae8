//! Payloads as hex or base64.

use crate::support::{Folder, Item, TEA_LINE};

#[test]
fn text_may_be_spaced_wrapped_or_unpadded() {
    let folder = Folder::new::<Vec<u8>>(&[]);
    for (flag, text) in [
        ("hex", "03fbffee"),
        ("hex", "\u{feff}03 FB\r\nff eE\r\n"),
        ("base64", "A/v/7g==\n"),
        ("base64", "A_v\n_7g"),
    ] {
        let ran = folder.write("data", text).run(&format!("json -s schema --{flag} data"));
        assert_eq!(ran.all(), (0, "\"fbffee\"\n", ""), "{text}");
    }
    folder.run("inspect -s schema --base64 data").says(0, "1..4 ");
    assert_eq!(
        folder.write("data", "\"fbffee\"").run("encode -s schema --base64 data").out,
        "A/v/7g==\n"
    );
}

#[test]
fn bad_text_is_bad_data() {
    let folder = Folder::new::<Item>(&[]);
    for (flag, text, cause) in [
        ("hex", "0x03", "not hex: 'x' after 1 digit(s)"),
        ("hex", "037", "do not end with a whole byte"),
        ("base64", "A3Rlé", "not base64: "),
        ("base64", "A3RlY", "not base64: "),
    ] {
        folder.write("data", text).run(&format!("json -s schema --{flag} data")).fails(1, cause);
    }
    folder.run("json -s schema --hex --base64 data").fails(2, "cannot be used with");
    folder.run("json -s schema --hex --max-alloc 2 data").fails(4, "--max-alloc");
}

#[test]
fn each_line_can_be_a_payload() {
    let folder = Folder::new::<Item>(b"0374656101\n\n0374656107\nzz\n03 74 65 61 01\r\n\n");
    let ran = folder.run("json -s schema -f lines --hex -k data");
    let errors = "packline: data: line 3: invalid bool 0x07 at byte 4, in gift\n\
                  packline: data: line 4: not hex: 'z' after 0 digit(s)\n";
    assert_eq!(ran.all(), (1, &*TEA_LINE.repeat(2), errors));
    let empty = Folder::new::<()>(b"\n\n");
    assert_eq!(empty.run("json -s schema -f lines --hex data").all(), (0, "[]\n[]\n", ""));
}
