//! What a reader keeps of data that is newer than itself.

use crate::open::open_unknown_variant;
use crate::versioned::Versioned;
use alloc::vec::Vec;
use packline_codec::{Decoder, Encoder, Result, Sink, Source, fault};

/// The fields that a newer program added to a versioned struct, kept so that they are written back.
///
/// Put it last, under `#[packline(unknown)]`. It is empty unless the payload was newer than the type.
///
/// ```
/// use packline::{Deserialize, Serialize, schema::Unknown};
///
/// #[derive(Serialize, Deserialize)]
/// #[packline(version = 1)]
/// struct Hop { count: u8, #[packline(unknown)] rest: Unknown }
///
/// let mut hop: Hop = packline::decode(&[2, 2, 5, 0xee])?; // version 2 has one more field
/// hop.count += 1;
/// assert_eq!(packline::encode(&hop)?, [2, 2, 6, 0xee]);
/// # Ok::<(), packline::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Unknown {
    /// 0 if nothing is kept.
    version: u32,
    /// The version of the struct that read it. The bytes start after the fields of that version.
    read_by: u32,
    bytes: Vec<u8>,
}

impl Unknown {
    /// Holds nothing.
    pub const fn new() -> Self {
        Self { version: 0, read_by: 0, bytes: Vec::new() }
    }

    /// Whether it holds nothing, so that its struct is written at its own version.
    pub fn is_empty(&self) -> bool {
        self.version == 0
    }

    /// The version of the newer payload.
    pub fn version(&self) -> Option<u32> {
        (self.version != 0).then_some(self.version)
    }

    /// The bytes that followed the known fields.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Forgets the newer payload.
    pub fn clear(&mut self) {
        (self.version, self.read_by) = (0, 0);
        self.bytes.clear();
    }
}

#[doc(hidden)]
impl Unknown {
    #[inline]
    pub fn read<'de, S: Source<'de>>(decoder: &mut Decoder<S>, header: Versioned) -> Result<Self> {
        let mut unknown = Self::new();
        unknown.read_in_place(decoder, header)?;
        Ok(unknown)
    }

    #[inline]
    pub fn read_in_place<'de, S: Source<'de>>(
        &mut self,
        decoder: &mut Decoder<S>,
        header: Versioned,
    ) -> Result<()> {
        self.clear();
        if header.is_newer() {
            header.body.read_rest(decoder, &mut self.bytes, decoder.position())?;
            (self.version, self.read_by) = (header.version, header.own_version);
        }
        Ok(())
    }

    /// The version at which a struct that holds this is written. It has the version `own`, and its
    /// last field was added in `last_added`.
    #[inline]
    pub fn version_to_write(&self, own: u32, last_added: u32) -> Result<u32> {
        // With other known fields than its reader had, the tail would repeat some or lack some.
        let has_same_fields = own == self.read_by || (last_added..own).contains(&self.read_by);
        match self.version {
            0 => Ok(own),
            kept if kept > own && has_same_fields => Ok(kept),
            _ => Err(fault!(
                Unsupported,
                "an Unknown that version {read_by} read is in a struct of version {own}";
                "it came from another type: decode its payload as this one instead",
                read_by = self.read_by,
                own = own,
            )),
        }
    }

    #[inline]
    pub fn write<S: Sink>(&self, encoder: &mut Encoder<S>) {
        if !self.bytes.is_empty() {
            encoder.sink.put_bytes(&self.bytes);
        }
    }
}

/// A variant that a newer program added to an open enum, kept so that it is written back.
///
/// ```
/// use packline::{Deserialize, Serialize, schema::UnknownVariant};
///
/// #[derive(Serialize, Deserialize)]
/// #[packline(open)]
/// enum Event { Ping, #[packline(other)] Other(UnknownVariant) }
///
/// let event: Event = packline::decode(&[7, 1, 0xee])?;
/// assert!(matches!(&event, Event::Other(variant) if variant.tag() == 7));
/// assert_eq!(packline::encode(&event)?, [7, 1, 0xee]);
/// # Ok::<(), packline::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnknownVariant {
    tag: u32,
    bytes: Vec<u8>,
}

impl UnknownVariant {
    /// The variant's tag.
    pub fn tag(&self) -> u32 {
        self.tag
    }

    /// The variant's fields, encoded.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }
}

#[doc(hidden)]
impl UnknownVariant {
    pub fn read<'de, S: Source<'de>>(
        decoder: &mut Decoder<S>,
        name: &'static str,
        tag: u32,
        start: usize,
    ) -> Result<Self> {
        let mut variant = Self { tag, bytes: Vec::new() };
        variant.read_in_place(decoder, name, tag, start)?;
        Ok(variant)
    }

    pub fn read_in_place<'de, S: Source<'de>>(
        &mut self,
        decoder: &mut Decoder<S>,
        name: &'static str,
        tag: u32,
        start: usize,
    ) -> Result<()> {
        let body = open_unknown_variant(decoder, name, tag, start)?;
        self.tag = tag;
        body.read_rest(decoder, &mut self.bytes, body.header)?;
        body.close(decoder)
    }

    /// Writes it as a variant of an enum whose own variants have the tags `known`.
    pub fn write<S: Sink>(&self, encoder: &mut Encoder<S>, known: &[u32]) -> Result<()> {
        if known.contains(&self.tag) {
            return Err(fault!(
                Unsupported,
                "an UnknownVariant with tag {tag} is in an enum that knows that tag";
                "it came from another type: decode its payload as this one instead",
                tag = self.tag,
            ));
        }
        encoder.write_tag(self.tag);
        encoder.sink.put_counted(self.bytes.len(), &self.bytes);
        Ok(())
    }
}
