//! Columns, ranges and splits.

use crate::support::*;
use packline::arrow::Scan;

const COUNT: u64 = 5000;

#[test]
fn a_path_gives_a_column_that_is_null_where_its_struct_is() {
    let folder = Folder::new();
    for has_columns in [false, true] {
        let path = folder.log(has_columns, (0..COUNT).map(event));
        let found = lines(&[&path], &ALL.with_columns(["ctx.country", "id"]));
        assert_eq!(
            found[1000..1002],
            [r#"{"ctx.country":null,"id":1000}"#, r#"{"ctx.country":"jp","id":1001}"#]
        );
        assert_eq!(table(&path, &ALL.with_columns([""; 0])).num_rows(), COUNT as usize);
        assert_refused(
            &[&path],
            &ALL.with_columns(["ctx.city"]),
            r#"no column "ctx.city"; "ctx" has "country", "level""#,
        );
        assert_refused(&[&path], &ALL.with_columns(["id", "id"]), "twice");
    }
}

#[test]
fn a_range_gives_what_a_filter_would() {
    type Test = fn(&Event) -> bool;
    let cases: [(&str, Option<&str>, Option<&str>, Test); 11] = [
        ("id", Some("1234"), Some("3000"), |it| (1234..3000).contains(&it.id)),
        ("id", Some("-1e3"), Some("10.5"), |it| it.id <= 10),
        ("id", Some("4999"), Some("inf"), |it| it.id == 4999),
        ("delta", Some("-300"), Some("2"), |it| (-300..2).contains(&it.delta)),
        ("price", Some("-20.25"), Some("0.5"), |it| (-20.25..0.5).contains(&it.price)),
        ("price", None, None, |it| !it.price.is_nan()),
        ("at", Some("1970-01-01T02:00:01.5+01:00"), None, |it| it.id >= 2401),
        ("at", Some("1970-01-01"), Some("1970-01-01T00:00:01.500000001Z"), |it| it.id < 2),
        ("ctx.level", None, Some("12"), |it| it.ctx.as_ref().is_some_and(|it| it.level < 12)),
        ("ctx.country", Some("f"), Some("g"), |it| {
            it.ctx.as_ref().is_some_and(|it| it.country == "fr")
        }),
        ("id", Some("9"), Some("3"), |_| false),
    ];
    let folder = Folder::new();
    for path in [false, true].map(|has_columns| folder.log(has_columns, (0..COUNT).map(event))) {
        for (column, from, to, test) in cases {
            let found = ids(&table(&path, &ALL.with_columns(["id"]).with_range(column, from, to)));
            assert_eq!(
                found,
                Vec::from_iter((0..COUNT).filter(|&id| test(&event(id)))),
                "{column} {from:?}"
            );
        }
        let both = ALL.with_range("id", Some("10"), None).with_range("delta", None, Some("-621"));
        assert_eq!(ids(&table(&path, &both)), [10, 11, 12]);
        assert_refused(
            &[&path],
            &ALL.with_range("at", Some("1970-01-01T00:00"), None),
            "offset from UTC",
        );
        assert_refused(&[&path], &ALL.with_range("ctx", None, None), "a range needs");
    }
}

#[test]
fn each_record_is_in_exactly_one_split() {
    let folder = Folder::new();
    let paths = [
        folder.log(true, (0..3000).map(event)),
        folder.log(true, (0..0).map(event)),
        folder.log(false, (3000..COUNT).map(event)),
    ];
    let scan =
        Scan::open(&paths, &ALL.with_columns(["id"]).with_range("id", Some("700"), None)).unwrap();
    // The scan does not see what is added later.
    packline::logfile::Writer::open(&paths[2]).unwrap().append(&event(9999)).unwrap();
    let mut counts = Vec::new();
    for len in [0, 1, 100, 5000, 9000, 30_000, u64::MAX] {
        let splits = scan.splits(len).unwrap();
        let read = |split: &Scan| {
            ids(&collect(&Scan::from_bytes(&split.to_bytes().unwrap()).unwrap()).unwrap())
        };
        assert_eq!(
            Vec::from_iter(splits.iter().flat_map(read)),
            Vec::from_iter(700..COUNT),
            "{len}"
        );
        assert_eq!(splits.iter().map(Scan::stored_len).sum::<u64>(), scan.stored_len());
        counts.push(splits.len());
    }
    assert!(
        counts[0] > 10 && counts[6] == 3 && counts.is_sorted_by(|one, other| one >= other),
        "{counts:?}"
    );

    std::fs::rename(folder.log(true, (0..4000).map(event)), &paths[0]).unwrap();
    assert!(collect(&scan).unwrap_err().to_string().contains("0.plog: the log was replaced"));
}

#[test]
fn short_blocks_are_joined() {
    let path = Folder::new();
    let path = (path.path(), path);
    let mut log = packline::logfile::Writer::open_columns(&path.0).unwrap();
    (0..1500).for_each(|id| log.append(&event(id)).and_then(|_| log.flush()).unwrap());
    let batches = Scan::open([&path.0], &ALL).unwrap().batches();
    assert_eq!(Vec::from_iter(batches.map(|batch| batch.unwrap().num_rows())), [1024, 476]);
}

#[test]
fn a_path_leads_into_an_enum() {
    #[derive(packline::Serialize, packline::Describe, packline::Columnar)]
    enum Action {
        View,
        Buy { cents: u32 },
        Wait(u32),
    }
    #[derive(packline::Serialize, packline::Describe, packline::Columnar)]
    struct Row {
        action: Option<Action>,
        id: u64,
    }
    let row = |id: u32| {
        let actions =
            [None, Some(Action::View), Some(Action::Buy { cents: id }), Some(Action::Wait(id))];
        Row { action: actions.into_iter().nth(id as usize % 4).flatten(), id: id.into() }
    };
    let folder = Folder::new();
    for path in [false, true].map(|has_columns| folder.log(has_columns, (0..20_000).map(row))) {
        assert_eq!(
            lines(&[&path], &ALL.with_columns(["action.kind", "action.Buy.cents"]))[..4],
            [
                r#"{"action.kind":null,"action.Buy.cents":null}"#,
                r#"{"action.kind":"View","action.Buy.cents":null}"#,
                r#"{"action.kind":"Buy","action.Buy.cents":2}"#,
                r#"{"action.kind":"Wait","action.Buy.cents":null}"#
            ]
        );
        for (column, found) in [("action.Buy.cents", [9002, 9006]), ("action.Wait", [9003, 9007])] {
            let range = ALL.with_columns(["id"]).with_range(column, Some("9000"), Some("9008"));
            assert_eq!(ids(&table(&path, &range)), found);
        }
        let has = r#""action" has "kind", "Buy", "Wait""#;
        assert_refused(&[&path], &ALL.with_columns(["action.View"]), has);
        assert_refused(&[&path], &ALL.with_range("action.kind", None, None), "a range needs");
    }
}

#[test]
fn a_directory_stands_for_its_logs() {
    let folder = Folder::new();
    let directory = folder.0.path().to_owned();
    assert_refused(&[&directory], &ALL, "the directory has no *.plog");
    (0..5).for_each(|id| _ = folder.log(true, [event(id)]));
    assert_eq!(ids(&table(&directory, &ALL)), [0, 1, 2, 3, 4]);
}
