//! The rows of the stored batches and logs. Their fields lead a writer to each transform.

use packline::{Columnar, Describe, Deserialize, Fields, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Describe, Columnar, Fields)]
#[packline(version = 1)]
pub struct Reading {
    pub time: u64,
    pub code: u32,
    pub device: uuid::Uuid,
    pub key: [u8; 8],
    pub price: f64,
    pub sum: f64,
    pub celsius: f32,
    pub quarter: f64,
    pub tariff: f64,
    pub change: i64,
    pub site: Option<Site>,
    pub note: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Describe, Columnar, Fields)]
pub struct Site {
    pub floor: i16,
}

pub fn noise(number: u64) -> u64 {
    let mixed = (number + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ (mixed >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 8
}

pub fn reading(number: u64) -> Reading {
    let pick = |field: u64, count: u64| noise(number * 16 + field) % count;
    Reading {
        time: 1_700_000_000_000 + number * 60_000 + pick(0, 50) * 1000,
        code: noise(pick(1, 5)) as u32,
        device: uuid::Uuid::from_u64_pair(noise(pick(2, 3)), noise(9)),
        key: noise(pick(3, 4)).to_le_bytes(),
        price: pick(4, 100_000) as f64 / 100.0,
        sum: pick(5, 5000) as f64 / 10.0 + 0.2,
        celsius: (pick(6, 9000) as f32 - 2000.0) / 100.0,
        quarter: pick(7, 40_000) as f64 / 4.0,
        tariff: (noise(pick(8, 60)) % 10_000_000) as f64 / 100.0,
        change: (pick(9, 4000) as i64 - 2000) * 3600,
        site: (pick(10, 4) > 0).then(|| Site { floor: pick(11, 9) as i16 - 2 }),
        note: ["", "Zoë", "checked"][pick(12, 3) as usize].into(),
    }
}

/// More than two runs of 256.
pub fn readings() -> Vec<Reading> {
    (0..600).map(reading).collect()
}

/// What [`encodings`](crate::layout::encodings) finds in a batch of them.
pub const TRANSFORMS: [&str; 8] = [
    "decimal f32",
    "decimal f64",
    "decimal f64 > divisor",
    "decimal with corrections",
    "dictionary",
    "dictionary > decimal f64",
    "dictionary of arrays",
    "divisor",
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Describe, Columnar)]
pub struct Sale {
    pub id: u64,
    pub item: Option<String>,
}

#[derive(Serialize, Columnar)]
pub struct SaleView<'a> {
    pub id: u64,
    pub item: Option<&'a str>,
}

/// Enough that a log of nothing else has a block of columns.
pub fn sales() -> Vec<Sale> {
    (0..1100).map(|id| Sale { id: id * 1000, item: (id % 3 > 0).then(|| "tea".into()) }).collect()
}
