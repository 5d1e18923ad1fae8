//! An event store on a log file: append, seek, add up one column, and read past damage.
//!
//! `cargo run --example event_store --features zstd`

use std::fs;
use std::path::Path;

use packline::logfile::{Compression, Options, Reader, Writer};
use packline::{Columnar, Describe, Deserialize, Fields, Result, Serialize};

#[derive(Debug, PartialEq, Serialize, Deserialize, Describe, Columnar, Fields)]
#[packline(version = 1)]
struct Payment {
    account: String,
    cents: u64,
}

const COUNT: u64 = 20_000;
const OPTIONS: Options =
    Options::new().with_compression(Compression::Zstd).with_block_len(32 << 10);

fn payment(number: u64) -> Payment {
    Payment { account: format!("account {}", number % 7), cents: number * number % 10_007 }
}

/// Goes on after whatever the log has. Once this returns, the payments survive a loss of power.
fn record_up_to(path: &Path, end: u64) -> Result<()> {
    let mut log = Writer::open_columns_with(path, &OPTIONS)?;
    if let Some(cut) = log.cut_tail() {
        println!("bytes {:?} were left unfinished, and are now in {:?}", cut.range, cut.saved_to);
    }
    for number in log.len()..end {
        log.append(&payment(number))?;
    }
    log.sync()
}

/// Builds no `Payment`, and so no string.
fn total(log: &mut Reader<Payment>) -> Result<u64> {
    let (mut batches, mut total) = (log.batches(), 0);
    while let Some(batch) = batches.next() {
        total += batch?.column(Payment::FIELDS.cents)?.iter().sum::<Result<u64>>()?;
    }
    Ok(total)
}

/// Gives how many payments were read, and how many lost.
fn replay(path: &Path) -> Result<(u64, u64)> {
    let (mut log, mut read, mut lost) = (Reader::<Payment>::open_columns(path)?, 0, 0);
    while let Some(outcome) = log.next() {
        match outcome {
            Ok(_) => read += 1,
            Err(error) => {
                println!("{error}");
                lost += log.lost().end - log.lost().start;
            }
        }
    }
    Ok((read, lost))
}

fn main() -> Result<()> {
    let path = std::env::temp_dir().join(format!("payments-{}.plog", std::process::id()));
    record_up_to(&path, COUNT / 2)?;
    record_up_to(&path, COUNT)?;

    let mut log = Reader::<Payment>::open_columns(&path)?;
    println!("{} payments take {} bytes", log.len(), fs::metadata(&path)?.len());
    assert_eq!(total(&mut log)?, (0..COUNT).map(|number| payment(number).cents).sum::<u64>());
    log.seek(12_345)?;
    assert_eq!(log.next().transpose()?, Some(payment(12_345)));

    let mut bytes = fs::read(&path)?;
    let third = bytes.len() / 3;
    bytes[third] ^= 1;
    fs::write(&path, bytes)?;
    let (read, lost) = replay(&path)?;
    println!("one flipped bit cost {lost} payments, and {read} were read");
    assert!(read + lost == COUNT && (1..COUNT / 5).contains(&lost));
    Ok(fs::remove_file(path)?)
}

#[test]
fn one_flipped_bit_costs_one_block() -> Result<()> {
    main()
}
