//! An append-only log of account events: write, crash, append again, and replay.
//!
//! `cargo run --example event_log`

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;

use packline::frame::{FrameReader, FrameWriter, Tail, recover};
use packline::{Deserialize, Result, Serialize};

#[derive(Serialize, Deserialize)]
enum Event<'a> {
    Deposited { account: &'a str, cents: u32 },
    Transferred { from: &'a str, to: &'a str, cents: u32 },
}

/// Once this returns, the events survive a loss of power.
fn record(path: &Path, events: &[Event]) -> Result<()> {
    let mut log = FrameWriter::append(path)?;
    if let Some(cut) = log.cut_tail() {
        println!("bytes {:?} were torn, and are now in {:?}", cut.range, cut.saved_to);
    }
    events.iter().try_for_each(|event| log.write(event))?;
    log.sync()
}

/// Each event borrows from the reader's buffer, so a log of any length needs the same memory.
fn replay(path: &Path) -> Result<BTreeMap<String, i64>> {
    let mut balances = BTreeMap::new();
    let mut add = |account: &str, cents| *balances.entry(account.to_owned()).or_default() += cents;
    let mut log = FrameReader::checked(File::open(path)?);
    while let Some(event) = log.read()? {
        match event {
            Event::Deposited { account, cents } => add(account, i64::from(cents)),
            Event::Transferred { from, to, cents } => {
                add(from, -i64::from(cents));
                add(to, i64::from(cents));
            }
        }
    }
    Ok(balances)
}

/// Leaves the file as a crash in the middle of the last write would.
fn tear(path: &Path) -> Result<()> {
    let file = File::options().write(true).open(path)?;
    Ok(file.set_len(file.metadata()?.len() - 6)?)
}

fn main() -> Result<()> {
    let folder = std::env::temp_dir().join(format!("packline-events-{}", std::process::id()));
    fs::create_dir(&folder)?;
    let path = &folder.join("events.log");
    let events = [
        Event::Deposited { account: "checking", cents: 5000 },
        Event::Transferred { from: "checking", to: "savings", cents: 1200 },
        Event::Deposited { account: "savings", cents: 999 },
    ];
    record(path, &events)?;
    tear(path)?;

    let found = recover(File::open(path)?)?;
    println!("after the crash: {found:?}");
    assert_eq!((found.frames, found.tail), (2, Tail::Torn));

    // Opening to append moves the torn frame to a file of its own.
    record(path, &[Event::Deposited { account: "savings", cents: 300 }])?;
    let balances = replay(path)?;
    println!("balances: {balances:?}");
    assert_eq!(balances, BTreeMap::from([("checking".into(), 3800), ("savings".into(), 1500)]));
    Ok(fs::remove_dir_all(folder)?)
}

#[test]
fn only_the_torn_event_is_lost() {
    main().unwrap();
}
