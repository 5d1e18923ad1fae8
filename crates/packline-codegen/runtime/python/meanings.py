"""UUIDs, decimals and JSON values."""

from __future__ import annotations

import dataclasses
import decimal
import math
import re
import typing
import uuid

from .choices import _unknown_tag
from .errors import PacklineError, _expected, _truncated
from .floats import _pack_f64, _unpack_f64
from .integers import _bad_flag, _in_range, _put_varint, _read_signed, _read_varint, _write_signed
from .limits import _State
from .lists import _read_list, _write_list
from .maps import _read_dict, _write_entries
from .text import _put_counted, _read_string, _write_string


def _read_uuid(data: bytes, at: int) -> tuple[uuid.UUID, int]:
    size, first = _read_varint(data, at, 64)
    if size != 16:
        raise PacklineError("Invalid", f"a UUID of {size} bytes, not 16", at)
    if first + 16 > len(data):
        raise _truncated(first)
    return uuid.UUID(bytes=data[first : first + 16]), first + 16


def _write_uuid(out: bytearray, value: object) -> None:
    if not isinstance(value, uuid.UUID):
        raise _expected("a uuid.UUID", value)
    _put_counted(out, value.bytes)


_WIDE_DECIMAL = "a decimal has over 28 places or over 96 bits"


def _read_decimal(data: bytes, at: int) -> tuple[decimal.Decimal, int]:
    scale = data[at]
    mantissa, end = _read_signed(data, at + 1, 128)
    if scale > 28 or abs(mantissa) >> 96:
        raise PacklineError("Invalid", _WIDE_DECIMAL, at)
    # Arithmetic would round to the precision of the current context. Parsing does not.
    return decimal.Decimal(f"{mantissa}e-{scale}"), end


def _write_decimal(out: bytearray, value: object) -> None:
    if not isinstance(value, decimal.Decimal):
        raise _expected("a decimal.Decimal", value)
    is_negative, digits, exponent = value.as_tuple()
    if not isinstance(exponent, int):
        raise PacklineError("Invalid", "a decimal is not finite")
    zeros = max(exponent, 0) if value else 0
    # The digits are counted first, since there may be too many to make an int of.
    if exponent < -28 or len(digits) + zeros > 29:
        raise PacklineError("Invalid", _WIDE_DECIMAL)
    mantissa = int("".join(map(str, digits)) + "0" * zeros)
    if mantissa >> 96:
        raise PacklineError("Invalid", _WIDE_DECIMAL)
    out.append(max(-exponent, 0))
    _write_signed(out, -mantissa if is_negative else mantissa, 128)


@dataclasses.dataclass(frozen=True, slots=True)
class JsonNumber:
    """A JSON number that neither 64 bits nor a float hold exactly."""

    text: str


Json: typing.TypeAlias = typing.Union[  # noqa: UP007
    None, bool, int, float, str, JsonNumber, list["Json"], dict[str, "Json"]
]

_JSON_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")

# What each value in an array or an object is charged to `max_alloc`.
_JSON_COST = 16


def _read_json_key(data: bytes, at: int, state: _State) -> tuple[str, int]:
    return _read_string(data, at)


def _read_json(data: bytes, at: int, state: _State) -> tuple[Json, int]:
    tag, first = _read_varint(data, at, 32)
    if tag == 0:
        return None, first
    if tag == 2:
        return _read_varint(data, first, 64)
    if tag == 5:
        return _read_string(data, first)
    if first == len(data) and tag <= 8:
        raise _truncated(first)
    if tag == 1:
        if data[first] > 1:
            raise _bad_flag("bool", data, first)
        return data[first] == 1, first + 1
    if tag == 3:
        integer, end = _read_signed(data, first, 64)
        if integer >= 0:
            raise PacklineError("Invalid", "a JSON integer marked negative is 0 or more", at)
        return integer, end
    if tag == 4:
        if first + 8 > len(data):
            raise _truncated(first)
        number: float = _unpack_f64(data, first)[0]
        if not math.isfinite(number):
            raise PacklineError("Invalid", "a JSON number is not finite", at)
        return number, first + 8
    if tag == 6:
        return _read_list(data, first, state, _read_json, _JSON_COST)
    if tag == 7:
        return _read_dict(data, first, state, _read_json_key, _read_json, 2 * _JSON_COST)
    if tag != 8:
        raise _unknown_tag(tag, "json", at)
    text, end = _read_string(data, first)
    if not _JSON_NUMBER.fullmatch(text):
        raise PacklineError("Invalid", "the text of a JSON number is malformed", at)
    return JsonNumber(text), end


def _write_json_key(out: bytearray, value: object, state: _State) -> None:
    _write_string(out, value)


def _write_json(out: bytearray, value: object, state: _State) -> None:
    if value is None:
        out.append(0)
    elif isinstance(value, bool):
        out += b"\1\1" if value else b"\1\0"
    elif isinstance(value, int):
        integer = _in_range(value, -(2**63), 2**64 - 1)
        out.append(3 if integer < 0 else 2)
        _put_varint(out, ~(integer << 1) if integer < 0 else integer)
    elif isinstance(value, float) and math.isfinite(value):
        out += b"\4" + _pack_f64(value)
    elif isinstance(value, str):
        out.append(5)
        _write_string(out, value)
    elif isinstance(value, (list, tuple)):
        out.append(6)
        _write_list(out, value, state, _write_json)
    elif isinstance(value, dict):
        out.append(7)
        _write_entries(out, value.items(), state, _write_json_key, _write_json, "sorted")
    elif isinstance(value, JsonNumber):
        out.append(8)
        _write_string(out, value.text)
        if not _JSON_NUMBER.fullmatch(value.text):
            raise PacklineError("Invalid", "the text of a JSON number is malformed")
    else:
        raise _expected("a JSON value", value)
