//! Encoded sizes, plain and compressed.

use std::time::{Duration, Instant};

use crate::measure::settle;

/// The default levels of the two libraries.
const ZLIB_LEVEL: u8 = 6;
const ZSTD_LEVEL: i32 = 3;
const MIN_ROUNDS: usize = 7;

/// How one encoded form compresses.
pub struct Sizes {
    /// Bytes as encoded.
    pub plain: usize,
    /// Bytes after zlib.
    pub zlib: usize,
    /// Bytes after zstd.
    pub zstd: usize,
    /// The time that zstd takes; see [`settle`].
    pub zstd_nanoseconds: f64,
}

/// Compresses each form, taking turns for zstd's time.
pub fn measure(forms: &[Vec<u8>]) -> Vec<Sizes> {
    let mut sizes: Vec<_> = (forms.iter())
        .map(|bytes| Sizes {
            plain: bytes.len(),
            zlib: miniz_oxide::deflate::compress_to_vec_zlib(bytes, ZLIB_LEVEL).len(),
            zstd: 0,
            zstd_nanoseconds: 0.0,
        })
        .collect();
    let mut compressor = zstd::bulk::Compressor::new(ZSTD_LEVEL).expect("a valid level");
    let start = Instant::now();
    let mut rounds = Vec::new();
    while rounds.len() < MIN_ROUNDS * forms.len() || start.elapsed() < Duration::from_millis(30) {
        for (bytes, sizes) in forms.iter().zip(&mut sizes) {
            let start = Instant::now();
            sizes.zstd = compressor.compress(bytes).expect("any bytes compress").len();
            rounds.push(start.elapsed().as_nanos() as f64);
        }
    }
    for (sizes, time) in sizes.iter_mut().zip(settle(&rounds, forms.len())) {
        sizes.zstd_nanoseconds = time;
    }
    sizes
}
