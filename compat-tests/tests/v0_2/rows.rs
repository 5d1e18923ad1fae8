//! The rows of the stored batches and logs. Their fields lead a writer to each encoding of a column.

use packline::{Columnar, Describe, Deserialize, Fields, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Describe, Columnar, Fields)]
#[packline(version = 1)]
pub struct Trade {
    pub time: u64,
    pub symbol: String,
    pub note: String,
    pub change: i32,
    pub price: f64,
    #[packline(fixed)]
    pub hash: u32,
    pub is_open: bool,
    pub side: Side,
    pub broker: Option<u16>,
    pub fills: Vec<(u8, f32)>,
    pub fees: BTreeMap<u8, char>,
    pub huge: u128,
    #[packline(rows)]
    pub venue: (u8, String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Describe, Columnar)]
#[packline(open)]
pub enum Side {
    Buy,
    Sell(u8),
    Swap { with: String },
}

pub fn trade(number: u64) -> Trade {
    let noise = number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
    Trade {
        time: 1_700_000_000_000 + number * 1000 + noise % 7,
        symbol: ["ACME", "Zoë & Co", ""][noise as usize % 3].into(),
        note: format!("{:x}", noise % 0xf_ffff),
        change: (noise % 600) as i32 - 300,
        price: 100.0 + (noise % 64) as f64 / 4.0,
        hash: noise as u32,
        is_open: noise % 5 < 2,
        side: match noise % 11 {
            0 => Side::Swap { with: "gold".into() },
            1..5 => Side::Sell(noise as u8 % 4),
            _ => Side::Buy,
        },
        broker: (noise % 4 == 1).then_some(noise as u16),
        fills: (0..noise as u8 % 3).map(|fill| (fill, f32::from(fill) / 2.0)).collect(),
        fees: (0..noise as u8 % 2).map(|fee| (fee, '€')).collect(),
        huge: if number == 7 { u128::MAX } else { 0 },
        venue: (1, "X".into()),
    }
}

/// More than two runs of 256.
pub fn trades() -> Vec<Trade> {
    (0..600).map(trade).collect()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Describe, Columnar)]
#[packline(version = 1)]
pub struct OldEvent {
    pub id: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Describe, Columnar)]
#[packline(version = 2, describe_defaults)]
pub struct Event {
    pub id: u32,
    #[packline(since = 2, default = "unnamed")]
    pub name: String,
}

pub fn unnamed() -> String {
    "unnamed".into()
}
