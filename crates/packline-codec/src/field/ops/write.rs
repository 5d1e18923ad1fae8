//! Changing one field.

use super::empty::EmptyRoom;
use super::follow::follow;
use crate::decode::{Body, Budget};
use crate::encode::Counter;
use crate::field::traits::{FieldPath, Locate, Reads, Visit, Writes, non_borrowing};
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

/// As [`set`], for a value of any length. It moves what follows, and updates the lengths of the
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
        let budget = Budget::of(self);
        let old = follow(non_borrowing(bytes), budget, path, find::<P>())?;
        old.check_length::<P, V>(value)
            .and_then(|more| EmptyRoom::new::<P>(budget).take(more, bytes))
            .and_then(|()| old.overwrite::<P, V>(bytes, value))
            .map_err(|error| old.locate(path, error))
    }

    /// [`replace`] with these limits.
    #[cfg(feature = "alloc")]
    #[inline]
    pub fn replace<'de, P, V: ?Sized>(&self, bytes: &mut Vec<u8>, path: P, value: &V) -> Result<()>
    where
        P: Locate<'de, Codec: Writes<'de, P::Target, V>>,
    {
        replace_within(bytes, Budget::of(self), path, value, |more, bytes, budget| {
            EmptyRoom::new::<P>(budget).take(more, bytes)
        })
    }
}

/// The value that is about to be changed.
pub(super) struct Old {
    range: Range<usize>,
    /// The limits that hold at its start.
    limits: Limits,
    /// The empty elements in it.
    empty: usize,
}

impl Old {
    /// Checks that `value` is as long, and gives the number of empty elements that it adds. This also
    /// meets any error of the value's before a byte is changed.
    #[inline(always)]
    pub(super) fn check_length<'de, P, V: ?Sized>(&self, value: &V) -> Result<usize>
    where
        P: FieldPath<Codec: Writes<'de, P::Target, V>>,
    {
        if P::Codec::raw_bytes(value, P::FIXED).is_some_and(|new| new.len() == self.range.len()) {
            return Ok(0);
        }
        let (counter, more) = self.encode::<P, V, _>(Counter::<true>::default(), value)?;
        self.expect_length(counter.position()).map(|()| more)
    }

    /// Writes `value`, which has passed `check_length`, over the old one in `bytes`.
    #[inline(always)]
    pub(super) fn overwrite<'de, P, V: ?Sized>(&self, bytes: &mut [u8], value: &V) -> Result<()>
    where
        P: FieldPath<Codec: Writes<'de, P::Target, V>>,
    {
        let slot = &mut bytes[self.range.clone()];
        if let Some(new) = P::Codec::raw_bytes(value, P::FIXED)
            && new.len() == slot.len()
        {
            slot.copy_from_slice(new);
            return Ok(());
        }
        let written = packline_wire::write_slice(slot, |sink| {
            self.encode::<P, V, _>(sink, value).map(|(sink, _)| sink)
        })?;
        self.expect_length(written.unwrap_or_else(|overflow| overflow.needed))
    }

    /// Writes `value` to `sink`, and gives the number of empty elements that it adds.
    #[inline]
    fn encode<'de, P, V: ?Sized, S: Sink>(&self, sink: S, value: &V) -> Result<(S, usize)>
    where
        P: FieldPath<Codec: Writes<'de, P::Target, V>>,
    {
        let mut encoder = Encoder::with_limits(sink, self.limits);
        P::Codec::write(value, &mut encoder, P::FIXED)?;
        let empty = self.limits.empty_left() - encoder.limits.empty_left();
        Ok((encoder.sink, empty.saturating_sub(self.empty)))
    }

    #[inline]
    fn expect_length(&self, new: usize) -> Result<()> {
        if new == self.range.len() { Ok(()) } else { Err(length_mismatch(self.range.len(), new)) }
    }

    /// Gives an error of the new value's the offset and the path of the old one.
    #[inline]
    pub(super) fn locate<'de>(&self, path: impl Locate<'de>, error: Error) -> Error {
        path.add_to_error(error.at(self.range.start))
    }
}

/// Replaces the value at `path`, if `take_empty` allows the empty elements that this adds to `bytes`.
#[cfg(feature = "alloc")]
pub(super) fn replace_within<'de, P, V: ?Sized>(
    bytes: &mut Vec<u8>,
    budget: Budget,
    path: P,
    value: &V,
    take_empty: impl FnOnce(usize, &[u8], Budget) -> Result<()>,
) -> Result<()>
where
    P: Locate<'de, Codec: Writes<'de, P::Target, V>>,
{
    let mut bodies = Vec::new();
    let find = Find::<P, _>(|body| bodies.push(body), PhantomData);
    let old = follow(non_borrowing(bytes), budget, path, find)?;
    let mut scratch = packline_wire::Scratch::default();
    let new = scratch.write(None, |sink| match old.encode::<P, V, _>(sink, value)? {
        (sink, 0) => Ok(sink),
        (sink, more) => take_empty(more, bytes, budget).map(|()| sink),
    });
    let new = new.map_err(|error| old.locate(path, error))?;
    super::splice::splice(bytes, old.range, new.map_err(|_| Error::out_of_memory())?, &bodies)
}

/// The visitor that finds the old value, and shows each body on the way to its closure. It goes on
/// seeking, since the old text need not be checked.
pub(super) struct Find<P, F>(F, PhantomData<P>);

#[inline]
pub(super) fn find<P>() -> Find<P, impl FnMut(Body)> {
    Find(|_| (), PhantomData)
}

impl<'de, P: FieldPath<Codec: Reads<'de, P::Target>>, F: FnMut(Body)> Visit<'de, P::Target>
    for Find<P, F>
{
    type Output = Old;
    const WRITES: bool = true;

    #[inline]
    fn enter(&mut self, body: Body) {
        self.0(body);
    }

    #[inline(always)]
    fn present<S: Source<'de>>(self, decoder: &mut Decoder<S>) -> Result<Old> {
        let (start, limits) = (decoder.position(), decoder.limits);
        P::Codec::skip(decoder, P::FIXED)?;
        let empty = limits.empty_left() - decoder.limits.empty_left();
        Ok(Old { range: start..decoder.position(), limits, empty })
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
