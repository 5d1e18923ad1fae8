//! The slot of a retired field.

use packline_codec::__backend::Sealed;
use packline_codec::{Config, Decoder, Encoder, Result, Sink, Source, fault};

/// Skips the slot of the retired field `name`. In canonical mode it must hold what `write_default`
/// writes.
#[inline]
pub fn skip_retired<'de, S: Source<'de>>(
    decoder: &mut Decoder<S>,
    name: &'static str,
    skip: impl FnOnce(&mut Decoder<S>) -> Result<()>,
    write_default: impl FnOnce(&mut Encoder<Matcher<'_>>) -> Result<()>,
) -> Result<()> {
    let (start, canonical) = (decoder.position(), decoder.is_canonical());
    if canonical {
        decoder.source.start_capture();
    }
    let skipped = skip(decoder);
    if !canonical {
        return skipped;
    }
    let slot = decoder.source.end_capture(start);
    skipped?;
    // A `Cow` with `alloc`, and a slice without.
    let slot = AsRef::<[u8]>::as_ref(&slot);
    let mut encoder = Encoder::new(Matcher { slot, matched: 0, differs: false }, &Config::new());
    write_default(&mut encoder)?;
    if encoder.sink.differs || encoder.sink.matched != slot.len() {
        return Err(fault!(NonCanonical, "a retired field is not its default")
            .at(start)
            .in_field(name));
    }
    Ok(())
}

/// Compares what is written with a slot, and so needs no buffer.
pub struct Matcher<'a> {
    slot: &'a [u8],
    matched: usize,
    differs: bool,
}

impl Sink for Matcher<'_> {
    const SEALED: Sealed = Sealed;

    fn position(&self) -> usize {
        self.matched
    }

    fn put_bytes(&mut self, bytes: &[u8]) {
        if self.slot[self.matched..].starts_with(bytes) {
            self.matched += bytes.len();
        } else {
            self.differs = true;
        }
    }

    /// Passes over the length. The slot is canonical, so that is right if all the rest is.
    fn open_body(&mut self) -> usize {
        match self.slot[self.matched..].iter().position(|&byte| byte < 0x80) {
            Some(last) => self.matched += last + 1,
            None => self.differs = true,
        }
        self.matched
    }

    fn close_body(&mut self, _: usize) {}
}
