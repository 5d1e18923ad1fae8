"""Plain and checked frames."""

import zlib
from collections.abc import Iterator

from .wire import Cursor, Error, require, varint


def crc(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4, "little")


def write_frame(payload: bytes, *, checked: bool) -> bytes:
    length = varint(len(payload))
    return length + crc(length) + payload + crc(length + payload) if checked else length + payload


def read_header(cursor: Cursor, checked: bool) -> tuple[int, bytes]:
    start = cursor.at
    length = cursor.varint(64)
    spelled = cursor.data[start : cursor.at]
    require(not checked or cursor.take(4) == crc(spelled), "checksum", "the length's CRC")
    return length, spelled


def read_frame(cursor: Cursor, checked: bool) -> bytes:
    length, spelled = read_header(cursor, checked)
    payload = cursor.take(length)
    require(not checked or cursor.take(4) == crc(spelled + payload), "checksum", "the frame's CRC")
    return payload


def read_frames(data: bytes, *, checked: bool, canonical: bool = False) -> Iterator[bytes]:
    """Each frame's payload."""
    cursor = Cursor(data, canonical)
    while cursor.left():
        yield read_frame(cursor, checked)


def is_header(data: bytes, offset: int) -> bool:
    try:
        read_header(Cursor(data, canonical=False, at=offset), checked=True)
    except Error:
        return False
    return True


def recover(data: bytes) -> tuple[int, str]:
    """Where the intact checked frames end, and what follows: "clean", "torn" or "corrupt"."""
    cursor = Cursor(data, canonical=False)
    while cursor.left():
        end = cursor.at
        try:
            read_frame(cursor, checked=True)
        except Error:
            offsets = range(max(end - 4, 0), len(data))
            follows = any(is_header(data, offset) for offset in offsets if offset != end)
            return end, "corrupt" if follows else "torn"
    return len(data), "clean"
