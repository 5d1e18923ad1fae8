"""The limits, and what is left of them within one value."""

from __future__ import annotations

import dataclasses
import typing

from .errors import PacklineError

_T = typing.TypeVar("_T")


@dataclasses.dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    """What one value may take. The defaults are those of Rust."""

    # The memory of a decoded value, counted as its payload and 16 bytes for each part.
    max_alloc: int = 1 << 30
    # Collections and recursive types inside one another.
    max_depth: int = 128
    # Elements that take no bytes, summed over a value.
    max_empty_elements: int = 1 << 20
    # The payload of a frame, and the contents of a log's block.
    max_frame_len: int = 16 << 20


_DEFAULT_LIMITS = Limits()


class _State:
    """What is left of the limits while one value is read or written."""

    __slots__ = ("empty", "levels", "limits", "memory", "room")

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.levels = limits.max_depth
        self.memory = limits.max_alloc
        self.empty = limits.max_empty_elements
        # The total length of the batches that may still get an allowance of weight.
        self.room = 1 << 64

    def enter(self, memory: int, at: int | None) -> None:
        """Goes into a collection, or round a recursive type. The caller gives the level back."""
        self.levels -= 1
        self.memory -= memory
        if self.levels < 0:
            raise _exceeds("nesting", "max_depth", at)
        if self.memory < 0:
            raise _exceeds("the value's memory", "max_alloc", at)

    def expect(self, memory: int, at: int | None) -> None:
        """Checks that there is room for `memory`, and takes none."""
        if memory > self.memory:
            raise _exceeds("the value's memory", "max_alloc", at)

    def charge(self, memory: int, at: int) -> None:
        self.expect(memory, at)
        self.memory -= memory

    def count_empty(self, count: int, at: int | None) -> None:
        self.empty -= count
        if self.empty < 0:
            raise _exceeds("the number of elements without bytes", "max_empty_elements", at)


def _unlimited() -> _State:
    """For reading what has just been written within the limits."""
    return _State(Limits(max_alloc=1 << 64, max_depth=1 << 64, max_empty_elements=1 << 64))


def _exceeds(what: str, limit: str, at: int | None) -> PacklineError:
    return PacklineError("LimitExceeded", f"{what} exceeds Limits.{limit}", at)


# Takes the input and an offset, and gives a value and the offset after it.
_Reader: typing.TypeAlias = typing.Callable[[bytes, int, _State], tuple[_T, int]]

# Checks a value of any class, and appends its bytes.
_Writer: typing.TypeAlias = typing.Callable[[bytearray, typing.Any, _State], None]
