"""Decoding and encoding one whole value."""

from __future__ import annotations

import typing

from .errors import _READ_FAULTS, _WRITE_FAULTS, PacklineError, _expected, _locate, _locate_value
from .limits import _DEFAULT_LIMITS, _T, Limits, _Reader, _State, _Writer

_Bytes: typing.TypeAlias = bytes | bytearray | memoryview


def _as_bytes(value: object) -> bytes:
    if type(value) is bytes:
        return value
    if not isinstance(value, (bytes, bytearray, memoryview)):
        raise _expected("bytes", value)
    try:
        return bytes(value)
    except ValueError as error:
        raise PacklineError("Invalid", str(error)) from None


def _exhausted(cause: Exception, at: int | None) -> PacklineError:
    if isinstance(cause, MemoryError):
        return PacklineError("LimitExceeded", "out of memory; lower Limits.max_alloc", at)
    return PacklineError("LimitExceeded", "nesting exceeds sys.getrecursionlimit()", at)


class Codec(typing.Generic[_T]):
    """Encodes and decodes one type."""

    def __init__(self, name: str | None, read: _Reader[_T], write: _Writer, memory: int) -> None:
        # The type's name in the schema, or None for the root.
        self._name = name
        self._read = read
        self._write = write
        self._memory = memory

    def encode(self, value: _T, limits: Limits = _DEFAULT_LIMITS) -> bytes:
        """The payload of `value`. Raises PacklineError if that does not fit the type."""
        out = bytearray()
        try:
            self._write(out, value, _State(limits))
            return bytes(out)
        except _WRITE_FAULTS as error:
            # The path says more than the calls that led there.
            raise _locate_value(error, "").with_traceback(None) from None
        except (RecursionError, MemoryError) as error:
            raise _exhausted(error, None) from None

    def decode(self, payload: _Bytes, limits: Limits = _DEFAULT_LIMITS) -> _T:
        """The one value that `payload` holds. Raises PacklineError for any other bytes."""
        state = _State(limits)
        try:
            data = _as_bytes(payload)
            # The length pays for all strings and bytes, which are copies of the input.
            state.charge(self._memory + len(data), 0)
            value, at = self._read(data, 0, state)
        except _READ_FAULTS as error:
            raise _locate(error, 0, "").with_traceback(None) from None
        except (RecursionError, MemoryError) as error:
            raise _exhausted(error, 0) from None
        if at != len(data):
            raise PacklineError("TrailingBytes", f"{len(data) - at} byte(s) follow the value", at)
        return value

    def _decode_whole(self, payload: _Bytes, limits: Limits) -> _T:
        """As `decode`, for a payload that is known to be complete."""
        try:
            return self.decode(payload, limits)
        except PacklineError as error:
            if error.kind == "Truncated":
                error.kind, error.reason = "Invalid", "the payload ends inside its value"
            raise


def _as_codec(codec: Codec[_T]) -> Codec[_T]:
    if not isinstance(codec, Codec):
        raise _expected("a codec of this module: `root`, or a name that ends in `_codec`", codec)
    return codec
