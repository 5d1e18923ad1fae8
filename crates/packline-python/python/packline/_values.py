"""The limits, and the values that Python has no class for, but for times."""

from __future__ import annotations

import dataclasses
import typing

_T_co = typing.TypeVar("_T_co", covariant=True)

Framing: typing.TypeAlias = typing.Literal["plain", "checked"]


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


@dataclasses.dataclass(frozen=True, slots=True)
class JsonNumber:
    """A JSON number that neither 64 bits nor a float hold exactly."""

    text: str


Json: typing.TypeAlias = typing.Union[  # noqa: UP007
    None, bool, int, float, str, JsonNumber, list["Json"], dict[str, "Json"]
]
