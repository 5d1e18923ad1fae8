//! The settings of a writer or a reader.

use crate::compression::Compression;
use packline_codec::Config;
use packline_columns::Goal;
use std::time::Duration;

/// The settings of a writer, which may differ from one writer of a log to the next. A reader uses
/// only [`with_config`](Self::with_config) and [`with_rename`](Self::with_rename).
///
/// ```
/// use packline::logfile::{Compression, Options};
///
/// const ARCHIVE: Options = Options::new().with_compression(Compression::Zstd).with_zstd_level(9);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    pub(crate) compression: Compression,
    pub(crate) zstd_level: i32,
    pub(crate) goal: Goal,
    pub(crate) always_cuts: bool,
    pub(crate) block_len: usize,
    pub(crate) flush_interval: Option<Duration>,
    pub(crate) sync_interval: u64,
    pub(crate) config: Config,
    pub(crate) accepts_rename: bool,
}

impl Options {
    /// The defaults.
    pub const fn new() -> Self {
        Self {
            compression: Compression::None,
            zstd_level: 3,
            goal: Goal::Storage,
            always_cuts: false,
            block_len: 256 << 10,
            flush_interval: Some(Duration::from_secs(1)),
            sync_interval: 16 << 20,
            config: Config::new(),
            accepts_rename: false,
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

    /// Sets what a log of columns is written for. The default is [`Goal::Storage`].
    ///
    /// With any other, it has only blocks that release 0.2 reads. They are larger, have no bounds, and
    /// are decompressed whole.
    #[must_use]
    pub const fn with_goal(self, goal: Goal) -> Self {
        Self { goal, ..self }
    }

    /// Gives even the shortest block of columns its bounds and parts, for tests.
    #[doc(hidden)]
    #[must_use]
    pub const fn always_cutting(self) -> Self {
        Self { always_cuts: true, ..self }
    }

    /// Sets how many bytes of records, counted as rows, make a full block. The default is 256 KiB.
    ///
    /// Longer blocks compress better. Shorter ones seek faster, and lose fewer records to damage. A
    /// longer record gets a block of its own, and no block exceeds `max_frame_len`.
    #[must_use]
    pub const fn with_block_len(self, block_len: usize) -> Self {
        Self { block_len, ..self }
    }

    /// Sets how long a record may wait for its block, also if no other follows. The default is one second.
    ///
    /// A thread flushes for the writer, and runs only while records wait. If its flush fails, the
    /// writer's next call gives that error. With `None` there is no thread, and where
    /// blocks end does not depend on time, which suits a bulk load.
    #[must_use]
    pub const fn with_flush_interval(self, flush_interval: Option<Duration>) -> Self {
        Self { flush_interval, ..self }
    }

    /// Makes the writer sync by itself once the file has this many unsynced bytes, which bounds what
    /// a loss of power can cost. The default is 16 MiB.
    #[must_use]
    pub const fn with_sync_interval(self, sync_interval: u64) -> Self {
        Self { sync_interval, ..self }
    }

    /// Sets the limits, which hold for each record. Readers need limits that are as high.
    #[must_use]
    pub const fn with_config(self, config: Config) -> Self {
        Self { config, ..self }
    }

    #[doc(hidden)]
    pub const fn config(&self) -> &Config {
        &self.config
    }

    /// Accepts a stored type that shares neither its name nor any member's with this one, if their
    /// bytes agree. By default that is taken for the log of another type, and refused.
    #[must_use]
    pub const fn with_rename(self, accepts_rename: bool) -> Self {
        Self { accepts_rename, ..self }
    }
}

impl From<&Options> for Options {
    fn from(options: &Options) -> Self {
        *options
    }
}

/// The defaults, with these limits.
impl From<&Config> for Options {
    fn from(config: &Config) -> Self {
        Self::new().with_config(*config)
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
