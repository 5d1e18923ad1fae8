"""The types that a schema describes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, TypeAlias

Json: TypeAlias = Any


@dataclass(frozen=True)
class Int:
    bits: int
    signed: bool = False
    fixed: bool = False
    nonzero: bool = False

    def values(self) -> range:
        low = -(1 << self.bits - 1) if self.signed else 0
        return range(low, low + (1 << self.bits))


@dataclass(frozen=True)
class Float:
    bits: int


@dataclass(frozen=True)
class Text:
    bound: int | None = None


@dataclass(frozen=True)
class Time:
    signed: bool


@dataclass(frozen=True)
class Meaning:
    """One of the types of meanings.py."""

    name: str


@dataclass(frozen=True)
class Seq:
    item: Type
    bound: int | None = None


@dataclass(frozen=True)
class Batch:
    row: Type


@dataclass(frozen=True)
class Array:
    item: Type
    length: int


@dataclass(frozen=True)
class Tuple:
    members: list[Type]


@dataclass(frozen=True)
class Option:
    inner: Type


@dataclass(frozen=True)
class Result:
    ok: Type
    err: Type


@dataclass(frozen=True)
class Keyed:
    """A map, or a set if it has no `value`."""

    key: Type
    value: Type | None
    ordered: bool
    repeats: bool


@dataclass(frozen=True)
class Ref:
    name: str


@dataclass(frozen=True)
class Opaque:
    name: str


@dataclass(frozen=True)
class Field:
    name: str
    type: Type
    since: int = 1
    retired: int | None = None
    removed: int | None = None
    default: bytes | None = None

    def has_slot(self, version: int) -> bool:
        return self.since <= version and (self.removed is None or version < self.removed)

    def is_retired(self, version: int) -> bool:
        return self.retired is not None and version >= self.retired


@dataclass(frozen=True)
class Struct:
    fields: list[Field]


@dataclass(frozen=True)
class Versioned:
    fields: list[Field]
    version: int
    keeps_unknown: bool
    # `None` unless the schema records the defaults.
    has_upgrade: bool | None = None


@dataclass(frozen=True)
class Variant:
    tag: int
    name: str
    body: Struct


@dataclass(frozen=True)
class Enum:
    variants: list[Variant]
    open: bool
    keeps_unknown: bool


# The strings are "bool", "char", "c_string" and "uuid".
Leaf: TypeAlias = Int | Float | Text | Time | Opaque | str
Definition: TypeAlias = Struct | Versioned | Enum
Type: TypeAlias = (
    Leaf | Meaning | Seq | Batch | Array | Tuple | Option | Result | Keyed | Ref | Definition
)

BYTE = Int(8, fixed=True)


def is_spelt_null(value: Json) -> bool:
    return isinstance(value, str) and value != "null" and value.lstrip("$") == "null"


def is_numbered(fields: list[Field]) -> bool:
    return bool(fields) and fields[0].name[0] in "0123456789"


@dataclass(frozen=True)
class Schema:
    root: Type
    types: dict[str, Definition]

    def layers(self, kind: Type) -> list[Type]:
        """`kind` and each type inside its options and newtypes, as far as the first repeat."""
        found: list[Type] = []
        while not any(kind is earlier for earlier in found):
            found.append(kind)
            match kind:
                case Ref(name):
                    kind = self.types[name]
                case Struct([only]) if is_numbered([only]):
                    kind = only.type
                case Option(inner):
                    kind = inner
        return found

    def in_option(self, kind: Type, value: Json) -> Json:
        """The JSON of an option that holds `value`."""
        layers = self.layers(kind)
        if layers[-1] != Meaning("json"):
            return [value] if any(isinstance(it, Option) for it in layers) else value
        if value is None:
            return "$null"
        return "$" + value if is_spelt_null(value) else value

    def out_of_option(self, kind: Type, value: Json) -> Json:
        """The inverse of `in_option`."""
        layers = self.layers(kind)
        if layers[-1] == Meaning("json") and is_spelt_null(value):
            return None if value == "$null" else value[1:]
        if layers[-1] == Meaning("json") or not any(isinstance(it, Option) for it in layers):
            return value
        match value:
            case [held]:
                return held
        raise ValueError(f"{value!r} is no array of one")
