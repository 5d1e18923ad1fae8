"""Integers, as varints and at full width."""

from __future__ import annotations

from .errors import PacklineError, _expected, _truncated


def _read_varint(data: bytes, at: int, bits: int) -> tuple[int, int]:
    """`bits` is 16 or more."""
    # A loop takes twice as long, so the first four bytes have none.
    try:
        if (value := data[at]) < 128:
            return value, at + 1
        if (byte := data[at + 1]) < 128:
            return value + byte * 128 - 128, at + 2
        value += byte * 128 - 0x4080
        if (byte := data[at + 2]) < 4 or (byte < 128 and bits > 16):
            return value + byte * 0x4000, at + 3
        if bits > 16 and (last := data[at + 3]) < 128:
            return value + (byte - 128) * 0x4000 + last * 0x200000, at + 4
    except IndexError:
        raise _truncated(at) from None
    value = shift = 0
    for byte in data[at : at + (bits + 6) // 7]:
        if byte < 128:
            value += byte << shift
            if value >> bits:
                raise PacklineError("Invalid", f"a varint does not fit {bits} bits", at)
            return value, at + shift // 7 + 1
        value += byte - 128 << shift
        shift += 7
    if shift < bits:
        raise _truncated(at)
    raise PacklineError("Invalid", f"a varint is too long for {bits} bits", at)


def _read_signed(data: bytes, at: int, bits: int) -> tuple[int, int]:
    value, at = _read_varint(data, at, bits)
    return value >> 1 ^ -(value & 1), at


def _read_fixed(data: bytes, at: int, bits: int, signed: bool) -> tuple[int, int]:
    end = at + bits // 8
    if end > len(data):
        raise _truncated(at)
    return int.from_bytes(data[at:end], "little", signed=signed), end


def _read_integer(data: bytes, at: int, bits: int, signed: bool, fixed: bool) -> tuple[int, int]:
    if fixed:
        return _read_fixed(data, at, bits, signed)
    return _read_signed(data, at, bits) if signed else _read_varint(data, at, bits)


def _read_nonzero(data: bytes, at: int, bits: int, signed: bool, fixed: bool) -> tuple[int, int]:
    value, end = _read_integer(data, at, bits, signed, fixed)
    if not value:
        raise PacklineError("Invalid", "zero in a non-zero integer", at)
    return value, end


def _put_varint(out: bytearray, value: int) -> None:
    while value > 127:
        out.append(value & 127 | 128)
        value >>= 7
    out.append(value)


def _in_range(value: object, low: int, high: int) -> int:
    """`value`, if it is an integer from `low` to `high`. A bool is none."""
    if isinstance(value, int) and not isinstance(value, bool):
        # A subclass, such as an IntFlag, has arithmetic of its own.
        number = int.__index__(value)
        if low <= number <= high:
            return number
    raise _expected(f"an int from {low} to {high}", value)


def _write_varint(out: bytearray, value: object, bits: int) -> None:
    if type(value) is not int or value >> bits:
        value = _in_range(value, 0, (1 << bits) - 1)
    while value > 127:
        out.append(value & 127 | 128)
        value >>= 7
    out.append(value)


def _write_signed(out: bytearray, value: object, bits: int) -> None:
    if type(value) is not int or value.bit_length() >= bits:
        value = _in_range(value, -1 << bits - 1, (1 << bits - 1) - 1)
    _put_varint(out, value << 1 ^ value >> bits)


def _write_fixed(out: bytearray, value: object, bits: int, signed: bool) -> None:
    low = -1 << bits - 1 if signed else 0
    number = _in_range(value, low, low + (1 << bits) - 1)
    out += number.to_bytes(bits // 8, "little", signed=signed)


def _write_nonzero(out: bytearray, value: object, bits: int, signed: bool, fixed: bool) -> None:
    if fixed:
        _write_fixed(out, value, bits, signed)
    elif signed:
        _write_signed(out, value, bits)
    else:
        _write_varint(out, value, bits)
    if not value:
        raise _expected("an int that is not zero", value)


def _bad_flag(what: str, data: bytes, at: int) -> PacklineError:
    return PacklineError("Invalid", f"invalid {what} {data[at]:#04x}", at)
