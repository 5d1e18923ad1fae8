"""From the bytes of rows to a batch of plain columns: raw runs, and no deltas or dictionaries."""

from dataclasses import dataclass

from . import columns as c
from . import model as m
from .decoder import MAX_EMPTY_ELEMENTS, Decoder
from .wire import Cursor, varint, with_length


def column(kind: int, body: bytes) -> bytes:
    return bytes([kind]) + with_length(body)


def run(numbers: list[int], width: int = 4) -> bytes:
    return bytes([c.RAW]) + b"".join((it % 256**width).to_bytes(width, "little") for it in numbers)


def counts(lengths: list[int]) -> bytes:
    return run(lengths) + run(c.totals_of(lengths))


def integers(kind: m.Int, values: list[Cursor]) -> bytes:
    width = kind.bits // 8
    if kind.fixed:
        form, numbers = c.FIXED, [int.from_bytes(it.data, "little") for it in values]
    else:
        form, numbers = c.UNSIGNED, [it.varint(64) for it in values]
    if kind.signed and not kind.fixed:
        form, numbers = c.SIGNED, [it >> 1 ^ -(it & 1) for it in numbers]
    return column(form + width.bit_length() - 1, run(numbers, width))


@dataclass
class Writer:
    schema: m.Schema

    def take(self, kind: m.Type, cursor: Cursor) -> bytes:
        """The bytes of the next value."""
        return Decoder(self.schema, c.Budget(MAX_EMPTY_ELEMENTS)).element(kind, cursor)[1]

    def batch(self, kind: m.Type, rows: list[bytes]) -> bytes:
        return with_length(varint(2 * len(rows) + 1) + self.group(kind, rows, 1))

    def group(self, kind: m.Type, data: list[bytes], depth: int) -> bytes:
        if not data:
            return b""
        values = [Cursor(it, canonical=False) for it in data]
        # At the greatest depth no column may hold a group.
        match kind if depth < c.MAX_DEPTH else None:
            case m.Ref(name):
                return self.group(self.schema.types[name], data, depth)
            case m.Tuple(members):
                return b"".join(
                    self.group(member, [self.take(member, it) for it in values], depth)
                    for member in members
                )
            case m.Struct(fields):
                return self.group(m.Tuple([field.type for field in fields]), data, depth)
            case m.Int(bits) as integer if bits <= 64:
                return integers(integer, values)
            case m.Float(bits):
                return integers(m.Int(bits, fixed=True), values)
            case "bool":
                return integers(m.BYTE, values)
            case m.Text():
                return self.group(m.Seq(m.BYTE), data, depth)
            case m.Keyed(key, value):
                return self.group(m.Seq(m.Tuple([key, value or m.Tuple([])])), data, depth)
            case m.Seq(item):
                lengths = [it.varint(64) for it in values]
                return column(
                    c.SEQUENCE, counts(lengths) + self.items(item, values, lengths, depth)
                )
            case m.Array(item, length):
                items = self.items(item, values, [length] * len(values), depth)
                return column(c.ARRAY, varint(length) + items)
            case m.Option(inner):
                return self.enum({1: inner}, values, depth, is_open=False)
            case m.Result(ok, err):
                return self.enum({0: ok, 1: err}, values, depth, is_open=False)
            case m.Enum(variants, is_open, keeps_unknown=False):
                return self.enum({it.tag: it.body for it in variants}, values, depth, is_open)
            case m.Versioned(fields, version, keeps_unknown=False):
                slots = m.Struct([field for field in fields if field.has_slot(version)])
                if not any(isinstance(field.type, m.Opaque) for field in fields):
                    bodies = [(it.varint(32), it.body())[1].data for it in values]
                    return column(
                        c.VERSIONED, varint(version) + self.group(slots, bodies, depth + 1)
                    )
        return column(c.ROWS, counts(list(map(len, data))) + b"".join(data))

    def items(self, item: m.Type, values: list[Cursor], lengths: list[int], depth: int) -> bytes:
        pairs = zip(values, lengths, strict=True)
        data = [self.take(item, value) for value, length in pairs for _ in range(length)]
        return self.group(item, data, depth + 1)

    def enum(
        self, kinds: dict[int, m.Type], values: list[Cursor], depth: int, is_open: bool
    ) -> bytes:
        tags = [it.varint(32) for it in values]
        fields = [it.body().data if is_open else it.take(it.left()) for it in values]
        body = run(tags)
        for tag in sorted(kinds.keys() & tags):
            own = [data for it, data in zip(tags, fields, strict=True) if it == tag]
            totals = run(c.totals_of([it == tag for it in tags]))
            body += varint(tag) + totals + with_length(self.group(kinds[tag], own, depth + 1))
        return column(c.OPEN_ENUM if is_open else c.ENUM, body)
