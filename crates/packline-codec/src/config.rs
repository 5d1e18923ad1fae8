//! The settings of a call. Its methods are beside the functions of the same names.

/// Limits, canonical mode and the order of maps. Each entry point is also a method here; the plain functions use
/// [`Config::new`].
///
/// ```
/// use packline::{Config, ErrorKind};
///
/// const UNTRUSTED: Config = Config::new().with_max_alloc(4);
/// let error = UNTRUSTED.decode::<String>(b"\x05hello").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::LimitExceeded);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Config {
    max_alloc: usize,
    max_depth: usize,
    max_empty_elements: usize,
    max_frame_len: usize,
    canonical: bool,
    sorted_maps: bool,
}

impl Config {
    pub(crate) const DEFAULT_DEPTH: usize = 128;

    /// The default limits, and lenient decoding.
    #[inline]
    pub const fn new() -> Self {
        Self {
            max_alloc: 1 << 30,
            max_depth: Self::DEFAULT_DEPTH,
            max_empty_elements: 1 << 20,
            max_frame_len: 16 << 20,
            canonical: false,
            sorted_maps: true,
        }
    }

    /// Limits the heap that one decoded value may hold, in bytes. The default is 1 GiB.
    #[must_use]
    pub const fn with_max_alloc(self, max_alloc: usize) -> Self {
        Self { max_alloc, ..self }
    }

    /// Limits how many pointers and collections may lie inside one another, when encoding too. The
    /// default is 128.
    ///
    /// Up to that default, values are refused before they exhaust a 2 MiB stack. Above it, give the
    /// thread 16 KiB of stack a level.
    #[must_use]
    pub const fn with_max_depth(self, max_depth: usize) -> Self {
        Self { max_depth, ..self }
    }

    /// Limits the elements of one value that take no bytes, as in `Vec<()>`, when encoding too. The
    /// default is 2^20.
    #[must_use]
    pub const fn with_max_empty_elements(self, max_empty_elements: usize) -> Self {
        Self { max_empty_elements, ..self }
    }

    /// Limits a frame's payload, in bytes, when writing too. The default is 16 MiB.
    #[must_use]
    pub const fn with_max_frame_len(self, max_frame_len: usize) -> Self {
        Self { max_frame_len, ..self }
    }

    /// Makes decoding accept only the bytes that encoding writes, for hashes and signatures.
    ///
    /// ```
    /// let (canonical, padded) = (packline::Config::new().with_canonical(true), [0x81, 0x00]);
    /// assert_eq!(packline::decode::<u16>(&padded)?, 1);
    /// assert!(canonical.decode::<u16>(&padded).is_err());
    /// # Ok::<(), packline::Error>(())
    /// ```
    #[must_use]
    pub const fn with_canonical(self, canonical: bool) -> Self {
        Self { canonical, ..self }
    }

    /// With `false`, maps and sets are written in the order that they iterate in, which is faster. Equal
    /// values may then have different bytes. Canonical mode always sorts.
    #[must_use]
    pub const fn with_sorted_maps(self, sorted_maps: bool) -> Self {
        Self { sorted_maps, ..self }
    }

    /// See [`with_sorted_maps`](Self::with_sorted_maps).
    #[inline]
    pub const fn sorts_maps(&self) -> bool {
        self.sorted_maps || self.canonical
    }

    /// See [`with_max_alloc`](Self::with_max_alloc).
    #[inline]
    pub const fn max_alloc(&self) -> usize {
        self.max_alloc
    }

    /// See [`with_max_depth`](Self::with_max_depth).
    #[inline]
    pub const fn max_depth(&self) -> usize {
        self.max_depth
    }

    /// See [`with_max_empty_elements`](Self::with_max_empty_elements).
    #[inline]
    pub const fn max_empty_elements(&self) -> usize {
        self.max_empty_elements
    }

    /// See [`with_max_frame_len`](Self::with_max_frame_len).
    #[inline]
    pub const fn max_frame_len(&self) -> usize {
        self.max_frame_len
    }

    /// See [`with_canonical`](Self::with_canonical).
    #[inline]
    pub const fn is_canonical(&self) -> bool {
        self.canonical
    }
}

impl Default for Config {
    fn default() -> Self {
        Self::new()
    }
}
