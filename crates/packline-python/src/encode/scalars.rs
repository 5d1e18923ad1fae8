//! The values that have no parts, and JSON.

use super::{Encoder, append, check_len, expect, from_numpy};
use crate::failure::{Failure, Result};
use crate::object::{Object, exact_i64};
use crate::package;
use crate::types::{Int, Node, Type};
use packline_reflect::__plan::is_json_number;
use packline_wire::{Writer, Zigzag, varint};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{
    PyBool, PyByteArray, PyBytes, PyDict, PyFloat, PyInt, PyList, PyMemoryView, PyString, PyTuple,
};

/// The bits of the nearest `f32`, unless `number` is beyond their range. A NaN keeps its own.
#[inline]
pub fn narrow(number: f64) -> Option<u32> {
    let (nearest, bits) = (number as f32, number.to_bits());
    if nearest.is_finite() || number.is_infinite() {
        return Some(nearest.to_bits());
    }
    // A fraction of zero would make it an infinity.
    let fraction = Some((bits >> 29) as u32 & 0x7f_ffff).filter(|&it| it != 0).unwrap_or(0x40_0000);
    number.is_nan().then_some(((bits >> 63) as u32) << 31 | 0xff << 23 | fraction)
}

/// An `int` of any subclass but `bool`, as one that has no methods of its own.
fn as_int<'py>(value: &Object<'py>) -> Option<Object<'py>> {
    if value.is_exact_instance_of::<PyInt>() {
        return Some(value.clone());
    }
    let is_int = value.is_instance_of::<PyInt>() && !value.is_instance_of::<PyBool>();
    is_int.then(|| value.py().get_type::<PyInt>().call_method1("__index__", (value,)).ok())?
}

fn as_float(value: &Object<'_>) -> Result<f64> {
    expect("a float, or an int that a float holds exactly", value, |value| {
        if let Ok(float) = value.cast::<PyFloat>() {
            return Some(float.value());
        }
        let int = as_int(value)?;
        int.extract().ok().filter(|&float: &f64| int.eq(float).unwrap_or(false))
    })
}

/// The number, or its bits if `int` is a `u128`.
pub fn in_range(int: &Int, value: &Object<'_>) -> Result<i128> {
    let what = std::fmt::from_fn(|formatter| {
        let high =
            if int.is_u128() { &u128::MAX as &dyn std::fmt::Display } else { int.range.end() };
        let but = if int.integer.nonzero { " that is not zero" } else { "" };
        write!(formatter, "an int from {} to {high}{but}", int.range.start())
    });
    expect(what, value, |value| {
        let number = match exact_i64(value) {
            _ if int.is_u128() => as_int(value)?.extract::<u128>().ok()?.cast_signed(),
            Some(number) => number.into(),
            None => as_int(value)?.extract().ok()?,
        };
        let fits = int.is_u128() || int.range.contains(&number);
        (fits && !(number == 0 && int.integer.nonzero)).then_some(number)
    })
}

#[inline(never)]
pub fn int(out: &mut Writer<'_>, int: &Int, value: &Object<'_>) -> Result<()> {
    let number = in_range(int, value)?;
    match int.width() {
        Some(width) => out.prefix(number.to_le_bytes(), width),
        None if int.is_cast => out.varint::<64>(number as u64),
        None => {
            let bits = if int.integer.signed { number.zigzag() } else { number.cast_unsigned() };
            match u64::try_from(bits) {
                Ok(bits) => out.varint::<64>(bits),
                Err(_) => out.bytes(&varint::Encoded::new(bits)),
            }
        }
    }
    Ok(())
}

fn as_str<'py>(value: &Object<'py>) -> Result<Bound<'py, PyString>> {
    expect("a str", value, |value| value.cast().ok().cloned())
}

fn utf8<'a>(text: &'a Bound<'_, PyString>) -> Result<&'a str> {
    text.to_str().map_err(|error| match error.value(text.py()).getattr("start") {
        Ok(index) => Failure::invalid(format_args!("a lone surrogate at index {index}")),
        Err(_) => error.into(),
    })
}

fn text(out: &mut Writer<'_>, text: &str) {
    out.counted(text.len(), text.as_bytes());
}

/// What can change is copied, since Python code may run while it is read.
#[inline]
pub fn as_bytes<'py>(value: &Object<'py>) -> Result<Bound<'py, PyBytes>> {
    if let Ok(bytes) = value.cast() {
        return Ok(bytes.clone());
    }
    let py = value.py();
    let bytes =
        match value.is_instance_of::<PyByteArray>() || value.is_instance_of::<PyMemoryView>() {
            true => py.get_type::<PyBytes>().call1((value,)).map_err(|error| match error {
                released if released.is_instance_of::<PyValueError>(py) => {
                    Failure::invalid(released.value(py))
                }
                error => error.into(),
            })?,
            false => package::item(py, "bytes_from_numpy")?.call1((value,))?,
        };
    bytes.cast_into().map_err(|_| Failure::expected("bytes", value))
}

impl Encoder<'_> {
    #[inline(never)]
    pub(super) fn scalar(
        &mut self,
        out: &mut Writer<'_>,
        node: &Node,
        value: &Object<'_>,
    ) -> Result<()> {
        let py = value.py();
        match *node {
            Node::Bool => {
                let take = |it: &Object<'_>| it.cast::<PyBool>().ok().map(|it| it.is_true());
                out.array([expect("a bool", value, take)?.into()]);
            }
            Node::F32 => {
                let refusal = || Failure::expected("a float within the range of f32", value);
                out.array(narrow(as_float(value)?).ok_or_else(refusal)?.to_le_bytes());
            }
            Node::F64 => out.array(as_float(value)?.to_le_bytes()),
            Node::Char => {
                let letter = utf8(&as_str(value)?)?.parse::<char>();
                let letter =
                    letter.map_err(|_| Failure::expected("a str of one character", value))?;
                out.varint::<32>(letter.into());
            }
            Node::Text { max } => {
                let string = as_str(value)?;
                check_len(utf8(&string)?.len(), max)?;
                text(out, utf8(&string)?);
            }
            Node::Bytes { max } => self.bytes(out, as_bytes(value)?.as_bytes(), max)?,
            Node::CString => match as_bytes(value)?.as_bytes() {
                bytes if bytes.contains(&0) => {
                    return Err(Failure::invalid("a zero byte in a C string"));
                }
                bytes => self.bytes(out, bytes, u64::MAX)?,
            },
            Node::ByteArray(len) => match as_bytes(value)?.as_bytes() {
                bytes if bytes.len() as u64 == len => out.bytes(bytes),
                bytes => {
                    let found = bytes.len();
                    return Err(Failure::invalid(format!("expected {len} bytes, found {found}")));
                }
            },
            Node::Uuid(ref class, _) => {
                let is_uuid = value.is_instance(class.get().bind(py))?;
                let number = is_uuid.then(|| class.field(value, 0).ok()?.extract().ok()).flatten();
                let number: u128 = number.ok_or_else(|| Failure::expected("a uuid.UUID", value))?;
                out.counted(16, &number.to_be_bytes());
            }
            Node::Decimal { ref class, parts } => {
                self.decimal(out, class.bind(py), parts, value)?
            }
            Node::Zoned(record) => self.zoned(out, record, value)?,
            _ => unreachable!("the others have parts"),
        }
        Ok(())
    }

    fn bytes(&mut self, out: &mut Writer<'_>, bytes: &[u8], max: u64) -> Result<()> {
        check_len(bytes.len(), max)?;
        self.budget.expect_level().map(|()| out.counted(bytes.len(), bytes))
    }

    fn decimal(
        &mut self,
        out: &mut Writer<'_>,
        class: &Object<'_>,
        parts: [Type; 2],
        value: &Object<'_>,
    ) -> Result<()> {
        if !value.is_instance(class)? {
            return Err(Failure::expected("a decimal.Decimal", value));
        }
        let numbers = package::item(value.py(), "split_decimal")?.call1((value,))?;
        let mut part = |index: usize| self.part(out, parts[index], &numbers.get_item(index)?);
        part(0).and_then(|()| part(1)).map_err(|failure| match failure.is_raised() {
            true => failure,
            false => Failure::invalid("a decimal is not finite, or has over 28 places or 96 bits"),
        })
    }

    /// Refuses a new value that Rust's reader would: an unknown zone, or an offset that it lacks.
    fn zoned(&mut self, out: &mut Writer<'_>, record: Type, value: &Object<'_>) -> Result<()> {
        let mut bytes = Vec::new();
        append(&mut bytes, |out| self.part(out, record, value))?;
        if value.hasattr(pyo3::intern!(value.py(), "_is_new"))?
            && let Err(error) = packline_codec::decode::<jiff::Zoned>(&bytes)
        {
            let text = error.to_string();
            let cause = text.rsplit_once(" at byte").map_or(&*text, |(cause, _)| cause);
            return Err(Failure::invalid(cause));
        }
        out.bytes(&bytes);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn json(
        &mut self,
        out: &mut Writer<'_>,
        array: Type,
        object: Type,
        value: &Object<'_>,
    ) -> Result<()> {
        if value.is_none() {
            out.array([0]);
        } else if let Ok(string) = value.cast::<PyString>() {
            out.array([5]);
            text(out, utf8(string)?);
        } else if let Ok(flag) = value.cast::<PyBool>() {
            out.array([1, flag.is_true().into()]);
        } else if let Some(int) = as_int(value) {
            json_int(out, &int)?;
        } else if value.is_instance_of::<PyDict>() {
            out.array([7]);
            self.part(out, object, value)?;
        } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
            out.array([6]);
            self.part(out, array, value)?;
        } else if let Some(float) = value.cast::<PyFloat>().ok().filter(|it| it.value().is_finite())
        {
            out.headed([4], &float.value().to_le_bytes());
        } else if value.is_instance(self.table.classes.json_number.bind(value.py()))? {
            json_number(out, utf8(&as_str(&value.getattr("text")?)?)?)?;
        } else {
            let plain = from_numpy(value)?;
            if plain.is(value) {
                return Err(Failure::expected("a JSON value", value));
            }
            self.node(out, &Node::Json { array, object }, &plain)?;
        }
        Ok(())
    }
}

fn json_int(out: &mut Writer<'_>, int: &Object<'_>) -> Result<()> {
    let (tag, bits) = match exact_i64(int) {
        Some(number @ 0..) => (2, Some(number as u64)),
        Some(negative) => (3, Some(negative.zigzag() as u64)),
        None => (2, int.extract().ok()),
    };
    let Some(bits) = bits else {
        // Python refuses to print more than `sys.get_int_max_str_digits()` digits.
        return json_number(out, utf8(&int.str().map_err(Failure::invalid)?)?);
    };
    out.array([tag]);
    out.varint::<64>(bits);
    Ok(())
}

fn json_number(out: &mut Writer<'_>, number: &str) -> Result<()> {
    if !is_json_number(number) {
        return Err(Failure::invalid("the text of a JSON number is malformed"));
    }
    out.array([8]);
    text(out, number);
    Ok(())
}
