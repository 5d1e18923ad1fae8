"""Sequences, arrays and tuples.

`cost` is the memory of one element. `empty` says that the elements take no bytes. `code` is the
elements' format for `struct`, if they have one: such a list is first tried in one call.
"""

from __future__ import annotations

import math
import struct
import typing

from .errors import _READ_FAULTS, _WRITE_FAULTS, PacklineError, _expected, _locate, _locate_value
from .integers import _put_varint, _read_varint
from .limits import _T, _Reader, _State, _Writer
from .text import _check_count


def _open_collection(
    data: bytes, at: int, state: _State, cost: int, most: int | None, empty: bool
) -> tuple[int, int]:
    """Reads a count, and enters a level."""
    count, first = data[at], at + 1
    if count > 127:
        count, first = _read_varint(data, at, 64)
    if most is not None:
        _check_count(count, most, at)
    if empty:
        state.count_empty(count, first)
    # A false count costs no more than the input can fill, and then shows as truncation.
    left = len(data) - first
    state.enter(cost * (count if count <= left or empty else left), at)
    return count, first


def _unpack_all(data: bytes, at: int, count: int, code: str) -> list[typing.Any] | None:
    """None if the elements must be read one by one, for their error or for the bits of a NaN."""
    end = at + count * struct.calcsize(code)
    if end > len(data) or (code == "?" and data[at:end].strip(b"\0\1")):
        return None
    items = list(struct.unpack_from(f"<{count}{code}", data, at))
    return None if code == "f" and math.isnan(sum(items)) else items


def _read_elements(
    data: bytes, at: int, state: _State, read: _Reader[_T], count: int, code: str
) -> tuple[list[_T], int]:
    if code and (unpacked := _unpack_all(data, at, count, code)):
        return unpacked, at + count * struct.calcsize(code)
    items: list[_T] = []
    try:
        for _ in range(count):
            item, at = read(data, at, state)
            items.append(item)
    except _READ_FAULTS as error:
        raise _locate(error, at, f"[{len(items)}]") from None
    return items, at


def _read_list(
    data: bytes,
    at: int,
    state: _State,
    read: _Reader[_T],
    cost: int,
    most: int | None = None,
    empty: bool = False,
    code: str = "",
) -> tuple[list[_T], int]:
    if not data[at] and state.levels > 0:
        return [], at + 1
    count, at = _open_collection(data, at, state, cost, most, empty)
    found = _read_elements(data, at, state, read, count, code)
    state.levels += 1
    return found


def _read_array(
    data: bytes,
    at: int,
    state: _State,
    read: _Reader[_T],
    count: int,
    cost: int,
    empty: bool = False,
    code: str = "",
) -> tuple[list[_T], int]:
    if empty:
        state.count_empty(count, at)
    state.charge(cost * (count if empty else min(count, len(data) - at)), at)
    return _read_elements(data, at, state, read, count, code)


def _as_list(value: object) -> list[typing.Any] | tuple[typing.Any, ...]:
    if not isinstance(value, (list, tuple)):
        raise _expected("a list", value)
    return value


def _as_tuple(value: object, size: int) -> tuple[typing.Any, ...]:
    if not isinstance(value, tuple):
        raise _expected("a tuple", value)
    if len(value) != size:
        raise PacklineError("Invalid", f"expected a tuple of {size}, found one of {len(value)}")
    return value


def _pack_all(items: typing.Sequence[typing.Any], code: str) -> bytes | None:
    """None if the elements must be written one by one. `struct` alone would take True for 1."""
    if set(map(type, items)) != {bool if code == "?" else float if code in "fd" else int}:
        return None
    try:
        has_nan = code == "f" and math.isnan(sum(items))
        return None if has_nan else struct.pack(f"<{len(items)}{code}", *items)
    except (OverflowError, struct.error):
        return None


def _write_elements(
    out: bytearray, items: typing.Sequence[object], state: _State, write: _Writer, code: str = ""
) -> None:
    if code and (packed := _pack_all(items, code)):
        out += packed
        return
    first, index = len(out), 0
    try:
        for item in items:
            write(out, item, state)
            index += 1
    except _WRITE_FAULTS as error:
        raise _locate_value(error, f"[{index}]") from None
    if len(out) == first and index:
        state.count_empty(index, None)


def _write_list(
    out: bytearray,
    value: object,
    state: _State,
    write: _Writer,
    most: int | None = None,
    code: str = "",
) -> None:
    items = value if type(value) is list else _as_list(value)
    if most is not None:
        _check_count(len(items), most, None)
    state.enter(0, None)
    _put_varint(out, len(items))
    if items:
        _write_elements(out, items, state, write, code)
    state.levels += 1


def _write_array(
    out: bytearray, value: object, state: _State, write: _Writer, count: int, code: str = ""
) -> None:
    items = _as_list(value)
    if len(items) != count:
        raise PacklineError("Invalid", f"expected {count} elements, found {len(items)}")
    _write_elements(out, items, state, write, code)
