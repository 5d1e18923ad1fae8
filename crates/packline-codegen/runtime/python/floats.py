"""Floats. Each keeps its bits, a NaN too."""

from __future__ import annotations

import struct

from .errors import _expected

_unpack_f32 = struct.Struct("<f").unpack_from

_unpack_f64 = struct.Struct("<d").unpack_from

_pack_f32 = struct.Struct("<f").pack

_pack_f64 = struct.Struct("<d").pack


def _widen_nan(data: bytes, at: int) -> float:
    """The f32 NaN at `at`. The processor's own conversion would make a signalling one quiet."""
    bits = int.from_bytes(data[at : at + 4], "little")
    wide = bits >> 31 << 63 | 0x7FF << 52 | (bits & 0x7FFFFF) << 29
    value: float = _unpack_f64(wide.to_bytes(8, "little"))[0]
    return value


def _narrow_nan(value: float) -> bytes:
    wide = int.from_bytes(_pack_f64(value), "little")
    # A fraction of zero would make it an infinity.
    fraction = wide >> 29 & 0x7FFFFF or 0x400000
    return (wide >> 63 << 31 | 0xFF << 23 | fraction).to_bytes(4, "little")


def _as_float(value: object) -> float:
    if isinstance(value, float):
        return value
    if isinstance(value, int) and not isinstance(value, bool):
        try:
            if float(value) == value:
                return float(value)
        except OverflowError:
            pass
    raise _expected("a float, or an int that a float holds exactly", value)


def _write_f32(out: bytearray, value: object) -> None:
    number = value if type(value) is float else _as_float(value)
    try:
        out += _pack_f32(number) if number == number else _narrow_nan(number)
    except OverflowError:
        raise _expected("a float within the range of f32", value) from None


def _write_f64(out: bytearray, value: object) -> None:
    out += _pack_f64(value if type(value) is float else _as_float(value))
