//! Log files.

use crate::support::{BAD_TEA, Folder, Item, TEA, TEA_LINE, checked};
use packline::logfile::__backend::{BlockReader, Entry};
use packline::logfile::{Compression, Options, Reader, Writer};
use packline::schema::Schema;
use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::process::Stdio;

#[derive(
    Debug,
    PartialEq,
    packline::Serialize,
    packline::Deserialize,
    packline::Describe,
    packline::Columnar,
)]
#[packline(version = 2)]
struct Event {
    id: u64,
    #[packline(since = 2)]
    user: String,
}

#[derive(packline::Serialize, packline::Describe)]
#[packline(version = 1)]
struct OldEvent {
    id: u64,
}

fn event(id: u64) -> Event {
    Event { id, user: "ada".into() }
}

fn lines(ids: impl Iterator<Item = u64>) -> String {
    ids.map(|id| format!("{{\"$version\":2,\"id\":{id},\"user\":\"ada\"}}\n")).collect()
}

/// A folder whose `log` has five compressed batches of 100 events each.
fn folder() -> Folder {
    let folder = Folder::new::<Event>(&[]);
    let options = Options::new().with_compression(Compression::Zstd);
    let mut log = Writer::open_columns_with(folder.path("log"), &options).unwrap();
    for id in 0..500 {
        log.append(&event(id)).unwrap();
        (id % 100 == 99).then(|| log.flush().unwrap());
    }
    folder
}

/// The bytes of each block of records.
fn blocks(folder: &Folder) -> Vec<Range<usize>> {
    let (mut log, mut ranges) = (BlockReader::open(folder.path("log")).unwrap(), Vec::new());
    while let Some(Entry::Block(block)) = log.read().unwrap() {
        ranges.push(block.range().start as usize..block.range().end as usize);
    }
    ranges
}

/// A [`folder`] that has lost the records 100..200 and 300..400.
fn damaged_folder() -> Folder {
    let folder = folder();
    let (mut bytes, blocks) = (folder.read("log"), blocks(&folder));
    [1, 3].iter().for_each(|&index| bytes[blocks[index].start + 30] ^= 1);
    folder.write("log", bytes);
    folder
}

#[test]
fn a_log_needs_no_schema_file() {
    let folder = folder();
    assert_eq!(folder.run("json log").all(), (0, &*lines(0..500), ""));
    assert_eq!(folder.run_with_stdin("json", "log").all(), (0, &*lines(0..500), ""));
    folder.run("inspect log").says(0, "record 499, bytes 0..8\n");
    folder.run("verify log").says(0, "clean: 500 record(s), ");
    folder.run_with_stdin("verify", "log").says(0, "payloads: all 500 decode");
    folder.run("json -s schema -f checked log").fails(2, "leave out --frames");
    folder.run("json -s schema --from 1 schema").fails(2, "no log file");
    folder.run("json -s schema -k schema").fails(2, "--keep-going needs --frames");
}

#[test]
fn from_and_limit_select_records() {
    let folder = folder();
    for (args, ids) in [
        ("--from 199 --limit 2", 199..201),
        ("--from 498", 498..500),
        ("--from 500", 0..0),
        ("--limit 0", 0..0),
        ("--from 400 --limit 100 --follow", 400..500),
    ] {
        assert_eq!(folder.run(&format!("json log {args}")).all(), (0, &*lines(ids), ""), "{args}");
    }
    folder.run("json log --from 501").fails(1, "past the end of a log of 500");
    folder.run_with_stdin("json --follow", "log").fails(2, "needs the name");
}

#[test]
fn follow_prints_what_a_live_writer_adds() {
    let folder = Folder::new::<Event>(&[]);
    let mut command = folder.command("json data --follow --from 1 --limit 2");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut printed = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut log = Writer::open(folder.path("data")).unwrap();
    log.append(&event(0)).unwrap();
    for id in 1..3 {
        log.append(&event(id)).and_then(|_| log.flush()).unwrap();
        assert_eq!(printed.next().unwrap().unwrap() + "\n", lines(id..id + 1));
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn each_record_is_read_by_the_schema_that_wrote_it() {
    let folder = folder();
    Writer::open(folder.path("log")).unwrap().append(&OldEvent { id: 7 }).unwrap();
    let last_two = lines(499..500) + "{\"$version\":1,\"id\":7}\n";
    assert_eq!(folder.run("json log --from 499").all(), (0, &*last_two, ""));
    assert_eq!(folder.run("json log --from 499 -s schema").all(), (0, &*last_two, ""));
    folder.run("info log").says(0, "\nschema 2: 1 record(s)\n");
    assert_eq!(folder.run("info log --print-schema 2").out, Schema::of::<OldEvent>().to_json());
    folder.run("info log").says(0, "\n1 record(s) are stored as rows");
    folder.run("info log --print-schema 3").fails(2, "it has 2");
    folder.write("other", Schema::of::<(u8, u8, u64, String)>().to_json());
    folder.run("json log -s other").fails(1, "--schema cannot read");
}

#[test]
fn info_gives_counts_and_the_bytes_of_each_column() {
    let ran = folder().run("info log");
    ran.says(0, "records: 500\n");
    ran.says(0, " of columns (compression ");
    let len_of = |path| {
        let line = ran.out.lines().find(|line| line.ends_with(path)).expect(&ran.out);
        line.split_whitespace().next().unwrap().parse::<u64>().unwrap()
    };
    assert!(len_of("%  id") > 0 && len_of("%  user") > 0);
    Folder::new::<Item>(&checked(&[TEA])).run("info data").fails(1, "packline convert");
}

#[test]
fn damage_is_listed_read_past_and_salvaged() {
    let (folder, intact) = (damaged_folder(), lines((0..100).chain(200..300).chain(400..500)));
    let ran = folder.run("verify log");
    for part in
        ["100..200 are lost", "300..400 are lost", "corrupt: 300 intact record(s), 200 lost"]
    {
        ran.says(1, part);
    }
    let ran = folder.run("json log");
    ran.fails(1, "records 100..200 are lost; --keep-going");
    assert_eq!(ran.out, lines(0..100));
    let ran = folder.run("json -k log");
    assert_eq!((ran.code, &ran.out, ran.err.lines().count()), (1, &intact, 2));
    assert_eq!(folder.run("json log --from 200 --limit 100").all(), (0, &*lines(200..300), ""));

    folder.run("salvage log copy").says(0, "salvaged: 300 record(s); 200 lost");
    folder.run("verify copy").says(0, "clean: 300 record(s)");
    assert_eq!(folder.run("json copy").all(), (0, &*intact, ""));
    assert_eq!(folder.run("json copy --from 150 --limit 1").out, lines(200..201));
    for output in ["copy", "log"] {
        folder.run(&format!("salvage log {output}")).fails(2, "exists already");
    }
}

#[test]
fn a_torn_tail_is_told_apart_from_damage() {
    let folder = folder();
    folder.write("log", &folder.read("log")[..blocks(&folder)[4].end - 1]);
    folder.run("verify log").says(3, "torn: 400 intact record(s)");
    let ran = folder.run("json log");
    ran.fails(0, "an unfinished block");
    assert_eq!(ran.out, lines(0..400));
}

#[test]
fn damage_after_the_last_known_sync_is_not_called_a_torn_block() {
    let (bytes, blocks) = (damaged_folder().read("log"), blocks(&folder()));
    let folder = Folder::new::<Event>(lines(100..101).as_bytes());
    // The block that says that the log was synced comes after the last records.
    folder.write("log", &bytes[..blocks[4].end]);
    folder.run("verify log").says(1, "before a writer opens the log");
    let (start, end) = (blocks[1].start, blocks[4].end);
    let ran = folder.run("encode --append data -o log");
    ran.fails(0, &format!("bytes {start}..{end} are cut off, since they start with a damaged"));
    assert_eq!(folder.read(&format!("log.cut-{start}")), bytes[start..end]);
    assert_eq!(folder.run("json log").out, lines(0..101));
}

#[test]
fn a_log_in_place_of_a_schema_file_is_named() {
    let folder = folder();
    for args in ["generate -l python log", "diff schema log", "encode -s log --hex data"] {
        folder.run(args).fails(2, "log: it is a log, not a schema file; `packline info --print");
    }
}

#[test]
fn a_lost_header_and_schema_can_be_replaced() {
    let folder = folder();
    let mut bytes = folder.read("log");
    bytes[..blocks(&folder)[0].start].fill(0);
    folder.write("log", bytes).run("verify log").says(1, "damaged: bytes 0..");
    assert_eq!(folder.run("json -s schema log").out, lines(0..500));
    folder
        .run_with_stdin("salvage -s schema - copy", "log")
        .says(0, "salvaged: 500 record(s); 0 lost");
    assert_eq!(folder.run("json copy").all(), (0, &*lines(0..500), ""));
}

#[test]
fn checked_frames_are_converted_or_salvaged() {
    let folder = Folder::new::<Item>(&checked(&[TEA; 3]));
    for (index, flags) in ["-c none", "-c lz4", "-c zstd --columns"].iter().enumerate() {
        folder.run(&format!("convert -s schema {flags} data {index}")).says(0, "converted: 3 ");
        assert_eq!(folder.run(&format!("json {index}")).all(), (0, &*TEA_LINE.repeat(3), ""));
    }
    folder.run("convert -s schema data 0").fails(2, "exists already");
    folder.run("convert -s schema 0 again").fails(2, "a log already");

    let mut frames = checked(&[TEA, BAD_TEA, TEA, TEA]);
    frames[35] ^= 1;
    folder
        .write("data", frames)
        .run("convert -s schema data out")
        .fails(1, "frame 2: invalid bool");
    folder.run("convert -s schema -k schema out").fails(1, "no frame is an intact value");
    folder.run("salvage schema out").fails(1, "no checked frame");
    assert_eq!(folder.names(), ["0", "1", "2", "data", "schema"]);
    folder.run("convert -s schema -k data out").fails(1, "skipped bytes 28..42");
    assert_eq!(folder.run("json out").out, TEA_LINE.repeat(2));
    folder.run("salvage data frames").says(0, "damaged: bytes 28..42");
    assert_eq!(folder.read("frames"), checked(&[TEA, BAD_TEA, TEA]));
}

#[test]
fn encode_makes_a_log_and_appends_all_or_nothing() {
    let folder = Folder::new::<Event>(lines(0..300).as_bytes());
    assert_eq!(
        folder.run("encode -s schema -f log -c lz4 --columns data -o log").all(),
        (0, "", "")
    );
    folder.run("info log").says(0, "columns of 300 record(s)");
    folder.run("encode -s schema -f log data -o log").fails(2, "--append");

    let before = folder.read("log");
    folder.write("more", lines(300..302) + "{}").write("byte", Schema::of::<u8>().to_json());
    folder.run("encode --append more -o log").fails(1, "line 3");
    folder.run("encode -s schema -f log more -o new").fails(1, "line 3");
    folder.write("more", "7").run("encode -s byte --append more -o log").fails(1, "cannot read");
    assert!(folder.read("log") == before && !folder.path("new").exists());

    assert_eq!(folder.write("more", lines(300..302)).run("encode --append more -o log").code, 0);
    let events = Reader::<Event>::open(folder.path("log")).unwrap().map(Result::unwrap);
    assert!(events.eq((0..302).map(event)));
    folder.run("encode -s schema -f log data").fails(2, "--output");
    folder.run("encode -s schema -f plain -c zstd data").fails(2, "--frames log");
}
