//! What a `Serialize` impl is handed to write the parts of a value.

use super::stack::{Frame, StackUse};
use super::state::State;
use super::written::Written;
use crate::dialect::Dialect;
use crate::failure::{Failure, Outcome, in_member};
use crate::form::Form;
use packline_codec::{Error, Result, Sink, fault};
use serde::{Serialize, ser};

impl<'a, D: Dialect, S: Sink> State<'a, D, S> {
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
        Ok(Members { is_empty: false, ..Members::new(self, name, len as u32) })
    }

    #[inline]
    pub(super) fn open_struct(mut self, name: &str, len: usize) -> Outcome<Members<'a, D, S>> {
        // Nothing else stops a cycle of structs.
        self.encoder.check_stack()?;
        self.dialect = self.dialect.in_owner(name, Form::NO_TAG);
        Ok(Members::new(self, "", len as u32))
    }

    #[inline]
    pub(super) fn open_tuple(self) -> Outcome<Members<'a, D, S>> {
        self.encoder.check_stack()?;
        Ok(Members::new(self, "", TUPLE))
    }

    #[inline(always)]
    pub(super) fn open_collection(self, len: Option<usize>) -> Outcome<Collection<'a, D, S>> {
        let len = len.ok_or_else(unknown_length)?;
        self.check_level()?;
        self.encoder.enter()?;
        self.dialect.wrote_if(Form::ITEMS, len != 0);
        D::write_len(len, self.encoder)?;
        Ok(Collection { state: self, len, index: 0, is_key_empty: false, deepest: StackUse::NONE })
    }
}

/// Stands for the length of a tuple or an array, whose members are no fields.
const TUPLE: u32 = u32::MAX;

/// The members of a tuple, a struct or a variant. It is kept small, since a debug build has several
/// copies on the stack for each variant of an enum.
pub(super) struct Members<'a, D, S> {
    state: State<'a, D, S>,
    /// Empty outside an enum.
    variant: &'static str,
    announced: u32,
    index: u32,
    /// The memory that the members so far take.
    size: usize,
    /// Whether no byte is written so far.
    is_empty: bool,
    deepest: StackUse,
}

impl<'a, D: Dialect, S: Sink> Members<'a, D, S> {
    #[inline]
    fn new(state: State<'a, D, S>, variant: &'static str, announced: u32) -> Self {
        Self {
            state,
            variant,
            announced,
            index: 0,
            size: 0,
            is_empty: true,
            deepest: StackUse::NONE,
        }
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
            TUPLE => self.state.dialect.in_item::<T>(),
            _ => self.state.dialect.in_field::<T>(index),
        };
        let written = self.state.write(dialect, value);
        let written = written.map_err(|error| Failure(in_member(error, variant, name, index)))?;
        self.deepest = self.deepest.max(written.stack());
        self.is_empty &= written.is_empty();
        Ok(())
    }

    #[inline]
    pub(super) fn close(self, frame: Frame) -> Outcome<Written> {
        // Only a hand-written impl leaves out a field without saying so.
        if self.announced != TUPLE && self.announced != self.index {
            self.state.dialect.wrote(Form::fields(Form::NO_TAG, self.index as usize));
        }
        Ok(Written::new(self.deepest.in_struct(frame, self.size), self.is_empty))
    }
}

macro_rules! unnamed_members {
    ($($trait:ident: $method:ident in $frame:ident),*) => {$(
        impl<D: Dialect, S: Sink> ser::$trait for Members<'_, D, S> {
            type Ok = Written;
            type Error = Failure;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Outcome<()> {
                self.write(None, value)
            }

            #[inline]
            fn end(self) -> Outcome<Written> {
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
            type Ok = Written;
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
            fn end(self) -> Outcome<Written> {
                self.close(Frame::$frame)
            }
        }
    )*};
}

named_members!(SerializeStruct in STRUCT, SerializeStructVariant in VARIANT);

/// The elements of a sequence, or the entries of a map.
pub(super) struct Collection<'a, D, S> {
    state: State<'a, D, S>,
    len: usize,
    index: usize,
    is_key_empty: bool,
    deepest: StackUse,
}

impl<D: Dialect, S: Sink> Collection<'_, D, S> {
    /// Says whether `part` took no bytes.
    #[inline(always)]
    fn write<T: Serialize + ?Sized>(&mut self, part: &T) -> Result<bool> {
        let written = self.state.write(self.state.dialect.in_item::<T>(), part)?;
        self.deepest = self.deepest.max(written.stack());
        Ok(written.is_empty())
    }

    /// Moves on from an item that is written.
    #[inline]
    fn next(&mut self, is_empty: bool) -> Outcome<()> {
        self.index += 1;
        if is_empty {
            core::hint::cold_path();
            self.state.encoder.count_empty(1)?;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn close(self) -> Outcome<Written> {
        self.state.encoder.leave();
        if self.index == self.len {
            Ok(Written::new(self.deepest.in_container(Frame::COLLECTION), false))
        } else {
            Err(Failure(wrong_length(self.len, self.index)))
        }
    }
}

impl<D: Dialect, S: Sink> ser::SerializeSeq for Collection<'_, D, S> {
    type Ok = Written;
    type Error = Failure;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Outcome<()> {
        let is_empty = self.write(value).map_err(|error| error.in_element(self.index))?;
        self.next(is_empty)
    }

    #[inline]
    fn end(self) -> Outcome<Written> {
        self.close()
    }
}

impl<D: Dialect, S: Sink> ser::SerializeMap for Collection<'_, D, S> {
    type Ok = Written;
    type Error = Failure;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Outcome<()> {
        self.is_key_empty =
            self.write(key).map_err(|error| error.in_field("key").in_element(self.index))?;
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Outcome<()> {
        let is_empty =
            self.write(value).map_err(|error| error.in_field("value").in_element(self.index))?;
        self.next(is_empty && self.is_key_empty)
    }

    #[inline]
    fn end(self) -> Outcome<Written> {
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
