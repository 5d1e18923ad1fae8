"""The one error type, and how it gains its path."""

from __future__ import annotations

import struct
import typing

_Kind: typing.TypeAlias = typing.Literal[
    "Truncated", "Invalid", "TrailingBytes", "Checksum", "LimitExceeded", "Unsupported"
]


class PacklineError(ValueError):
    """Bytes that are no value of the type, or a value that does not fit it.

    `offset` is where the bad item starts in the input, and None when encoding. In a log,
    `records` are the numbers that the error costs.
    """

    def __init__(self, kind: _Kind, reason: str, offset: int | None = None) -> None:
        super().__init__(kind, reason, offset)
        self.kind = kind
        self.reason = reason
        self.offset = offset
        self.records: range | None = None
        self._steps = ""

    @property
    def path(self) -> str:
        """The way to the bad item, such as `orders[3].id`."""
        return self._steps.removeprefix(".")

    def __str__(self) -> str:
        path = self.path
        if len(path) > 200:
            path = f"{path[:100]}...{path[-100:]}"
        place = "" if self.offset is None else f" at byte {self.offset}"
        return self.reason + place + (f", in {path}" if path else "")


# Readers index and unpack without a bounds check of their own, and `_locate` translates.
_READ_FAULTS = (PacklineError, IndexError, struct.error, UnicodeDecodeError)

_WRITE_FAULTS = (PacklineError, AttributeError)


def _truncated(at: int) -> PacklineError:
    return PacklineError("Truncated", "truncated input", at)


def _locate(cause: Exception, at: int, step: str) -> PacklineError:
    """The error for a fault in reading the item at `at`, with `step` in front of its path."""
    if isinstance(cause, PacklineError):
        error = cause
    elif isinstance(cause, UnicodeDecodeError):
        error = PacklineError("Invalid", "invalid UTF-8", at)
    else:
        error = _truncated(at)
    error._steps = step + error._steps
    return error


def _locate_value(cause: Exception, step: str) -> PacklineError:
    """The error for a fault in writing, with `step` in front of its path."""
    error = cause if isinstance(cause, PacklineError) else PacklineError("Invalid", str(cause))
    error._steps = step + error._steps
    return error


def _expected(what: str, value: object) -> PacklineError:
    # Showing any other value could take long, or fail.
    is_small = type(value) is int and value.bit_length() <= 256
    is_shown = is_small or value is None or type(value) in (bool, float)
    found = repr(value) if is_shown else f"a value of type {type(value).__name__}"
    if isinstance(value, type):
        found = f"the class {value.__name__}"
    return PacklineError("Invalid", f"expected {what}, found {found}")
