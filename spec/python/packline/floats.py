"""Floats as bits and as JSON. A NaN never becomes a Python float, which may change its bits."""

import math
import struct
from decimal import ROUND_HALF_UP, ROUND_UP, Context, Decimal

from .model import Json
from .wire import require

FORMAT = {32: "<f", 64: "<d"}
PLAIN_NAN = {32: 0x7FC00000, 64: 0x7FF8000000000000}


def to_json(data: bytes) -> Json:
    bits = len(data) * 8
    [value] = struct.unpack(FORMAT[bits], data)
    if math.isnan(value):
        raw = int.from_bytes(data, "little")
        return "NaN" if raw == PLAIN_NAN[bits] else f"NaN:{raw:#x}"
    if math.isinf(value):
        return "Infinity" if value > 0 else "-Infinity"
    if bits == 32:
        for digits in range(1, 10):
            # At a power of two, the gap away from zero is the wider one.
            for rounding in (ROUND_HALF_UP, ROUND_UP):
                short = float(Context(digits, rounding).create_decimal(Decimal(value)))
                if abs(short) < 2**128 - 2**103 and struct.pack("<f", short) == data:
                    return short
    return value


def from_json(value: Json, bits: int) -> bytes:
    if isinstance(value, str) and value.startswith("NaN"):
        raw = PLAIN_NAN[bits] if value == "NaN" else int(value.removeprefix("NaN:"), 16)
        data = raw.to_bytes(bits // 8, "little")
        require(to_json(data) == value, "value", f"{value} is not a NaN")
        return data
    is_float = type(value) in (int, float) or value in ("Infinity", "-Infinity")
    require(is_float, "value", f"{value!r} is not a float")
    return struct.pack(FORMAT[bits], float(value))
