//! Log files. Each has a random marker, so only the reading of the stored ones is held.

use crate::layout::{Block, blocks, encodings};
use crate::rows::{Reading, Sale, SaleView, Site, TRANSFORMS, noise, reading, sales};
use crate::{path_of, stored_log};
use packline::columns::Goal;
use packline::logfile::{Compression, Options, Reader, Within, Writer};
use packline::{Columnar, Describe, Deserialize, ErrorKind, Result, Serialize};
use std::{fs, io::Cursor, path::Path, time::Duration};

const OPTIONS: Options = Options::new().with_goal(Goal::Storage).with_flush_interval(None);
const COMPRESSIONS: [(&str, Compression); 3] =
    [("none", Compression::None), ("lz4", Compression::Lz4), ("zstd", Compression::Zstd)];

fn blocks_of(path: &Path) -> Vec<Block> {
    blocks(&fs::read(path).unwrap())
}

/// Holds a log against the first `len` readings, through each way of reading.
fn check_readings(path: &Path, len: u64) -> Result<()> {
    let rows: Vec<_> = (0..len).map(reading).collect();
    let in_memory = Reader::<Reading>::from_source(Cursor::new(fs::read(path)?))?;
    assert_eq!(in_memory.collect::<Result<Vec<_>>>()?, rows);

    let mut log = Reader::<Reading>::open_columns_with(path, &OPTIONS)?;
    let (mut batches, mut prices) = (log.batches(), Vec::new());
    while let Some(batch) = batches.next() {
        prices.extend(batch?.column(Reading::FIELDS.price)?.iter().map(Result::unwrap));
    }
    assert!(prices.iter().eq(rows.iter().map(|row| &row.price)));

    log.seek(0)?;
    let late: Within<_, _, _> = log.within(Reading::FIELDS.time, rows[595].time..);
    assert_eq!(late.collect::<Result<Vec<_>>>()?, rows[595..]);
    log.seek(0)?;
    let below = log.within(Reading::FIELDS.site.then(Site::FIELDS.floor), ..0).map(Result::unwrap);
    assert!(
        below.eq(rows.into_iter().filter(|row| row.site.as_ref().is_some_and(|it| it.floor < 0)))
    );
    Ok(())
}

#[test]
fn blocks_of_columns_in_each_compression() {
    for (code, (name, compression)) in (0..).zip(COMPRESSIONS) {
        let (path, _directory) = stored_log(&format!("columns-{name}.plog"), |path| {
            let mut log = Writer::open_columns_with(path, &OPTIONS.with_compression(compression))?;
            for number in 0..700 {
                log.append(&reading(number))?;
                if number == 599 {
                    log.flush()?;
                }
            }
            log.sync()
        });
        let blocks = blocks_of(&path);
        let columns: Vec<_> = blocks.iter().filter(|block| block.kind == 4).collect();
        assert_eq!(columns.len(), 2, "{name}");
        assert!(
            columns.iter().all(|block| block.bounds > 0 && block.compression == code),
            "{name}"
        );
        let first = columns[0];
        if let Some(batch) = &first.contents {
            assert_eq!((name, encodings(batch)), ("none", TRANSFORMS.map(String::from).into()));
        } else {
            assert!(first.parts.iter().any(|part| part.is_compressed), "{name}: {first:?}");
            assert!(first.parts.iter().any(|part| !part.is_compressed), "{name}: {first:?}");
        }
        check_readings(&path, 700).unwrap();

        // Today's writer goes on in it.
        let options = OPTIONS.with_flush_interval(Some(Duration::from_secs(1)));
        let mut writer = Writer::open_columns_with(&path, &options).unwrap();
        assert_eq!(writer.append(&reading(700)).unwrap(), 700);
        writer.sync().unwrap();
        check_readings(&path, 701).unwrap();
    }
}

#[test]
fn columns_that_repeat_each_other_share_a_part() {
    let rows: Vec<_> = (0..1100).map(noise).map(|it| (it as u16, it as u16, it as u16)).collect();
    for (code, (name, compression)) in (0..).zip(COMPRESSIONS).skip(1) {
        let (path, _directory) = stored_log(&format!("joined-{name}.plog"), |path| {
            let mut log = Writer::open_columns_with(path, &OPTIONS.with_compression(compression))?;
            rows.iter().try_for_each(|row| log.append(row).map(drop))
        });
        let block = blocks_of(&path).into_iter().find(|block| block.kind == 4).unwrap();
        let [part] = &block.parts[..] else { panic!("{block:?}") };
        assert!(part.holes >= 3 && part.is_compressed && block.compression == code, "{block:?}");
        let log = Reader::<(u16, u16, u16)>::open(&path).unwrap();
        assert_eq!(log.collect::<Result<Vec<_>>>().unwrap(), rows);
    }
}

/// The writer kept the damage and went on. It also wrote a third copy of the schema.
#[test]
fn a_log_that_went_on_after_damage() {
    let long = "long ".repeat(1000);
    let (path, _directory) = stored_log("resumed.plog", |path| {
        let mut log = Writer::<String>::open_with(path, &OPTIONS)?;
        for text in ["first", "second", &long, "last"] {
            log.append(&text.into())?;
            log.flush()?;
        }
        // As after a loss of power, before any sync.
        let mut bytes = fs::read(path)?;
        drop(log);
        let second = bytes.windows(6).position(|word| word == b"second").unwrap();
        bytes[second] ^= 1;
        fs::write(path, bytes)?;
        Writer::<String>::open(path)?.append(&"again".into()).map(drop)
    });
    let kinds: Vec<_> = blocks_of(&path).iter().map(|block| block.kind).collect();
    assert_eq!(kinds, [1, 1, 2, 2, 2, 1, 2, 0, 2, 0]);
    let mut log = Reader::<String>::open(&path).unwrap();
    assert_eq!(log.next().unwrap().unwrap(), "first");
    assert_eq!((log.next().unwrap().unwrap_err().kind(), log.lost()), (ErrorKind::Checksum, 1..2));
    assert_eq!(log.collect::<Result<Vec<_>>>().unwrap(), [&long, "last", "again"]);
}

/// `command/v0_3.rs` records it, from two logs of the same records.
#[test]
fn a_compacted_log() {
    let path = path_of("compacted.plog");
    assert_eq!(blocks_of(&path).iter().filter(|block| block.kind == 4).count(), 1);
    let log = Reader::<Sale>::open(path).unwrap();
    assert_eq!(log.collect::<Result<Vec<_>>>().unwrap(), [sales(), sales()].concat());
}

#[test]
fn views_renames_and_the_older_goal() -> Result<()> {
    #[derive(Serialize, Deserialize, Describe, Columnar)]
    struct Purchase {
        number: u64,
        article: Option<String>,
    }

    let directory = tempfile::tempdir()?;
    let path = directory.path().join("sales.plog");
    let mut log = Writer::<Sale>::open_columns_with(&path, &OPTIONS.with_goal(Goal::Size))?;
    for sale in sales() {
        log.append_as(&SaleView { id: sale.id, item: sale.item.as_deref() })?;
    }
    drop(log);
    // Release 0.2 knows the kinds up to 3.
    assert_eq!(blocks_of(&path).iter().map(|block| block.kind).max(), Some(3));

    let renamed = Options::new().with_rename(true);
    assert!(Reader::<Purchase>::open(&path).is_err());
    assert_eq!(Reader::<Purchase>::open_with(&path, &renamed)?.nth(2).unwrap()?.number, 2000);
    assert_eq!(Writer::<Purchase>::open_with(&path, &renamed)?.len(), 1100);
    Ok(())
}
