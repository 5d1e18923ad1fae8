//! Stores a day of trades as one batch, and answers questions without decoding it.

use packline::columns::{self, Batch, Builder};
use packline::{Columnar, Deserialize, Fields, Result, Serialize};

#[derive(Serialize, Deserialize, Columnar, Fields)]
#[packline(version = 1)]
struct Trade<'a> {
    microseconds: u64,
    symbol: &'a str,
    cents: u32,
    shares: u32,
}

/// The same type, after a later release has added a field.
#[derive(Serialize, Deserialize, Columnar)]
#[packline(version = 2)]
struct LaterTrade {
    microseconds: u64,
    symbol: String,
    cents: u64,
    shares: u32,
    #[packline(since = 2)]
    venue: Option<String>,
}

const TRADES: u32 = 20_000;

fn trade(number: u32) -> Trade<'static> {
    let noise = number.wrapping_mul(2_654_435_761) >> 16;
    Trade {
        microseconds: 1_700_000_000_000_000 + u64::from(1000 * number + noise % 900),
        symbol: ["ACME", "GLOBEX", "INITECH"][noise as usize % 3],
        cents: 10_000 + noise % 200,
        shares: 1 + number % 10,
    }
}

fn main() -> Result<()> {
    let (mut builder, mut bytes, mut as_rows) = (Builder::new(), Vec::new(), 0);
    for trade in (0..TRADES).map(trade) {
        builder.push(&trade)?;
        as_rows += packline::encoded_len(&trade)?;
    }
    builder.finish(&mut bytes)?;
    println!("{TRADES} trades take {} bytes as a batch, and {as_rows} as rows.", bytes.len());
    assert!(bytes.len() < as_rows / 4);

    let batch = Batch::<Trade>::open(&bytes)?;
    let volume: u32 = batch.column(Trade::FIELDS.shares)?.iter().sum::<Result<_>>()?;
    println!("One column gives the volume: {volume} shares.");
    assert_eq!(volume, TRADES / 10 * 55);

    let Trade { symbol, cents, .. } = batch.get(12_345)?;
    println!("Trade 12,345 was {symbol} at {cents} cents.");
    assert_eq!((symbol, cents), (trade(12_345).symbol, trade(12_345).cents));

    let later = columns::decode::<LaterTrade>(&bytes)?;
    println!("A later version reads all {}, with no venue.", later.len());
    assert!(later.iter().all(|trade| trade.venue.is_none()));
    Ok(())
}

#[test]
fn the_answers_are_right() {
    main().unwrap();
}
