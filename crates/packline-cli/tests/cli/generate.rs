use crate::support::{Folder, Item};
use packline::codegen::{Language, generate};
use packline::schema::Schema;

const WRITE: &str = "generate --lang typescript schema -o item.ts";
const CHECK: &str = "generate --lang typescript schema -o item.ts --check";

fn module() -> String {
    generate(&Schema::of::<Item>(), Language::TypeScript).unwrap()
}

#[test]
fn the_command_prints_what_the_function_gives() {
    let folder = Folder::new::<Item>(b"");
    assert_eq!(folder.run("generate --lang typescript schema").all(), (0, &*module(), ""));
    assert_eq!(folder.run_with_stdin("generate -l typescript - -o -", "schema").out, module());
}

#[test]
fn check_passes_only_a_file_that_is_up_to_date() {
    let folder = Folder::new::<Item>(b"");
    folder.run(CHECK).fails(1, "item.ts does not exist");
    assert_eq!(folder.run(WRITE).all(), (0, "", ""));
    assert_eq!(folder.run(CHECK).all(), (0, "", ""));
    folder.write("item.ts", format!("\u{feff}{}", module().replace('\n', "\r\n")));
    assert_eq!(folder.run(CHECK).all(), (0, "", ""));

    folder.write("schema", Schema::of::<Vec<Item>>().to_json());
    for _ in 0..2 {
        folder.run(CHECK).fails(1, "item.ts is out of date");
    }
    folder.run("generate --lang typescript schema --check").fails(2, "--output");
}

#[test]
fn no_failure_costs_a_file() {
    let folder = Folder::new::<Item>(b"");
    folder.run("generate --lang typescript schema -o ./schema").fails(2, "is the schema");
    folder.run("generate --lang typescript schema -o absent/item.ts").fails(2, "absent/item.ts");
    assert_eq!(folder.run(WRITE).code, 0);

    folder.write(
        "opaque",
        r#"{"packline_schema": 1, "root": {"ref": "A"},
            "types": {"A": {"struct": [{"name": "b", "type": {"seq": {"opaque": "hex"}}}]}}}"#,
    );
    let refused = folder.run("generate --lang typescript opaque -o item.ts");
    refused.fails(4, "`A.b` is opaque");
    refused.fails(4, "#[packline(describe = ");
    assert_eq!(folder.run(CHECK).code, 0);
}

#[test]
fn a_note_names_the_older_values_that_the_module_refuses() {
    let note = |upgrade: &str, default: &str| {
        let folder = Folder::new::<Item>(b"");
        let schema = format!(
            r#"{{"packline_schema": 2, "root": {{"ref": "A"}}, "types": {{"A": {{"version": 3,
                {upgrade} "struct": [{{"name": "b", "type": "u8", "since": 2 {default}}}]}}}}}}"#
        );
        let ran = folder.write("schema", schema).run(WRITE);
        assert_eq!(ran.code, 0, "{}", ran.err);
        ran.err
    };
    let (plain, recorded) = (r#""upgrade": false,"#, r#", "default": "07""#);
    assert_eq!(note(plain, recorded), "");
    assert!(note(plain, "").contains("A before version 2: the schema has no default for `b`"));
    assert!(note(r#""upgrade": true,"#, recorded).contains("A before version 3: only Rust"));
}
