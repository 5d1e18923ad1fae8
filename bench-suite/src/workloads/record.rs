//! One small message, and the single values measured beside it.

use crate::random::Random;
use crate::scale::Scale;

owned_types! {
    #[derive(Default)]
    pub struct Record {
        pub timestamp: u64,
        pub level: u8,
        pub message: String,
        pub tags: Vec<String>,
        #[serde(with = "serde_bytes")]
        pub payload: Vec<u8>,
    }

    /// A `Vec<u8>`, wrapped so that the serde peers can treat it as bytes.
    pub struct Blob {
        #[serde(with = "serde_bytes")]
        pub bytes: Vec<u8>,
    }
}

/// A 37-byte message, 4 tags and a 256-byte payload, each times `scale`.
pub fn generate(scale: Scale) -> Record {
    let mut random = Random::new(1);
    Record {
        timestamp: 1_700_000_000 + random.within(0..1_000_000) as u64,
        level: 3,
        message: random.letters(scale.of(37)),
        tags: ["api", "billing", "eu-central1", "retry"]
            .repeat(scale.of(1))
            .into_iter()
            .map(String::from)
            .collect(),
        payload: random.many(scale.of(256), |random| random.bits() as u8),
    }
}

/// A number that needs all 64 bits.
pub fn number() -> u64 {
    Random::new(2).bits() | 1 << 63
}

/// 64 bytes of ASCII, times `scale`.
pub fn string(scale: Scale) -> String {
    Random::new(3).letters(scale.of(64))
}

/// 4 KiB, times `scale`.
pub fn blob(scale: Scale) -> Blob {
    Blob { bytes: Random::new(4).many(scale.of(4096), |random| random.bits() as u8) }
}
