//! Rows of other shapes than the public benchmark's, to show that batches are not tuned to those.

use crate::random::Random;
use crate::scale::Scale;

batch_types! {
    /// A span of a trace: rising times, random ids, and a few attributes.
    pub struct Span {
        pub trace: [u8; 16],
        pub id: u64,
        pub parent: Option<u64>,
        pub start: u64,
        pub nanoseconds: u32,
        pub name: String,
        pub attributes: Vec<(String, Attribute)>,
    }

    pub enum Attribute {
        Flag(bool),
        Number(i64),
        Text(String),
    }

    pub struct Trade {
        pub sequence: u64,
        pub microseconds: i64,
        pub symbol: String,
        pub price: f64,
        pub quantity: u32,
        pub is_buy: bool,
    }

    /// Hardly any string repeats.
    pub struct Package {
        pub name: String,
        pub version: (u16, u16, u16),
        pub about: Option<String>,
        pub checksum: [u8; 32],
        pub dependencies: Vec<String>,
        pub downloads: u64,
    }
}

const OPERATIONS: [&str; 6] =
    ["GET /cart", "db.query", "cache.get", "render", "auth.verify_token", "queue.publish"];
const KEYS: [&str; 5] = ["http.status", "peer", "retry", "db.rows", "tenant"];

/// 10,000 spans, times `scale`.
pub fn spans(scale: Scale) -> Vec<Span> {
    let (mut start, mut trace) = (1_700_000_000_000_000_000, [0; 16]);
    Random::new(21).many(scale.of(10_000), |random| {
        let is_root = random.chance(0.15);
        if is_root {
            trace = trace.map(|_| random.bits() as u8);
        }
        start += random.within(0..2_000_000) as u64;
        Span {
            trace,
            id: random.bits(),
            parent: (!is_root).then(|| random.bits()),
            start,
            nanoseconds: (random.f64().powi(4) * 9e8) as u32,
            name: random.word(&OPERATIONS),
            attributes: random.some(0..5, |random| (random.word(&KEYS), attribute(random))),
        }
    })
}

fn attribute(random: &mut Random) -> Attribute {
    match random.within(0..5) {
        0 => Attribute::Flag(random.bool()),
        1 | 2 => Attribute::Number(random.within(0..600) as i64),
        _ => Attribute::Text(format!("host-{}", random.within(0..400))),
    }
}

/// 50,000 trades, times `scale`.
pub fn trades(scale: Scale) -> Vec<Trade> {
    let mut random = Random::new(22);
    let mut listed = random.many(300, |it| (it.letters(4).to_uppercase(), it.within(500..90_000)));
    let (mut sequence, mut microseconds) = (81_000_000, 1_700_000_000_000_000);
    random.many(scale.of(50_000), |random| {
        let (symbol, cents) = &mut listed[(random.f64().powi(3) * 300.0) as usize];
        *cents = (*cents + random.within(0..7)).saturating_sub(3);
        sequence += 1;
        microseconds += (random.f64().powi(3) * 40_000.0) as i64;
        Trade {
            sequence,
            microseconds,
            symbol: symbol.clone(),
            price: *cents as f64 / 100.0,
            quantity: random.pick(&[1, 10, 100, 100]) * random.within(1..30) as u32,
            is_buy: random.bool(),
        }
    })
}

/// 5,000 packages, times `scale`.
pub fn packages(scale: Scale) -> Vec<Package> {
    let word = |random: &mut Random| {
        let len = random.within(2..11);
        random.letters(len)
    };
    let name = |random: &mut Random| random.some(1..4, word).join("-");
    Random::new(23).many(scale.of(5_000), |random| Package {
        name: name(random),
        version: (
            random.within(0..4) as u16,
            random.within(0..40) as u16,
            random.within(0..20) as u16,
        ),
        about: random.chance(0.9).then(|| random.some(3..25, word).join(" ")),
        checksum: std::array::from_fn(|_| random.bits() as u8),
        dependencies: random.some(0..9, name),
        downloads: (random.f64().powi(9) * 4e8) as u64,
    })
}
