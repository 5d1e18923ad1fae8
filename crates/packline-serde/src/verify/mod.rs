//! Refuses to write a value that its own type would not read back.
//!
//! No serializer can see that by itself, and reading every value back takes several times as long.
//! But whether the two impls agree depends on the *forms* in a value and not on its numbers or text. So
//! the writer only looks up each form in a table, and a value is read back if it has a new one.
//!
//! | File | Does |
//! | --- | --- |
//! | `forms` | identifies forms, and keeps the table |
//! | `record`, `sample` | write the value again, with notes on where its fields and variants are |
//! | `reread` | runs the type's `Deserialize` on those bytes |
//! | `stand_in` | gives constant text to readers that borrow |
//! | `panics` | keeps a reader's panic from the program |
//! | `verdict` | compares the two |

mod forms;
mod panics;
mod record;
mod reread;
mod sample;
mod stand_in;
mod verdict;

use self::forms::{Key, KeySet, Site};
use self::verdict::Subject;
use crate::checkable::Checkable;
use crate::dialect::{Dialect, Native};
use crate::form::Form;
use crate::serializer::{self, Frame};
use alloc::boxed::Box;
use core::{cell::Cell, marker::PhantomData};
use packline_codec::{Encoder, Result, Sink};
use packline_wire::stack::with_local;
use serde::Serialize;

/// Writes `value` in the native dialect, and fails if it would not be read back.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn write<'de, T: Checkable<'de> + ?Sized, S: Sink>(
    value: &T,
    encoder: &mut Encoder<S>,
    entry: Frame,
) -> Result<()> {
    if !T::IS_CHECKED {
        return serializer::write(Native, value, encoder, entry);
    }
    let (site, new_forms) = (Site::root::<T>(), Cell::new(None));
    serializer::write(Tracked { site, new_forms: &new_forms }, value, encoder, entry)?;
    // Not earlier: a `Serialize` impl may hold a lock, or give its data only once.
    match new_forms.into_inner() {
        None if site.key(Form::ROOT).is_in_first_slot() => Ok(()),
        // On a copy, so that the caller's encoder can stay in registers.
        new_forms => {
            core::hint::cold_path();
            with_local(encoder, |encoder| verify(value, encoder, new_forms))
        }
    }
}

#[cold]
#[inline(never)]
fn verify<'de, T: Checkable<'de> + ?Sized, S: Sink>(
    value: &T,
    encoder: &mut Encoder<S>,
    new_forms: Option<Box<KeySet>>,
) -> Result<()> {
    let (root, new_forms) = (Site::root::<T>(), Cell::new(new_forms));
    collect(root.key(Form::ROOT), &new_forms);
    let Some(new_forms) = new_forms.into_inner() else { return Ok(()) };
    encoder.with_whole_stack(|encoder, _| {
        let subject = Subject {
            root,
            max_depth: encoder.levels_left(),
            check_stack: &|| encoder.check_stack(),
            write: &|recorder| value.serialize(recorder),
            read: &|dialect, decoder, then| {
                let read = crate::deserializer::read(dialect, PhantomData::<T::Owned>, decoder);
                if let Ok(read) = &read {
                    then(&|recorder| read.serialize(recorder));
                }
                read.map(drop)
            },
        };
        subject.verify(&new_forms)
    })
}

/// The native dialect, for a writer that collects the forms that are not in the table.
#[derive(Clone, Copy)]
struct Tracked<'a> {
    site: Site,
    new_forms: &'a Cell<Option<Box<KeySet>>>,
}

impl Dialect for Tracked<'_> {
    #[inline]
    fn in_item<T: ?Sized>(self) -> Self {
        Self { site: self.site.item::<T>(), ..self }
    }

    #[inline]
    fn in_owner(self, name: &str, tag: u32) -> Self {
        Self { site: Site::owner(name, tag), ..self }
    }

    #[inline]
    fn in_field<T: ?Sized>(self, index: usize) -> Self {
        Self { site: self.site.field::<T>(index), ..self }
    }

    #[inline]
    fn wrote_if(self, form: Form, condition: bool) {
        let key = self.site.key(form);
        if !key.is_in_first_slot() && condition {
            collect(key, self.new_forms);
        }
    }
}

#[cold]
#[inline(never)]
fn collect(key: Key, new_forms: &Cell<Option<Box<KeySet>>>) {
    if !key.is_known() {
        let mut keys = new_forms.take().unwrap_or_default();
        keys.insert(key);
        new_forms.set(Some(keys));
    }
}
