//! Compressing the contents of blocks, as far as the build's features allow.

use crate::buffer::{release_spare, resize};
use packline_codec::{Error, Result, fault};
use packline_wire::heap;
use std::fmt;

/// How a writer compresses its blocks. Readers find that in each block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Compression {
    /// Not at all. It is the default, and every build reads it.
    #[default]
    None = 0,
    /// LZ4, which needs the `lz4` feature and no C compiler.
    Lz4 = 1,
    /// Zstandard, which needs the `zstd` feature and makes the smallest files.
    Zstd = 2,
}

impl Compression {
    pub(crate) fn from_byte(byte: u8) -> Option<Self> {
        [Self::None, Self::Lz4, Self::Zstd].into_iter().find(|&it| it as u8 == byte)
    }

    /// Fails unless this build has it.
    pub(crate) fn require(self) -> Result<()> {
        match self {
            Self::Lz4 if !cfg!(feature = "lz4") => {
                Err(fault!(Unsupported, "LZ4 compression needs packline's `lz4` feature"))
            }
            Self::Zstd if !cfg!(feature = "zstd") => {
                Err(fault!(Unsupported, "Zstandard compression needs packline's `zstd` feature"))
            }
            _ => Ok(()),
        }
    }
}

/// Its feature's name, or `none`.
impl fmt::Display for Compression {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::None => "none",
            Self::Lz4 => "lz4",
            Self::Zstd => "zstd",
        })
    }
}

/// A shorter block may be uncompressed only because compression did not shrink it.
pub(crate) const SHORT_BLOCK: usize = 4 << 10;
/// Compression makes such a block no more than this much longer.
pub(crate) const MOST_GROWTH: usize = 64;

/// Compresses blocks, and keeps its memory for the next.
pub(crate) struct Compressor {
    compression: Compression,
    output: Vec<u8>,
    #[cfg(feature = "zstd")]
    zstd: zstd::stream::raw::Encoder<'static>,
}

impl Compressor {
    #[cfg_attr(not(feature = "zstd"), expect(unused_variables))]
    pub(crate) fn new(compression: Compression, zstd_level: i32) -> Result<Self> {
        compression.require()?;
        Ok(Self {
            compression,
            output: Vec::new(),
            #[cfg(feature = "zstd")]
            zstd: zstd_encoder(zstd_level)?,
        })
    }

    pub(crate) fn compression(&self) -> Compression {
        self.compression
    }

    /// Appends `contents`, compressed if that makes them shorter or if it `must`, and says how. `breaks`
    /// are the offsets, in order, at which they change their kind of data.
    #[cfg_attr(not(feature = "zstd"), expect(unused_variables))]
    pub(crate) fn append(
        &mut self,
        (contents, breaks): (&[u8], &[usize]),
        must: bool,
        body: &mut Vec<u8>,
    ) -> Result<Compression> {
        let len: Option<usize> = match self.compression {
            #[cfg(feature = "lz4")]
            Compression::Lz4 => self.lz4(contents),
            #[cfg(feature = "zstd")]
            Compression::Zstd => self.zstd(contents, breaks),
            _ => None,
        };
        let (compression, bytes) = match len {
            Some(len) if len < contents.len() || must => (self.compression, &self.output[..len]),
            _ => (Compression::None, contents),
        };
        heap::append(body, bytes, &[]).ok_or_else(Error::out_of_memory)?;
        release_spare(&mut self.output, 0);
        Ok(compression)
    }

    /// Makes `output` at least this long.
    #[cfg(any(feature = "lz4", feature = "zstd"))]
    fn make_room(&mut self, len: usize) -> Option<()> {
        if self.output.len() < len { resize(&mut self.output, len).ok() } else { Some(()) }
    }

    #[cfg(feature = "lz4")]
    fn lz4(&mut self, contents: &[u8]) -> Option<usize> {
        self.make_room(lz4_flex::block::get_maximum_output_size(contents.len()))?;
        lz4_flex::block::compress_into(contents, &mut self.output).ok()
    }

    /// Each part between two breaks gets entropy tables of its own, and can still match earlier parts.
    #[cfg(feature = "zstd")]
    fn zstd(&mut self, contents: &[u8], breaks: &[usize]) -> Option<usize> {
        use zstd::stream::raw::{InBuffer, Operation, OutBuffer};
        /// A shorter part does not pay for its tables.
        const SHORTEST_PART: usize = 512;

        // With any longer output, the contents are stored as they are.
        let room = contents.len() + MOST_GROWTH;
        self.make_room(room)?;
        let (zstd, mut output) = (&mut self.zstd, OutBuffer::around(&mut self.output[..room]));
        zstd.reinit().and_then(|()| zstd.set_pledged_src_size(Some(contents.len() as u64))).ok()?;
        let mut start = 0;
        for &end in breaks.iter().chain([&contents.len()]) {
            let is_last = end == contents.len();
            if end - start < SHORTEST_PART && !is_last {
                continue;
            }
            let mut input = InBuffer::around(&contents[start..end]);
            while input.pos() < end - start {
                zstd.run(&mut input, &mut output).ok().filter(|_| output.pos() < room)?;
            }
            let left =
                if is_last { zstd.finish(&mut output, true) } else { zstd.flush(&mut output) };
            left.ok().filter(|&left| left == 0)?;
            start = end;
        }
        Some(output.pos())
    }
}

#[cfg(feature = "zstd")]
fn zstd_encoder(level: i32) -> Result<zstd::stream::raw::Encoder<'static>> {
    let mut encoder = zstd::stream::raw::Encoder::new(level)?;
    // These levels take matches of 5 bytes or more in a long input, and of 4 in one of a block's size.
    // On the lines of the benchmark, 4 gives a file that is 1% larger.
    if matches!(level, 3 | 4) {
        encoder.set_parameter(zstd::stream::raw::CParameter::MinMatch(5))?;
    }
    Ok(encoder)
}

/// Decompresses blocks, and keeps its memory for the next.
#[derive(Default)]
pub(crate) struct Decompressor {
    #[cfg(feature = "zstd")]
    zstd: Option<zstd::bulk::Decompressor<'static>>,
}

impl Decompressor {
    /// Makes `contents` the `len` bytes that `body` must stand for, in a compression that the build
    /// has. No other memory depends on `body`.
    pub(crate) fn decompress(
        &mut self,
        (compression, body): (Compression, &[u8]),
        len: usize,
        contents: &mut Vec<u8>,
    ) -> Result<()> {
        resize(contents, len)?;
        self.decompress_into((compression, body), contents)
    }

    /// The same, for `contents` that have their length.
    pub(crate) fn decompress_into(
        &mut self,
        (compression, body): (Compression, &[u8]),
        contents: &mut [u8],
    ) -> Result<()> {
        let len = contents.len();
        let found = match compression {
            #[cfg(feature = "lz4")]
            Compression::Lz4 => lz4_flex::block::decompress_into(body, contents).ok(),
            #[cfg(feature = "zstd")]
            Compression::Zstd => {
                let zstd = self.zstd.get_or_insert_default();
                zstd.decompress_to_buffer(body, contents).ok()
            }
            _ => (body.len() == len).then(|| contents.copy_from_slice(body)).map(|()| len),
        };
        match found == Some(len) {
            true => Ok(()),
            false => {
                Err(fault!(Invalid, "a block's body does not give its {len} bytes", len = len))
            }
        }
    }
}
