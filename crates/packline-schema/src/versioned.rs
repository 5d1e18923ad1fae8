//! The header and the end of a versioned struct.

use packline_codec::__backend::Body;
use packline_codec::{Config, Decoder, Error, Result, Source, fault};

/// The version of the versioned struct that `input` starts with. It looks at nothing else.
///
/// ```
/// #[derive(packline::Serialize)]
/// #[packline(version = 3)]
/// struct Order { id: u64 }
///
/// assert_eq!(packline::peek_version(&packline::encode(&Order { id: 1 })?)?, 3);
/// # Ok::<(), packline::Error>(())
/// ```
pub fn peek_version(input: &[u8]) -> Result<u32> {
    read_version(&mut Decoder::from_slice(input, &Config::new()))
}

#[inline(always)]
fn read_version<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<u32> {
    match (decoder.position(), decoder.read_tag()?) {
        (start, 0) => Err(version_zero(start)),
        (_, version) => Ok(version),
    }
}

/// A versioned struct that is being read.
#[derive(Clone, Copy, Debug)]
pub struct Versioned {
    /// The payload's version.
    pub version: u32,
    /// Holds the fields.
    pub body: Body,
    pub(crate) own_version: u32,
    /// Where the version is.
    start: usize,
}

impl Versioned {
    /// Reads the header, for the struct `name` at `own_version`.
    #[inline(always)]
    pub fn open<'de, S: Source<'de>>(
        decoder: &mut Decoder<S>,
        name: &'static str,
        own_version: u32,
    ) -> Result<Self> {
        let (start, version) = (decoder.position(), read_version(decoder)?);
        if version != own_version && decoder.is_canonical() {
            return Err(other_version(version, own_version, start));
        }
        Ok(Self { version, body: Body::open(decoder, name)?, own_version, start })
    }

    /// Whether the payload may end with fields that the reader does not know.
    #[inline]
    pub fn is_newer(self) -> bool {
        self.version > self.own_version
    }

    /// Calls the function of `upgrade` on `value`, if the payload is older than the reader.
    #[inline]
    pub fn upgrade<T>(self, value: &mut T, upgrade: fn(&mut T, u32)) {
        if self.version < self.own_version {
            upgrade(value, self.version);
        }
    }

    /// Calls the function of `try_upgrade` on `value`, if the payload is older than the reader.
    #[inline]
    pub fn try_upgrade<T, E: core::fmt::Display>(
        self,
        value: &mut T,
        upgrade: fn(&mut T, u32) -> Result<(), E>,
    ) -> Result<()> {
        if self.version >= self.own_version {
            return Ok(());
        }
        upgrade(value, self.version).map_err(|error| Error::custom(error).at(self.start))
    }

    /// Skips a newer payload's tail, and refuses one in any other.
    #[inline(always)]
    pub fn close<'de, S: Source<'de>>(self, decoder: &mut Decoder<S>) -> Result<()> {
        let left = self.body.left(decoder);
        if left > 0 && !self.is_newer() {
            return Err(leftover(left, self.version, decoder.position()));
        }
        self.body.close(decoder)
    }
}

#[cold]
#[inline(never)]
fn version_zero(start: usize) -> Error {
    fault!(Invalid, "invalid version 0"; "versions start at 1, so this is no versioned struct")
        .at(start)
}

#[cold]
#[inline(never)]
fn other_version(found: u32, own: u32, start: usize) -> Error {
    fault!(
        NonCanonical,
        "version {found} is not the reader's own, {own},",
        found = found,
        own = own
    )
    .at(start)
}

#[cold]
#[inline(never)]
fn leftover(left: usize, version: u32, offset: usize) -> Error {
    fault!(
        Invalid,
        "the body is {left} byte(s) longer than the fields of version {version}";
        "was a field added without raising the version?",
        left = left,
        version = version,
    )
    .at(offset)
}
