"""Plain and checked frames."""

from __future__ import annotations

import typing
import zlib

from .errors import PacklineError, _expected
from .integers import _put_varint, _read_varint
from .limits import _DEFAULT_LIMITS, _T, Limits, _exceeds
from .payloads import Codec, _as_bytes, _as_codec, _Bytes

Framing: typing.TypeAlias = typing.Literal["plain", "checked"]

# The longest length, and its CRC.
_LONGEST_HEADER = 14


def _is_checked(framing: object) -> bool:
    if framing not in ("plain", "checked"):
        raise _expected("the framing 'plain' or 'checked'", framing)
    return framing == "checked"


def _crc(data: bytes | bytearray, before: int = 0) -> bytes:
    return zlib.crc32(data, before).to_bytes(4, "little")


def encode_frame(
    codec: Codec[_T], value: _T, framing: Framing = "plain", limits: Limits = _DEFAULT_LIMITS
) -> bytes:
    """`value` in one frame."""
    payload, length = _as_codec(codec).encode(value, limits), bytearray()
    if len(payload) > limits.max_frame_len:
        raise _exceeds(f"a frame of {len(payload)} bytes", "max_frame_len", None)
    _put_varint(length, len(payload))
    if not _is_checked(framing):
        return bytes(length) + payload
    return b"".join([length, _crc(length), payload, _crc(payload, zlib.crc32(length))])


class FrameReader(typing.Generic[_T]):
    """Takes a stream of frames in pieces of any size. Iterating gives the values that are complete.

    A frame that does not decode raises PacklineError, and iterating again goes on with the next.
    An error in a frame's length or checksum is final. Offsets count from the start of the stream.
    """

    def __init__(
        self, codec: Codec[_T], framing: Framing = "plain", limits: Limits = _DEFAULT_LIMITS
    ) -> None:
        self._codec = _as_codec(codec)
        self._crc_size = 4 if _is_checked(framing) else 0
        self._limits = limits
        self._buffer = bytearray()
        # Where the buffer starts in the stream.
        self._offset = 0

    def push(self, piece: _Bytes) -> None:
        """Adds the next bytes of the stream."""
        self._buffer += _as_bytes(piece)

    def finish(self) -> None:
        """Says that the stream has ended. Raises PacklineError if that is inside a frame."""
        at = 0
        while payload := self._find_payload(at):
            at = payload.stop + self._crc_size
        if at != len(self._buffer):
            raise PacklineError("Truncated", "the stream ends inside a frame", self._offset + at)

    def __iter__(self) -> FrameReader[_T]:
        return self

    def __next__(self) -> _T:
        place = self._find_payload(0)
        if place is None:
            raise StopIteration
        payload, first = self._buffer[place], self._offset + place.start
        del self._buffer[: place.stop + self._crc_size]
        self._offset += place.stop + self._crc_size
        try:
            return self._codec._decode_whole(payload, self._limits)
        except PacklineError as error:
            error.offset = first + (error.offset or 0)
            raise

    def _find_payload(self, at: int) -> slice | None:
        """Checks the frame at `at` of the buffer. None if some of it is still to come."""
        header, offset = bytes(self._buffer[at : at + _LONGEST_HEADER]), self._offset + at
        try:
            size, length_end = _read_varint(header, 0, 64)
        except PacklineError as error:
            if error.kind == "Truncated":
                return None
            raise PacklineError("Invalid", "the length of a frame is malformed", offset) from None
        length, first = header[:length_end], length_end + self._crc_size
        if first > len(header):
            return None
        if self._crc_size and header[length_end:first] != _crc(length):
            raise PacklineError("Checksum", "a frame's length does not match its CRC", offset)
        if size > self._limits.max_frame_len:
            raise _exceeds(f"a frame of {size} bytes", "max_frame_len", offset)
        place, end = slice(at + first, at + first + size), at + first + size
        if end + self._crc_size > len(self._buffer):
            return None
        if self._crc_size:
            crc = _crc(self._buffer[place], zlib.crc32(length))
            if self._buffer[end : end + 4] != crc:
                raise PacklineError("Checksum", "a frame's payload does not match its CRC", offset)
        return place
