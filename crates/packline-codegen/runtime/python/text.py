"""Strings, characters and runs of bytes."""

from __future__ import annotations

from .errors import PacklineError, _expected, _truncated
from .integers import _put_varint, _read_varint
from .limits import _exceeds, _State
from .payloads import _as_bytes


def _read_counted(data: bytes, at: int) -> tuple[bytes, int]:
    """A length, and that many bytes."""
    size, first = _read_varint(data, at, 64)
    if first + size > len(data):
        raise _truncated(at)
    return data[first : first + size], first + size


def _put_counted(out: bytearray, data: bytes | bytearray) -> None:
    _put_varint(out, len(data))
    out += data


def _check_count(count: int, most: int | None, at: int | None) -> None:
    if most is not None and count > most:
        raise PacklineError("Invalid", f"a length of {count} is above the bound of {most}", at)


def _read_string(data: bytes, at: int, most: int | None = None) -> tuple[str, int]:
    text, end = _read_counted(data, at)
    _check_count(len(text), most, at)
    try:
        return text.decode(), end
    except UnicodeDecodeError:
        raise PacklineError("Invalid", "invalid UTF-8", at) from None


def _write_string(out: bytearray, value: object, most: int | None = None) -> None:
    if not isinstance(value, str):
        raise _expected("a str", value)
    try:
        text = value.encode()
    except UnicodeEncodeError as error:
        raise PacklineError("Invalid", f"a lone surrogate at index {error.start}") from None
    size = len(text)
    if most is not None:
        _check_count(size, most, None)
    if size < 128:
        out.append(size)
    else:
        _put_varint(out, size)
    out += text


def _read_char(data: bytes, at: int) -> tuple[str, int]:
    code, end = _read_varint(data, at, 32)
    if code > 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        raise PacklineError("Invalid", f"invalid char {code:#x}", at)
    return chr(code), end


def _write_char(out: bytearray, value: object) -> None:
    if not isinstance(value, str) or len(value) != 1:
        raise _expected("a str of one character", value)
    if 0xD800 <= ord(value) <= 0xDFFF:
        raise PacklineError("Invalid", "a lone surrogate")
    _put_varint(out, ord(value))


def _read_bytes(data: bytes, at: int, state: _State, most: int | None = None) -> tuple[bytes, int]:
    size, first = data[at], at + 1
    if size > 127:
        size, first = _read_varint(data, at, 64)
    if most is not None:
        _check_count(size, most, at)
    if state.levels <= 0:
        raise _exceeds("nesting", "max_depth", at)
    if first + size > len(data):
        raise _truncated(at)
    return data[first : first + size], first + size


def _write_bytes(out: bytearray, value: object, state: _State, most: int | None = None) -> None:
    data = _as_bytes(value)
    _check_count(len(data), most, None)
    if state.levels <= 0:
        raise _exceeds("nesting", "max_depth", None)
    _put_counted(out, data)


def _read_c_string(data: bytes, at: int, state: _State) -> tuple[bytes, int]:
    text, end = _read_bytes(data, at, state)
    if 0 in text:
        raise PacklineError("Invalid", "a zero byte in a C string", at)
    return text, end


def _write_c_string(out: bytearray, value: object, state: _State) -> None:
    if 0 in _as_bytes(value):
        raise PacklineError("Invalid", "a zero byte in a C string")
    _write_bytes(out, value, state)


def _read_byte_array(data: bytes, at: int, size: int) -> tuple[bytes, int]:
    if at + size > len(data):
        raise _truncated(at)
    return data[at : at + size], at + size


def _write_byte_array(out: bytearray, value: object, size: int) -> None:
    data = _as_bytes(value)
    if len(data) != size:
        raise PacklineError("Invalid", f"expected {size} bytes, found {len(data)}")
    out += data
