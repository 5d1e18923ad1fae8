//! What a `Serialize` impl is handed to write the parts of a value.

use super::Serializer;
use crate::dialect::Dialect;
use crate::failure::{Failure, Outcome, in_member};
use packline_codec::{Error, Sink, fault};
use serde::{Serialize, ser};

/// The members of a tuple, a struct or a variant.
pub(crate) struct Members<'a, D, S> {
    pub(super) serializer: Serializer<'a, D, S>,
    /// Empty outside an enum.
    pub(super) variant: &'static str,
    pub(super) index: usize,
}

impl<D: Dialect, S: Sink> Members<'_, D, S> {
    #[inline(always)]
    pub(super) fn write<T: Serialize + ?Sized>(
        &mut self,
        name: Option<&'static str>,
        value: &T,
    ) -> Outcome<()> {
        let (variant, index) = (self.variant, self.index);
        self.index += 1;
        self.serializer
            .write(value)
            .map_err(|error| Failure(in_member(error, variant, name, index)))
    }
}

macro_rules! unnamed_members {
    ($($trait:ident: $method:ident),*) => {$(
        impl<D: Dialect, S: Sink> ser::$trait for Members<'_, D, S> {
            type Ok = ();
            type Error = Failure;

            #[inline(always)]
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Outcome<()> {
                self.write(None, value)
            }

            #[inline(always)]
            fn end(self) -> Outcome<()> {
                Ok(())
            }
        }
    )*};
}

unnamed_members!(SerializeTuple: serialize_element, SerializeTupleStruct: serialize_field, SerializeTupleVariant: serialize_field);

macro_rules! named_members {
    ($($trait:ident),*) => {$(
        impl<D: Dialect, S: Sink> ser::$trait for Members<'_, D, S> {
            type Ok = ();
            type Error = Failure;

            #[inline(always)]
            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Outcome<()> {
                self.write(Some(name), value)
            }

            #[inline]
            fn skip_field(&mut self, name: &'static str) -> Outcome<()> {
                if D::IS_LAX {
                    return Ok(());
                }
                Err(Failure(in_member(skipped_field(), self.variant, Some(name), 0)))
            }

            #[inline(always)]
            fn end(self) -> Outcome<()> {
                Ok(())
            }
        }
    )*};
}

named_members!(SerializeStruct, SerializeStructVariant);

/// Asking for the position after every item would cost as much as writing a small one.
const COUNT_EVERY: usize = 1 << 12;

/// The elements of a sequence, or the entries of a map.
pub(crate) struct Collection<'a, D, S> {
    pub(super) serializer: Serializer<'a, D, S>,
    pub(super) len: usize,
    pub(super) index: usize,
    /// The index and the position up to which empty items are counted.
    pub(super) checked: (usize, usize),
}

impl<D: Dialect, S: Sink> Collection<'_, D, S> {
    /// Moves on from an item that is written.
    #[inline(always)]
    fn next(&mut self) -> Outcome<()> {
        self.index += 1;
        if self.index.is_multiple_of(COUNT_EVERY) { self.count_empty() } else { Ok(()) }
    }

    /// Items of one type that take fewer bytes than they number are empty.
    #[inline(always)]
    fn count_empty(&mut self) -> Outcome<()> {
        let now = (self.index, self.serializer.encoder.sink.position());
        let (items, bytes) = (now.0 - self.checked.0, now.1.wrapping_sub(self.checked.1));
        self.checked = now;
        if bytes < items { Ok(self.serializer.encoder.count_empty(items - bytes)?) } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn close(mut self) -> Outcome<()> {
        self.count_empty()?;
        self.serializer.encoder.leave();
        if self.index == self.len {
            Ok(())
        } else {
            Err(Failure(wrong_length(self.len, self.index)))
        }
    }
}

impl<D: Dialect, S: Sink> ser::SerializeSeq for Collection<'_, D, S> {
    type Ok = ();
    type Error = Failure;

    #[inline(always)]
    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Outcome<()> {
        self.serializer.write(value).map_err(|error| error.in_element(self.index))?;
        self.next()
    }

    #[inline(always)]
    fn end(self) -> Outcome<()> {
        self.close()
    }
}

impl<D: Dialect, S: Sink> ser::SerializeMap for Collection<'_, D, S> {
    type Ok = ();
    type Error = Failure;

    #[inline(always)]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Outcome<()> {
        Ok(self
            .serializer
            .write(key)
            .map_err(|error| error.in_field("key").in_element(self.index))?)
    }

    #[inline(always)]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Outcome<()> {
        self.serializer
            .write(value)
            .map_err(|error| error.in_field("value").in_element(self.index))?;
        self.next()
    }

    #[inline(always)]
    fn end(self) -> Outcome<()> {
        self.close()
    }
}

#[cold]
#[inline(never)]
fn wrong_length(announced: usize, given: usize) -> Error {
    fault!(
        Unsupported,
        "a Serialize impl announced {announced} element(s) and gave {given}",
        announced = announced,
        given = given
    )
}

#[cold]
#[inline(never)]
fn skipped_field() -> Error {
    fault!(
        Unsupported,
        "`skip_serializing_if` leaves out a field that every reader expects";
        "remove it: a None or an empty collection takes one byte",
    )
}
