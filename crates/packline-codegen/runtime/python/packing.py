"""Writing the numbers of a column, with Rust's choices, so that the bytes are the same.

A number is unsigned here, and one of a signed column is its two's complement.
"""

from __future__ import annotations

import array
import itertools
import sys
import typing

from .integers import _put_varint
from .runs import _ARRAY_CODES, _BLOCK, _DELTAS, _RAW_RUN

# A "byte" is "unsigned", but stays raw as the only column of a sequence or an array.
_Packing: typing.TypeAlias = typing.Literal["raw", "float", "byte", "unsigned", "signed"]

# How many values are looked at before all of them are.
_SAMPLE = 64

# Wider entries stay whole bytes: packing them saves little, and hides their skew from a compressor.
_MOST_PACKED_BITS = 5


def _raw_numbers(numbers: typing.Iterable[int], width: int) -> bytes:
    packed = array.array(_ARRAY_CODES[width], numbers)
    if sys.byteorder == "big":
        packed.byteswap()
    return packed.tobytes()


def _span(numbers: typing.Sequence[int], width: int, signed: bool) -> tuple[int, int]:
    """The least number, and the bits that the others need above it."""
    # Flipping the sign bit gives signed numbers the order of unsigned ones.
    bias = signed << 8 * width - 1
    biased = [number ^ bias for number in numbers] if signed else numbers
    least = min(biased)
    return least ^ bias, (max(biased) - least).bit_length()


def _plane_shape(plane: bytes) -> tuple[int, int]:
    """The least entry, and the bits that the others need above it; 0 and 8 if it stays whole."""
    least, bits = _span(bytes(set(plane)), 1, False)
    return (least, bits) if bits <= _MOST_PACKED_BITS else (0, 8)


def _put_planes(out: bytearray, numbers: list[int], width: int, least: int, bits: int) -> None:
    mask = 256**width - 1
    raw = _raw_numbers((number - least & mask for number in numbers) if least else numbers, width)
    planes = [raw[place::width] for place in range((bits + 7) // 8)]
    shapes = [_plane_shape(plane) for plane in planes]
    out.append(len(planes))
    _put_varint(out, least + int.from_bytes(bytes(low for low, _ in shapes), "little") & mask)
    out.extend(size for _, size in shapes)
    for plane, (low, size) in zip(planes, shapes, strict=True):
        if size == 8:
            out += plane
        elif size:
            digits = {low + entry: format(entry, f"0{size}b") for entry in range(1 << size)}
            packed = int("".join(map(digits.__getitem__, reversed(plane))), 2)
            out += packed.to_bytes((len(plane) * size + 7) // 8, "little")


def _put_run(out: bytearray, numbers: list[int], width: int = 4, signed: bool = False) -> None:
    _put_planes(out, numbers, width, *_span(numbers, width, signed))


def _steps(numbers: list[int], width: int) -> list[int]:
    mask = 256**width - 1
    steps = [0, *(after - before & mask for before, after in itertools.pairwise(numbers))]
    # A restart has no step, and a copy of its neighbour's does not widen the span.
    for index in range(0, len(steps), _BLOCK):
        steps[index] = steps[index - 1 if index else 1]
    return steps


def _put_deltas(out: bytearray, numbers: list[int], width: int, signed: bool, bits: int) -> bool:
    """Writes restarts and steps, if the steps need clearly fewer than `bits` bits."""
    sample = numbers[:_SAMPLE]
    if width == 1 or len(numbers) < _SAMPLE // 4:
        return False
    if sample != sorted(sample) and _span(sample, width, signed)[1] + 2 > bits:
        return False
    for part in (sample, numbers):
        steps = _steps(part, width)
        if _span(steps, width, True)[1] + 3 > bits:
            return False
    out.append(_DELTAS)
    _put_run(out, numbers[::_BLOCK], width, signed)
    _put_run(out, steps, width, True)
    return True


def _put_numbers(out: bytearray, numbers: list[int], width: int, packing: _Packing) -> None:
    if packing == "float":
        return _put_planes(out, numbers, width, 0, 8 * width)
    if packing != "raw":
        signed, noise = packing == "signed", 8 * width - 2
        least, bits = 0, 8 * width
        if _span(numbers[:_SAMPLE], width, signed)[1] < noise:
            least, bits = _span(numbers, width, signed)
        if _put_deltas(out, numbers, width, signed, bits):
            return None
        if bits < noise:
            return _put_planes(out, numbers, width, least, bits)
    out.append(_RAW_RUN)
    return out.extend(_raw_numbers(numbers, width))


def _put_totals(out: bytearray, sums: typing.Iterable[int]) -> None:
    """Writes the running total after each block, from the blocks' own sums."""
    _put_run(out, list(itertools.accumulate(sums)))
