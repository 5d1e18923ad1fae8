"""Log files, as log-files.md says. It holds the whole file, tries every offset, and has no zstd."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle, takewhile

from . import columns
from .decoder import MAX_EMPTY_ELEMENTS, decode
from .frames import crc, read_frames, read_header
from .model import Json
from .parts import join_parts
from .schema import Schema, parse_schema
from .wire import Cursor, Error, require, with_length

MAGIC = b"\x89PKLOG\r\n"
HEADER_LEN = 29
GAP, SCHEMA, ROWS, BATCH, COLUMNS = range(5)
LIMIT = (16 << 20) + 10
# The trailer, and the frame's CRC.
FOOT_LEN = 24


@dataclass
class Head:
    body_start: int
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


@dataclass
class Frame:
    """A valid frame header. The frame may end after the file does."""

    start: int
    payload: int
    end: int


def frame_at(data: bytes, start: int) -> Frame | None:
    cursor = Cursor(data, canonical=False, at=start)
    try:
        length, _ = read_header(cursor, checked=True)
    except Error:
        return None
    return Frame(start, cursor.at, cursor.at + length + 4)


def frames_from(data: bytes, start: int) -> Iterator[Frame]:
    return filter(None, (frame_at(data, at) for at in range(start, len(data))))


def head_at(data: bytes, at: int, marker: bytes) -> Head | None:
    """The valid head, if the marker and one are at `at`."""
    cursor = Cursor(data, canonical=False, at=at)
    try:
        require(cursor.take(16) == marker, "invalid", "no marker")
        fields = [*cursor.take(2), *(cursor.varint(64) for _ in range(7)), cursor.varint(32)]
        require(crc(data[at : cursor.at]) == cursor.take(4), "checksum", "the head's CRC")
    except Error:
        return None
    head = Head(cursor.at, *fields)
    is_possible = head.unsynced_len <= head.offset and head.unsynced_count <= head.first
    return head if is_possible and head.first + head.count < 2**64 else None


def trailer_of(data: bytes, marker: bytes) -> tuple[int, int] | None:
    """The valid trailer that ends 4 bytes before `data` does."""
    numbers = data[-FOOT_LEN:-8]
    first, count = int.from_bytes(numbers[:8], "little"), int.from_bytes(numbers[8:], "little")
    is_valid = len(data) >= FOOT_LEN and crc(marker + numbers) == data[-8:-4]
    return (first, count) if is_valid and first + count < 2**64 else None


def is_intact_frame(data: bytes, frame: Frame) -> bool:
    covered = data[frame.start : frame.payload - 4] + data[frame.payload : frame.end - 4]
    return frame.end <= len(data) and crc(covered) == data[frame.end - 4 : frame.end]


def intact_head(data: bytes, frame: Frame, marker: bytes) -> Head | None:
    head = head_at(data, frame.payload, marker)
    if not head or not head.body_start + FOOT_LEN <= frame.end <= len(data):
        return None
    is_intact = (
        is_intact_frame(data, frame)
        and trailer_of(data[frame.start : frame.end], marker) == (head.first, head.count)
        and marker not in data[head.body_start : frame.end - FOOT_LEN]
    )
    return head if is_intact else None


def origins(data: bytes, position: int) -> dict[bytes, int]:
    """The origin of each marker's first block from `position` on. A file of frames has none."""
    found: dict[bytes, int] = {}
    claimed, ends_in_block = 0, False
    for frame in frames_from(data, position):
        marker = data[frame.payload : frame.payload + 16]
        if frame.start < position:
            continue
        if not is_intact_frame(data, frame):
            claimed = max(claimed, frame.end)
            continue
        position = frame.end
        if head := intact_head(data, frame, marker):
            found.setdefault(marker, frame.start - head.offset)
            ends_in_block = True
        elif frame.start == 0:
            return {}
        elif frame.end > claimed:
            ends_in_block = False
    return found if ends_in_block else {}


def has_intact_header(data: bytes) -> bool:
    return data.startswith(MAGIC) and crc(data[:25]) == data[25:HEADER_LEN]


def find_marker(data: bytes) -> tuple[bytes, int]:
    """The marker, and where reading starts."""
    if has_intact_header(data):
        require(data[8] == 1, "format", f"a log of format {data[8]}")
        return data[9:25], HEADER_LEN
    for frame in frames_from(data, 0):
        marker = data[frame.payload : frame.payload + 16]
        if (head := intact_head(data, frame, marker)) and head.offset == frame.start:
            return marker, 0
    if found := origins(data, 0):
        return min(found, key=found.__getitem__), 0
    require(data.startswith(MAGIC), "no_log", "no header, and no block")
    return data[9:25], 0


def torn_tail(rest: bytes, marker: bytes) -> int:
    """Where it starts in what follows the last block."""
    cursor = Cursor(rest, canonical=False)
    try:
        cursor.varint(64)
        if cursor.left() < 4 and crc(rest[: cursor.at]).startswith(rest[cursor.at :]):
            return 0
    except Error as error:
        if error.kind == "truncated":
            return 0
    for frame in frames_from(rest, 0):
        own = rest[frame.payload : frame.payload + 16]
        agrees = own == marker or (frame.start == 0 and marker.startswith(own))
        if frame.end > len(rest) and agrees and marker not in rest[frame.payload + 1 :]:
            return frame.start
    return len(rest)


def last_losses(damage: bytes, marker: bytes) -> tuple[int, bool]:
    """The highest number that damage at the end has taken, and whether it is open-ended."""
    heads = {at: head for at in range(len(damage)) if (head := head_at(damage, at, marker))}
    trailer = trailer_of(damage, marker)
    highest = max([sum(trailer or ()), *(head.first + head.count for head in heads.values())])
    ends = [
        frame.end
        for frame in frames_from(damage, 0)
        if frame.payload in heads and heads[frame.payload].body_start + FOOT_LEN <= frame.end
    ]
    return highest, trailer is None and ends[-1:] != [len(damage)]


def lz4_block(body: bytes, most: int) -> bytes:
    """Sequences of a token, literals and a match. The last has only literals."""
    cursor, out = Cursor(body, canonical=False), bytearray()

    def length(nibble: int) -> int:
        total, more = nibble, nibble == 15
        while more:
            [byte] = cursor.take(1)
            total, more = total + byte, byte == 255
        require(len(out) + total <= most, "invalid", "more than `plain_len` bytes")
        return total

    while True:
        [token] = cursor.take(1)
        out += cursor.take(length(token >> 4))
        if not cursor.left():
            return bytes(out)
        distance = int.from_bytes(cursor.take(2), "little")
        require(0 < distance <= len(out), "invalid", "a match before the start")
        for _ in range(length(token & 15) + 4):
            out.append(out[-distance])


def decompress(compression: int, body: bytes, length: int) -> bytes:
    contents = lz4_block(body, length) if compression else body
    require(len(contents) == length, "invalid", "a body of another length")
    return contents


def unpack(head: Head, body: bytes) -> bytes:
    require(max(len(body), head.plain_len) <= LIMIT, "limit", "a block over the limit")
    require(head.compression < 2, "invalid", "a compression that this reader lacks")
    body = bytes(a ^ b for a, b in zip(body, cycle(head.mask.to_bytes(4, "little"))))
    if head.kind == COLUMNS:
        return join_parts(body, head.plain_len, partial(decompress, head.compression))
    return decompress(head.compression, body, head.plain_len)


def records_of(head: Head, body: bytes) -> list[bytes]:
    require(head.kind in (ROWS, BATCH, COLUMNS), "invalid", "numbers in a block of another kind")
    contents = unpack(head, body)
    if head.kind == ROWS:
        records = list(read_frames(contents, checked=False))
    else:
        cursor = Cursor(contents, canonical=False)
        batch = cursor.body()
        columns.finish(cursor)
        allowance = columns.WEIGHT_PER_BYTE * batch.left()
        records = columns.Reader(columns.Budget(MAX_EMPTY_ELEMENTS), allowance).rows(batch)
        require(sum(len(with_length(it)) for it in records) <= LIMIT, "limit", "too many rows")
    require(len(records) == head.count, "invalid", "not `count` records")
    return records


@dataclass
class Log:
    """What a reader finds, in the form of the vectors."""

    entries: list[Json] = field(default_factory=list)
    torn: list[int] | None = None
    length: int = 0

    def add_damage(self, start: int, end: int, lost_end: int, is_open_ended: bool) -> None:
        lost = [self.length, max(self.length, lost_end)]
        if start < end or lost[0] < lost[1]:
            self.entries.append({"damage": [start, end], "lost": lost, "open_ended": is_open_ended})
        self.length = lost[1]

    def add_records(self, head: Head, body: bytes, schema: Schema | Error | None) -> None:
        try:
            if isinstance(schema, Error):
                raise schema
            records = records_of(head, body)
        except Error:
            return self.entries.append({"refused": [head.first, head.first + head.count]})
        for number, record in enumerate(records, head.first):
            try:
                shown = {"value": decode(schema, record)} if schema else {"bytes": record.hex(" ")}
                self.entries.append({"record": number} | shown)
            except Error:
                self.entries.append({"refused": [number, number + 1]})


def stored_schema(head: Head, body: bytes) -> Schema | Error | None:
    """The schema, why its records are refused, or None if it is unknown."""
    try:
        contents = unpack(head, body)
        return parse_schema(contents) if contents else None
    except Error as error:
        return error


def intact_blocks(data: bytes, marker: bytes) -> list[tuple[Frame, Head]]:
    heads = ((frame, intact_head(data, frame, marker)) for frame in frames_from(data, 0))
    return [(frame, head) for frame, head in heads if head]


def later_schema(data: bytes, blocks: list[tuple[Frame, Head]]) -> Schema | Error | None:
    """The next copy of the schema that the first of `blocks` has."""
    wanted = blocks[0][1].schema
    for frame, head in takewhile(lambda block: 0 < block[1].schema == wanted, blocks):
        if head.kind == SCHEMA:
            return stored_schema(head, data[head.body_start : frame.end - FOOT_LEN])
    return None


def read_log(data: bytes) -> Log:
    """Raises an `Error` of the kind `no_log` or `format` for a file that is refused as a whole."""
    if len(data) < HEADER_LEN and MAGIC.startswith(data[:8]):
        return Log(torn=[0, len(data)] if data else None)
    log, (marker, position) = Log(), find_marker(data)
    last_schema: dict[int, Schema | Error | None] = {}
    blocks = intact_blocks(data, marker)
    for index, (frame, head) in enumerate(blocks):
        if frame.start < position or head.first < log.length:
            continue
        log.add_damage(position, frame.start, head.first, is_open_ended=False)
        body = data[head.body_start : frame.end - FOOT_LEN]
        if head.kind == SCHEMA and not head.count:
            last_schema = {head.schema: stored_schema(head, body)}
        elif head.kind == GAP and head.count:
            log.entries.append({"gap": [head.first, head.first + head.count]})
        elif head.count:
            if head.schema not in last_schema:
                last_schema = {head.schema: later_schema(data, blocks[index:])}
            log.add_records(head, body, last_schema[head.schema])
        position, log.length = frame.end, head.first + head.count
    torn = position + torn_tail(data[position:], marker)
    log.add_damage(position, torn, *last_losses(data[position:torn], marker))
    log.torn = [torn, len(data)] if torn < len(data) else None
    return log
