"""From a batch to the bytes of its rows, as columns.md says. It needs no schema."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, pairwise

from . import transforms
from .wire import Cursor, require, varint, with_length

PADDING, ROWS, SEQUENCE, DICTIONARY, ARRAY, VERSIONED, ENUM, OPEN_ENUM = range(8)
FIXED, UNSIGNED, SIGNED = 0x10, 0x20, 0x30
RAW, DELTAS = 0x10, 0x20
BLOCK = 256
MAX_DEPTH = 128
WEIGHT_PER_BYTE = 256


def blocks(count: int) -> int:
    return -(-count // BLOCK)


def totals_of(counts: list[int]) -> list[int]:
    return list(accumulate(sum(counts[at : at + BLOCK]) for at in range(0, len(counts), BLOCK)))


def ranges(counts: list[int]) -> list[slice]:
    return [slice(*ends) for ends in pairwise(accumulate(counts, initial=0))]


def finish(body: Cursor) -> None:
    require(not body.left(), "invalid", "the parts do not fill their body")


@dataclass
class Budget:
    """What is left of a payload's limits."""

    empty_elements: int
    # The length that batches may still have in all, and get their allowance. Outside a batch: any.
    room: float = math.inf

    def count_empty(self, count: int) -> None:
        self.empty_elements -= count
        require(self.empty_elements >= 0, "limit", "too many empty elements")


@dataclass
class Reader:
    budget: Budget
    # The weight that is still free.
    allowance: int
    # Whether the group that ended last was empty.
    was_empty: bool = False

    def weigh(self, weight: int) -> None:
        self.budget.count_empty(max(weight - self.allowance, 0))
        self.allowance = max(self.allowance - weight, 0)

    def rows(self, batch: Cursor) -> list[bytes]:
        """`batch` holds the head and the body."""
        count, has_columns = divmod(batch.varint(64), 2)
        require(count < (2**32 if has_columns else 2), "invalid", "an invalid head")
        if has_columns:
            return self.group(batch, count, 1, are_elements=True)
        rows = [batch.take(batch.left()) for _ in range(count)]
        finish(batch)
        return rows

    def group(self, data: Cursor, count: int, depth: int, are_elements: bool) -> list[bytes]:
        require(depth <= MAX_DEPTH, "invalid", "groups lie too deep")
        columns, is_empty = [], True
        while data.left():
            [kind], body = data.take(1), data.body()
            if kind != PADDING:
                require(count, "invalid", "a column in a group of no values")
                columns.append(self.column(kind, body, count, depth))
                finish(body)
                is_empty = is_empty and kind == ARRAY and self.was_empty
        self.was_empty = is_empty
        if is_empty:
            self.budget.count_empty(count if are_elements else 0)
            return [b""] * count
        return [b"".join(parts) for parts in zip(*columns, strict=True)]

    def column(self, kind: int, body: Cursor, count: int, depth: int) -> list[bytes]:
        if kind == ROWS:
            return self.pieces(body, count)
        if kind == SEQUENCE:
            counts = self.counts(body, count)
            items = self.group(body, sum(counts), depth + 1, are_elements=True)
            return [varint(len(items[it])) + b"".join(items[it]) for it in ranges(counts)]
        if kind == DICTIONARY:
            return self.dictionary(body, count)
        if kind == ARRAY:
            self.weigh(count)
            length = body.varint(32)
            require(count * length < 2**32, "invalid", "2^32 values or more")
            items = self.group(body, count * length, depth + 1, are_elements=True)
            return [b"".join(items[it]) for it in ranges([length] * count)]
        if kind == VERSIONED:
            self.weigh(count)
            version = varint(body.varint(32))
            values = self.group(body, count, depth + 1, are_elements=False)
            return [version + with_length(value) for value in values]
        if kind in (ENUM, OPEN_ENUM):
            return self.enum(body, count, depth, is_open=kind == OPEN_ENUM)
        form, width = kind & ~3, 1 << (kind & 3)
        require(form in (FIXED, UNSIGNED, SIGNED), "invalid", f"an unknown kind {kind:#x}")
        numbers = self.numbers(body, count, width)
        if form == FIXED:
            return [number.to_bytes(width, "little") for number in numbers]
        if form == SIGNED:
            half = 1 << 8 * width - 1
            numbers = [2 * it if it < half else 2 * (2 * half - it) - 1 for it in numbers]
        return [varint(number) for number in numbers]

    def run(self, body: Cursor, count: int, width: int) -> list[int]:
        self.weigh(count)
        [planes] = body.take(1)
        if planes == RAW:
            return [int.from_bytes(body.take(width), "little") for _ in range(count)]
        require(planes <= width, "invalid", f"a run that starts with {planes:#x}")
        base = body.varint(64)
        require(base < 256**width, "invalid", "a base beyond its width")
        numbers = [base] * count
        for plane, bits in enumerate(body.take(planes)):
            require(bits <= 8, "invalid", "a plane of more than 8 bits")
            data = body.take(-(-count * bits // 8))
            for index in range(count):
                at, shift = divmod(index * bits, 8)
                entry = int.from_bytes(data[at : at + 2], "little") >> shift & (1 << bits) - 1
                numbers[index] += entry << 8 * plane
        return [number % 256**width for number in numbers]

    def numbers(self, body: Cursor, count: int, width: int) -> list[int]:
        if not transforms.is_transform(body):
            return self.plain(body, count, width)
        self.weigh(count)
        # The runs inside a transform weigh nothing.
        return transforms.body(body, count, width, Reader(self.budget, 2**64).plain)

    def plain(self, body: Cursor, count: int, width: int) -> list[int]:
        if body.data[body.at : body.at + 1] != bytes([DELTAS]):
            return self.run(body, count, width)
        body.take(1)
        restarts = self.run(body, blocks(count), width)
        numbers: list[int] = []
        for index, step in enumerate(self.run(body, count, width)):
            block, within = divmod(index, BLOCK)
            numbers.append((numbers[-1] + step) % 256**width if within else restarts[block])
        return numbers

    def counts(self, body: Cursor, count: int) -> list[int]:
        counts = self.run(body, count, 4)
        require(self.run(body, blocks(count), 4) == totals_of(counts), "invalid", "a wrong total")
        return counts

    def pieces(self, body: Cursor, count: int) -> list[bytes]:
        """Counts, and then their total in bytes."""
        return [body.take(length) for length in self.counts(body, count)]

    def dictionary(self, body: Cursor, count: int) -> list[bytes]:
        word_count, expanded = body.varint(32), body.varint(64)
        self.weigh(expanded)
        codes = self.run(body, count, 4)
        require(max(codes) < word_count, "invalid", "a code without a word")
        words = self.pieces(body, word_count)
        total = sum(len(words[code]) for code in codes)
        require(total <= expanded, "invalid", "the words exceed the expanded length")
        return [with_length(words[code]) for code in codes]

    def enum(self, body: Cursor, count: int, depth: int, is_open: bool) -> list[bytes]:
        tags = self.run(body, count, 4)
        variants: dict[int, list[bytes]] = {}
        while body.left():
            tag = body.varint(32)
            require(all(earlier < tag for earlier in variants), "invalid", "tags out of order")
            totals = self.run(body, blocks(count), 4)
            require(totals == totals_of([it == tag for it in tags]), "invalid", "a wrong total")
            variants[tag] = self.group(body.body(), totals[-1], depth + 1, are_elements=False)
        seen: Counter[int] = Counter()
        values = []
        for tag in tags:
            value = variants[tag][seen[tag]] if tag in variants else b""
            seen[tag] += 1
            values.append(varint(tag) + (with_length(value) if is_open else value))
        return values
