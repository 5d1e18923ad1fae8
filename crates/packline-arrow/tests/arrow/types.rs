//! The Arrow type of each packline type, and values that do not fit it.

use crate::support::*;
use arrow_schema::TimeUnit::{Microsecond, Second};
use packline::{Columnar, Describe, Serialize};

#[test]
fn each_type_has_its_arrow_type() {
    let cases = [
        (r#""u16""#, "UInt16"),
        (r#""i128""#, "Utf8"),
        (r#""f32""#, "Float32"),
        (r#""uuid""#, "FixedSizeBinary(16) arrow.uuid"),
        (r#"{"option":"json"}"#, "Utf8 arrow.json"),
        (r#""system_time""#, r#"Timestamp(ns, "UTC")"#),
        (r#""date_time""#, "Timestamp(ns)"),
        (r#""date""#, "Date32"),
        (r#""time_of_day""#, "Time64(ns)"),
        (r#""duration""#, "Duration(ns)"),
        (r#""decimal""#, "Decimal128(38, 9)"),
        (r#"{"set":"i8"}"#, "List(non-null Int8)"),
        (r#"{"option":{"option":"i64"}}"#, r#"Struct("value": Int64)"#),
        (r#"{"tuple":[]}"#, "Null"),
    ];
    let folder = Folder::new();
    for (root, expected) in cases {
        let schema = table(&folder.json(root, "", ""), &ALL).schema();
        let field = schema.field_with_name("value").unwrap();
        assert_eq!(
            format!("{} {}", field.data_type(), field.extension_type_name().unwrap_or("")).trim(),
            expected
        );
    }
}

#[test]
fn a_value_that_does_not_fit_names_its_record_its_column_and_a_setting() {
    let folder = Folder::new();
    let times = folder.json(
        r#"{"tuple":[{"seq":{"option":"date_time"}}]}"#,
        "",
        r#"[["2000-01-01T00:00:00",null]] [[]] [[null,"9999-12-31T00:00:00.25"]]"#,
    );
    assert_refused(
        &[&times],
        &ALL,
        r#"0.plog: record 2, column "0": the time does not fit 64 bits of Nanoseconds; set a coarser `time_unit`"#,
    );
    assert_refused(
        &[&times],
        &ALL.with_time_unit(Second),
        r#"record 2, column "0": the time has a part of a Second"#,
    );
    assert_eq!(
        lines(&[&times], &ALL.with_time_unit(Microsecond))[2],
        r#"[[null,"9999-12-31T00:00:00.25"]]"#
    );
    assert_eq!(
        lines(&[&times], &ALL.with_time_unit(Second).with_truncate_times(true))[2],
        r#"[[null,"9999-12-31T00:00:00"]]"#
    );

    let decimals =
        folder.json(r#""decimal""#, "", r#""1.50" "-0.000000000001" "12345678901234567890123456""#);
    assert_refused(
        &[&decimals],
        &ALL,
        r#"record 1, column "value": the decimal has over 9 places; set `decimal_scale` to 12"#,
    );
    assert_refused(
        &[&decimals],
        &ALL.with_decimal_scale(13),
        "record 2, column \"value\": the decimal has over 38 digits; set `decimal_scale` to 12 or less",
    );
    let negative =
        lines(&[&decimals], &ALL.with_decimal_scale(12).with_range("value", None, Some("1.5")));
    assert_eq!(negative, [r#"{"value":"-0.000000000001"}"#]);
}

#[test]
fn a_type_is_json_where_it_holds_itself() {
    #[derive(Serialize, Describe, Columnar)]
    struct Tree {
        id: u8,
        children: Vec<Tree>,
        next: Option<Box<Tree>>,
    }
    let leaf = |id| Tree { id, children: vec![], next: None };
    let (folder, inner) = (Folder::new(), r#"{"id":2,"next":null,"children":[]}"#);
    for has_columns in [false, true] {
        let path = folder.log(
            has_columns,
            (0..40).map(|id| Tree {
                id,
                children: vec![leaf(2)],
                next: (id == 1).then(|| leaf(2).into()),
            }),
        );
        let expected = [
            format!(r#"{{"id":0,"children":[{inner}],"next":null}}"#),
            format!(r#"{{"id":1,"children":[{inner}],"next":{inner}}}"#),
        ];
        assert_eq!(lines(&[&path], &ALL)[..2], expected);
    }
}

#[test]
fn columns_that_are_not_the_plans_give_the_same_values() {
    #[derive(Serialize, Describe, Columnar)]
    struct Row {
        #[packline(rows)]
        pair: (u8, String),
        id: u64,
    }
    let folder = Folder::new();
    let path = folder.log(true, (0..3000).map(|id| Row { pair: (7, "a".into()), id }));
    let found =
        lines(&[&path], &ALL.with_columns(["pair.1", "id"]).with_range("id", Some("2999"), None));
    assert_eq!(found, [r#"{"pair.1":"a","id":2999}"#]);
}

#[test]
fn an_opaque_field_ends_a_versioned_struct_and_is_refused_elsewhere() {
    let (folder, fields) = (
        Folder::new(),
        r#""struct":[{"name":"a","type":"u8"},{"name":"b","type":{"opaque":"Blob"}},{"name":"c","type":"u8"}]"#,
    );
    let path = folder.json(
        r#"{"ref":"T"}"#,
        &format!(r#""T":{{"version":1,{fields}}}"#),
        r#"{"$version":1,"a":7,"$unknown":"0a0b"}"#,
    );
    assert_eq!(lines(&[&path], &ALL), [r#"{"a":7,"unknown":"0a0b"}"#]);
    let path = folder.json(r#"{"ref":"T"}"#, &format!(r#""T":{{{fields}}}"#), "");
    assert_refused(&[&path], &ALL, "opaque `Blob` has no form in Arrow");
}
