//! From Arrow's strings and binary values to columns.

use super::{Group, Runs, Written, indices, other_type, push_len, raw_bytes, require_len};
use crate::types::Packed;
use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_schema::DataType;
use packline_codec::{Config, Serialize};
use packline_reflect::__plan::Integer;
use packline_reflect::{JsonEncoder, Schema};
use packline_wire::columns::NodeKind;
use std::sync::LazyLock;

static JSON: LazyLock<Schema> = LazyLock::new(|| {
    Schema::from_json(r#"{ "packline_schema": 2, "root": "json" }"#).expect("this is a schema file")
});

/// Shows `visit` each string, or unless it `needs_text` each binary value.
pub fn each_bytes(
    array: &dyn Array,
    runs: &Runs,
    needs_text: bool,
    mut visit: impl FnMut(usize, &[u8]) -> Written,
) -> Written {
    macro_rules! each {
        ($values:expr) => {{
            let values = $values;
            indices(runs).try_for_each(|index| visit(index, values.value(index).as_ref()))
        }};
    }
    match array.data_type() {
        DataType::Utf8 => each!(array.as_string::<i32>()),
        DataType::LargeUtf8 => each!(array.as_string::<i64>()),
        DataType::Utf8View => each!(array.as_string_view()),
        _ if needs_text => Err(other_type(array, runs)),
        DataType::Binary => each!(array.as_binary::<i32>()),
        DataType::LargeBinary => each!(array.as_binary::<i64>()),
        DataType::BinaryView => each!(array.as_binary_view()),
        DataType::FixedSizeBinary(_) => each!(array.as_fixed_size_binary()),
        _ => Err(other_type(array, runs)),
    }
}

pub fn counted(
    (array, needs_text): (&dyn Array, bool),
    runs: &Runs,
    max: Option<u64>,
    lens: &mut Vec<u8>,
    bytes: &mut Vec<u8>,
) -> Written {
    // The strings of a run lie side by side.
    if let Some(strings) = array.as_string_opt::<i32>().filter(|_| max.is_none()) {
        for run in runs {
            let offsets = &strings.value_offsets()[run.start..=run.end];
            bytes.extend_from_slice(
                &strings.value_data()[offsets[0] as usize..offsets[run.len()] as usize],
            );
            lens.extend(
                offsets.array_windows().flat_map(|[start, end]| (end - start).to_le_bytes()),
            );
        }
        return Ok(());
    }
    each_bytes(array, runs, needs_text, |index, value| {
        push_len(lens, (index, value.len()), max).map(|()| bytes.extend_from_slice(value))
    })
}

pub fn byte_arrays(len: u32, array: &dyn Array, runs: &Runs, group: &mut Group<'_>) -> Written {
    let bytes = raw_bytes(&mut group.next(NodeKind::Array(len)).children);
    each_bytes(array, runs, false, |index, value| {
        require_len((index, value.len()), len).map(|()| bytes.extend_from_slice(value))
    })
}

/// Appends the row bytes of a value that Arrow has as text.
pub fn pack(packed: &Packed, text: &[u8], output: &mut Vec<u8>) -> Result<(), String> {
    fn wide<T: std::str::FromStr + Serialize + Default + PartialEq>(
        integer: Integer,
        text: &[u8],
    ) -> Result<T, String> {
        let number = str::from_utf8(text).ok().and_then(|text| text.parse().ok());
        number
            .filter(|it| !integer.nonzero || *it != T::default())
            .ok_or_else(|| format!("the text is no {integer}"))
    }

    let config = Config::new();
    let written = match *packed {
        Packed::Wide(integer @ Integer { signed: true, fixed, .. }) => {
            match wide::<i128>(integer, text)? {
                number if fixed => config.encode_append(&number.to_le_bytes(), output),
                number => config.encode_append(&number, output),
            }
        }
        Packed::Wide(integer) => match wide::<u128>(integer, text)? {
            number if integer.fixed => config.encode_append(&number.to_le_bytes(), output),
            number => config.encode_append(&number, output),
        },
        Packed::CString if text.contains(&0) => return Err("a C string has a zero".into()),
        Packed::CString => config.encode_append(text, output),
        Packed::Json { is_plain: true, .. } => {
            let mut encoder = JsonEncoder::new(&JSON, text);
            output.extend_from_slice(
                encoder
                    .encode_next()
                    .map_err(|it| it.to_string())?
                    .ok_or("the JSON text is empty")?,
            );
            return match encoder.encode_next() {
                Ok(None) => Ok(()),
                _ => Err("the JSON text goes on after its value".into()),
            };
        }
        _ => return Err("the log's type for it cannot be written from Arrow".into()),
    };
    written.map(drop).map_err(|error| error.to_string())
}
