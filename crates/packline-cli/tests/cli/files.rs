//! The files that the command creates or replaces: no other is lost, and none is half written or more
//! open than its source.

use crate::support::{Folder, Item, Ran, TEA, TEA_LINE, checked};
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::process::Command;

/// A folder with 3,000 items as JSON in `data`, and as a `log`.
fn folder() -> Folder {
    let folder = Folder::new::<Item>(TEA_LINE.repeat(3000).as_bytes());
    assert_eq!(folder.run("encode -s schema -f log data -o log").code, 0);
    folder
}

/// Runs a script in which `$0` is the command.
fn shell(folder: &Folder, script: &str) -> Ran {
    let mut command = Command::new("sh");
    Ran::of(
        command.args(["-c", script, env!("CARGO_BIN_EXE_packline")]).current_dir(folder.path("")),
    )
}

/// Runs the command where no file can grow beyond this many times 512 bytes.
fn with_room(folder: &Folder, sectors: usize, args: &str) -> Ran {
    shell(folder, &format!("trap '' XFSZ; ulimit -f {sectors}; exec $0 {args}"))
}

fn mode(folder: &Folder, name: &str) -> u32 {
    folder.path(name).metadata().unwrap().mode() & 0o777
}

fn set_mode(folder: &Folder, name: &str, mode: u32) {
    fs::set_permissions(folder.path(name), PermissionsExt::from_mode(mode)).unwrap();
}

#[test]
fn no_output_replaces_a_log() {
    let folder = folder();
    let sound = folder.read("log");
    symlink("log", folder.path("link")).unwrap();
    for bytes in [&sound[..], &sound[..29], &sound[3..], &[b"\n", &sound[..]].concat()] {
        folder.write("log", bytes);
        for command in ["encode -s schema -f plain data", "generate -l typescript schema"] {
            for output in ["-o log", "-o link", ">> log"] {
                shell(&folder, &format!("$0 {command} {output}")).fails(2, "it is a log");
            }
        }
        assert_eq!(folder.read("log"), bytes);
    }
}

#[test]
fn no_output_replaces_an_input_under_any_name() {
    let folder = folder();
    let before = ["schema", "data", "log"].map(|name| folder.read(name));
    fs::hard_link(folder.path("schema"), folder.path("schema2")).unwrap();
    fs::hard_link(folder.path("data"), folder.path("data2")).unwrap();
    for args in [
        "generate -l typescript schema -o schema2",
        "generate -l typescript - -o schema2 < schema",
        "generate -l typescript schema >> schema2",
        "encode -s schema -f plain data -o data2",
        "encode -s schema -f plain data -o schema2",
        "encode -s schema -f plain data >> data2",
        "json log >> log",
    ] {
        assert_eq!(shell(&folder, &format!("$0 {args}")).code, 2, "{args}");
    }
    assert_eq!(["schema", "data", "log"].map(|name| folder.read(name)), before);
}

#[test]
fn a_full_disk_leaves_no_part_of_an_output() {
    let folder = folder();
    folder.write("frames", checked(&[TEA; 3000])).write("old", "kept");
    let (log, names) = (folder.read("log"), folder.names());
    for args in [
        "generate -l typescript schema -o",
        "encode -s schema -f plain data -o",
        "encode -s schema -f log data -o",
        "convert -s schema frames",
        "salvage log",
        "salvage frames",
    ] {
        with_room(&folder, 4, &format!("{args} new")).fails(2, "File too large");
        assert_eq!(with_room(&folder, 4, &format!("{args} old")).code, 2, "{args}");
        assert_eq!((&folder.read("old")[..], &folder.names()), (&b"kept"[..], &names), "{args}");
    }

    // The output fits a temporary file, but not the file that it is added to.
    with_room(&folder, 50, "encode --append data -o log").fails(2, "; nothing was added");
    assert!(folder.read("log") == log);
    folder.write("old", [7; 20_000]);
    with_room(&folder, 50, "encode -s schema -f plain data >> old").fails(2, "; nothing was added");
    assert_eq!(folder.read("old"), [7; 20_000]);
    let script = "trap '' XFSZ; ulimit -f 50; { head -c 10000 >/dev/null; \
                  $0 encode -s schema -f plain data; } 1<>old <&1";
    shell(&folder, script).fails(2, "it has the first 15600 byte(s) of the output");
}

#[test]
fn no_copy_is_more_open_than_its_source() {
    for private in [0o600, 0o640] {
        let folder = folder();
        folder.write("frames", checked(&[TEA])).write("public", "old");
        ["data", "log", "frames"].iter().for_each(|name| set_mode(&folder, name, private));
        set_mode(&folder, "public", 0o644);
        for (args, output) in [
            ("salvage log", "1"),
            ("salvage - < log", "2"),
            ("salvage frames", "3"),
            ("convert -s schema frames", "4"),
            ("encode -s schema -f log data -o", "5"),
            ("encode -s schema -f plain data -o", "6"),
            ("encode -s schema -f plain < data -o", "public"),
        ] {
            assert_eq!(shell(&folder, &format!("umask 022; $0 {args} {output}")).code, 0, "{args}");
            assert_eq!(mode(&folder, output), private, "{args}");
        }
    }
}

#[test]
fn a_replaced_file_keeps_its_permissions_and_a_new_one_has_the_usual() {
    let folder = folder();
    set_mode(&folder, "data", 0o444);
    let run = |args| assert_eq!(shell(&folder, &format!("umask 022; $0 {args} -o out")).code, 0);
    run("encode -s schema -f plain data");
    assert_eq!(mode(&folder, "out"), 0o644);
    set_mode(&folder, "out", 0o775);
    run("generate -l typescript schema");
    run("encode -s schema -f plain data");
    assert_eq!(mode(&folder, "out"), 0o775);
}

#[test]
fn an_unfinished_output_is_private_too() {
    use std::io::Write;
    use std::process::Stdio;

    let folder = folder();
    set_mode(folder.write("secret", "old"), "secret", 0o600);
    for args in ["encode -s schema -f plain -o secret", "encode --append -o log"] {
        let mut child = folder
            .command(args)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        // A pipe holds less, so the command has made its file by the time that this returns.
        child.stdin.as_ref().unwrap().write_all(TEA_LINE.repeat(10_000).as_bytes()).unwrap();
        let open =
            fs::read_dir(format!("/proc/{}/fd", child.id())).unwrap().map(|it| it.unwrap().path());
        let files =
            Vec::from_iter(open.filter_map(|it| it.metadata().ok().filter(|it| it.is_file())));
        assert!(!files.is_empty() && files.iter().all(|it| it.mode() & 0o077 == 0), "{args}");
        drop(child.stdin.take());
        assert!(child.wait().unwrap().success());
    }
}
