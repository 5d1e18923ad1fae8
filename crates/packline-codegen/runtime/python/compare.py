"""Whether this module's type would misread the data of a schema that a log has stored.

It follows Rust's `compare`, and passes the edits after which the type can read all that is stored:
renames, regrouped fields, wider types, other versions, and variants that the type knows or keeps.
"""

from __future__ import annotations

import collections
import json
import re
import typing

from .errors import PacklineError, _locate

# A type or a definition, as the JSON of a schema file has it.
_Shape: typing.TypeAlias = typing.Any

# The name of a field, or None where only its position tells, and its type.
_Member: typing.TypeAlias = tuple[str | None, _Shape]

# An array that is longer is not taken apart to match it with fields.
_MOST_MEMBERS = 1024


def _members(fields: list[_Shape]) -> list[_Member]:
    return [(None if it["name"][0] in "0123456789" else it["name"], it["type"]) for it in fields]


def _slots(struct: _Shape, version: int) -> list[_Shape]:
    fields = struct["struct"]
    return [it for it in fields if it.get("since", 1) <= version < it.get("removed", 1 << 64)]


class _Number(typing.NamedTuple):
    # The sign, and the width unless it is a varint.
    encoding: tuple[str, str]
    bits: int
    has_zero: bool


def _number(shape: _Shape) -> _Number | None:
    if shape in ("bool", "char"):
        return _Number(("u", "8"), 1, True) if shape == "bool" else _Number(("u", ""), 21, True)
    parts = re.fullmatch(r"(fixed_)?(nonzero_)?([ui])(8|16|32|64|128)", str(shape))
    if parts is None:
        return None
    fixed, nonzero, sign, bits = parts.groups()
    return _Number((sign, bits if fixed or bits == "8" else ""), int(bits), not nonzero)


def _holds_all(own: _Shape, stored: _Shape) -> bool:
    """Whether each value of the scalar `stored` is one of `own`, with the same bytes."""
    was, now = _number(stored), _number(own)
    if was is None or now is None or own == "char":
        return isinstance(own, str) and own == stored
    return was.encoding == now.encoding and was.bits <= now.bits and was.has_zero <= now.has_zero


class _Collection(typing.NamedTuple):
    """A type that is a count and elements, and what it demands of them."""

    element: list[_Member]
    # What may not repeat: nothing, entries or keys.
    distinct: int = 0
    # The name of a type with a rule of its own for its bytes.
    rule: str | None = None
    most: int = 1 << 64

    def holds_all(self, other: _Collection) -> bool:
        is_laxer = self.rule in (None, other.rule) and self.distinct <= other.distinct
        return is_laxer and self.most >= other.most


def _collection(shape: _Shape) -> _Collection | None:
    if shape in ("string", "c_string", "uuid"):
        return _Collection([(None, "u8")], 0, shape, 16 if shape == "uuid" else 1 << 64)
    for key, inner in shape.items() if isinstance(shape, dict) else ():
        if key == "bounded" and (unbounded := _collection(inner)):
            return unbounded._replace(most=shape["max"])
        if key in ("seq", "multiset", "set", "ordered_set"):
            return _Collection([(None, inner)], int(key in ("set", "ordered_set")))
        if key in ("map", "ordered_map"):
            return _Collection([("key", inner[0]), ("value", inner[1])], 2)
    return None


def _variants(shape: _Shape) -> dict[int, tuple[str, list[_Member]]] | None:
    if isinstance(shape, str):
        return None
    if "option" in shape:
        return {0: ("None", []), 1: ("Some", [(None, shape["option"])])}
    if "result" in shape:
        return {0: ("Ok", [(None, shape["result"][0])]), 1: ("Err", [(None, shape["result"][1])])}
    if "enum" in shape:
        return {it["tag"]: (it["name"], _members(it.get("fields", []))) for it in shape["enum"]}
    return None


def _type_name(shape: _Shape) -> str | None:
    return shape["ref"].split("#")[0] if isinstance(shape, dict) and "ref" in shape else None


def _describe(shape: _Shape) -> str:
    text = shape if isinstance(shape, str) else shape.get("ref") or json.dumps(shape)
    return repr(text[:80])


class _Schema:
    def __init__(self, text: bytes | str) -> None:
        file = json.loads(text)
        if file["packline_schema"] not in (1, 2):
            raise ValueError("unknown format")
        self.root, self.types = file["root"], file.get("types", {})
        self.known_sizes: dict[int, bool] = {}

    def resolve(self, shape: _Shape) -> _Shape:
        return self.types[shape["ref"]] if isinstance(shape, dict) and "ref" in shape else shape

    def members(self, shape: _Shape) -> list[_Member] | None:
        """Those of a type that is nothing but its members."""
        shape = self.resolve(shape)
        if isinstance(shape, str) or "version" in shape:
            return None
        if "array" in shape and shape["len"] <= _MOST_MEMBERS:
            return [(None, shape["array"])] * int(shape["len"])
        if "tuple" in shape:
            return [(None, member) for member in shape["tuple"]]
        return _members(shape["struct"]) if "struct" in shape else None

    def has_bytes(self, shape: _Shape) -> bool:
        shape = self.resolve(shape)
        if id(shape) not in self.known_sizes:
            if isinstance(shape, dict) and "array" in shape:
                found = shape["len"] > 0 and self.has_bytes(shape["array"])
            else:
                members = self.members(shape)
                found = members is None or any(self.has_bytes(it) for _, it in members)
            self.known_sizes[id(shape)] = found
        return self.known_sizes[id(shape)]

    def with_bytes(self, members: list[_Member]) -> list[_Member]:
        return [member for member in members if self.has_bytes(member[1])]

    def slots(self, struct: _Shape, version: int) -> list[_Shape]:
        return [field for field in _slots(struct, version) if self.has_bytes(field["type"])]


class _Comparison:
    """Each method takes what is stored and then what is this module's own."""

    def __init__(self, stored: _Schema, own: _Schema) -> None:
        self.stored, self.own = stored, own
        self.waiting: collections.deque[tuple[_Shape, _Shape, str]] = collections.deque()
        self.path = ""
        # A short schema can spell very many members.
        self.work_left = 1 << 22

    def run(self, root: _Shape) -> None:
        if (self.stored.root, self.stored.types) == (root, self.own.types):
            return
        self.check_names(self.stored.root, root)
        self.waiting.append((self.stored.root, root, ""))
        seen = set()
        while self.waiting:
            stored, own, self.path = self.waiting.popleft()
            pair = id(self.stored.resolve(stored)), id(self.own.resolve(own))
            if pair not in seen:
                seen.add(pair)
                self.types(stored, own)

    def refusal(self, cause: str) -> PacklineError:
        error = PacklineError("Invalid", f"the log holds another type: {cause}")
        return _locate(error, 0, self.path)

    def spend(self, work: int) -> None:
        self.work_left -= work + 1
        if self.work_left < 0:
            raise self.refusal("it is too large to compare")

    def enqueue(self, stored: _Shape, own: _Shape, step: str) -> None:
        self.waiting.append((stored, own, self.path[-200:] + step))

    def check_names(self, stored: _Shape, own: _Shape) -> None:
        """Two types may have the same bytes by chance. A renamed one keeps some of its names."""
        names = []
        for schema, shape in ((self.stored, stored), (self.own, own)):
            if _type_name(shape) is None:
                return
            definition = schema.resolve(shape)
            parts = definition.get("struct", definition.get("enum"))
            names.append({it["name"] for it in parts if it["name"][0] not in "0123456789"})
        # The one field of a wrapper says nothing about what it holds.
        is_wrapped = min(map(len, names)) < 2 and len(names[0]) != len(names[1])
        is_foreign = _type_name(stored) != _type_name(own) and names[0].isdisjoint(names[1])
        if is_foreign and all(names) and not is_wrapped:
            raise self.refusal(_describe(stored) + " shares no name with " + _describe(own))

    def types(self, stored_type: _Shape, own_type: _Shape) -> None:
        stored, own = self.stored.resolve(stored_type), self.own.resolve(own_type)
        changed = "it has " + " where this module has ".join(
            map(_describe, (stored_type, own_type))
        )
        if isinstance(stored, dict) and isinstance(own, dict):
            shared = stored.keys() & own.keys()
            if "version" in shared:
                return self.versioned(stored, own)
            if "batch" in shared:
                return self.enqueue(stored["batch"], own["batch"], "[]")
            if "array" in shared and stored["len"] == own["len"] > 0:
                return self.enqueue(stored["array"], own["array"], "[]")
        members = self.stored.members(stored), self.own.members(own)
        variants = _variants(stored), _variants(own)
        lists = _collection(stored), _collection(own)
        if members[0] is not None and members[1] is not None:
            self.members(members[0], members[1])
        elif members != (None, None):
            self.regrouped([(None, stored_type)], [(None, own_type)], changed)
        elif variants[0] is not None and variants[1] is not None:
            if stored.get("open", False) != own.get("open", False):
                raise self.refusal("only one of the two enums is open")
            self.enums(variants[0], variants[1], own.get("open") and own.get("keeps_unknown"))
        elif lists[0] and lists[1] and lists[1].holds_all(lists[0]):
            self.path += "[]"
            self.members(lists[0].element, lists[1].element, changed)
        elif not _holds_all(own, stored):
            raise self.refusal(changed)
        return None

    def members(self, stored: list[_Member], own: list[_Member], changed: str = "") -> None:
        self.spend(len(stored) + len(own))
        stored, own = self.stored.with_bytes(stored), self.own.with_bytes(own)
        if len(stored) == len(own):
            return self.by_position(stored, own, stored, own)
        counts = f"it has {len(stored)} field(s) where this module has {len(own)}"
        return self.regrouped(stored, own, changed or counts)

    def by_position(
        self,
        stored: list[_Member],
        own: list[_Member],
        all_stored: list[_Member],
        all_own: list[_Member],
    ) -> None:
        """A name that differs is a rename, unless the other side has it elsewhere."""
        names = [{name for name, _ in side} for side in (all_stored, all_own)]
        types = [{_type_name(shape) for _, shape in side} for side in (stored, own)]
        for index, ((was, stored_type), (now, own_type)) in enumerate(
            zip(stored, own, strict=True)
        ):
            step = f".{now or index}" if now or len(own) > 1 else ""
            if was and now:
                has_moved = was != now and (was in names[1] or now in names[0])
            else:
                # In a tuple, only the names of the types tell what a member means.
                was, now = _type_name(stored_type), _type_name(own_type)
                has_moved = None not in (was, now) and was != now
                has_moved = has_moved and was in types[1] and now in types[0]
            if has_moved:
                raise self.refusal(f"it has {was!r} in the place of {now!r}")
            self.enqueue(stored_type, own_type, step)

    def regrouped(self, stored: list[_Member], own: list[_Member], changed: str) -> None:
        """Compares the innermost members, since a plain struct or a tuple adds no bytes."""
        stored, stored_starts = self.flatten(self.stored, stored)
        own, own_starts = self.flatten(self.own, own)
        if len(stored) != len(own):
            raise self.refusal(changed)
        for name, starts in stored_starts.items():
            if starts.isdisjoint(own_starts.get(name, starts)):
                raise self.refusal(f"it has {name!r} at another place")
        self.by_position(stored, own, stored, own)

    def flatten(
        self, schema: _Schema, members: list[_Member]
    ) -> tuple[list[_Member], dict[str, set[int]]]:
        """The innermost members, and for each name at any level the indices where it starts."""
        parts: list[_Member] = []
        starts: dict[str, set[int]] = {}
        waiting = [(name, name, shape) for name, shape in reversed(members)]
        while waiting:
            name, own_name, shape = waiting.pop()
            if own_name:
                starts.setdefault(own_name, set()).add(len(parts))
            inner = schema.members(shape)
            self.spend(len(inner or ()))
            if inner is None:
                parts.append((name, shape))
            for inner_name, part in reversed(schema.with_bytes(inner or [])):
                # The one field of a wrapper says nothing about what it is used for.
                own_name = inner_name if len(inner or ()) > 1 else None
                waiting.append((own_name or name, own_name, part))
        return parts, starts

    def enums(
        self,
        stored: dict[int, tuple[str, list[_Member]]],
        own: dict[int, tuple[str, list[_Member]]],
        keeps_unknown: bool,
    ) -> None:
        self.spend(len(stored) + len(own))
        own_tags, path = {name: tag for tag, (name, _) in own.items()}, self.path
        for tag, (name, _) in stored.items():
            if own_tags.get(name, tag) != tag:
                raise self.refusal(f"its variant {name!r} has tag {tag}, not {own_tags[name]}")
            if tag not in own and not keeps_unknown:
                raise self.refusal(f"it has the variant {name!r}, which this module lacks")
        for tag in sorted(stored.keys() & own.keys()):
            self.path = f"{path}.{own[tag][0]}"
            self.members(stored[tag][1], own[tag][1])

    def versioned(self, stored: _Shape, own: _Shape) -> None:
        fields = stored["struct"] + own["struct"]
        changes = {it.get(key, 1) for it in fields for key in ("since", "retired", "removed")}
        names = _members(stored["struct"]), _members(own["struct"])
        # The slots change only at these versions. A later writer is taken to write its own.
        latest = stored["version"]
        versions = {latest} if latest > own["version"] else {min(it, latest) for it in changes}
        for version in sorted(versions, reverse=True):
            self.spend(len(fields))
            written, read = self.stored.slots(stored, version), self.own.slots(own, version)
            if version > own["version"]:
                del written[len(read) :]
            if len(written) != len(read):
                self.members(_members(written), _members(read))
                continue
            self.by_position(_members(written), _members(read), *names)
            for was, now in zip(written, read, strict=True):
                if now.get("retired", 1 << 64) <= version < was.get("retired", 1 << 64):
                    raise self.refusal(f"it has a value in the retired field {now['name']!r}")


def _check_schema(stored: bytes, own: _Schema, name: str | None) -> None:
    """Refuses the `stored` schema file unless the type `name` of `own`, or its root, reads it."""
    try:
        _Comparison(_Schema(stored), own).run(own.root if name is None else {"ref": name})
    except PacklineError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError):
        reason = "the log's schema is malformed, or of a later packline than this module"
        raise PacklineError("Unsupported", reason) from None
