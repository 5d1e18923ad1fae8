//! Changing one field.

use super::member::{Reads, Writes};
use super::path::{FieldPath, Locate};
use super::visit::{Visit, non_borrowing_decoder};
use crate::decode::{Body, Budget};
use crate::encode::Counter;
use crate::limits::Limits;
use crate::{Config, Decoder, Encoder, Error, Result, Sink, Source};
#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::{marker::PhantomData, ops::Range};

/// Overwrites the value at `path` with one whose encoding is as long. No other byte is touched, and
/// none after an error.
///
/// ```
/// #[derive(packline::Serialize, packline::Deserialize, packline::Fields)]
/// struct User { name: String, score: f64 }
///
/// let mut bytes = packline::encode(&User { name: "Ada".into(), score: 0.0 })?;
/// packline::set(&mut bytes, User::FIELDS.score, &9.5)?;
/// assert!(packline::set(&mut bytes, User::FIELDS.name, "Grace").is_err());
/// packline::replace(&mut bytes, User::FIELDS.name, "Grace")?;
/// assert_eq!(bytes, packline::encode(&User { name: "Grace".into(), score: 9.5 })?);
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn set<'de, P, V: ?Sized>(bytes: &mut [u8], path: P, value: &V) -> Result<()>
where
    P: Locate<'de, Codec: Writes<'de, P::Target, V>>,
{
    Config::new().set(bytes, path, value)
}

/// As [`set`], for a value of any length. It moves what follows, and mends the lengths of the
/// versioned structs around the value.
///
/// ```
/// let mut bytes = packline::encode(&vec![1u32, 2])?;
/// packline::replace(&mut bytes, packline::field::whole::<Vec<u32>>().at(0), &300)?;
/// assert_eq!(bytes, [2, 0xac, 0x02, 2]);
/// # Ok::<(), packline::Error>(())
/// ```
#[cfg(feature = "alloc")]
#[inline]
pub fn replace<'de, P, V: ?Sized>(bytes: &mut Vec<u8>, path: P, value: &V) -> Result<()>
where
    P: Locate<'de, Codec: Writes<'de, P::Target, V>>,
{
    Config::new().replace(bytes, path, value)
}

impl Config {
    /// [`set`] with these limits.
    #[inline(always)]
    pub fn set<'de, P, V: ?Sized>(&self, bytes: &mut [u8], path: P, value: &V) -> Result<()>
    where
        P: Locate<'de, Codec: Writes<'de, P::Target, V>>,
    {
        set_within(bytes, Budget::of(self), path, value)
    }

    /// [`replace`] with these limits.
    #[cfg(feature = "alloc")]
    #[inline]
    pub fn replace<'de, P, V: ?Sized>(&self, bytes: &mut Vec<u8>, path: P, value: &V) -> Result<()>
    where
        P: Locate<'de, Codec: Writes<'de, P::Target, V>>,
    {
        replace_within(bytes, Budget::of(self), path, value)
    }
}

#[inline(always)]
pub(super) fn set_within<'de, P, V: ?Sized>(
    bytes: &mut [u8],
    budget: Budget,
    path: P,
    value: &V,
) -> Result<()>
where
    P: Locate<'de, Codec: Writes<'de, P::Target, V>>,
{
    let found =
        path.visit::<false, _, _>(&mut non_borrowing_decoder(bytes, budget), measure::<P>())?;
    set_found(bytes, found, path, value)
}

/// The visitor that finds what `set_found` needs.
#[inline(always)]
pub(super) fn measure<P>() -> Measure<P, impl FnMut(Body)> {
    Measure(|_| (), PhantomData)
}

#[inline(always)]
pub(super) fn set_found<'de, P, V: ?Sized>(
    bytes: &mut [u8],
    (old, limits): (Range<usize>, Limits),
    path: P,
    value: &V,
) -> Result<()>
where
    P: Locate<'de, Codec: Writes<'de, P::Target, V>>,
{
    let (start, slot) = (old.start, &mut bytes[old]);
    let outcome = match P::Codec::raw_bytes(value, P::FIXED) {
        Some(new) if new.len() == slot.len() => {
            slot.copy_from_slice(new);
            return Ok(());
        }
        _ => overwrite::<P, V>(slot, limits, value),
    };
    outcome.map_err(|error| path.describe(error.at(start)))
}

#[inline]
fn overwrite<'de, P, V: ?Sized>(slot: &mut [u8], limits: Limits, value: &V) -> Result<()>
where
    P: FieldPath<Codec: Writes<'de, P::Target, V>>,
{
    // Counting first also meets any error of the value's before a byte is changed.
    let mut len = write::<P, V, _>(Counter::<true>::default(), limits, value)?.position();
    if len == slot.len() {
        let written =
            packline_wire::write_slice(slot, |sink| write::<P, V, _>(sink, limits, value))?;
        len = written.unwrap_or_else(|overflow| overflow.needed);
    }
    if len == slot.len() { Ok(()) } else { Err(length_mismatch(slot.len(), len)) }
}

#[inline(always)]
fn write<'de, P, V: ?Sized, S: Sink>(sink: S, limits: Limits, value: &V) -> Result<S>
where
    P: FieldPath<Codec: Writes<'de, P::Target, V>>,
{
    let mut encoder = Encoder { sink, limits };
    P::Codec::write(value, &mut encoder, P::FIXED).map(|()| encoder.sink)
}

#[cfg(feature = "alloc")]
pub(super) fn replace_within<'de, P, V: ?Sized>(
    bytes: &mut Vec<u8>,
    budget: Budget,
    path: P,
    value: &V,
) -> Result<()>
where
    P: Locate<'de, Codec: Writes<'de, P::Target, V>>,
{
    let mut bodies = Vec::new();
    let measure = Measure::<P, _>(|body| bodies.push(body), PhantomData);
    let (old, limits) =
        path.visit::<false, _, _>(&mut non_borrowing_decoder(bytes, budget), measure)?;
    let mut scratch = packline_wire::Scratch::default();
    let new = scratch.write(None, |sink| write::<P, V, _>(sink, limits, value));
    let new = new.map_err(|error| path.describe(error.at(old.start)))?;
    splice(bytes, old, new.map_err(|_| Error::out_of_memory())?, &bodies)
}

/// Puts `new` in the place of `old`, which lies in `bodies`, outermost first.
#[cfg(feature = "alloc")]
pub(super) fn splice(
    bytes: &mut Vec<u8>,
    old: Range<usize>,
    new: &[u8],
    bodies: &[Body],
) -> Result<()> {
    use packline_wire::varint;

    fn put(bytes: &mut Vec<u8>, old: Range<usize>, new: &[u8]) {
        let (end, new_end, len) =
            (bytes.len(), old.start + new.len(), bytes.len() - old.len() + new.len());
        bytes.resize(len.max(end), 0);
        if new_end != old.end {
            bytes.copy_within(old.end..end, new_end);
        }
        bytes[old.start..new_end].copy_from_slice(new);
        bytes.truncate(len);
    }

    let before = bytes.len();
    if new.len() > old.len() {
        // With the room reserved, nothing can fail half way.
        let most = new.len() - old.len() + bodies.len() * varint::max_len(64);
        bytes.try_reserve(most).map_err(|_| Error::out_of_memory())?;
    }
    put(bytes, old, new);
    for body in bodies.iter().rev() {
        if bytes.len() != before {
            let len = body.end - body.start + bytes.len() - before;
            put(bytes, body.header..body.start, &varint::Encoded::new(len as u128));
        }
    }
    Ok(())
}

/// Finds the bytes of a value and the limits that hold there, and shows each body on the way.
pub(super) struct Measure<P, F>(F, PhantomData<P>);

impl<'de, P: FieldPath<Codec: Reads<'de, P::Target>>, F: FnMut(Body)> Visit<'de, P::Target>
    for Measure<P, F>
{
    type Output = (Range<usize>, Limits);
    const WRITES: bool = true;

    #[inline(always)]
    fn enter(&mut self, body: Body) {
        self.0(body);
    }

    #[inline(always)]
    fn present<S: Source<'de>>(self, decoder: &mut Decoder<S>) -> Result<Self::Output> {
        let (start, limits) = (decoder.position(), decoder.limits);
        P::Codec::skip(decoder, P::FIXED)?;
        Ok((start..decoder.position(), limits))
    }
}

#[cold]
#[inline(never)]
fn length_mismatch(old: usize, new: usize) -> Error {
    fault!(
        LengthMismatch,
        "the new value takes {new} byte(s) and the old one {old}";
        "use `replace`, or mark an integer field `#[packline(fixed)]` so that its length never changes",
        old = old,
        new = new,
    )
}
