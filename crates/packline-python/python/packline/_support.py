"""What generated modules and the native code call. Nothing here is for programs."""

from __future__ import annotations

import collections.abc
import dataclasses
import importlib
import json
import sys
import typing

from . import _times
from ._errors import Kind, PacklineError
from ._native import Types as Types
from ._times import *  # noqa: F403
from ._values import *  # noqa: F403

if typing.TYPE_CHECKING:
    import decimal

# Rises when modules need something new. Each later package goes on taking the earlier numbers.
INTERFACE = 1


def bind(interface: int, module: str, schema: str, classes: dict[str, type | list[type]]) -> Types:
    """The types of a module. `classes` has that of each struct, and those of each enum by tag."""
    advice = "upgrade the package `packline` to the release that generated this module"
    if interface > INTERFACE:
        raise ImportError(f"the installed packline is too old; {advice}")
    try:
        return Types(module, schema, classes)
    except PacklineError as error:
        raise ImportError(
            f"the installed packline cannot use a schema: {error}; {advice}"
        ) from None


def codec_of(module: str, name: str | None) -> object:
    """A codec that was pickled."""
    return importlib.import_module(module)._TYPES.codec(name)


def field_names(cls: type) -> list[str]:
    return [field.name for field in dataclasses.fields(cls)]


def rooted(schema: str, name: str | None) -> str:
    """The schema of the type `name`, or of the root, with only the types that it holds."""
    file = json.loads(schema)
    known, file["types"] = file.get("types", {}), {}
    file["root"] = file["root"] if name is None else {"ref": name}
    waiting = [file["root"]]
    while waiting:
        match waiting.pop():
            case {"ref": held} if held not in file["types"]:
                file["types"][held] = known[held]
                waiting.append(known[held])
            case dict(parts):
                waiting.extend(parts.values())
            case list(parts):
                waiting.extend(parts)
    return json.dumps(file)


def error(
    kind: Kind, reason: str, offset: int | None, path: str, lost: tuple[int, int, bool] | None
) -> PacklineError:
    """`lost` has the range of the records that it costs, and whether it may cost later ones."""
    # Only damage loses records. Any others are still in the file, for a reader that can take them.
    fate = "lost" if kind == "Checksum" else "not read"
    match lost:
        case (first, _, True):
            reason = f"any records from {first} on are lost: the log ends in {reason}"
        case (first, end, _) if end - first > 1:
            reason = f"records {first} to {end - 1} {fate}: {reason}"
        case (first, end, _):
            reason = (
                f"record {first} {fate}: {reason}" if end > first else f"no record lost: {reason}"
            )
    made = PacklineError(kind, reason, offset)
    made.path = path
    if lost:
        made.records = range(lost[0], lost[1])
        made._is_harmless = not (made.records or lost[2])
    return made


def unexpected(wanted: str, value: object) -> str:
    """The message for a `value` that is not what is `wanted`."""
    kind = type(value)
    if kind.__name__ == wanted:
        return f"expected {wanted}, found the {wanted} of another module, {kind.__module__}"
    convert = f"from_{kind.__name__}"
    can_convert = hasattr(getattr(_times, wanted, None), convert)
    advice = f"; convert it with {wanted}.{convert}" if can_convert else ""
    return f"expected {wanted}, found {describe(value)}{advice}"


def describe(value: object) -> str:
    """`value` for a message. Showing any but a few could take long, or fail."""
    kind = type(value)
    if value is None or kind in (bool, float) or (type(value) is int and abs(value) < 2**256):
        return repr(value)
    if issubclass(kind, type):
        return f"the class {typing.cast(type, value).__name__}"
    package = "numpy." if kind.__module__ == "numpy" else ""
    return f"a value of type {package}{kind.__name__}"


def from_numpy(value: typing.Any) -> object:
    """The Python value that equals a numpy scalar, or the tuple of an array's elements.

    Any other value stays as it is, as do times, which numpy would turn into counts of some unit.
    """
    numpy = sys.modules.get("numpy")
    if not (numpy and isinstance(value, (numpy.generic, numpy.ndarray))):
        return value
    if value.dtype.kind not in "biufSUTO":
        return value
    if value.ndim > 1:
        return tuple(value)
    plain = value.tolist()
    if isinstance(plain, numpy.longdouble):
        return float(plain) if float(plain) == plain or plain != plain else value
    return tuple(plain) if value.ndim else plain


def bytes_from_numpy(value: typing.Any) -> bytes | None:
    """The elements of a numpy array, if each is a byte."""
    numpy = sys.modules.get("numpy")
    if not (numpy and isinstance(value, numpy.ndarray) and value.ndim == 1):
        return None
    if type(value) is numpy.ndarray and value.dtype == numpy.uint8:
        return bytes(value.tobytes())
    try:
        return bytes(value.tolist()) if value.dtype.kind in "iu" else None
    except (TypeError, ValueError):
        return None


def items_of(value: object) -> list[object] | None:
    return list(value.items()) if isinstance(value, collections.abc.Mapping) else None


def keys_of(value: object) -> list[object] | None:
    return list(value) if isinstance(value, collections.abc.Set) else None


def split_decimal(value: decimal.Decimal) -> tuple[int, int] | tuple[None, None]:
    """The scale and the mantissa, unless they are far too large."""
    is_negative, digits, exponent = value.as_tuple()
    if not isinstance(exponent, int):
        return None, None
    zeros = max(exponent, 0) if value else 0
    # The digits are counted first, since there may be too many to make an int of.
    if len(digits) + zeros > 40:
        return None, None
    mantissa = int("".join(map(str, digits)) + "0" * zeros)
    return max(-exponent, 0), -mantissa if is_negative else mantissa
