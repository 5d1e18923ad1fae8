//! Many files with several versions.

use crate::support::*;
use std::path::PathBuf;

const ID: &str = r#"{"name":"id","type":"u32"}"#;

fn log(folder: &Folder, definition: &str, json: &str) -> PathBuf {
    folder.json(r#"{"ref":"T"}"#, &format!(r#""T":{definition}"#), &format!("{json} ").repeat(40))
}

/// The first record of each file, which must not depend on their order.
fn firsts(one: &PathBuf, other: &PathBuf, options: &packline::arrow::ScanOptions) -> [String; 2] {
    let (forth, back) = (lines(&[one, other], options), lines(&[other, one], options));
    assert_eq!([&forth[0], &forth[40]], [&back[40], &back[0]]);
    [forth[0].clone(), forth[40].clone()]
}

#[test]
fn an_old_record_gets_the_default_or_null_and_never_a_pretended_upgrade() {
    let folder = Folder::new();
    let old = log(&folder, &format!(r#"{{"version":1,"struct":[{ID}]}}"#), r#"{"id":1}"#);
    let new = |upgrade: &str, default: &str| {
        let fields = format!(
            r#"[{{"name":"key","type":"u64"}},{{"name":"n","type":"u8","since":2{default}}}]"#
        );
        log(
            &folder,
            &format!(r#"{{"version":2,{upgrade}"struct":{fields}}}"#),
            r#"{"key":5000000000,"n":3}"#,
        )
    };
    let (default, newer) = (r#","default":"09""#, r#"{"key":5000000000,"n":3}"#);
    let plain = new(r#""upgrade":false,"#, default);
    assert_eq!(firsts(&old, &plain, &ALL), [r#"{"key":1,"n":9}"#, newer]);
    assert_eq!(lines(&[&old, &plain], &ALL.with_range("n", Some("9"), None)).len(), 40);
    assert_eq!(firsts(&old, &new("", ""), &ALL), [r#"{"key":1,"n":null}"#, newer]);

    let upgraded = new(r#""upgrade":true,"#, default);
    for options in [ALL, ALL.with_skip_damage(true), ALL.with_range("key", Some("7"), None)] {
        assert_refused(
            &[&upgraded, &old],
            &options,
            "0.plog: record 0: T has version 1, and only its `upgrade`",
        );
    }
    assert_eq!(
        firsts(&old, &upgraded, &ALL.with_as_stored(true)),
        [r#"{"key":1,"n":null}"#, newer]
    );
}

#[test]
fn each_struct_has_its_highest_version_and_each_enum_all_its_variants() {
    let folder = Folder::new();
    let file = |version: usize, other: usize, variant: &str, json: &str| {
        let versioned = |version| {
            format!(
                r#"{{"version":{version},"struct":[{ID}{}]}}"#,
                r#",{"name":"n","type":"u8","since":2}"#.repeat(version - 1)
            )
        };
        let types = format!(
            r#""A":{},"B":{},"E":{{"open":true,"enum":[{variant}]}}"#,
            versioned(version),
            versioned(other)
        );
        folder.json(
            r#"{"tuple":[{"ref":"A"},{"ref":"B"},{"ref":"E"}]}"#,
            &types,
            &format!("{json} ").repeat(40),
        )
    };
    let one = file(2, 1, r#"{"tag":0,"name":"Gone"}"#, r#"[{"id":1,"n":2},{"id":3},"Gone"]"#);
    let other = file(1, 2, r#"{"tag":1,"name":"New"}"#, r#"[{"id":4},{"id":5,"n":6},"New"]"#);
    let expected = [
        r#"[{"id":1,"n":2},{"id":3,"n":null},"Gone"]"#,
        r#"[{"id":4,"n":null},{"id":5,"n":6},"New"]"#,
    ];
    assert_eq!(firsts(&one, &other, &ALL), expected);
}

#[test]
fn data_that_a_type_has_kept_without_knowing_it_is_passed_over() {
    let folder = Folder::new();
    let newer = log(
        &folder,
        &format!(r#"{{"version":1,"keeps_unknown":true,"struct":[{ID}]}}"#),
        r#"{"$version":2,"id":1,"$unknown":"07"}"#,
    );
    assert_eq!(lines(&[&newer], &ALL)[39], r#"{"id":1}"#);
    let open = log(
        &folder,
        r#"{"open":true,"keeps_unknown":true,"enum":[{"tag":0,"name":"A"}]}"#,
        r#""A" {"$tag":9,"$unknown":"0a"}"#,
    );
    assert_eq!(lines(&[&open], &ALL)[..2], [r#"{"value":"A"}"#, r#"{"value":"$unknown"}"#]);
}

#[test]
fn logs_of_different_types_are_refused() {
    let folder = Folder::new();
    let [text, number] = [(r#""string""#, r#""a""#), (r#""f32""#, "1")]
        .map(|(root, json)| folder.json(root, "", json));
    assert_refused(&[&text, &number], &ALL, "no type of these logs reads all of them");
}
