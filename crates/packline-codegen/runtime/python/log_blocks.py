"""Finding the intact blocks of a log file, and the damage between them."""

from __future__ import annotations

import contextlib
import dataclasses
import struct
import typing
import zlib

from .errors import PacklineError
from .frames import _LONGEST_HEADER, _crc
from .integers import _read_varint

_LOG_MAGIC = b"\x89PKLOG\r\n"

_LOG_HEADER_SIZE = 29

_MARKER_SIZE = 16

_GAP_BLOCK = 0

_SCHEMA_BLOCK = 1

_ROWS_BLOCK = 2

_BATCH_BLOCK = 3

# The trailer, and the frame's CRC after it.
_FOOT_SIZE = 24

# The marker, two bytes, seven varints of 64 bits, one of 32, and the CRC.
_LONGEST_HEAD = 97


@dataclasses.dataclass(slots=True)
class _Head:
    # Where the body starts.
    body: int
    kind: int
    compression: int
    offset: int
    first: int
    count: int
    schema: int
    unsynced_len: int
    unsynced_count: int
    plain_len: int
    mask: int


@dataclasses.dataclass(slots=True)
class _Block:
    """An intact block. Its frame lies from `start` to `end`."""

    start: int
    end: int
    head: _Head

    @property
    def body_end(self) -> int:
        return self.end - _FOOT_SIZE

    @property
    def is_schema(self) -> bool:
        return self.head.kind == _SCHEMA_BLOCK and not self.head.count

    @property
    def records(self) -> range:
        return range(self.head.first, self.head.first + self.head.count)


@dataclasses.dataclass(slots=True)
class _Damage:
    start: int
    end: int
    records: range
    # Whether it may hide more records than those.
    is_open_ended: bool = False


class _LogFile:
    """A log, as far as it went when this was made. It holds no more than a piece in memory."""

    def __init__(self, file: typing.BinaryIO) -> None:
        self.file, self.size = file, file.seek(0, 2)
        header = self.read(0, _LOG_HEADER_SIZE)
        self.marker, self.start = header[9:25], 0
        has_magic = _LOG_MAGIC.startswith(header[:8])
        if has_magic and len(header) < _LOG_HEADER_SIZE:
            self.size = 0
        elif has_magic and header[25:] == _crc(header[:25]):
            if header[8] != 1:
                reason = f"the log has format {header[8]}; generate this module again"
                raise PacklineError("Unsupported", reason + " with a later packline", 8)
            self.start = _LOG_HEADER_SIZE
        elif not self.recover_marker():
            if not has_magic:
                raise PacklineError("Invalid", "the file is no packline log", 0)
            self.marker = header[9:25]

    def read(self, at: int, end: int) -> bytes:
        self.file.seek(at)
        return self.file.read(max(min(end, self.size) - at, 0))

    def pieces(self, at: int, end: int) -> typing.Iterator[tuple[int, bytes]]:
        """Each with its offset. They start small, since most searches end early."""
        size = 1 << 10
        while piece := self.read(at, min(at + size, end)):
            yield at, piece
            at, size = at + len(piece), min(2 * size, 1 << 20)

    def markers(self, at: int, end: int) -> typing.Iterator[int]:
        """Where the marker occurs between the two offsets."""
        window = b""
        for offset, piece in self.pieces(at, end):
            window = window[1 - _MARKER_SIZE :] + piece
            found = window.find(self.marker)
            while found >= 0:
                yield offset + len(piece) - len(window) + found
                found = window.find(self.marker, found + 1)

    def frames(self, payload: int, earliest: int) -> typing.Iterator[tuple[int, int]]:
        """The start and the end of each frame whose valid header ends at `payload`."""
        before = self.read(max(payload - _LONGEST_HEADER, earliest), payload)
        for skipped in range(len(before) - 4):
            length = before[skipped:-4]
            if _crc(length) == before[-4:]:
                with contextlib.suppress(PacklineError):
                    size, length_end = _read_varint(length, 0, 64)
                    if length_end == len(length):
                        yield payload - 4 - length_end, payload + size + 4

    def head(self, payload: int, end: int) -> _Head | None:
        """The head after the marker at `payload`, if it is valid and lies before `end`."""
        data = self.read(payload, min(payload + _LONGEST_HEAD, end))
        at, numbers = _MARKER_SIZE + 2, []
        try:
            for bits in (64, 64, 64, 64, 64, 64, 64, 32):
                number, at = _read_varint(data, at, bits)
                numbers.append(number)
        except PacklineError:
            return None
        head = _Head(payload + at + 4, data[_MARKER_SIZE], data[_MARKER_SIZE + 1], *numbers)
        if data[at : at + 4] != _crc(data[:at]) or (head.first + head.count) >> 64:
            return None
        is_valid = head.unsynced_len <= head.offset and head.unsynced_count <= head.first
        return head if is_valid else None

    def trailer(self, end: int) -> range | None:
        """The numbers in the trailer of a frame that ends at `end`, if it is valid."""
        data = self.read(end - _FOOT_SIZE, end - 4)
        if data[16:] != _crc(self.marker + data[:16]):
            return None
        first, count = struct.unpack_from("<QQ", data)
        return None if (first + count) >> 64 else range(first, first + count)

    def block(self, start: int, payload: int, end: int) -> _Block | None:
        """The block of a frame with a valid header and the marker, if it is intact."""
        head = self.head(payload, end - _FOOT_SIZE) if end <= self.size else None
        if head is None:
            return None
        block, trailer = _Block(start, end, head), self.trailer(end)
        # Empty ranges are equal wherever they start.
        if trailer != block.records or trailer.start != head.first:
            return None
        # This comes before the CRC, so that false heads cannot have one stretch read many times.
        if any(self.markers(head.body, block.body_end)):
            return None
        crc = zlib.crc32(self.read(start, payload - 4))
        for _, piece in self.pieces(payload, end - 4):
            crc = zlib.crc32(piece, crc)
        return block if self.read(end - 4, end) == crc.to_bytes(4, "little") else None

    def find_block(self, at: int, before: int, lowest: int = 0) -> _Block | None:
        """The first intact block that starts in `at..before` and at a number from `lowest` on."""
        for payload in self.markers(at, before + _LONGEST_HEADER + _MARKER_SIZE):
            for start, end in self.frames(payload, at):
                block = self.block(start, payload, end) if start < before else None
                if block and block.head.first >= lowest:
                    return block
        return None

    def bisect(self, is_early: typing.Callable[[_Head], bool]) -> _Block | None:
        """The last intact block that is early, where all early ones come first."""
        found, low, high = None, self.start, self.size
        while low < high:
            middle = (low + high) // 2
            block = self.find_block(middle, high)
            if block and is_early(block.head):
                found, low = block, block.end
            else:
                high = middle
        return found

    def scan(self, at: int, number: int) -> typing.Iterator[_Block | _Damage]:
        """All from `at` on, where `number` is the next record's. A torn tail is left out."""
        while block := self.find_block(at, self.size, number):
            if block.start > at or block.head.first > number:
                yield _Damage(at, block.start, range(number, block.head.first))
            yield block
            at, number = block.end, block.records.stop
        end = self.torn_tail(at)
        if end > at:
            yield self.last_damage(at, end, number)

    def torn_tail(self, at: int) -> int:
        """Where the block starts that is still being written, or else the end of the file."""
        rest = self.read(at, at + _LONGEST_HEADER + _MARKER_SIZE)
        try:
            size, length_end = _read_varint(rest, 0, 64)
            start = rest[:length_end] + _crc(rest[:length_end]) + self.marker
            is_whole_rest = start.startswith(rest) and length_end + size + 8 > len(rest)
        except PacklineError as error:
            is_whole_rest = error.kind == "Truncated"
        if is_whole_rest and at + len(rest) == self.size:
            return at
        last = max(self.markers(at, self.size), default=at)
        return next((start for start, end in self.frames(last, at) if end > self.size), self.size)

    def last_damage(self, at: int, end: int, number: int) -> _Damage:
        """Damage that no intact block follows. Only what is left of it tells what it has lost."""
        trailer = self.trailer(end) if end - at >= _FOOT_SIZE else None
        highest, last_end = 0 if trailer is None else trailer.stop, None
        for payload in self.markers(at, end):
            if head := self.head(payload, end):
                highest = max(highest, head.first + head.count)
                ends = (frame_end for _, frame_end in self.frames(payload, at))
                last_end = next((it for it in ends if it - head.body >= _FOOT_SIZE), last_end)
        is_open_ended = trailer is None and last_end != end
        return _Damage(at, end, range(number, max(highest, number)), is_open_ended)

    def recover_marker(self) -> bool:
        """Takes the marker from the first block that is intact and starts at its own `offset`."""
        # Passing over each damaged frame keeps the search linear.
        earliest = 0
        for start in self.possible_starts():
            data = self.read(start, start + _LONGEST_HEADER + _MARKER_SIZE)
            try:
                size, length_end = _read_varint(data, 0, 64)
            except PacklineError:
                continue
            payload, crc = start + length_end + 4, data[length_end : length_end + 4]
            head = self.head(payload, self.size) if crc == _crc(data[:length_end]) else None
            if head and head.offset == start >= earliest:
                self.marker, earliest = data[length_end + 4 :][:_MARKER_SIZE], payload + size + 4
                if self.block(start, payload, earliest):
                    return True
        return False

    def possible_starts(self) -> typing.Iterator[int]:
        """The offsets that are followed by their own varint, at the distance of a head's `offset`.

        Trying all of a large file that is no log would take too long. Within a window of 2^14
        offsets, the third byte of that varint is the same, and so can be searched for.
        """
        window, low_bits = 1 << 14, bytes(range(128)) * 2
        yield from range(min(window, self.size))
        for base in range(window, self.size, window):
            data = self.read(base, base + window + _LONGEST_HEAD).translate(low_bits)
            found = data.find(base >> 14 & 127, 2)
            while found >= 0:
                start = data[found - 2] | data[found - 1] << 7
                if _MARKER_SIZE < found - start <= _LONGEST_HEADER + _MARKER_SIZE + 4:
                    yield base + start
                found = data.find(base >> 14 & 127, found + 1)
