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
    assert_eq!(folder.run("info log --print-schema newest").out, Schema::of::<Event>().to_json());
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
        let line = ran.out.lines().find(|line| line.contains(path)).expect(&ran.out);
        line.split_whitespace().next().unwrap().parse::<u64>().unwrap()
    };
    assert!(len_of("  id    deltas") > 0 && len_of("  user  dictionary") > 0);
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
fn appending_keeps_damage_and_the_records_after_it() {
    let folder = damaged_folder();
    let (bytes, end) = (folder.read("log"), blocks(&self::folder())[4].end);
    // The block that says that the log was synced comes after the last records.
    folder.write("log", &bytes[..end + 9]).write("data", lines(500..501));
    let ran = folder.run("encode --append data -o log");
    ran.fails(0, &format!("bytes {end}..{} are cut off", end + 9));
    assert_eq!(folder.read(&format!("log.cut-{end}")), bytes[end..end + 9]);
    assert_eq!(folder.run("json -k log").out, lines((0..100).chain(200..300).chain(400..501)));
}

#[test]
fn a_log_whose_start_has_moved_or_gone_is_read_and_salvaged() {
    let (sound, second) = (folder().read("log"), blocks(&folder())[1].start);
    for (bytes, first) in [
        ([&sound[..12], &sound[13..]].concat(), 0),
        ([b"\n", &sound[..]].concat(), 0),
        (sound[second - 5..].to_vec(), 100),
        (sound[second..].to_vec(), 100),
    ] {
        let folder = Folder::new::<Event>(&bytes);
        folder.run("verify data").says(1, &format!("corrupt: {} intact record(s)", 500 - first));
        assert_eq!(folder.run("json -k -s schema data").out, lines(first..500));
        let summary = format!("salvaged: {} record(s); {first} lost", 500 - first);
        folder.run("salvage -s schema data copy").says(0, &summary);
        assert_eq!(folder.run("json copy").all(), (0, &*lines(first..500), ""));
    }
}

#[test]
fn salvage_joins_logs_and_gives_their_new_numbers() {
    let (folder, damaged) = (folder(), damaged_folder().read("log"));
    folder.write("both", [folder.read("log"), damaged].concat());
    folder.run("verify both").says(1, "an unknown number lost");
    folder.run("verify both").says(1, "The file has 2 logs");
    let ran = folder.run("salvage both copy");
    ran.says(0, "are another log; its records 0..500 are now 500..1000\n");
    ran.says(0, "records 600..700 are lost\n");
    ran.says(0, "salvaged: 800 record(s); 200 lost");
    let all = (0..500).chain(0..100).chain(200..300).chain(400..500);
    assert_eq!(folder.run("json copy").all(), (0, &*lines(all), ""));
    assert_eq!(folder.run("json copy --from 900 --limit 1").out, lines(400..401));
}

#[test]
fn an_unknown_loss_is_never_given_as_0() {
    let (sound, last) = (folder().read("log"), blocks(&folder())[4].start);
    let zeroed = [&sound[..last], &[0; 200]].concat();
    for bytes in [&zeroed, &sound[..last + 30], &[&[0; 200], &sound[..]].concat()] {
        Folder::new::<Event>(bytes).run("salvage data copy").says(0, "; an unknown number lost");
    }
    let folder = Folder::new::<Event>(&zeroed);
    for command in ["verify data", "info data"] {
        assert!(folder.run(command).out.contains("an unknown number lost"), "{command}");
    }
}

#[test]
fn appending_goes_on_as_the_log_was_written() {
    let folder = Folder::new::<Event>(lines(0..3000).as_bytes());
    folder.write("one", lines(0..1));
    let kinds = |flags: &str, more: &str| {
        _ = std::fs::remove_file(folder.path("log"));
        assert_eq!(folder.run(&format!("encode -s schema -f log data -o log{flags}")).code, 0);
        // A block of one record is too short to be compressed.
        assert_eq!(folder.run("encode --append one -o log").code, 0);
        assert_eq!(folder.run(&format!("encode --append data -o log{more}")).code, 0);
        let mut log = BlockReader::open(folder.path("log")).unwrap();
        log.seek(3001).unwrap();
        let Some(Entry::Block(block)) = log.read().unwrap() else { panic!() };
        (block.is_batch(), block.compression().unwrap())
    };
    assert_eq!(kinds("", ""), (false, Compression::None));
    assert_eq!(kinds(" -c lz4", ""), (false, Compression::Lz4));
    assert_eq!(kinds(" --columns", ""), (true, Compression::None));
    assert_eq!(kinds(" --columns -c zstd", ""), (true, Compression::Zstd));
    assert_eq!(kinds(" --columns -c zstd", " --rows"), (false, Compression::Zstd));
    assert_eq!(kinds(" --columns -c zstd", " -c none"), (true, Compression::None));
}

#[test]
fn a_refused_schema_leaves_even_a_torn_log_as_it_was() {
    let folder = folder();
    let torn = &folder.read("log")[..blocks(&folder)[4].end - 1];
    folder.write("log", torn).write("byte", Schema::of::<u8>().to_json()).write("data", "7");
    folder.run("encode -s byte --append data -o log").fails(1, "cannot read");
    assert_eq!((&folder.read("log")[..], folder.names().len()), (torn, 4));
}

#[test]
fn a_schema_of_another_type_needs_the_flag_that_the_error_names() {
    let folder = folder();
    let text = Schema::of::<Event>().to_json().replace("Event", "Bill");
    folder.write("other", text.replace(r#""id""#, r#""cents""#).replace("user", "iban"));
    folder.write("data", r#"{"$version":2,"cents":1,"iban":"x"}"#);
    for args in ["json -s other log", "encode -s other --append data -o log"] {
        folder.run(args).fails(1, "if it was renamed, see --accept-rename");
        assert_eq!(folder.run(&format!("{args} --accept-rename")).code, 0);
    }
}

#[test]
fn follow_goes_on_in_a_new_log_of_the_same_name() {
    let folder = Folder::new::<Event>(&[]);
    let mut command = folder.command("json data --follow --limit 4");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut printed =
        BufReader::new(child.stdout.take().unwrap()).lines().map(|it| it.unwrap() + "\n");
    let mut old = Writer::open(folder.path("data")).unwrap();
    old.append(&event(0)).and_then(|_| old.flush()).unwrap();
    assert_eq!(printed.next().unwrap(), lines(0..1));
    std::fs::rename(folder.path("data"), folder.path("data.1")).unwrap();
    old.append(&event(1)).and_then(|_| old.flush()).unwrap();
    let mut new = Writer::open(folder.path("data")).unwrap();
    (2..4).for_each(|id| _ = new.append(&event(id)).unwrap());
    new.flush().unwrap();
    assert_eq!(String::from_iter(printed), lines(1..4));
    let ended = child.wait_with_output().unwrap();
    assert!(
        ended.status.success() && String::from_utf8_lossy(&ended.stderr).contains("another log")
    );
}

#[test]
#[cfg(unix)]
fn follow_ends_once_nobody_reads() {
    let folder = folder();
    let mut command = folder.command("json log --follow --from 499");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    assert!(BufReader::new(child.stdout.take().unwrap()).lines().next().is_some());
    assert!(child.wait().unwrap().success());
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
