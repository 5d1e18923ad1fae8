"""Options, results and enums."""

from __future__ import annotations

import dataclasses
import typing

from .errors import _READ_FAULTS, _WRITE_FAULTS, PacklineError, _expected, _locate, _locate_value
from .integers import _bad_flag, _read_varint
from .limits import _T, _Reader, _State, _Writer

_E = typing.TypeVar("_E")

_T_co = typing.TypeVar("_T_co", covariant=True)


@dataclasses.dataclass(frozen=True)
class Some(typing.Generic[_T_co]):
    """An option that is present, where its value may itself be None."""

    value: _T_co


@dataclasses.dataclass(frozen=True)
class Ok(typing.Generic[_T_co]):
    """A result that succeeded."""

    value: _T_co


@dataclasses.dataclass(frozen=True)
class Err(typing.Generic[_T_co]):
    """A result that failed."""

    value: _T_co


def _unwrap(value: object) -> typing.Any:
    if not isinstance(value, Some):
        raise _expected("Some or None", value)
    return value.value


def _read_result(
    data: bytes, at: int, state: _State, read_ok: _Reader[_T], read_err: _Reader[_E]
) -> tuple[Ok[_T] | Err[_E], int]:
    tag = data[at]
    if tag > 1:
        raise _bad_flag("Result tag", data, at)
    try:
        if tag:
            failure, end = read_err(data, at + 1, state)
            return Err(failure), end
        value, end = read_ok(data, at + 1, state)
        return Ok(value), end
    except _READ_FAULTS as error:
        raise _locate(error, at + 1, ".Err" if tag else ".Ok") from None


def _write_result(
    out: bytearray, value: object, state: _State, write_ok: _Writer, write_err: _Writer
) -> None:
    if not isinstance(value, (Ok, Err)):
        raise _expected("Ok or Err", value)
    is_err = isinstance(value, Err)
    out.append(is_err)
    try:
        (write_err if is_err else write_ok)(out, value.value, state)
    except _WRITE_FAULTS as error:
        raise _locate_value(error, ".Err" if is_err else ".Ok") from None


def _unknown_tag(tag: int, name: str, at: int) -> PacklineError:
    return PacklineError("Invalid", f"invalid tag {tag} of enum `{name}`", at)


def _enum_reader(
    name: str,
    constants: dict[int, _T],
    readers: dict[int, _Reader[_T]],
    read_unknown: typing.Callable[[bytes, int, int], tuple[_T, int]] | None = None,
) -> _Reader[_T]:
    """`constants` are the variants that are nothing but their tag."""

    def read(data: bytes, at: int, state: _State) -> tuple[_T, int]:
        tag, first = data[at], at + 1
        if tag > 127:
            tag, first = _read_varint(data, at, 32)
        if tag in constants:
            return constants[tag], first
        if tag in readers:
            return readers[tag](data, first, state)
        if read_unknown is None:
            raise _unknown_tag(tag, name, at)
        return read_unknown(data, first, tag)

    return read


def _enum_writer(name: str, variants: dict[type, bytes | _Writer]) -> _Writer:
    """A variant without fields is given by its bytes."""

    def write(out: bytearray, value: object, state: _State) -> None:
        for kind in type(value).__mro__:
            variant = variants.get(kind)
            if isinstance(variant, bytes):
                return out.extend(variant)
            if variant:
                return variant(out, value, state)
        raise _expected(f"a variant of {name}", value)

    return write
