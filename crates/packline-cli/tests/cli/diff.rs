use crate::support::{Folder, Item};
use packline::schema::Schema;

fn item() -> String {
    Schema::of::<Item>().to_json()
}

#[test]
fn a_break_fails_and_a_notice_does_not() {
    #[derive(packline::Describe)]
    #[expect(dead_code, reason = "only described")]
    struct Swapped {
        gift: bool,
        name: String,
    }
    let folder = Folder::new::<Item>(&[]);
    folder
        .write("new", Schema::of::<Swapped>().to_json())
        .run("diff schema new")
        .says(1, "BREAK: ");
    folder
        .write("new", item().replace("gift", "present"))
        .run("diff schema new")
        .says(0, "notice: ");
}

#[test]
fn a_bom_and_crlf_change_nothing() {
    let folder = Folder::new::<Item>(&[]);
    folder.write("old", format!("\u{feff}{}", item().replace('\n', "\r\n")));
    let ran = folder.run_with_stdin("diff - schema", "old");
    assert_eq!(ran.all(), (0, "compatible: no change to the bytes\n", ""));
}

#[test]
fn a_bad_schema_file_is_named_with_its_cause() {
    let folder = Folder::new::<Item>(&[]);
    folder.write("new", "{").run("diff schema new").fails(2, "new: invalid schema: not JSON");
    folder
        .write("new", item().replacen("\"Item\"", "\"Lost\"", 1))
        .run("diff new schema")
        .fails(2, "Lost");
    folder.write("new", vec![b' '; 17 << 20]).run("diff new schema").fails(2, "new: too long");
    folder.run("diff schema absent").fails(2, "packline: absent: ");
}
