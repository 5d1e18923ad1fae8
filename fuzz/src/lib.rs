//! What the fuzz targets share.

pub mod dialects;
pub mod pieces;
pub mod plain;
pub mod value;

use packline::Config;

/// Limits that a short input can reach, so that no run is slow.
pub const LIMITS: Config = Config::new()
    .with_max_alloc(16 << 20)
    .with_max_depth(12)
    .with_max_empty_elements(300)
    .with_max_frame_len(2000);

/// A copy with no spare capacity, so that AddressSanitizer sees an access one byte past its end.
pub fn exact(bytes: &[u8]) -> Box<[u8]> {
    bytes.into()
}
