"""Reading a batch as a list of rows."""

from __future__ import annotations

import itertools
import typing

from .columns import _group_values, _Layout
from .errors import _READ_FAULTS, _locate, _truncated
from .integers import _read_varint
from .limits import _T, _exceeds, _Reader, _State
from .runs import _Parts

# The weight that each byte of a batch pays for.
_WEIGHT_PER_BYTE = 256


def _open_batch(parts: _Parts, state: _State, paid: int) -> tuple[int, typing.Iterator[bytes], int]:
    """Checks a batch's headers. Gives its row count, the rows' bytes, and the memory it charged."""
    head = parts.varint(64)
    if head == 2:
        return 1, iter([parts.data[parts.at : parts.end]]), 0
    if head == 0 and parts.at == parts.end:
        return 0, iter(()), 0
    if head % 2 == 0 or head >> 33:
        raise parts.fault("invalid head of a batch")
    count, layout = head // 2, _Layout(state)
    columns = layout.elements(parts, count, 1)
    # The empty elements are counted as they are read.
    state.count_empty(max(layout.weight - paid * _WEIGHT_PER_BYTE, 0), parts.owner)
    if layout.empty_elements > state.empty:
        raise _exceeds("the number of elements without bytes", "max_empty_elements", parts.owner)
    state.charge(layout.memory, parts.owner)
    return count, itertools.islice(_group_values(columns), count), layout.memory


def _read_batch(
    data: bytes, at: int, state: _State, read: _Reader[_T], cost: int
) -> tuple[list[_T], int]:
    size, first = _read_varint(data, at, 64)
    if first + size > len(data):
        raise _truncated(at)
    paid = size if size <= state.room else 0
    outer_room, state.room = state.room - paid, paid
    count, rows, scratch = _open_batch(_Parts(data, first, first + size, first), state, paid)
    state.enter(count * cost, first)
    values: list[_T] = []
    for row in rows:
        try:
            state.charge(len(row), 0)
            value, end = read(row, 0, state)
            if end != len(row):
                raise _truncated(0)
            if not end:
                state.count_empty(1, 0)
        except _READ_FAULTS as cause:
            # A rebuilt row has no place in the input, and more input cannot mend it.
            error = _locate(cause, 0, f"[{len(values)}]")
            error.offset = first
            if error.kind == "Truncated":
                error.kind = "Invalid"
                error.reason = "the batch's columns are fewer or more than the type's fields"
            raise error from None
        values.append(value)
    state.levels += 1
    state.memory += scratch
    state.room = outer_room
    return values, first + size
