//! From Arrow arrays to the columns of a batch, by a packline type. This file has the types with parts.

mod leaves;
mod text;

use self::leaves::{bytes_of, leaf};
use self::text::each_bytes;
use crate::error::Unfit;
use crate::types::{Enum, Member, Shape, Type};
use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, StructArray};
use arrow_schema::DataType;
use arrow_select::take::take;
use packline_wire::columns::{Class, Form, Node, NodeKind, Number};
use std::ops::Range;

const BYTE: Number = Number { form: Form::Fixed, width: 1, class: Class::Byte };

/// The slots of an array that are written, in order.
pub type Runs = [Range<usize>];
pub type Written = Result<(), Unfit>;

/// The columns of a group, and the place of the next.
pub struct Group<'a>(&'a mut Vec<Node>, usize);

impl<'a> Group<'a> {
    pub fn new(nodes: &'a mut Vec<Node>) -> Self {
        Self(nodes, 0)
    }

    pub fn next(&mut self, kind: NodeKind) -> &mut Node {
        self.1 += 1;
        Node::at(self.0, self.1 - 1, kind)
    }
}

pub fn indices(runs: &Runs) -> impl Iterator<Item = usize> + Clone {
    runs.iter().cloned().flatten()
}

pub fn count(runs: &Runs) -> usize {
    runs.iter().map(Range::len).sum()
}

fn extend(runs: &mut Vec<Range<usize>>, next: Range<usize>) {
    match runs.last_mut() {
        Some(last) if last.end == next.start => last.end = next.end,
        _ if next.is_empty() => {}
        _ => runs.push(next),
    }
}

pub fn other_type(array: &dyn Array, runs: &Runs) -> Unfit {
    Unfit::new(
        runs[0].start,
        format_args!("{} cannot be written as the log's type for it", array.data_type()),
    )
}

/// Adds a length to a node, unless it exceeds `max`.
#[inline]
pub fn raw_bytes(nodes: &mut Vec<Node>) -> &mut Vec<u8> {
    &mut Node::at(nodes, 0, NodeKind::Numbers(BYTE)).values
}

fn push_len(values: &mut Vec<u8>, (index, len): (usize, usize), max: Option<u64>) -> Written {
    let max = max.unwrap_or(u64::MAX).min(u32::MAX.into());
    if len as u64 > max {
        return Err(Unfit::new(index, format_args!("a length of {len} exceeds {max}")));
    }
    values.extend((len as u32).to_le_bytes());
    Ok(())
}

/// Adds the values in `runs` of `array` to the columns of `ty`. With no values it adds no columns.
pub fn gather(ty: &Type, array: &dyn Array, runs: &Runs, group: &mut Group<'_>) -> Written {
    let Some(span) =
        runs.iter().cloned().reduce(|all, it| all.start.min(it.start)..all.end.max(it.end))
    else {
        return Ok(());
    };
    if let Some(dictionary) = array.as_any_dictionary_opt() {
        let start = span.start;
        let values = take(dictionary.values(), &dictionary.keys().slice(start, span.len()), None);
        let values = values.map_err(|error| Unfit::new(start, error))?;
        let runs = Vec::from_iter(runs.iter().map(|run| run.start - start..run.end - start));
        return gather(ty, &values, &runs, group)
            .map_err(|unfit| unfit.moved(|index| index + start));
    }
    let is_all_null = array.data_type().is_null();
    let nulls = array.nulls().filter(|nulls| nulls.null_count() > 0);
    if let Shape::Option(inner) = &ty.shape {
        let node = group.next(NodeKind::Enum { open: false, tag_width: 1 });
        let mut some = Vec::new();
        for run in runs {
            let first = node.values.len();
            node.values.resize(first + run.len(), 0);
            let mut fill = |(start, end)| {
                node.values[first + start..first + end].fill(1);
                extend(&mut some, run.start + start..run.start + end);
            };
            match nulls {
                _ if is_all_null => {}
                Some(nulls) => {
                    nulls.inner().slice(run.start, run.len()).set_slices().for_each(fill)
                }
                None => fill((0, run.len())),
            }
        }
        let array = match array.as_struct_opt() {
            Some(wrapper) if inner.is_nullable() && wrapper.num_columns() == 1 => wrapper.column(0),
            _ => array,
        };
        return gather(inner, array, &some, &mut Group::new(Node::variant(&mut node.children, 1)));
    }
    if ty.members().is_some_and(<[_]>::is_empty) && is_all_null {
        return leaf_of_nothing(ty, runs, group);
    }
    if let Some(index) = nulls.and_then(|nulls| indices(runs).find(|&index| nulls.is_null(index))) {
        return Err(Unfit::new(index, "a null, where the type is no option"));
    }
    match &ty.shape {
        Shape::Struct(members) if ty.width == 0 || !members.is_empty() => {
            fields(members, 1, array, runs, group)
        }
        Shape::Struct(_) => leaf_of_nothing(ty, runs, group),
        Shape::Versioned(it) => {
            fields(&it.members, it.version, array, runs, &mut version(it.version, runs, group))
        }
        Shape::Enum(choice) => variants(choice, array, runs, group),
        Shape::List { element, max, is_map } => {
            let node = group.next(NodeKind::Sequence);
            let elements = &mut Group::new(&mut node.children);
            items(
                array,
                runs,
                |it| push_len(&mut node.values, it, *max),
                |items, runs| match items.as_struct_opt() {
                    // Each engine has its own names for a key and a value.
                    Some(entries) if *is_map && entries.num_columns() == 2 => {
                        let mut both =
                            element.members().into_iter().flatten().zip(entries.columns());
                        both.try_for_each(|(it, array)| {
                            gather(&it.ty, array, runs, elements)
                                .map_err(|unfit| unfit.inside(&it.name))
                        })
                    }
                    _ => gather(element, items, runs, elements),
                },
            )
        }
        Shape::Array(len, element) => {
            let elements = &mut Group::new(&mut group.next(NodeKind::Array(*len)).children);
            items(
                array,
                runs,
                |it| require_len(it, *len),
                |items, runs| gather(element, items, runs, elements),
            )
        }
        // A list of `u8` that cannot be null has the same type as binary.
        Shape::Bytes { max } if array.data_type().is_nested() => {
            let node = group.next(NodeKind::Sequence);
            items(
                array,
                runs,
                |it| push_len(&mut node.values, it, *max),
                |items, runs| bytes_of(items, runs, &mut node.children),
            )
        }
        Shape::ByteArray(len) if array.data_type().is_nested() => {
            let node = group.next(NodeKind::Array(*len));
            items(
                array,
                runs,
                |it| require_len(it, *len),
                |items, runs| bytes_of(items, runs, &mut node.children),
            )
        }
        _ => leaf(ty, array, runs, group),
    }
}

pub fn require_len((index, found): (usize, usize), len: u32) -> Written {
    match found == len as usize {
        true => Ok(()),
        false => {
            Err(Unfit::new(index, format_args!("a length of {found}, where the type has {len}")))
        }
    }
}

/// A struct with no fields, or an array of no elements.
fn leaf_of_nothing(ty: &Type, runs: &Runs, group: &mut Group<'_>) -> Written {
    match &ty.shape {
        Shape::Versioned(it) => _ = version(it.version, runs, group),
        _ if ty.width > 0 => _ = group.next(NodeKind::Array(0)),
        _ => {}
    }
    Ok(())
}

fn version<'g>(version: u32, runs: &Runs, group: &'g mut Group<'_>) -> Group<'g> {
    let node = group.next(NodeKind::Versions);
    node.values.extend(version.to_le_bytes().repeat(count(runs)));
    Group::new(Node::variant(&mut node.children, version))
}

/// The child of this name. The names of JSON lines have lost their `$`.
fn child<'a>(parent: &'a StructArray, name: &str, runs: &Runs) -> Result<&'a ArrayRef, Unfit> {
    let found = parent.column_by_name(name).or_else(|| parent.column_by_name(&format!("${name}")));
    found.ok_or_else(|| Unfit::new(runs[0].start, "the table lacks it").inside(name))
}

fn fields(
    members: &[Member],
    version: u32,
    array: &dyn Array,
    runs: &Runs,
    group: &mut Group<'_>,
) -> Written {
    let parent = array.as_struct_opt().ok_or_else(|| other_type(array, runs))?;
    let is_known = |name: &str| {
        members.iter().any(|it| it.name == name || Some(&*it.name) == name.strip_prefix('$'))
    };
    if let Some(extra) = parent.column_names().into_iter().find(|name| !is_known(name)) {
        return Err(Unfit::new(runs[0].start, "the log's type has no such field").inside(extra));
    }
    members.iter().filter(|member| member.has_slot(version)).try_for_each(
        |Member { name, ty, .. }| {
            gather(ty, child(parent, name, runs)?, runs, group).map_err(|unfit| unfit.inside(name))
        },
    )
}

fn variants(choice: &Enum, array: &dyn Array, runs: &Runs, group: &mut Group<'_>) -> Written {
    let parent = array.as_struct_opt();
    let mut names = parent.map_or_else(
        || Ok(array.slice(0, array.len())),
        |it| child(it, choice.kind_name(), runs).cloned(),
    )?;
    if let Some(dictionary) = names.as_any_dictionary_opt() {
        names = take(dictionary.values(), dictionary.keys(), None)
            .map_err(|error| Unfit::new(runs[0].start, error))?;
    }
    let node = group.next(NodeKind::Enum { open: choice.is_open, tag_width: 4 });
    let mut own = vec![Vec::new(); choice.variants.len()];
    each_bytes(&names, runs, true, |index, name| {
        let position =
            choice.variants.iter().position(|it| it.1.as_bytes() == name && names.is_valid(index));
        let unknown = || {
            Unfit::new(
                index,
                format_args!("the enum has no variant {:?}", String::from_utf8_lossy(name)),
            )
        };
        let position = position.ok_or_else(unknown)?;
        node.values.extend(choice.variants[position].0.to_le_bytes());
        extend(&mut own[position], index..index + 1);
        Ok(())
    })?;
    for ((tag, name, ty), runs) in choice.variants.iter().zip(&own) {
        if let Some(ty) = ty.as_ref().filter(|_| !runs.is_empty()) {
            let fields = child(parent.ok_or_else(|| other_type(array, runs))?, name, runs)?;
            let group = &mut Group::new(Node::variant(&mut node.children, *tag));
            gather(ty, fields, runs, group).map_err(|unfit| unfit.inside(name))?;
        }
    }
    Ok(())
}

/// Shows `measure` the index and the length of each list, and `write` all their items.
fn items(
    array: &dyn Array,
    runs: &Runs,
    mut measure: impl FnMut((usize, usize)) -> Written,
    write: impl FnOnce(&dyn Array, &Runs) -> Written,
) -> Written {
    let run = |items: &dyn Array, range: &dyn Fn(usize) -> Range<usize>| {
        let mut inner = Vec::new();
        for (index, range) in indices(runs).map(|index| (index, range(index))) {
            measure((index, range.len()))?;
            extend(&mut inner, range);
        }
        let owner = |item| {
            indices(runs).find(|&index| range(index).contains(&item)).unwrap_or(runs[0].start)
        };
        write(items, &inner).map_err(|unfit| unfit.moved(owner))
    };
    macro_rules! between {
        ($list:expr, $items:ident) => {{
            let (list, offsets) = ($list, $list.value_offsets());
            run(list.$items(), &|index| offsets[index] as usize..offsets[index + 1] as usize)
        }};
    }
    macro_rules! viewed {
        ($list:expr) => {{
            let (list, offsets, sizes) = ($list, $list.value_offsets(), $list.value_sizes());
            run(list.values(), &|index| {
                offsets[index] as usize..offsets[index] as usize + sizes[index] as usize
            })
        }};
    }
    match *array.data_type() {
        DataType::List(_) => between!(array.as_list::<i32>(), values),
        DataType::LargeList(_) => between!(array.as_list::<i64>(), values),
        DataType::Map(..) => between!(array.as_map(), entries),
        DataType::ListView(_) => viewed!(array.as_list_view::<i32>()),
        DataType::LargeListView(_) => viewed!(array.as_list_view::<i64>()),
        DataType::FixedSizeList(_, len) => run(array.as_fixed_size_list().values(), &|index| {
            index * len as usize..(index + 1) * len as usize
        }),
        _ => Err(other_type(array, runs)),
    }
}
