//! The settings of a writer.

use crate::compression::Compression;
use packline_codec::Config;

/// The settings of a writer. They may differ from one writer of a log to the next.
///
/// ```
/// use packline::logfile::{Compression, Options};
///
/// const ARCHIVE: Options = Options::new().with_compression(Compression::Zstd).with_zstd_level(9);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    pub(super) compression: Compression,
    pub(super) zstd_level: i32,
    pub(super) block_len: usize,
    pub(super) sync_interval: u64,
    pub(super) config: Config,
}

impl Options {
    /// The defaults.
    pub const fn new() -> Self {
        Self {
            compression: Compression::None,
            zstd_level: 3,
            block_len: 256 << 10,
            sync_interval: 16 << 20,
            config: Config::new(),
        }
    }

    /// Compresses each block that gets shorter by it. The default is none, whatever the features.
    #[must_use]
    pub const fn with_compression(self, compression: Compression) -> Self {
        Self { compression, ..self }
    }

    /// Sets Zstandard's level, up to 22. The default is 3.
    #[must_use]
    pub const fn with_zstd_level(self, zstd_level: i32) -> Self {
        Self { zstd_level, ..self }
    }

    /// Sets how many bytes of records, counted as rows, make a full block. The default is 256 KiB.
    ///
    /// Longer blocks compress better. Shorter ones seek faster, and lose fewer records to damage. A
    /// longer record gets a block of its own, and no block exceeds `max_frame_len`.
    #[must_use]
    pub const fn with_block_len(self, block_len: usize) -> Self {
        Self { block_len, ..self }
    }

    /// Makes the writer sync by itself once the file has this many unsynced bytes, which bounds what
    /// the next writer must check after a crash. The default is 16 MiB.
    #[must_use]
    pub const fn with_sync_interval(self, sync_interval: u64) -> Self {
        Self { sync_interval, ..self }
    }

    /// Sets the limits, which hold for each record. Readers need limits that are as high.
    #[must_use]
    pub const fn with_config(self, config: Config) -> Self {
        Self { config, ..self }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
