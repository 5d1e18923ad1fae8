"""The numbers of a batch's columns, and the cursor that reads a column's parts."""

from __future__ import annotations

import array
import dataclasses
import functools
import itertools
import sys
import typing

from .errors import PacklineError
from .integers import _read_varint

# Totals and restarts come once for this many values.
_BLOCK = 256

_RAW_RUN = 0x10

_DELTAS = 0x20

# The type codes of `array` by width.
_ARRAY_CODES = {1: "B", 2: "H", 4: "I", 8: "Q"}


@functools.cache
def _bit_table(shift: int, mask: int) -> bytes:
    """For `bytes.translate`: shifts each byte right, or left if `shift` is negative, and masks."""
    return bytes((byte << 8 >> shift + 8) & mask for byte in range(256))


def _unpack_plane(plane: bytes, bits: int, count: int) -> bytes | bytearray:
    """One byte for each entry. Every eighth entry is at the same bit of its byte."""
    if bits == 8:
        return plane
    groups, mask = (count + 7) // 8, (1 << bits) - 1
    plane = plane.ljust(groups * bits, b"\0")
    entries = bytearray(groups * 8)
    for place in range(min(count, 8)):
        byte, shift = divmod(place * bits, 8)
        part = plane[byte::bits].translate(_bit_table(shift, mask))
        if shift + bits > 8:
            rest = plane[byte + 1 :: bits].translate(_bit_table(shift - 8, mask))
            joined = int.from_bytes(part, "little") | int.from_bytes(rest, "little")
            part = joined.to_bytes(groups, "little")
        entries[place::8] = part
    return entries[:count]


@dataclasses.dataclass(slots=True)
class _Run:
    """`count` numbers of `width` bytes, still packed."""

    count: int
    width: int
    base: int
    # The bit width and the bytes of each plane.
    planes: list[tuple[int, memoryview]]
    raw: memoryview | None

    def last(self) -> int:
        index = self.count - 1
        if index < 0:
            return 0
        if self.raw is not None:
            return int.from_bytes(self.raw[index * self.width :], "little")
        number = self.base
        for place, (bits, plane) in enumerate(self.planes):
            byte, shift = divmod(index * bits, 8)
            entry = int.from_bytes(plane[byte : byte + 2], "little") >> shift
            number += (entry & (1 << bits) - 1) << 8 * place
        return number % (1 << 8 * self.width)

    def unpack(self) -> typing.Sequence[int]:
        numbers = array.array(_ARRAY_CODES[self.width])
        if self.raw is not None:
            numbers.frombytes(self.raw)
        else:
            joined = bytearray(self.count * self.width)
            for place, (bits, plane) in enumerate(self.planes):
                if bits:
                    joined[place :: self.width] = _unpack_plane(bytes(plane), bits, self.count)
            numbers.frombytes(joined)
        if sys.byteorder == "big":
            numbers.byteswap()
        if not self.base:
            return numbers
        base, mask = self.base, 256**self.width - 1
        return array.array(numbers.typecode, (base + number & mask for number in numbers))


def _sum_deltas(restarts: _Run, run: _Run) -> typing.Iterator[int]:
    steps, mask = run.unpack(), 256**run.width - 1
    for first, restart in zip(range(0, run.count, _BLOCK), restarts.unpack(), strict=True):
        for number in itertools.accumulate(steps[first + 1 : first + _BLOCK], initial=restart):
            yield number & mask


class _Parts:
    """Reads the parts of a batch from `at` to `end`. A fault is reported at `owner`."""

    __slots__ = ("at", "data", "end", "owner")

    def __init__(self, data: bytes, at: int, end: int, owner: int) -> None:
        self.data, self.at, self.end, self.owner = data, at, end, owner

    def fault(self, reason: str = "the parts of a column do not fit its length") -> PacklineError:
        return PacklineError("Invalid", reason, self.owner)

    def take(self, size: int) -> memoryview:
        self.at += size
        if self.at > self.end:
            raise self.fault()
        return memoryview(self.data)[self.at - size : self.at]

    def varint(self, bits: int) -> int:
        try:
            value, self.at = _read_varint(self.data, self.at, bits)
        except PacklineError:
            raise self.fault() from None
        if self.at > self.end:
            raise self.fault()
        return value

    def sized(self) -> _Parts:
        """A length, and that many bytes."""
        size = len(self.take(self.varint(64)))
        return _Parts(self.data, self.at - size, self.at, self.owner)

    def run(self, count: int, width: int) -> _Run:
        head = self.take(1)[0]
        if head == _RAW_RUN:
            return _Run(count, width, 0, [], self.take(count * width))
        base = self.varint(64)
        widths = self.take(head)
        if head > width or base >> 8 * width or max(widths, default=0) > 8:
            raise self.fault()
        planes = [(bits, self.take((count * bits + 7) // 8)) for bits in widths]
        return _Run(count, width, base, planes, None)
