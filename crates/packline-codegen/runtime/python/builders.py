"""Writing a batch: each row is encoded as usual, and its bytes are cut into columns."""

from __future__ import annotations

import collections
import typing

from .batches import _WEIGHT_PER_BYTE
from .columns import _Layout, _varint
from .errors import PacklineError
from .integers import _put_varint, _read_varint
from .limits import _Reader, _State, _unlimited, _Writer
from .lists import _as_list, _write_elements
from .packing import _Packing, _put_numbers, _put_run, _put_totals
from .runs import _BLOCK, _RAW_RUN, _Parts
from .text import _put_counted, _read_counted

# Rust gives anything longer a length of five bytes, so that it need not move it.
_LONGEST_MOVED = 16 << 10


def _put_sized(out: bytearray, body: bytearray) -> None:
    length = _varint(len(body))
    if len(body) > _LONGEST_MOVED and len(length) < 5:
        length = bytes(byte | 128 for byte in length.ljust(4, b"\0")) + b"\0"
    out += length
    out += body


def _put_counts(out: bytearray, counts: list[int]) -> None:
    if sum(counts) >= 2**32 - 1:
        reason = "a column would have 2^32 values or bytes, or more; use several batches"
        raise PacklineError("Unsupported", reason)
    _put_run(out, counts)
    _put_totals(out, (sum(counts[at : at + _BLOCK]) for at in range(0, len(counts), _BLOCK)))


def _put_pieces(out: bytearray, pieces: list[bytes]) -> None:
    _put_counts(out, list(map(len, pieces)))
    out += b"".join(pieces)


def _put_raw_bytes(out: bytearray, data: bytes | bytearray) -> None:
    if data:
        out.append(0x10)
        _put_sized(out, bytearray([_RAW_RUN]) + data)


class _Builder(typing.Protocol):
    """One column that is being gathered."""

    def take(self, data: bytes, at: int) -> int:
        """Adds the value at `at` in a row's bytes, and gives its end."""

    def put(self, out: bytearray) -> int:
        """Writes the column's body, and gives its kind."""


def _put_group(out: bytearray, columns: typing.Sequence[_Builder]) -> None:
    for column in columns:
        body = bytearray()
        out.append(column.put(body))
        _put_sized(out, body)


class _NumberColumn:
    def __init__(self, kind: int, packing: _Packing) -> None:
        self.kind, self.packing, self.width = kind, packing, 1 << (kind & 3)
        self.numbers: list[int] = []

    def take(self, data: bytes, at: int) -> int:
        if self.kind < 0x20:
            end = at + self.width
            number = int.from_bytes(data[at:end], "little")
        else:
            number, end = (data[at], at + 1) if data[at] < 128 else _read_varint(data, at, 64)
            if self.kind >= 0x30:
                number = (number >> 1 ^ -(number & 1)) & 256**self.width - 1
        self.numbers.append(number)
        return end

    def put(self, out: bytearray) -> int:
        _put_numbers(out, self.numbers, self.width, self.packing)
        return self.kind


class _RowColumn:
    """Whole values, whose end `read` finds."""

    def __init__(self, read: _Reader[object]) -> None:
        self.read, self.state = read, _unlimited()
        self.pieces: list[bytes] = []

    def take(self, data: bytes, at: int) -> int:
        end = self.read(data, at, self.state)[1]
        self.pieces.append(data[at:end])
        return end

    def put(self, out: bytearray) -> int:
        _put_pieces(out, self.pieces)
        return 1


def _read_wide_varint(data: bytes, at: int, state: _State) -> tuple[int, int]:
    return _read_varint(data, at, 128)


# After this many words, the repeats so far show roughly how many words a column has.
_TRIAL_WORDS = 1024


class _TextColumn:
    def __init__(self) -> None:
        self.strings: list[bytes] = []

    def take(self, data: bytes, at: int) -> int:
        text, end = _read_counted(data, at)
        self.strings.append(text)
        return end

    def dictionary(self, size: int) -> dict[bytes, int] | None:
        """The code of each word, if that makes the `size` bytes of the strings smaller."""
        most = min(len(self.strings) // 2, 0xFFFF)
        codes: dict[bytes, int] = {}
        for index, text in enumerate(self.strings):
            if text not in codes:
                repeats = index - len(codes)
                is_hopeless = len(codes) == _TRIAL_WORDS and repeats * 4 * most < _TRIAL_WORDS**2
                if len(codes) == most or is_hopeless:
                    return None
                codes[text] = len(codes)
        # Codes of up to a byte cost about as much as the lengths that they replace.
        wide_codes = len(self.strings) if len(codes) > 256 else 0
        return codes if sum(map(len, codes)) + len(codes) + 8 + wide_codes < size else None

    def put(self, out: bytearray) -> int:
        lengths = list(map(len, self.strings))
        codes = self.dictionary(sum(lengths))
        if codes is None:
            _put_counts(out, lengths)
            _put_raw_bytes(out, b"".join(self.strings))
            return 2
        out += _varint(len(codes)) + _varint(sum(lengths))
        _put_run(out, list(map(codes.__getitem__, self.strings)))
        _put_pieces(out, list(codes))
        return 3


class _SequenceColumn:
    """Sequences, or arrays of `size` elements."""

    def __init__(self, size: int | None, columns: list[_Builder]) -> None:
        self.size, self.columns = size, columns
        self.counts: list[int] = []
        only = columns[0] if len(columns) == 1 else None
        is_bytes = isinstance(only, _NumberColumn) and only.packing == "byte"
        self.raw = bytearray() if is_bytes else None

    def take(self, data: bytes, at: int) -> int:
        count, at = _read_varint(data, at, 64) if self.size is None else (self.size, at)
        self.counts.append(count)
        if self.raw is not None:
            self.raw += data[at : at + count]
            return at + count
        for _ in range(count):
            for column in self.columns:
                at = column.take(data, at)
        return at

    def put(self, out: bytearray) -> int:
        if self.size is None:
            _put_counts(out, self.counts)
        else:
            _put_varint(out, self.size)
        if self.raw is not None:
            _put_raw_bytes(out, self.raw)
        elif any(self.counts):
            _put_group(out, self.columns)
        return 2 if self.size is None else 4


class _VersionedColumn:
    def __init__(self, version: int, columns: list[_Builder]) -> None:
        self.version, self.columns = _varint(version), columns

    def take(self, data: bytes, at: int) -> int:
        at = _read_varint(data, at + len(self.version), 64)[1]
        for column in self.columns:
            at = column.take(data, at)
        return at

    def put(self, out: bytearray) -> int:
        out += self.version
        _put_group(out, self.columns)
        return 5


class _EnumColumn:
    def __init__(self, is_open: bool, variants: dict[int, list[_Builder]]) -> None:
        self.is_open, self.variants = is_open, variants
        self.tags: list[int] = []

    def take(self, data: bytes, at: int) -> int:
        tag, at = _read_varint(data, at, 32)
        self.tags.append(tag)
        if self.is_open:
            at = _read_varint(data, at, 64)[1]
        for column in self.variants.get(tag, ()):
            at = column.take(data, at)
        return at

    def put(self, out: bytearray) -> int:
        tags = self.tags
        _put_run(out, tags)
        blocks = [collections.Counter(tags[at : at + _BLOCK]) for at in range(0, len(tags), _BLOCK)]
        for tag in sorted(self.variants.keys() & tags):
            _put_varint(out, tag)
            _put_totals(out, [block[tag] for block in blocks])
            group = bytearray()
            _put_group(group, self.variants[tag])
            _put_sized(out, group)
        return 7 if self.is_open else 6


def _write_batch(
    out: bytearray, value: object, state: _State, write: _Writer, columns: list[_Builder]
) -> None:
    rows, written = _as_list(value), bytearray()
    state.enter(0, None)
    _write_elements(written, rows, state, write)
    state.levels += 1
    if not rows:
        return out.extend(b"\1\0")
    data, at = bytes(written), 0
    for _ in rows:
        for column in columns:
            at = column.take(data, at)
    batch = bytearray(_varint(2 * len(rows) + 1))
    first = len(batch)
    _put_group(batch, columns)
    if len(rows) == 1 and len(data) + 1 < len(batch) <= _LONGEST_MOVED:
        return _put_counted(out, b"\2" + data)
    # The reader's own parser says what the batch weighs, and padding pays for the excess.
    layout = _Layout(_unlimited())
    layout.elements(_Parts(bytes(batch), first, len(batch), 0), len(rows), 1)
    missing = -(-layout.weight // _WEIGHT_PER_BYTE) - len(batch)
    if missing > 0:
        batch.append(0)
        _put_counted(batch, bytes(missing))
    return _put_sized(out, batch)
