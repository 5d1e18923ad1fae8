"""Values to bytes."""

import uuid
from dataclasses import dataclass

from . import floats, meanings
from . import model as m
from .column_writer import Writer
from .defaults import default_of
from .model import Json
from .wire import Error, require, varint, with_length


def encode(schema: m.Schema, value: Json) -> bytes:
    """The canonical bytes, but for a kept tail or variant. Of repeated keys, the last wins."""
    try:
        return Encoder(schema).write(schema.root, value)
    except Error:
        raise
    except (LookupError, TypeError, ValueError, OverflowError, AttributeError) as error:
        raise Error("value", f"does not fit its type: {error!r}") from error
    except RecursionError as error:
        raise Error("limit", "nested too deeply") from error


def fits(condition: object, value: Json) -> None:
    if not condition:
        raise Error("value", f"{value!r} does not fit its type")


def write_int(kind: m.Int, value: Json) -> bytes:
    fits(type(value) is (str if kind.bits == 128 else int), value)
    number = int(value)
    fits(number in kind.values() and (number or not kind.nonzero), value)
    if kind.fixed:
        return number.to_bytes(kind.bits // 8, "little", signed=kind.signed)
    return varint(number << 1 ^ number >> kind.bits if kind.signed else number)


def write_count(count: int, bound: int | None) -> bytes:
    require(bound is None or count <= bound, "value", f"more than {bound}")
    return varint(count)


def write_leaf(kind: m.Leaf, value: Json) -> bytes:
    match kind:
        case m.Int():
            return write_int(kind, value)
        case m.Float(bits):
            return floats.from_json(value, bits)
        case m.Text(bound):
            data = str.encode(value)
            return write_count(len(data), bound) + data
        case m.Time(signed):
            secs, nanos = value["secs"], value["nanos"]
            fits(len(value) == 2 and type(secs) is type(nanos) is int, value)
            fits(secs in m.Int(64, signed).values() and 0 <= nanos < 10**9, value)
            return varint(secs % 2**64) + varint(nanos)
        case "bool":
            fits(type(value) is bool, value)
            return bytes([value])
        case "char":
            fits(not 0xD800 <= ord(value) <= 0xDFFF, value)
            return varint(ord(value))
        case "c_string":
            data = bytes.fromhex(value)
            fits(0 not in data, value)
            return with_length(data)
        case "uuid":
            return with_length(uuid.UUID(value).bytes)
    raise Error("opaque", f"cannot write {kind}")


def as_list(value: Json, item: m.Type | None = None) -> list[Json]:
    if item == m.BYTE:
        return list(bytes.fromhex(value))
    fits(isinstance(value, list), value)
    return list(value)


@dataclass
class Encoder:
    schema: m.Schema

    def write(self, kind: m.Type, value: Json) -> bytes:
        match kind:
            case m.Ref(name):
                return self.write(self.schema.types[name], value)
            case m.Meaning(name):
                return self.write(meanings.RULES[name].form, meanings.to_form(name, value))
            case m.Seq(item, bound):
                count = len(as_list(value, item))
                return write_count(count, bound) + self.write(m.Array(item, count), value)
            case m.Batch(row):
                return Writer(self.schema).batch(
                    row, [self.write(row, it) for it in as_list(value)]
                )
            case m.Array(item, length):
                items = as_list(value, item)
                fits(len(items) == length, value)
                return b"".join(self.write(item, it) for it in items)
            case m.Tuple(members):
                return b"".join(self.write(*it) for it in zip(members, as_list(value), strict=True))
            case m.Option(inner):
                if value is None:
                    return b"\0"
                return b"\1" + self.write(inner, self.schema.out_of_option(inner, value))
            case m.Result(ok, err):
                [(name, held)] = value.items()
                flag, side = {"Ok": (b"\0", ok), "Err": (b"\1", err)}[name]
                return flag + self.write(side, held)
            case m.Keyed():
                return self.keyed(kind, value)
            case m.Struct(fields):
                if m.is_numbered(fields):
                    values = value if len(fields) > 1 else [value]
                else:
                    fits(len(value.keys()) == len(fields), value)
                    values = [value[field.name] for field in fields]
                return self.write(m.Tuple([field.type for field in fields]), values)
            case m.Versioned():
                return self.versioned(kind, value)
            case m.Enum():
                return self.enum(kind, value)
        return write_leaf(kind, value)

    def keyed(self, kind: m.Keyed, value: Json) -> bytes:
        if kind.value is None:
            entries = [(self.write(kind.key, key), b"") for key in as_list(value, kind.key)]
        else:
            pairs = value.items() if kind.key == m.Text() else map(as_list, as_list(value))
            entries = [(self.write(kind.key, k), self.write(kind.value, v)) for k, v in pairs]
        if not kind.repeats:
            entries = list(dict(entries).items())
        if not kind.ordered:
            entries.sort()
        return varint(len(entries)) + b"".join(key + held for key, held in entries)

    def versioned(self, kind: m.Versioned, value: Json) -> bytes:
        fits(value.keys() <= {"$version", "$unknown", *(it.name for it in kind.fields)}, value)
        given = value.get("$version", kind.version)
        fits(type(given) is int and 0 < given < 2**32, given)
        is_kept = kind.keeps_unknown and given > kind.version
        version = given if is_kept else kind.version
        unknown = bytes.fromhex(value.get("$unknown", ""))
        if "$version" in value:
            fits(all(it.has_slot(given) for it in kind.fields if it.name in value), value)
        is_upgraded = kind.has_upgrade and given < kind.version
        require(not is_upgraded, "default", "only the program can run its `upgrade`")
        body = b""
        slots = [field for field in kind.fields if field.has_slot(version)]
        for at, field in enumerate(slots):
            if isinstance(field.type, m.Opaque):
                require(version == given, "opaque", "cannot move to another version")
                # The bytes of this field and of all after it can only come from `$unknown`.
                named = [it.name for it in slots[at:] if it.name in value]
                require(not named, "opaque", f"cannot write {named} at or after {field.type}")
                has_rest = "$unknown" in value or field is slots[-1]
                require(has_rest, "opaque", f"needs `$unknown` from {field.type} on")
                return varint(version) + with_length(body + unknown)
            if field.has_slot(given) and not field.is_retired(max(version, given)):
                body += self.write(field.type, value[field.name])
            else:
                body += default_of(field, kind)
        fits(given > kind.version or not unknown, value)
        return varint(version) + with_length(body + (unknown if is_kept else b""))

    def enum(self, kind: m.Enum, value: Json) -> bytes:
        match value:
            case {"$tag": tag, "$unknown": body} if kind.keeps_unknown:
                fits(len(value) == 2 and all(it.tag != tag for it in kind.variants), value)
                return write_int(m.Int(32), tag) + with_length(bytes.fromhex(body))
        [(name, fields)] = [(value, {})] if isinstance(value, str) else value.items()
        variant = {it.name: it for it in kind.variants}[name]
        data = self.write(variant.body, fields)
        return varint(variant.tag) + (with_length(data) if kind.open else data)
