"""Bytes to values."""

import uuid
from dataclasses import dataclass
from itertools import pairwise

from . import columns, floats, meanings
from . import model as m
from .defaults import default_of
from .model import Json
from .wire import Cursor, Error, require

# Elements without bytes cost no input, so their number needs a limit of its own.
MAX_EMPTY_ELEMENTS = 1 << 16


def decode(schema: m.Schema, data: bytes, *, canonical: bool = False, framed: bool = False) -> Json:
    """The value as the payload spells it. `encode` gives what a reader would write back."""
    cursor = Cursor(data, canonical, "invalid" if framed else "truncated")
    try:
        value = Decoder(schema, columns.Budget(MAX_EMPTY_ELEMENTS)).read(schema.root, cursor)
    except RecursionError as error:
        raise Error("limit", "nested too deeply") from error
    require(not cursor.left(), "trailing", "bytes follow the value")
    return value


def read_int(kind: m.Int, cursor: Cursor) -> int:
    if kind.fixed:
        number = int.from_bytes(cursor.take(kind.bits // 8), "little", signed=kind.signed)
    else:
        number = cursor.varint(kind.bits)
        if kind.signed:
            number = number >> 1 ^ -(number & 1)
    require(number or not kind.nonzero, "invalid", "zero")
    return number


def read_count(cursor: Cursor, bound: int | None = None) -> int:
    count = cursor.varint(64)
    require(bound is None or count <= bound, "invalid", f"more than {bound}")
    return count


def read_leaf(kind: m.Leaf, cursor: Cursor) -> Json:
    match kind:
        case m.Int(bits):
            number = read_int(kind, cursor)
            return str(number) if bits == 128 else number
        case m.Float(bits):
            return floats.to_json(cursor.take(bits // 8))
        case m.Text(bound):
            try:
                return cursor.take(read_count(cursor, bound)).decode()
            except UnicodeDecodeError as error:
                raise Error("invalid", str(error)) from error
        case m.Time(signed):
            secs, nanos = cursor.varint(64), cursor.varint(32)
            require(nanos < 10**9, "invalid", "10^9 nanoseconds or more")
            return {"secs": secs - (secs >> 63 << 64 if signed else 0), "nanos": nanos}
        case "bool":
            return cursor.flag()
        case "char":
            code = cursor.varint(32)
            require(code < 0xD800 or 0xDFFF < code <= 0x10FFFF, "invalid", "not a scalar value")
            return chr(code)
        case "c_string":
            data = cursor.take(read_count(cursor))
            require(0 not in data, "invalid", "a zero byte")
            return data.hex()
        case "uuid":
            require(read_count(cursor) == 16, "invalid", "a length other than 16")
            return str(uuid.UUID(bytes=cursor.take(16)))
    raise Error("opaque", f"cannot read {kind}")


def listed(item: m.Type, values: list[Json]) -> Json:
    return bytes(values).hex() if item == m.BYTE else values


@dataclass
class Decoder:
    schema: m.Schema
    budget: columns.Budget

    def read(self, kind: m.Type, cursor: Cursor) -> Json:
        match kind:
            case m.Ref(name):
                return self.read(self.schema.types[name], cursor)
            case m.Meaning(name):
                rules = meanings.RULES[name]
                return rules.show(self.read(rules.form, cursor))
            case m.Seq(item, bound):
                return self.read(m.Array(item, read_count(cursor, bound)), cursor)
            case m.Batch(row):
                return self.batch(row, cursor)
            case m.Array(item, length):
                return listed(item, [self.element(item, cursor)[0] for _ in range(length)])
            case m.Tuple(members):
                return [self.read(member, cursor) for member in members]
            case m.Option(inner):
                if not cursor.flag():
                    return None
                return self.schema.in_option(inner, self.read(inner, cursor))
            case m.Result(ok, err):
                name, side = ("Err", err) if cursor.flag() else ("Ok", ok)
                return {name: self.read(side, cursor)}
            case m.Keyed():
                return self.keyed(kind, cursor)
            case m.Struct(fields):
                named = {field.name: self.read(field.type, cursor) for field in fields}
                if not m.is_numbered(fields):
                    return named
                return list(named.values()) if len(fields) > 1 else named[fields[0].name]
            case m.Versioned():
                return self.versioned(kind, cursor)
            case m.Enum():
                return self.enum(kind, cursor)
        return read_leaf(kind, cursor)

    def element(self, kind: m.Type, cursor: Cursor) -> tuple[Json, bytes]:
        start = cursor.at
        value = self.read(kind, cursor)
        self.budget.count_empty(cursor.at == start)
        return value, cursor.data[start : cursor.at]

    def batch(self, kind: m.Type, cursor: Cursor) -> Json:
        cursor.spelling(False, "a batch")
        body = cursor.body()
        paid = body.left() if body.left() <= self.budget.room else 0
        outer_room, self.budget.room = self.budget.room - paid, paid
        values = []
        for data in columns.Reader(self.budget, columns.WEIGHT_PER_BYTE * paid).rows(body):
            row = Cursor(data, canonical=False, overrun="invalid")
            values.append(self.read(kind, row))
            require(not row.left(), "invalid", "bytes follow the value of a row")
        self.budget.room = outer_room
        return values

    def keyed(self, kind: m.Keyed, cursor: Cursor) -> Json:
        spelled, entries = [], []
        for _ in range(read_count(cursor)):
            key, data = self.element(kind.key, cursor)
            spelled.append(data)
            entries.append(key if kind.value is None else [key, self.read(kind.value, cursor)])
        cursor.spelling(kind.ordered or all(a <= b for a, b in pairwise(spelled)), "key order")
        cursor.spelling(kind.repeats or len(set(spelled)) == len(spelled), "a repeated key")
        if kind.value is None:
            return listed(kind.key, entries)
        return dict(entries) if kind.key == m.Text() else entries

    def versioned(self, kind: m.Versioned, cursor: Cursor) -> Json:
        version = cursor.varint(32)
        require(version, "invalid", "version 0")
        cursor.spelling(version == kind.version, "a version that is not the reader's")
        body = cursor.body()
        value: dict[str, Json] = {"$version": version}
        for field in kind.fields:
            if not field.has_slot(version):
                continue
            if isinstance(field.type, m.Opaque):
                break
            start = body.at
            value[field.name] = self.read(field.type, body)
            if field.is_retired(version) and cursor.canonical:
                default = default_of(field, kind)
                cursor.spelling(body.data[start : body.at] == default, "a retired slot in use")
        else:
            require(version > kind.version or not body.left(), "invalid", "a tail, but not newer")
        if body.left():
            value["$unknown"] = body.take(body.left()).hex()
        return value

    def enum(self, kind: m.Enum, cursor: Cursor) -> Json:
        tag = cursor.varint(32)
        variant = next((it for it in kind.variants if it.tag == tag), None)
        if variant is None:
            require(kind.keeps_unknown, "invalid", f"no tag {tag}")
            cursor.spelling(False, "an unknown variant")
            return {"$tag": tag, "$unknown": cursor.body().data.hex()}
        body = cursor.body() if kind.open else cursor
        fields = self.read(variant.body, body)
        require(not (kind.open and body.left()), "invalid", "a variant does not fill its body")
        return {variant.name: fields} if variant.body.fields else variant.name
