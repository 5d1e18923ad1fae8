"""The transforms of number columns, as transforms.md says."""

import struct
from collections.abc import Callable

from .wire import Cursor, require

DICTIONARY, DECIMAL, DIVISOR = 0x30, 0x40, 0x50
MAX_AROUND = 2

# Reads a plain body of a count and a width.
Plain = Callable[[Cursor, int, int], list[int]]


def is_transform(data: Cursor) -> bool:
    return data.data[data.at : data.at + 1] in (
        bytes([it]) for it in (DICTIONARY, DECIMAL, DIVISOR)
    )


def body(data: Cursor, count: int, width: int, plain: Plain, around: int = 0) -> list[int]:
    if not is_transform(data):
        return plain(data, count, width)
    require(around <= MAX_AROUND, "invalid", "a transform inside three others")
    start, [first] = data.at, data.take(1)
    if first == DIVISOR:
        base, factor = data.varint(64), data.varint(64)
        require(max(base, factor) < 256**width, "invalid", "a number beyond its width")
        return [(base + factor * it) % 256**width for it in plain(data, count, width)]
    if first == DECIMAL:
        [exponent] = data.take(1)
        require(width >= 4 and exponent <= 22, "invalid", "no such decimal")
        integers = body(data, count, width, plain, around + 1)
        corrections = body(data, count, width, plain, around + 1)
        pairs = zip(integers, corrections, strict=True)
        return [(float_bits(it, exponent, width) + more) % 256**width for it, more in pairs]
    entry_count, size = data.varint(32), data.varint(32)
    require(1 <= entry_count <= 65536, "invalid", "no entries, or too many")
    require(size and not count % size, "invalid", "entries that do not divide the numbers")
    total = entry_count * size
    # The transform ends within its column, so this spares unpacking what the next check refuses.
    require(
        total < 2**32 and total * width <= 16 * (data.at - start + data.left()),
        "invalid",
        "too large",
    )
    entries = body(data, total, width, plain, around + 1)
    codes = [min(code, entry_count - 1) for code in plain(data, count // size, 2)]
    require(total * width <= 16 * (data.at - start), "invalid", "entries of too many bytes")
    return [entries[codes[index // size] * size + index % size] for index in range(count)]


def float_bits(integer: int, exponent: int, width: int) -> int:
    signed = int.from_bytes(integer.to_bytes(width, "little"), "little", signed=True)
    quotient = float(signed) / float(10**exponent)
    return int.from_bytes(struct.pack("<f" if width == 4 else "<d", quotient), "little")
