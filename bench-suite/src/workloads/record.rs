//! One small message, and the single values measured beside it.

use crate::random::Random;

owned_types! {
    #[derive(Default)]
    pub struct Record {
        pub timestamp: u64,
        pub level: u8,
        pub message: String,
        pub tags: Vec<String>,
        #[cfg_attr(feature = "peers", serde(with = "serde_bytes"))]
        pub payload: Vec<u8>,
    }

    /// A `Vec<u8>`, wrapped so that the serde peers can treat it as bytes.
    pub struct Blob {
        #[cfg_attr(feature = "peers", serde(with = "serde_bytes"))]
        pub bytes: Vec<u8>,
    }
}

/// A 37-byte message, 4 tags and a 256-byte payload, each times `scale`.
pub fn generate(scale: usize) -> Record {
    let mut random = Random::new(1);
    Record {
        timestamp: 1_700_000_000 + random.within(0..1_000_000) as u64,
        level: 3,
        message: random.letters(37 * scale),
        tags: ["api", "billing", "eu-central1", "retry"]
            .repeat(scale)
            .into_iter()
            .map(String::from)
            .collect(),
        payload: random.many(256 * scale, |random| random.bits() as u8),
    }
}

/// A number that needs all 64 bits.
pub fn number() -> u64 {
    Random::new(2).bits() | 1 << 63
}

/// 64 bytes of ASCII, times `scale`.
pub fn string(scale: usize) -> String {
    Random::new(3).letters(64 * scale)
}

/// 4 KiB, times `scale`.
pub fn blob(scale: usize) -> Blob {
    Blob { bytes: Random::new(4).many(4096 * scale, |random| random.bits() as u8) }
}
