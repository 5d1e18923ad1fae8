//! The serializer that makes a [`Sample`], in the native dialect.

use super::forms::Site;
use super::sample::{Extent, Role, SMALL, Sample};
use crate::failure::{Failure, Outcome};
use crate::form::Form;
use core::ops::Range;
use serde::{Serialize, ser};

/// Calls a value's `serialize`.
pub(super) type Write<'a> = &'a dyn Fn(Recorder<'_, '_>) -> Outcome<()>;

impl Sample<'_> {
    pub(super) fn record(mut self, root: Site, write: Write<'_>) -> Option<Self> {
        self.keys.insert(root.key(Form::ROOT));
        write(Recorder { sample: &mut self, site: root }).ok()?;
        // An error names a field rather than the number in it.
        self.parts.sort_by_key(|part| (part.bytes.start, matches!(part.role, Role::Scalar(_))));
        Some(self)
    }
}

/// It must find the same sites and forms as the real serializer.
pub(super) struct Recorder<'a, 'b> {
    sample: &'a mut Sample<'b>,
    site: Site,
}

impl<'a, 'b> Recorder<'a, 'b> {
    fn write<T: Serialize + ?Sized>(&mut self, site: Site, value: &T) -> Outcome<()> {
        (self.sample.check_stack)()?;
        value.serialize(Recorder { sample: self.sample, site })
    }

    fn wrote(&mut self, form: Form) {
        self.sample.keys.insert(self.site.key(form));
    }

    fn members(self, announced: Option<usize>) -> Members<'a, 'b> {
        Members { depth: self.sample.path.len(), recorder: self, announced, count: 0 }
    }

    fn fields(self, owner: Name, tag: u32, len: usize) -> Members<'a, 'b> {
        Self { site: Site::owner(owner, tag), ..self }.members(Some(len))
    }

    fn variant(
        mut self,
        owner: Name,
        tag: u32,
        name: Name,
        len: usize,
    ) -> Outcome<Members<'a, 'b>> {
        let start = self.sample.bytes.len();
        self.wrote(Form::fields(tag, len));
        self.sample.put(&tag)?;
        self.sample.note(Role::Variant(name), self.site, Form::fields(tag, usize::MAX), start);
        let members = self.fields(owner, tag, len);
        members.recorder.sample.path.push((Some(name), 0));
        Ok(members)
    }

    fn collection(mut self, len: Option<usize>) -> Outcome<Collection<'a, 'b>> {
        let (len, start) = (len.unwrap_or(0), self.sample.bytes.len());
        if len != 0 {
            self.wrote(Form::ITEMS);
        }
        let mut header = None;
        if !self.sample.put_stand_in(self.site, len)? {
            self.sample.put(&len)?;
            header = Some(start..self.sample.bytes.len());
        }
        Ok(Collection { recorder: self, header, len, index: 0, kept: 0, item: None })
    }
}

macro_rules! scalars {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(self, value: $type) -> Outcome<()> {
            let start = self.sample.bytes.len();
            self.sample.put(&value)?;
            let role = Role::Scalar(stringify!($type));
            self.sample.note_content(role, self.site.item::<Role>(), start);
            Ok(())
        }
    )*};
}

type Name = &'static str;

impl<'a, 'b> ser::Serializer for Recorder<'a, 'b> {
    type Ok = ();
    type Error = Failure;
    type SerializeSeq = Collection<'a, 'b>;
    type SerializeMap = Collection<'a, 'b>;
    type SerializeTuple = Members<'a, 'b>;
    type SerializeTupleStruct = Members<'a, 'b>;
    type SerializeTupleVariant = Members<'a, 'b>;
    type SerializeStruct = Members<'a, 'b>;
    type SerializeStructVariant = Members<'a, 'b>;

    scalars!(
        serialize_bool: bool, serialize_char: char, serialize_f32: f32, serialize_f64: f64,
        serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64,
        serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64,
        serialize_u128: u128, serialize_i128: i128
    );

    fn serialize_str(self, text: &str) -> Outcome<()> {
        self.sample.put_text(self.site, text.as_bytes(), |len| text.floor_char_boundary(len))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Outcome<()> {
        self.sample.put_text(self.site, bytes, |len| len)
    }

    fn serialize_none(self) -> Outcome<()> {
        self.sample.put(&false)
    }

    fn serialize_some<T: Serialize + ?Sized>(mut self, value: &T) -> Outcome<()> {
        self.wrote(Form::SOME);
        self.sample.put(&true)?;
        self.write(self.site.item::<T>(), value)
    }

    fn serialize_unit(self) -> Outcome<()> {
        Ok(())
    }

    fn serialize_unit_struct(self, _: Name) -> Outcome<()> {
        Ok(())
    }

    fn serialize_unit_variant(self, owner: Name, tag: u32, name: Name) -> Outcome<()> {
        self.variant(owner, tag, name, 0)?.close()
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        mut self,
        owner: Name,
        it: &T,
    ) -> Outcome<()> {
        self.write(Site::owner(owner, Form::NO_TAG).field::<T>(0), it)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        owner: Name,
        tag: u32,
        name: Name,
        value: &T,
    ) -> Outcome<()> {
        let mut members = self.variant(owner, tag, name, 1)?;
        members.recorder.write(members.recorder.site.field::<T>(0), value)?;
        members.count = 1;
        members.close()
    }

    fn serialize_seq(self, len: Option<usize>) -> Outcome<Self::SerializeSeq> {
        self.collection(len)
    }

    /// As the provided method, but it does not go through items that are passed over.
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Outcome<()> {
        let mut items = items.into_iter();
        let mut sequence = self.collection(items.size_hint().1)?;
        while !sequence.is_past_head()
            && let Some(item) = items.next()
        {
            ser::SerializeSeq::serialize_element(&mut sequence, &item)?;
        }
        sequence.close()
    }

    fn serialize_map(self, len: Option<usize>) -> Outcome<Self::SerializeMap> {
        self.collection(len)
    }

    fn serialize_tuple(self, _: usize) -> Outcome<Members<'a, 'b>> {
        Ok(self.members(None))
    }

    fn serialize_tuple_struct(mut self, owner: Name, len: usize) -> Outcome<Members<'a, 'b>> {
        self.wrote(Form::fields(Form::NO_TAG, len));
        self.serialize_struct(owner, len)
    }

    fn serialize_struct(self, owner: Name, len: usize) -> Outcome<Members<'a, 'b>> {
        Ok(self.fields(owner, Form::NO_TAG, len))
    }

    fn serialize_tuple_variant(
        self,
        owner: Name,
        tag: u32,
        name: Name,
        len: usize,
    ) -> Outcome<Members<'a, 'b>> {
        self.variant(owner, tag, name, len)
    }

    fn serialize_struct_variant(
        self,
        owner: Name,
        tag: u32,
        name: Name,
        len: usize,
    ) -> Outcome<Members<'a, 'b>> {
        self.variant(owner, tag, name, len)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

pub(super) struct Members<'a, 'b> {
    recorder: Recorder<'a, 'b>,
    /// `None` in a tuple or an array.
    announced: Option<usize>,
    count: usize,
    /// The length of the path outside.
    depth: usize,
}

impl Members<'_, '_> {
    fn write<T: Serialize + ?Sized>(&mut self, name: Option<Name>, value: &T) -> Outcome<()> {
        let (outer, index) = (self.recorder.site, self.count);
        let site = self.announced.map_or(outer.item::<T>(), |_| outer.field::<T>(index));
        let start = self.open_member(name);
        self.recorder.write(site, value)?;
        self.close_member(name.map_or(Role::Unnamed(index), Role::Named), site, start);
        Ok(())
    }

    fn open_member(&mut self, name: Option<Name>) -> usize {
        self.recorder.sample.path.push((name, self.count));
        self.recorder.sample.bytes.len()
    }

    fn close_member(&mut self, role: Role, site: Site, start: usize) {
        let sample = &mut *self.recorder.sample;
        sample.note_content(role, site, start);
        sample.path.pop();
        self.count += 1;
    }

    fn close(mut self) -> Outcome<()> {
        self.recorder.sample.path.truncate(self.depth);
        if self.announced.is_some_and(|len| len != self.count) {
            self.recorder.wrote(Form::fields(Form::NO_TAG, self.count));
        }
        Ok(())
    }
}

macro_rules! members {
    ($($trait:ident: $method:ident($($name:ident)?)),*) => {$(
        impl ser::$trait for Members<'_, '_> {
            type Ok = ();
            type Error = Failure;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: Name,)? value: &T) -> Outcome<()> {
                self.write(None$(.or(Some($name)))?, value)
            }

            fn end(self) -> Outcome<()> {
                self.close()
            }
        }
    )*};
}

members!(
    SerializeTuple: serialize_element(),
    SerializeTupleStruct: serialize_field(),
    SerializeTupleVariant: serialize_field(),
    SerializeStruct: serialize_field(name),
    SerializeStructVariant: serialize_field(name)
);

pub(super) struct Collection<'a, 'b> {
    recorder: Recorder<'a, 'b>,
    /// Where the length is. `None` if a stand-in has taken the collection's place.
    header: Option<Range<usize>>,
    len: usize,
    index: usize,
    kept: usize,
    /// The bytes and the keys before the current item. `None` if that is passed over.
    item: Option<(usize, usize)>,
}

impl Collection<'_, '_> {
    fn is_past_head(&self) -> bool {
        let sample = &*self.recorder.sample;
        let is_long = sample.bytes.len() > SMALL && self.index > self.kept + 64;
        self.header.is_none() || (sample.extent == Extent::Heads && is_long)
    }

    fn open_item(&mut self) {
        let sample = &*self.recorder.sample;
        self.item = (!self.is_past_head()).then(|| (sample.bytes.len(), sample.keys.all().len()));
    }

    fn write<T: Serialize + ?Sized>(&mut self, name: Option<Name>, value: &T) -> Outcome<()> {
        if self.item.is_some() {
            let depth = self.recorder.sample.path.len();
            self.recorder.sample.path.push((None, self.index));
            self.recorder.sample.path.extend(name.map(|name| (Some(name), 0)));
            let (site, start) = (self.recorder.site.item::<T>(), self.recorder.sample.bytes.len());
            self.recorder.write(site, value)?;
            self.recorder.sample.note_content(Role::Unnamed(self.kept), site, start);
            self.recorder.sample.path.truncate(depth);
        }
        Ok(())
    }

    /// Takes the item out again if it shows nothing new. It has no notes then.
    fn close_item(&mut self) -> Outcome<()> {
        let sample = &mut *self.recorder.sample;
        if let Some((start, keys)) = self.item {
            let is_needed = self.index == 0 || keys < sample.keys.all().len();
            if is_needed || start <= SMALL || sample.extent == Extent::Whole {
                self.kept += 1;
            } else {
                sample.truncate(start);
            }
        }
        self.index += 1;
        Ok(())
    }

    fn close(self) -> Outcome<()> {
        let Self { recorder: Recorder { sample, site }, header, len, kept, .. } = self;
        let Some(header) = header else { return Ok(()) };
        let (start, is_bytes) = (header.start, sample.bytes.len() - header.end == kept);
        if kept < len {
            sample.recount(header, kept)?;
        }
        if is_bytes {
            sample.texts.push((start..sample.bytes.len(), site));
        }
        Ok(())
    }
}

impl ser::SerializeSeq for Collection<'_, '_> {
    type Ok = ();
    type Error = Failure;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Outcome<()> {
        self.open_item();
        self.write(None, value)?;
        self.close_item()
    }

    fn end(self) -> Outcome<()> {
        self.close()
    }
}

impl ser::SerializeMap for Collection<'_, '_> {
    type Ok = ();
    type Error = Failure;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Outcome<()> {
        self.open_item();
        self.write(Some("key"), key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Outcome<()> {
        self.write(Some("value"), value)?;
        self.close_item()
    }

    fn end(self) -> Outcome<()> {
        self.close()
    }
}
