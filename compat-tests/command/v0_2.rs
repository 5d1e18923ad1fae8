//! Scripts written against the command of release 0.2.

mod shell;

use shell::Shell;
use std::{env, fs, path::Path};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../compat-tests/data/0.2");
const ONE: &str = "{\"$version\":2,\"id\":1,\"name\":\"one\"}\n";

fn data(name: &str) -> Vec<u8> {
    fs::read(Path::new(DATA).join(name)).unwrap()
}

#[test]
fn stored_payloads_become_json_and_back() {
    let shell = Shell::new();
    let names = "containers converted decimals event json lookalikes offset-time times zoned-time";
    for name in names.split(' ') {
        let json = shell.text(&format!("json -s {name}.json {name}.bin"), "");
        assert_eq!(json.trim_end().as_bytes(), data(&format!("{name}.value.json")), "{name}");
        let encoded = shell.run(&format!("encode --schema {name}.json"), json);
        assert_eq!(encoded, (0, data(&format!("{name}.bin"))), "{name}");
    }
}

#[test]
fn stored_logs_and_batches_have_the_same_rows() {
    let shell = Shell::new();
    let rows = shell.text("json -s trades.json trades.batch", "");
    for layout in ["rows", "columns"] {
        for compression in ["none", "lz4", "zstd"] {
            let log = format!("{layout}-{compression}.plog");
            let lines = shell.text(&format!("json {log}"), "");
            assert_eq!(lines.lines().count(), 600, "{log}");
            assert!(format!("[{}]\n", lines.trim_end().replace('\n', ",")) == rows, "{log}");
            shell.text(&format!("verify {log}"), "");
            assert!(shell.text(&format!("info {log}"), "").contains("600"), "{log}");
        }
    }
    let time = "\"time\":\"1700000000000\"";
    assert!(shell.text("json --big-ints-as-strings --limit 1 rows-lz4.plog", "").contains(time));
}

#[test]
fn stored_serial_frames() {
    let shell = Shell::new();
    for (frames, name) in [("serial", "messages.serial"), ("serial-without-crc", "messages.cobs")] {
        let lines = shell.text(&format!("json -s messages.json -f {frames} {name}"), "");
        assert!(lines.starts_with("[0,\"\"]\n[1,\"000000\"]\n"), "{lines}");
        let encoded = shell.run(&format!("encode -s messages.json -f {frames}"), lines);
        assert_eq!(encoded, (0, data(name)));
    }
}

#[test]
fn payloads_as_text() {
    let shell = Shell::new();
    for (flags, text) in [
        ("--hex", "020501036f6e65\n"),
        ("--base64", "AgUBA29uZQ==\n"),
        ("--hex -f lines", "020501036f6e65\n"),
    ] {
        assert_eq!(shell.text(&format!("encode -s event.json {flags}"), ONE), text);
        assert_eq!(shell.text(&format!("json -s event.json {flags}"), text), ONE);
    }
    let old = "{\"$version\":1,\"id\":1}";
    assert_eq!(shell.text("encode -s event.json --hex", old), "010101\n");
    let upgraded = shell.text("encode -s event.json --hex --upgrade-with-defaults", old);
    assert_eq!(upgraded, "02090107756e6e616d6564\n");
}

#[test]
fn writing_logs() {
    let shell = Shell::new();
    assert_eq!(shell.text("json versions.plog --from 1 --limit 1 --follow", ""), ONE);
    assert_eq!(
        shell.text("info versions.plog --print-schema 2", "").as_bytes(),
        data("event.json")
    );

    shell.text("encode -s event.json -f checked -o one.frames", ONE);
    shell.text("convert -s event.json one.frames a.plog --columns --compression zstd", "");
    shell.text("encode -s event.json -f log --compression lz4 --output b.plog", ONE);
    for log in ["a.plog", "b.plog"] {
        shell.text(&format!("encode --append -o {log}"), ONE);
        assert_eq!(shell.text(&format!("json -f log {log}"), ""), ONE.repeat(2));
    }
}

#[test]
fn damaged_logs() {
    let (shell, intact) = (Shell::new(), b"\"first\"\n\"third\"\n");
    assert_eq!(shell.run("verify torn.plog", "").0, 3);
    assert_eq!(shell.run("verify damaged.plog", "").0, 1);
    assert_eq!(shell.run("json --keep-going damaged.plog", ""), (1, intact.to_vec()));
    shell.text("salvage damaged.plog copy.plog", "");
    let stored = Path::new(DATA).join("salvaged.plog");
    if env::var_os("COMPAT_RECORD").is_some() && !stored.exists() {
        fs::copy(shell.0.path().join("copy.plog"), &stored).unwrap();
    }
    assert_eq!(shell.text("json copy.plog", "").as_bytes(), intact);
    assert_eq!(shell.text("json", data("salvaged.plog")).as_bytes(), intact);
}

#[test]
fn generate() {
    let shell = Shell::new();
    for language in ["typescript", "python"] {
        let generate = format!("generate --lang {language}");
        shell.text(&format!("{generate} event.json -o {language}"), "");
        shell.text(&format!("{generate} event.json -o {language} --check"), "");
        assert_eq!(shell.run(&format!("{generate} old-event.json -o {language} --check"), "").0, 1);
    }
}
