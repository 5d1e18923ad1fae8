//! Several files for one command.

use crate::support::{Folder, Item, TEA, TEA_LINE, checked};
use packline::logfile::Writer;

/// A folder with the logs `one`, `two` and `torn`.
fn folder() -> Folder {
    let folder = Folder::new::<Item>(&checked(&[TEA]));
    for (name, number) in [("one", 1u8), ("two", 2)] {
        Writer::open(folder.path(name)).unwrap().append(&number).unwrap();
    }
    folder.write("torn", folder.read("two").split_last().unwrap().1);
    folder
}

#[test]
fn json_prints_one_file_after_the_other() {
    let folder = folder();
    assert_eq!(folder.run("json two one two").all(), (0, "2\n1\n2\n", ""));
    let ran = folder.run_with_stdin("json -s - -f checked data data", "schema");
    assert_eq!(ran.all(), (0, &*TEA_LINE.repeat(2), ""));
    for (args, out) in [("json one missing two", "1\n"), ("json -k one missing two", "1\n2\n")] {
        let ran = folder.run(args);
        ran.fails(2, "missing: ");
        assert_eq!(ran.out, out);
    }
    folder.run("json one two --from 1").fails(2, "take one log");
    folder.run("json - -").fails(2, "only one of the files can be standard input");
}

#[test]
fn verify_and_info_report_on_each_and_exit_with_the_gravest_code() {
    let folder = folder();
    folder.run("verify one data").says(0, "decode\n\n==> data <==\nclean: 1 frame(s)");
    folder.run("verify torn one").says(3, "==> one <==\nclean: 1 record(s)");
    folder.run("verify torn schema torn").says(1, "==> schema <==\n");
    let ran = folder.run("info missing two");
    ran.fails(2, "missing: ");
    assert!(ran.out.contains("==> two <==\nrecords: 1\n"), "{}", ran.out);
    folder.run("info one two --print-schema 1").fails(2, "takes one log");
}

#[test]
fn a_directory_stands_for_its_logs() {
    let folder = folder();
    folder.run("json .").fails(2, "packline: .: the directory has no *.plog");
    folder.write("b.plog", folder.read("two")).write("a.plog", folder.read("one"));
    folder.write("a.plog.cut-90", "tail").write("._a.plog", "attributes");
    assert_eq!(folder.run("json .").all(), (0, "1\n2\n", ""));
    assert_eq!(folder.run("json ./ ./a.plog ./b.plog").out, "1\n2\n");
    folder.run("verify .").says(0, "b.plog <==\nclean: 1 record(s)");
    folder.run("info .").says(0, "b.plog <==\nrecords: 1\n");
    folder.run("export . -o all.jsonl").says(0, "exported: 2 record(s)");
    folder.run("compact . all").says(0, "compacted: 2 record(s)");
}
