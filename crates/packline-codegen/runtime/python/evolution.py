"""Versioned structs and open enums, whose fields lie in a body behind its length."""

from __future__ import annotations

import dataclasses
import typing

from .errors import PacklineError, _expected, _locate
from .integers import _in_range, _put_varint, _read_varint
from .limits import _DEFAULT_LIMITS, _T, _Reader, _State, _Writer
from .payloads import Codec, _as_bytes
from .text import _put_counted


@dataclasses.dataclass(frozen=True, slots=True)
class Unknown:
    """The fields that a newer program added to a struct, kept so that they are written back."""

    # The payload's version.
    version: int
    # What followed the known fields.
    data: bytes
    # The version of the struct that read it.
    read_by: int


@dataclasses.dataclass(frozen=True, slots=True)
class UnknownVariant:
    """A variant that a newer program added to an enum, kept so that it is written back."""

    tag: int
    data: bytes


_SHORT_BODY = "the body is shorter than its fields"


def _open_body(data: bytes, at: int) -> tuple[int, int]:
    """Reads a length, and gives where the body starts and ends."""
    if at < len(data) and data[at] < 128:
        size, first = data[at], at + 1
    else:
        size, first = _read_varint(data, at, 64)
    missing = first + size - len(data)
    if missing > 0:
        reason = f"truncated input: {missing} of {size} byte(s) are missing from the body"
        raise PacklineError("Truncated", reason, at)
    return first, first + size


def _open_versioned(data: bytes, at: int) -> tuple[int, int, int]:
    """Gives the version, and where the body starts and ends."""
    version, header = data[at], at + 1
    if version > 127:
        version, header = _read_varint(data, at, 32)
    if not version:
        raise PacklineError("Invalid", "invalid version 0", at)
    first, end = _open_body(data, header)
    return version, first, end


def _locate_in_body(cause: Exception, at: int, step: str, field: int, end: int) -> PacklineError:
    """As `_locate`, for the field that starts at `field` in a body that ends at `end`."""
    error = _locate(cause, at, step)
    is_inside = error.kind != "Truncated" and (error.offset or 0) < end
    if is_inside or error.reason is _SHORT_BODY:
        return error
    return _locate(PacklineError("Invalid", _SHORT_BODY, field), field, step)


def _leftover(at: int, end: int) -> PacklineError:
    return PacklineError("Invalid", f"the body is {end - at} byte(s) longer than its fields", at)


def _close_body(out: bytearray, first: int) -> None:
    """Fills in the length of the body from `first` on, for which one byte was left."""
    size = len(out) - first
    if size < 128:
        out[first - 1] = size
    else:
        length = bytearray()
        _put_varint(length, size)
        out[first - 1 : first] = length


def _read_default(read: _Reader[_T], data: bytes, state: _State, at: int) -> _T:
    """A recorded default. It takes memory, but is no part of the payload for the other limits."""
    inner = _State(_DEFAULT_LIMITS)
    inner.memory = state.memory
    try:
        value = read(data, 0, inner)[0]
    except PacklineError as error:
        error.offset = at
        raise
    state.charge(state.memory - inner.memory + len(data), at)
    return value


def _new_default(read: _Reader[_T], data: bytes) -> _T:
    return Codec(None, read, lambda *_: None, 0).decode(data)


_RECORD_DEFAULTS = "give the Rust type #[packline(describe_defaults)], and generate again"


def _no_default(at: int | None) -> PacklineError:
    reason = "the schema records no default for this field; " + _RECORD_DEFAULTS
    return PacklineError("Unsupported", reason, at)


def _too_old(name: str, version: int, has_upgrade: bool, at: int) -> PacklineError:
    needs = "its `upgrade`, which only Rust can run"
    if not has_upgrade:
        needs = "defaults that the schema does not record; " + _RECORD_DEFAULTS
    return PacklineError("Unsupported", f"version {version} of `{name}` needs {needs}", at)


def _kept_tail(kept: object, own: int) -> tuple[int, bytes]:
    """The version at which a struct of version `own` is written, and its tail."""
    if kept is None:
        return own, b""
    if not isinstance(kept, Unknown):
        raise _expected("Unknown or None", kept)
    # With other known fields than its reader had, the tail would repeat some or lack some.
    if kept.read_by != own:
        reason = f"an Unknown that another version read is in a struct of version {own}"
        raise PacklineError("Unsupported", reason)
    return _in_range(kept.version, own + 1, 2**32 - 1), _as_bytes(kept.data)


def _read_unknown_variant(data: bytes, at: int, tag: int) -> tuple[UnknownVariant, int]:
    first, end = _open_body(data, at)
    return UnknownVariant(tag, data[first:end]), end


def _unknown_variant_writer(known: typing.Container[int]) -> _Writer:
    def write(out: bytearray, value: UnknownVariant, state: _State) -> None:
        tag = _in_range(value.tag, 0, 2**32 - 1)
        if tag in known:
            reason = f"an UnknownVariant with tag {tag} is in an enum that knows that tag"
            raise PacklineError("Unsupported", reason)
        _put_varint(out, tag)
        _put_counted(out, _as_bytes(value.data))

    return write
