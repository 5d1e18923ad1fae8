//! `export` and `import`. The Python tests give them the files of other programs.

use crate::support::Folder;
use packline::logfile::Writer;

#[derive(packline::Serialize, packline::Describe)]
struct Order {
    id: u32,
    at: std::time::SystemTime,
    item: Option<Item>,
}

#[derive(packline::Serialize, packline::Describe)]
struct Item {
    name: String,
}

/// Has the log `log`, with three blocks of 100 orders.
fn folder() -> Folder {
    let folder = Folder::new::<Order>(b"");
    let mut log = Writer::open(folder.path("log")).unwrap();
    for id in 0..300u32 {
        let at = std::time::UNIX_EPOCH + std::time::Duration::new(id.into(), 1000);
        log.append(&Order { id, at, item: (id % 2 == 0).then(|| Item { name: "tea".into() }) })
            .unwrap();
        (id % 100 == 99).then(|| log.sync().unwrap());
    }
    folder
}

#[test]
fn a_log_goes_through_each_format_and_back() {
    let folder = folder();
    let json = folder.run("json log").out;
    for table in ["t.parquet", "t.arrow"] {
        folder
            .run(&format!("export log -o {table}"))
            .says(0, "exported: 300 record(s) of 3 column(s)");
        folder.run(&format!("import {table} -o {table}.plog")).says(0, "imported: 300 record(s)");
        assert_eq!(folder.run(&format!("json {table}.plog")).out, json);
        let info = folder.run(&format!("info {table}.plog")).out;
        assert!(info.contains("zstd") && info.contains("columns"), "{info}");
    }
    folder
        .run("export log log -o t.jsonl --select at,item.name --where id=298..")
        .says(0, "4 record(s)");
    let lines = "{\"at\":\"1970-01-01T00:04:58.000001+00:00\",\"item.name\":\"tea\"}\n\
        {\"at\":\"1970-01-01T00:04:59.000001+00:00\",\"item.name\":null}\n";
    assert_eq!(String::from_utf8(folder.read("t.jsonl")).unwrap(), lines.repeat(2));
}

#[test]
fn a_failure_writes_nothing_and_no_input_is_replaced() {
    let folder = folder();
    let mut bytes = folder.read("log");
    folder.write("log.arrow", &bytes).write("old.parquet", "old");
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    folder.write("bad", bytes).run("export log -o t.parquet").says(0, "exported");
    let table = folder.read("t.parquet");
    folder.write("cut", &table[..table.len() - 9]);
    let names = folder.names();

    folder.run("export bad -o old.parquet").fails(1, "records 100..200 are lost; --keep-going");
    folder
        .run("export log -o new.arrow --time-unit ms")
        .fails(4, "column \"at\": the time has a part of a Millisecond; set a finer --time-unit");
    folder.run("export log.arrow -o log.arrow").fails(2, "would replace an input");
    folder.run("export log -o new.csv").fails(2, ".parquet, .arrow or .jsonl");
    folder.run("export log -o new.arrow --select name").fails(2, "no column \"name\"");
    folder.run("export log -o new.arrow --where id=1..=2").fails(2, "never included");
    folder.run("export none -o new.arrow").fails(2, "none: ");
    folder.run("import t.parquet -o t.parquet").fails(2, "exists already");
    folder.run("import log -o new").fails(1, "neither Parquet nor Arrow");
    folder.run("import cut -o new").fails(1, "cut: ");
    assert_eq!(
        (folder.names(), folder.read("old.parquet"), folder.read("t.parquet")),
        (names, b"old".to_vec(), table)
    );

    let ran = folder.run("export bad -o old.parquet --keep-going");
    ran.fails(1, "records 100..200 are lost");
    assert!(ran.out.contains("200 record(s)"));
}

#[test]
fn with_a_schema_import_gives_back_the_type_that_was_exported() {
    #[derive(packline::Serialize, packline::Deserialize, packline::Describe, Debug, PartialEq)]
    #[packline(version = 1)]
    struct Paid {
        with: Result<u8, String>,
    }
    let folder = Folder::new::<Paid>(b"");
    let records = [Ok(7), Err("cash".into())].map(|with| Paid { with });
    let mut log = Writer::open(folder.path("log")).unwrap();
    records.iter().for_each(|record| _ = log.append(record).unwrap());
    drop(log);
    folder.run("export log -o t.parquet").says(0, "exported");
    folder.run("import t.parquet -s schema -o back").says(0, "imported: 2 record(s)");
    let back = packline::logfile::Reader::<Paid>::open(folder.path("back")).unwrap();
    assert_eq!(Vec::from_iter(back.map(Result::unwrap)), records);

    folder.write("other", packline::schema::Schema::of::<Item>().to_json());
    folder.run("import t.parquet -s other -o none").fails(4, "has no such field");
    assert!(!folder.path("none").exists());
}
