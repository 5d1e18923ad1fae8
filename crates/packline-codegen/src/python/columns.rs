//! The functions that make the empty columns of a batch.

use super::module::{Job, Module};
use super::source::bool_literal;
use crate::code::Code;
use crate::columns::{Column, Packing, columns_of};
use packline_reflect::__plan::Id;

/// Prints the function for rows of the type `row`.
pub fn function(module: &Module<'_>, code: &mut Code, row: Id) {
    let head = format!("\n\ndef {}() -> list[_Builder]:", module.function(Job::Columns, row));
    code.indented(head, |code| {
        let group = group(module, code, &columns_of(module.model, row), &mut 0);
        code.line(format!("return {group}"));
    });
}

/// Gives the variable that holds `columns`. One expression could nest deeper than Python allows.
fn group(module: &Module<'_>, code: &mut Code, columns: &[Column], count: &mut usize) -> String {
    let made: Vec<_> = columns.iter().map(|it| column(module, code, it, count)).collect();
    let name = module.private(format!("group{count}"));
    *count += 1;
    code.indented(format!("{name}: list[_Builder] = ["), |code| {
        made.iter().for_each(|column| code.line(format!("{column},")));
    });
    code.line("]");
    name
}

fn column(module: &Module<'_>, code: &mut Code, column: &Column, count: &mut usize) -> String {
    let mut group = |columns| group(module, code, columns, count);
    match column {
        Column::Number { kind, packing } => {
            let packing = match packing {
                Packing::Raw => "raw",
                Packing::Float => "float",
                Packing::Byte => "byte",
                Packing::Unsigned => "unsigned",
                Packing::Signed => "signed",
            };
            format!("_NumberColumn({kind:#04x}, \"{packing}\")")
        }
        Column::Text => "_TextColumn()".into(),
        Column::Rows(id) => format!("_RowColumn({})", module.reader(*id)),
        Column::WideVarint => "_RowColumn(_read_wide_varint)".into(),
        Column::Sequence(columns) => format!("_SequenceColumn(None, {})", group(columns)),
        Column::Array(len, columns) => format!("_SequenceColumn({len}, {})", group(columns)),
        Column::Versioned(version, columns) => {
            format!("_VersionedColumn({version}, {})", group(columns))
        }
        Column::Enum { is_open, variants } => {
            let variants = variants.iter().map(|(tag, it)| format!("{tag}: {}", group(it)));
            let variants = variants.collect::<Vec<_>>().join(", ");
            format!("_EnumColumn({}, {{{variants}}})", bool_literal(*is_open))
        }
    }
}
