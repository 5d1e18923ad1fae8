//! What a `Serialize` impl is handed to write the parts of a value.

use super::stack::{Frame, StackUse};
use super::state::Serializer;
use crate::dialect::Dialect;
use crate::failure::{Failure, Outcome, in_member};
use crate::verify::Form;
use packline_codec::{Error, Result, Sink, fault};
use serde::{Serialize, ser};

impl<'a, D: Dialect, S: Sink> Serializer<'a, D, S> {
    #[inline(always)]
    pub(super) fn open_variant(
        mut self,
        owner: &str,
        tag: u32,
        name: &'static str,
        len: usize,
    ) -> Outcome<Members<'a, D, S>> {
        D::write_integer(tag, self.encoder)?;
        self.nesting = self.nesting.in_enum()?;
        self.check_level()?;
        self.dialect.wrote(Form::fields(tag, len));
        self.dialect = self.dialect.in_owner(owner, tag);
        Ok(Members::new(self, name, len as u32))
    }

    #[inline(always)]
    pub(super) fn open_struct(mut self, name: &str, len: usize) -> Outcome<Members<'a, D, S>> {
        // Nothing else stops a cycle of structs.
        self.encoder.check_stack()?;
        self.dialect = self.dialect.in_owner(name, Form::NO_TAG);
        Ok(Members::new(self, "", len as u32))
    }

    #[inline(always)]
    pub(super) fn open_tuple(self) -> Outcome<Members<'a, D, S>> {
        self.encoder.check_stack()?;
        Ok(Members::new(self, "", TUPLE))
    }

    #[inline(always)]
    pub(super) fn open_collection(self, len: Option<usize>) -> Outcome<Collection<'a, D, S>> {
        let len = len.ok_or_else(unknown_length)?;
        self.check_level()?;
        self.encoder.enter()?;
        self.dialect.wrote(Form::collection(len));
        D::write_len(len, self.encoder)?;
        let checked = (0, self.encoder.sink.position());
        Ok(Collection { serializer: self, len, index: 0, checked, deepest: StackUse::NONE })
    }
}

/// Stands for the length of a tuple or an array, whose members are no fields.
const TUPLE: u32 = u32::MAX;

/// The members of a tuple, a struct or a variant. It is kept small, since a debug build has several
/// copies on the stack for each variant of an enum.
pub(super) struct Members<'a, D, S> {
    serializer: Serializer<'a, D, S>,
    /// Empty outside an enum.
    variant: &'static str,
    announced: u32,
    index: u32,
    /// The memory that the members so far take.
    size: usize,
    deepest: StackUse,
}

impl<'a, D: Dialect, S: Sink> Members<'a, D, S> {
    #[inline]
    fn new(serializer: Serializer<'a, D, S>, variant: &'static str, announced: u32) -> Self {
        Self { serializer, variant, announced, index: 0, size: 0, deepest: StackUse::NONE }
    }

    #[inline(always)]
    pub(super) fn write<T: Serialize + ?Sized>(
        &mut self,
        name: Option<&'static str>,
        value: &T,
    ) -> Outcome<()> {
        let (variant, index) = (self.variant, self.index as usize);
        self.index = self.index.wrapping_add(1);
        self.size = self.size.wrapping_add(StackUse::size_of_field(value));
        let dialect = match self.announced {
            TUPLE => self.serializer.dialect.in_item::<T>(),
            _ => self.serializer.dialect.in_field::<T>(index),
        };
        let written = self.serializer.write(dialect, value);
        let open = written.map_err(|error| Failure(in_member(error, variant, name, index)))?;
        self.deepest = self.deepest.max(open);
        Ok(())
    }

    #[inline]
    pub(super) fn close(self, frame: Frame) -> Outcome<StackUse> {
        // Only a hand-written impl leaves out a field without saying so.
        if self.announced != TUPLE && self.announced != self.index {
            self.serializer.dialect.wrote(Form::fields(Form::NO_TAG, self.index as usize));
        }
        Ok(self.deepest.in_struct(frame, self.size))
    }
}

macro_rules! unnamed_members {
    ($($trait:ident: $method:ident in $frame:ident),*) => {$(
        impl<D: Dialect, S: Sink> ser::$trait for Members<'_, D, S> {
            type Ok = StackUse;
            type Error = Failure;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Outcome<()> {
                self.write(None, value)
            }

            #[inline]
            fn end(self) -> Outcome<StackUse> {
                self.close(Frame::$frame)
            }
        }
    )*};
}

unnamed_members!(
    SerializeTuple: serialize_element in ARRAY,
    SerializeTupleStruct: serialize_field in STRUCT,
    SerializeTupleVariant: serialize_field in VARIANT
);

macro_rules! named_members {
    ($($trait:ident in $frame:ident),*) => {$(
        impl<D: Dialect, S: Sink> ser::$trait for Members<'_, D, S> {
            type Ok = StackUse;
            type Error = Failure;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn serialize_field<T: Serialize + ?Sized>(
                &mut self,
                name: &'static str,
                value: &T,
            ) -> Outcome<()> {
                self.write(Some(name), value)
            }

            #[inline]
            fn skip_field(&mut self, name: &'static str) -> Outcome<()> {
                Err(Failure(in_member(skipped_field(), self.variant, Some(name), 0)))
            }

            #[inline]
            fn end(self) -> Outcome<StackUse> {
                self.close(Frame::$frame)
            }
        }
    )*};
}

named_members!(SerializeStruct in STRUCT, SerializeStructVariant in VARIANT);

/// Asking for the position after every item would cost as much as writing a small one.
const COUNT_EVERY: usize = 1 << 12;

/// The elements of a sequence, or the entries of a map.
pub(super) struct Collection<'a, D, S> {
    serializer: Serializer<'a, D, S>,
    len: usize,
    index: usize,
    /// The index and the position up to which empty items are counted.
    checked: (usize, usize),
    deepest: StackUse,
}

impl<D: Dialect, S: Sink> Collection<'_, D, S> {
    #[inline(always)]
    fn write<T: Serialize + ?Sized>(&mut self, part: &T) -> Result<()> {
        let dialect = self.serializer.dialect.in_item::<T>();
        self.deepest = self.deepest.max(self.serializer.write(dialect, part)?);
        Ok(())
    }

    /// Moves on from an item that is written.
    #[inline]
    fn next(&mut self) -> Outcome<()> {
        self.index += 1;
        if self.index.is_multiple_of(COUNT_EVERY) { self.count_empty() } else { Ok(()) }
    }

    /// Items of one type that take fewer bytes than they number are empty.
    #[inline]
    fn count_empty(&mut self) -> Outcome<()> {
        let now = (self.index, self.serializer.encoder.sink.position());
        let (items, bytes) = (now.0 - self.checked.0, now.1.wrapping_sub(self.checked.1));
        self.checked = now;
        if bytes < items { Ok(self.serializer.encoder.count_empty(items - bytes)?) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn close(mut self) -> Outcome<StackUse> {
        self.count_empty()?;
        self.serializer.encoder.leave();
        if self.index == self.len {
            Ok(self.deepest.in_container(Frame::COLLECTION))
        } else {
            Err(Failure(wrong_length(self.len, self.index)))
        }
    }
}

impl<D: Dialect, S: Sink> ser::SerializeSeq for Collection<'_, D, S> {
    type Ok = StackUse;
    type Error = Failure;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Outcome<()> {
        self.write(value).map_err(|error| error.in_element(self.index))?;
        self.next()
    }

    #[inline]
    fn end(self) -> Outcome<StackUse> {
        self.close()
    }
}

impl<D: Dialect, S: Sink> ser::SerializeMap for Collection<'_, D, S> {
    type Ok = StackUse;
    type Error = Failure;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Outcome<()> {
        Ok(self.write(key).map_err(|error| error.in_field("key").in_element(self.index))?)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Outcome<()> {
        self.write(value).map_err(|error| error.in_field("value").in_element(self.index))?;
        self.next()
    }

    #[inline]
    fn end(self) -> Outcome<StackUse> {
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

#[cold]
#[inline(never)]
fn unknown_length() -> Error {
    fault!(
        Unsupported,
        "a sequence or map does not give its length first, as happens with `#[serde(flatten)]`";
        "make the flattened field an ordinary one, or collect the items before they are written",
    )
}
