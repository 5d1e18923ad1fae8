"""Reads and checks schema files."""

import json
import re
from collections.abc import Iterator
from dataclasses import is_dataclass

from . import model as m
from .decoder import decode
from .meanings import RULES
from .model import Json, Schema
from .wire import Error, require

__all__ = ["Schema", "parse_schema"]

INTEGER = re.compile(r"(fixed_)?(nonzero_)?([ui])(8|16|32|64|128)")
NAME = re.compile("[^\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+")
LEAVES: dict[str, m.Type] = {
    "f32": m.Float(32),
    "f64": m.Float(64),
    "string": m.Text(),
    "duration": m.Time(signed=False),
    "system_time": m.Time(signed=True),
    **{name: name for name in ("bool", "char", "c_string", "uuid")},
    **{name: m.Meaning(name) for name in RULES},
}


def parse_schema(file: bytes) -> Schema:
    try:
        text = file.decode("utf-16" if file[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        top = json.loads(text, object_pairs_hook=without_repeats)
        keys(top, "packline_schema root", "types")
        declared = number(top["packline_schema"], 1, 2)
        names = set(map(name, of(dict, top.setdefault("types", {}))))
        types = {key: definition(node, names) for key, node in top["types"].items()}
        schema = Schema(parse_type(top["root"], names), types)
    except (UnicodeError, json.JSONDecodeError, RecursionError) as error:
        raise Error("schema", str(error)) from error
    check_values_end(schema)
    needed = 2 if any(map(needs_format_2, parts([schema.root, *types.values()]))) else 1
    require(declared >= needed, "schema", f"the contents are those of format {needed}")
    check_defaults(schema)
    return schema


def parts(node: object) -> Iterator[object]:
    """`node`, and all that it holds."""
    yield node
    held = node if isinstance(node, list) else vars(node).values() if is_dataclass(node) else []
    for it in held:
        yield from parts(it)


def needs_format_2(part: object) -> bool:
    records_defaults = isinstance(part, m.Versioned) and part.has_upgrade is not None
    return records_defaults or isinstance(part, m.Meaning | m.Batch)


def check_defaults(schema: Schema) -> None:
    for kind in schema.types.values():
        recorded = isinstance(kind, m.Versioned) and kind.has_upgrade is not None
        for field in parts(kind):
            if isinstance(field, m.Field) and field.default is not None:
                require(recorded, "schema", "`default` needs a struct with `upgrade`")
                try:
                    decode(Schema(field.type, schema.types), field.default)
                except Error as error:
                    is_unreadable = error.kind in ("opaque", "limit")
                    require(is_unreadable, "schema", f"the default of {field.name}: {error}")


def without_repeats(pairs: list[tuple[str, Json]]) -> Json:
    distinct([key for key, _ in pairs])
    return dict(pairs)


def distinct(items: list[Json]) -> None:
    require(len(set(items)) == len(items), "schema", f"a repeat in {items}")


def of(kind: type, node: Json) -> Json:
    require(type(node) is kind, "schema", f"{node!r} is no {kind.__name__}")
    return node


def keys(node: Json, required: str, optional: str = "") -> None:
    needed = set(required.split())
    fits = needed <= set(of(dict, node)) <= needed | set(optional.split())
    require(fits, "schema", f"an unknown or missing key in {list(node)}")


def number(node: Json, low: int, high: int) -> int:
    require(low <= of(int, node) <= high, "schema", f"{node} is not in {low} to {high}")
    return int(node)


def name(node: Json) -> str:
    is_name = NAME.fullmatch(of(str, node)) and len(node.encode()) <= 4096
    require(is_name, "schema", f"{node!r} is not a name")
    return str(node)


def hex_bytes(node: Json) -> bytes:
    require(re.fullmatch("([0-9a-fA-F]{2})*", of(str, node)), "schema", f"{node!r} is not hex")
    return bytes.fromhex(node)


def member_name(node: Json) -> str:
    require(not name(node).startswith("$"), "schema", f"{node} starts with $")
    return str(node)


def parse_type(node: Json, names: set[str]) -> m.Type:
    def inner(child: Json) -> m.Type:
        return parse_type(child, names)

    match node, len(node) if isinstance(node, dict) else 0:
        case str(), _ if found := INTEGER.fullmatch(node):
            bits = int(found[4])
            return m.Int(bits, found[3] == "i", bool(found[1]) or bits == 8, bool(found[2]))
        case str(), _ if node in LEAVES:
            return LEAVES[node]
        case {"seq": item}, 1:
            return m.Seq(inner(item))
        case {"batch": row}, 1:
            return m.Batch(inner(row))
        case {"array": item, "len": length}, 2:
            return m.Array(inner(item), number(length, 0, 2**64 - 1))
        case {"tuple": [*members]}, 1:
            return m.Tuple([inner(member) for member in members])
        case {"option": item}, 1:
            return m.Option(inner(item))
        case {"result": [ok, err]}, 1:
            return m.Result(inner(ok), inner(err))
        case {"map": [key, value]} | {"ordered_map": [key, value]}, 1:
            return m.Keyed(inner(key), inner(value), "ordered_map" in node, repeats=False)
        case {"set": key} | {"ordered_set": key} | {"multiset": key}, 1:
            return m.Keyed(inner(key), None, "ordered_set" in node, "multiset" in node)
        case {"bounded": "string", "max": bound}, 2:
            return m.Text(number(bound, 0, 2**64 - 1))
        case {"bounded": {"seq": item, **rest}, "max": bound}, 2 if not rest:
            return m.Seq(inner(item), number(bound, 0, 2**64 - 1))
        case {"ref": target}, 1 if name(target) in names:
            return m.Ref(target)
        case {"opaque": label}, 1:
            return m.Opaque(name(label))
    raise Error("schema", f"{node!r} is not a type")


def fields(nodes: Json, names: set[str], version: int | None) -> list[m.Field]:
    found = []
    for node in of(list, nodes):
        keys(node, "name type", "since retired removed default")
        marks = {"since": 1} | node
        steps = [marks[key] for key in ("since", "retired", "removed") if key in marks]
        steps = [number(step, 1, min((version or 0) + 1, 2**32 - 1)) for step in steps]
        require(steps == sorted(set(steps)), "schema", f"versions out of order: {steps}")
        kind = parse_type(node["type"], names)
        retired, removed = node.get("retired"), node.get("removed")
        default = hex_bytes(node["default"]) if "default" in node else None
        found.append(m.Field(member_name(node["name"]), kind, steps[0], retired, removed, default))
    distinct([field.name for field in found])
    return found


def definition(node: Json, names: set[str]) -> m.Definition:
    keeps_unknown = of(bool, of(dict, node).get("keeps_unknown", False))
    if "struct" in node:
        if "version" not in node:
            keys(node, "struct", "keeps_unknown")
            return m.Struct(fields(node["struct"], names, None))
        version = number(node["version"], 1, 2**32 - 1)
        keys(node, "struct version", "keeps_unknown upgrade")
        upgrade = of(bool, node["upgrade"]) if "upgrade" in node else None
        return m.Versioned(fields(node["struct"], names, version), version, keeps_unknown, upgrade)
    keys(node, "enum", "open keeps_unknown")
    is_open = of(bool, node.get("open", False))
    variants = []
    for item in of(list, node["enum"]):
        keys(item, "tag name", "fields")
        body = m.Struct(fields(item.get("fields", []), names, None))
        tag = number(item["tag"], 0, 2**32 - 1)
        variants.append(m.Variant(tag, member_name(item["name"]), body))
    distinct([variant.tag for variant in variants])
    distinct([variant.name for variant in variants])
    return m.Enum(variants, is_open, is_open and keeps_unknown)


def check_values_end(schema: Schema) -> None:
    ending: set[str] = set()

    def ends(kind: m.Type) -> bool:
        match kind:
            case m.Ref(target):
                return target in ending
            case m.Tuple(members):
                return all(map(ends, members))
            case m.Array(item, length):
                return length == 0 or ends(item)
            case m.Struct(slots) | m.Versioned(slots):
                return all(ends(it.type) for it in slots if it.since == 1 and not it.removed)
        return True

    while more := {key for key, kind in schema.types.items() if ends(kind)} - ending:
        ending |= more
    require(len(ending) == len(schema.types), "schema", "a struct always holds itself")
