"""Maps and sets.

They are a `dict` or a `set` where Python's equality of keys is that of their bytes. Any other is a
list, since Python would merge 0.0 with -0.0, lose a NaN, or be unable to hash the key.
"""

from __future__ import annotations

import collections.abc
import typing

from .errors import _READ_FAULTS, _WRITE_FAULTS, PacklineError, _expected, _locate, _locate_value
from .integers import _put_varint
from .limits import _T, _Reader, _State, _Writer
from .lists import _as_list, _as_tuple, _open_collection, _read_list

_K = typing.TypeVar("_K")

# Sorted by the keys' bytes, in the value's own order, or sorted with repeats.
_Order: typing.TypeAlias = typing.Literal["sorted", "own", "repeats"]


def _read_dict(
    data: bytes,
    at: int,
    state: _State,
    read_key: _Reader[_K],
    read_value: _Reader[_T],
    cost: int,
    empty: bool = False,
) -> tuple[dict[_K, _T], int]:
    count, at = _open_collection(data, at, state, cost, None, empty)
    entries: dict[_K, _T] = {}
    for index in range(count):
        try:
            step = "key"
            key, at = read_key(data, at, state)
            step = "value"
            entries[key], at = read_value(data, at, state)
        except _READ_FAULTS as error:
            raise _locate(error, at, f"[{index}].{step}") from None
    state.levels += 1
    return entries, at


def _read_set(
    data: bytes, at: int, state: _State, read: _Reader[_K], cost: int, empty: bool = False
) -> tuple[set[_K], int]:
    keys, at = _read_list(data, at, state, read, cost, None, empty)
    return set(keys), at


def _with_identity(read: _Reader[_K], write: _Writer) -> _Reader[tuple[bytes, _K]]:
    """A reader that also gives the bytes by which a key is told from others."""

    def read_key(data: bytes, at: int, state: _State) -> tuple[tuple[bytes, _K], int]:
        key, end = read(data, at, state)
        canonical = bytearray()
        try:
            write(canonical, key, _State(state.limits))
        except PacklineError:
            # A type whose retired field has no recorded default can be read but not written.
            return (data[at:end], key), end
        return (bytes(canonical), key), end

    return read_key


def _read_distinct(
    data: bytes,
    at: int,
    state: _State,
    read: _Reader[_K],
    write: _Writer,
    cost: int,
    empty: bool = False,
) -> tuple[list[_K], int]:
    keys, at = _read_list(data, at, state, _with_identity(read, write), cost, None, empty)
    return list(dict(keys).values()), at


def _read_pairs(
    data: bytes,
    at: int,
    state: _State,
    read_key: _Reader[_K],
    write_key: _Writer,
    read_value: _Reader[_T],
    cost: int,
    empty: bool = False,
) -> tuple[list[tuple[_K, _T]], int]:
    identify, keys = _with_identity(read_key, write_key), {}

    def read_identity(data: bytes, at: int, state: _State) -> tuple[bytes, int]:
        (identity, key), at = identify(data, at, state)
        keys[identity] = key
        return identity, at

    values, at = _read_dict(data, at, state, read_identity, read_value, cost, empty)
    return [(keys[identity], value) for identity, value in values.items()], at


def _write_entries(
    out: bytearray,
    entries: typing.Iterable[tuple[object, object]],
    state: _State,
    write_key: _Writer,
    write_value: _Writer | None,
    order: _Order,
) -> None:
    state.enter(0, None)
    keyed: list[tuple[bytes, int, object]] = []
    seen: dict[bytes, int] = {}
    for index, (key, value) in enumerate(entries):
        scratch = bytearray()
        try:
            write_key(scratch, key, state)
            identity = bytes(scratch)
            if seen.setdefault(identity, index) != index and order != "repeats":
                raise PacklineError("Invalid", f"the same bytes as key {seen[identity]}")
        except _WRITE_FAULTS as error:
            raise _locate_value(error, f"[{index}]" + (".key" if write_value else "")) from None
        keyed.append((identity, index, value))
    if order != "own":
        keyed.sort()
    _put_varint(out, len(keyed))
    first = len(out)
    for identity, index, value in keyed:
        out += identity
        if write_value:
            try:
                write_value(out, value, state)
            except _WRITE_FAULTS as error:
                raise _locate_value(error, f"[{index}].value") from None
    if len(out) == first:
        state.count_empty(len(keyed), None)
    state.levels += 1


def _entries_of_dict(value: object) -> typing.Iterable[tuple[object, object]]:
    if not isinstance(value, collections.abc.Mapping):
        raise _expected("a dict", value)
    return value.items()


def _entries_of_pairs(value: object) -> typing.Iterator[tuple[object, object]]:
    for index, pair in enumerate(_as_list(value)):
        try:
            key, item = _as_tuple(pair, 2)
        except PacklineError as error:
            raise _locate_value(error, f"[{index}]") from None
        yield key, item


def _entries_of_set(value: object) -> typing.Iterable[tuple[object, object]]:
    if not isinstance(value, collections.abc.Set):
        raise _expected("a set", value)
    return ((key, None) for key in value)


def _entries_of_list(value: object) -> typing.Iterable[tuple[object, object]]:
    return ((key, None) for key in _as_list(value))
