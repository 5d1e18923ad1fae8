//! Paths through structs, options and enums: in a type, in a batch's headers, and in an array.

use crate::error::unsupported;
use crate::types::{Shape, Type, Versioned};
use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BooleanArray};
use arrow_schema::{ArrowError, DataType, Field};
use arrow_select::nullif::nullif;
use packline_codec::Result;
use packline_wire::columns::{Column, ColumnKind};

/// The name of each member on the way to a column.
pub type Path = Vec<String>;

impl Type {
    /// The type in an option, unless that is a struct in Arrow.
    pub fn required(&self) -> &Self {
        match &self.shape {
            Shape::Option(inner) if !inner.is_nullable() => inner,
            _ => self,
        }
    }

    /// The children of its struct in Arrow. The one that names an enum's variants has no type.
    fn children(&self) -> Vec<(&str, Option<&Self>)> {
        match &self.required().shape {
            Shape::Enum(choice) if choice.has_fields() => {
                let variants = choice.variants.iter().map(|(_, name, ty)| (&**name, ty.as_ref()));
                let with_fields = variants.filter(|(_, ty)| ty.is_some());
                [(choice.kind_name(), None)].into_iter().chain(with_fields).collect()
            }
            _ => {
                let members = self.required().members().unwrap_or_default();
                members.iter().map(|it| (&*it.name, Some(&it.ty))).collect()
            }
        }
    }

    /// Parses a path, and gives the type that it leads to. A name may have dots of its own.
    pub fn find(&self, whole: &str) -> Result<(Path, Option<&Self>)> {
        let (mut path, mut ty, mut rest) = (Path::new(), Some(self), whole);
        loop {
            let children = ty.map(Self::children).unwrap_or_default();
            let starts = |(name, _): &&(&str, _)| {
                rest.strip_prefix(name)
                    .is_some_and(|after| after.is_empty() || after.starts_with('.'))
            };
            let Some(&(name, inner)) = children.iter().filter(starts).max_by_key(|it| it.0.len())
            else {
                let owner = if path.is_empty() {
                    "a record".into()
                } else {
                    format!("{:?}", path.join("."))
                };
                let names =
                    Vec::from_iter(children.iter().map(|(name, _)| format!("{name:?}"))).join(", ");
                let has =
                    if names.is_empty() { "is no struct".into() } else { format!("has {names}") };
                return Err(unsupported(format_args!(
                    "there is no column {whole:?}; {owner} {has}"
                )));
            };
            path.push(name.into());
            ty = inner;
            match rest.get(name.len() + 1..) {
                Some(after) => rest = after,
                None => return Ok((path, ty)),
            }
        }
    }

    /// Leaves wanted only the members that lie on or inside one of the `paths`.
    pub fn keep_only(&mut self, paths: &[&[String]]) {
        match &mut self.shape {
            _ if paths.iter().any(|path| path.is_empty()) => {}
            Shape::Option(inner) => inner.keep_only(paths),
            Shape::Struct(members) | Shape::Versioned(Versioned { members, .. }) => {
                for member in members {
                    let own = paths.iter().filter(|path| path[0] == member.name);
                    let own = Vec::from_iter(own.map(|path| &path[1..]));
                    member.is_wanted = !own.is_empty();
                    member.ty.keep_only(&own);
                }
            }
            _ => {}
        }
    }
}

/// Where a path leads in a batch.
pub enum Found<'c, 'a> {
    /// To these columns, which have the values that are not null.
    Columns(&'c [Column<'a>]),
    /// To null in every row.
    Null,
    /// Into these, or to a default. Their bounds say nothing.
    Somewhere(&'c [Column<'a>]),
}

/// Follows `path` from the `columns` of `ty`, which must fit it, and shows `pass` each option on the way.
pub fn follow<'c, 'a>(
    ty: &Type,
    path: &[String],
    columns: &'c [Column<'a>],
    pass: &mut dyn FnMut(&Column<'a>),
) -> Found<'c, 'a> {
    let (members, mut rest, version) = match (&ty.shape, columns.first().map(|it| &it.kind)) {
        (Shape::Option(inner), Some(ColumnKind::Enum { variants, .. })) if inner.width > 0 => {
            pass(&columns[0]);
            return match variants.iter().find(|it| it.tag == 1 && it.fields.count > 0) {
                Some(some) => follow(inner, path, &some.fields.columns, pass),
                None => Found::Null,
            };
        }
        _ if path.is_empty() => return Found::Columns(columns),
        (Shape::Struct(members), _) => (members, columns, 1),
        (Shape::Versioned(it), Some(&ColumnKind::Versioned(version, ref group)))
            if version >= it.version || !it.has_upgrade =>
        {
            (&it.members, &group.columns[..], version)
        }
        _ => return Found::Somewhere(columns),
    };
    for member in members.iter().filter(|member| member.has_slot(version)) {
        match rest.split_off(..member.ty.width) {
            Some(own) if member.name == path[0] => {
                return follow(&member.ty, &path[1..], own, pass);
            }
            Some(_) => {}
            None => return Found::Somewhere(columns),
        }
    }
    Found::Somewhere(&[])
}

/// The column at `path` in an array of structs, which is null wherever a struct on the way is.
pub fn pick(records: &ArrayRef, path: &[String]) -> Result<(Field, ArrayRef), ArrowError> {
    let (mut array, mut field) = (records.clone(), Field::new("", DataType::Null, false));
    for name in path {
        let missing = || ArrowError::SchemaError(format!("there is no column {name:?}"));
        let parent = array.as_struct_opt().ok_or_else(missing)?;
        let (index, own) = parent.fields().find(name).ok_or_else(missing)?;
        field = Field::clone(own).with_nullable(field.is_nullable() || own.is_nullable());
        array = match parent.nulls() {
            Some(nulls) => nullif(parent.column(index), &BooleanArray::new(!nulls.inner(), None))?,
            None => parent.column(index).clone(),
        };
    }
    Ok((field.with_name(path.join(".")), array))
}
