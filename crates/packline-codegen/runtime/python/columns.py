"""Rebuilding the bytes of a batch's rows from its columns, which needs no type.

Parsing reads only the headers, so that the limits are checked before any work that grows with the
rows. Each column then becomes an iterator of its values' bytes.
"""

from __future__ import annotations

import collections
import dataclasses
import itertools
import typing

from .integers import _put_varint
from .limits import _State
from .runs import _BLOCK, _DELTAS, _Parts, _Run, _sum_deltas

_Values: typing.TypeAlias = typing.Iterator[bytes]

_SHORT_VARINTS = [bytes([number]) for number in range(128)]

_DEEPEST_GROUP = 128

# What `bytes.join` needs for each of the pieces that it is given.
_JOIN_COST = 128


def _varint(number: int) -> bytes:
    if number < 128:
        return _SHORT_VARINTS[number]
    out = bytearray()
    _put_varint(out, number)
    return bytes(out)


def _with_length(body: bytes) -> bytes:
    return _varint(len(body)) + body


@dataclasses.dataclass(slots=True)
class _Column:
    values: typing.Callable[[], _Values]
    # For a column of fixed numbers: all its values in one piece, and the bytes of each.
    packed: tuple[typing.Callable[[], bytes], int] | None = None
    # Whether it is an array of values without bytes.
    is_empty: bool = False


def _group_values(columns: list[_Column]) -> _Values:
    """The values of a group. One without columns has any number of them."""
    if not columns:
        return itertools.repeat(b"")
    if len(columns) == 1:
        return columns[0].values()
    return map(b"".join, zip(*[column.values() for column in columns], strict=False))


def _slices(data: bytes, sizes: typing.Iterable[int]) -> _Values:
    ends = itertools.pairwise(itertools.accumulate(sizes, initial=0))
    return (data[first:end] for first, end in ends)


def _checked_counts(parts: _Parts, run: _Run, totals: _Run) -> typing.Sequence[int]:
    counts = run.unpack()
    sums = (sum(counts[first : first + _BLOCK]) for first in range(0, run.count, _BLOCK))
    if list(itertools.accumulate(sums)) != list(totals.unpack()):
        raise parts.fault("a column's counts do not add up to its totals")
    return counts


class _Layout:
    """Parses the columns of one batch, and adds up what they stand for."""

    def __init__(self, state: _State) -> None:
        self.state = state
        self.weight = 0
        self.empty_elements = 0
        # What the columns take once they are unpacked.
        self.memory = 0

    def elements(self, parts: _Parts, count: int, depth: int) -> list[_Column]:
        """The group of the batch itself, of a sequence or of an array."""
        columns = self.group(parts, count, depth)
        if all(column.is_empty for column in columns):
            self.empty_elements += count
        return columns

    def group(self, parts: _Parts, count: int, depth: int) -> list[_Column]:
        if depth > _DEEPEST_GROUP:
            raise parts.fault("columns lie more than 128 deep")
        columns = []
        rest = _Parts(parts.data, parts.at, parts.end, parts.at)
        parts.at = parts.end
        while rest.at < rest.end:
            rest.owner = rest.at
            kind, body = rest.take(1)[0], rest.sized()
            if kind:
                self.memory += 1024
                self.state.expect(self.memory, body.owner)
                columns.append(self.column(kind, body, count, depth + 1))
                if body.at != body.end or not count:
                    raise body.fault()
        return columns

    def column(self, kind: int, parts: _Parts, count: int, depth: int) -> _Column:
        if kind >> 4 in (1, 2, 3) and kind & 15 < 4:
            return self.numbers(kind >> 4, parts, count, 1 << (kind & 3))
        if kind == 1:
            return _Column(self.pieces(parts, count))
        if kind == 2:
            return self.sequence(parts, count, depth)
        if kind == 3:
            return self.dictionary(parts, count)
        if kind == 4:
            return self.array(parts, count, depth)
        if kind == 5:
            return self.versioned(parts, count, depth)
        if kind in (6, 7):
            return self.enum(parts, count, depth, is_open=kind == 7)
        raise parts.fault(f"unknown encoding {kind:#04x} of a column")

    def run(self, parts: _Parts, count: int, width: int = 4) -> _Run:
        self.weight += count
        self.memory += 2 * count * width
        return parts.run(count, width)

    def per_block(self, parts: _Parts, count: int, width: int = 4) -> _Run:
        return self.run(parts, (count + _BLOCK - 1) // _BLOCK, width)

    def numbers(self, form: int, parts: _Parts, count: int, width: int) -> _Column:
        restarts = None
        if parts.at < parts.end and parts.data[parts.at] == _DELTAS:
            parts.take(1)
            restarts = self.per_block(parts, count, width)
        run = self.run(parts, count, width)

        def unpack() -> typing.Iterable[int]:
            return _sum_deltas(restarts, run) if restarts else run.unpack()

        def packed() -> bytes:
            if run.raw is not None and not restarts:
                return bytes(run.raw)
            if width == 1:
                return bytes(unpack())
            out = bytearray()
            for number in unpack():
                out += number.to_bytes(width, "little")
            return bytes(out)

        def zigzag() -> _Values:
            sign, mask = 8 * width - 1, 256**width - 1
            return (_varint((number << 1 ^ -(number >> sign)) & mask) for number in unpack())

        if form == 1:
            sizes = itertools.repeat(width, count)
            return _Column(lambda: _slices(packed(), sizes), (packed, width))
        return _Column(zigzag if form == 3 else lambda: map(_varint, unpack()))

    def pieces(self, parts: _Parts, count: int) -> typing.Callable[[], _Values]:
        """Counts, and then as many bytes as their total."""
        counts, totals = self.run(parts, count), self.per_block(parts, count)
        data = parts.take(totals.last())
        return lambda: _slices(bytes(data), _checked_counts(parts, counts, totals))

    def joined(
        self, columns: list[_Column], counts: typing.Iterable[int], most: int, at: int
    ) -> _Values:
        """For each count, that many values of a group in one piece. None is above `most`."""
        if all(column.is_empty for column in columns):
            return (b"" for _ in counts)
        if len(columns) == 1 and columns[0].packed:
            packed, width = columns[0].packed
            return _slices(packed(), (count * width for count in counts))
        self.state.expect(most * _JOIN_COST, at)
        values = _group_values(columns)
        return (b"".join(itertools.islice(values, count)) for count in counts)

    def sequence(self, parts: _Parts, count: int, depth: int) -> _Column:
        run, totals = self.run(parts, count), self.per_block(parts, count)
        columns = self.elements(parts, totals.last(), depth)

        def values() -> _Values:
            counts = _checked_counts(parts, run, totals)
            bodies = self.joined(columns, counts, max(counts), parts.owner)
            return map(bytes.__add__, map(_varint, counts), bodies)

        return _Column(values)

    def dictionary(self, parts: _Parts, count: int) -> _Column:
        word_count, expanded = parts.varint(32), parts.varint(64)
        if not word_count:
            raise parts.fault()
        self.weight += expanded
        self.memory += 64 * word_count
        run, pieces = self.run(parts, count), self.pieces(parts, word_count)

        def values() -> _Values:
            codes, words = run.unpack(), list(pieces())
            if max(codes) >= word_count:
                raise parts.fault(f"code {max(codes)} is not in a dictionary of {word_count}")
            size = sum(map(len, map(words.__getitem__, codes)))
            if size > expanded:
                raise parts.fault("a dictionary's strings are longer than it declares")
            self.state.expect(size, parts.owner)
            return map(list(map(_with_length, words)).__getitem__, codes)

        return _Column(values)

    def array(self, parts: _Parts, count: int, depth: int) -> _Column:
        self.weight += count
        size = parts.varint(32)
        if count * size >> 32:
            raise parts.fault()
        columns = self.elements(parts, count * size, depth)
        return _Column(
            lambda: self.joined(columns, itertools.repeat(size, count), size, parts.owner),
            is_empty=all(column.is_empty for column in columns),
        )

    def versioned(self, parts: _Parts, count: int, depth: int) -> _Column:
        self.weight += count
        version, columns = _varint(parts.varint(32)), self.group(parts, count, depth)
        return _Column(lambda: map(version.__add__, map(_with_length, _group_values(columns))))

    def enum(self, parts: _Parts, count: int, depth: int, is_open: bool) -> _Column:
        run = self.run(parts, count)
        variants: dict[int, tuple[_Run, list[_Column]]] = {}
        last = -1
        while parts.at < parts.end:
            tag, totals = parts.varint(32), self.per_block(parts, count)
            if tag <= last:
                raise parts.fault()
            self.memory += 1024
            self.state.expect(self.memory, parts.owner)
            last, variants[tag] = tag, (totals, self.group(parts.sized(), totals.last(), depth))

        def values() -> _Values:
            tags = run.unpack()
            wanted = [totals.unpack() for totals, _ in variants.values()]
            seen = dict.fromkeys(variants, 0)
            for block, first in enumerate(range(0, count, _BLOCK)):
                found = collections.Counter(tags[first : first + _BLOCK])
                for tag, totals in zip(variants, wanted, strict=True):
                    seen[tag] += found[tag]
                    if seen[tag] != totals[block]:
                        raise parts.fault("a column's tags do not add up to its totals")
            groups = {tag: _group_values(columns) for tag, (_, columns) in variants.items()}
            bodies: _Values = (next(groups[tag]) if tag in groups else b"" for tag in tags)
            if is_open:
                bodies = map(_with_length, bodies)
            return map(bytes.__add__, map(_varint, tags), bodies)

        return _Column(values)
