"""Random values of a schema, and damaged copies of their bytes."""

from contextlib import suppress
from dataclasses import dataclass
from random import Random
from uuid import UUID

from packline import Error, floats, meanings
from packline import model as m
from packline.decoder import listed
from packline.model import Json

CHARACTERS = [(0, 0x80), (0x80, 0x800), (0x2000, 0x2070), (0xE000, 0x10000), (0x10000, 0x110000)]


@dataclass
class Sampler:
    schema: m.Schema
    random: Random

    def integer(self, kind: m.Int) -> int:
        """Every width is as likely as another."""
        number = self.random.getrandbits(self.random.randint(0, kind.bits - kind.signed))
        if kind.signed and self.random.getrandbits(1):
            number = ~number
        return number or int(kind.nonzero)

    def character(self) -> str:
        return chr(self.random.randrange(*self.random.choice(CHARACTERS)))

    def count(self, depth: int, bound: int | None = None) -> int:
        most = 150 if depth == 0 and self.random.random() < 0.1 else max(4 - depth, 0)
        return self.random.randint(0, most if bound is None else min(most, bound))

    def meaning(self, rules: meanings.Rules, depth: int) -> Json:
        """Draws values of the form until one is in range."""
        while True:
            with suppress(Error):
                return rules.show(self.value(rules.form, depth))

    def value(self, kind: m.Type, depth: int = 0) -> Json:
        def inner(kind: m.Type) -> Json:
            return self.value(kind, depth + 1)

        match kind:
            case m.Ref(name):
                return self.value(self.schema.types[name], depth)
            case m.Meaning(name):
                return self.meaning(meanings.RULES[name], depth)
            case m.Int(bits):
                return str(self.integer(kind)) if bits == 128 else self.integer(kind)
            case m.Float(bits):
                return floats.to_json(self.random.randbytes(bits // 8))
            case m.Text(bound):
                text = "".join(self.character() for _ in range(self.count(depth)))
                return text.encode()[:bound].decode(errors="ignore")
            case m.Time(signed):
                secs = self.integer(m.Int(64, signed))
                return {"secs": secs, "nanos": self.integer(m.Int(32)) % 10**9}
            case "bool":
                return self.random.random() < 0.5
            case "char":
                return self.character()
            case "c_string":
                return self.random.randbytes(self.count(depth)).replace(b"\0", b"").hex()
            case "uuid":
                return str(UUID(bytes=self.random.randbytes(16)))
            case m.Seq(item, bound):
                return self.value(m.Array(item, self.count(depth, bound)), depth)
            case m.Batch(row):
                return [inner(row) for _ in range(self.count(depth))]
            case m.Array(item, length):
                return listed(item, [inner(item) for _ in range(length)])
            case m.Tuple(members):
                return [inner(member) for member in members]
            case m.Option(held):
                if not self.count(depth):
                    return None
                return self.schema.in_option(held, inner(held))
            case m.Result(ok, err):
                return {"Ok": inner(ok)} if self.random.getrandbits(1) else {"Err": inner(err)}
            case m.Keyed(key, None):
                return self.value(m.Seq(key), depth)
            case m.Keyed(key, value) if value is not None:
                entries = [[inner(key), inner(value)] for _ in range(self.count(depth))]
                return dict(entries) if key == m.Text() else entries
            case m.Struct(fields) if m.is_numbered(fields):
                values = [inner(field.type) for field in fields]
                return values if len(values) > 1 else values[0]
            case m.Struct(fields) | m.Versioned(fields):
                return {field.name: inner(field.type) for field in fields}
            case m.Enum(variants):
                variant = self.random.choice(variants)
                fields = self.value(variant.body, depth)
                return {variant.name: fields} if variant.body.fields else variant.name
        raise ValueError(f"no values of {kind}")


def damage(data: bytes, random: Random) -> bytes:
    """One or two small edits. Many give another spelling, or another value."""
    out = bytearray(data)
    for _ in range(random.randint(1, 2)):
        at = random.randint(0, len(out))
        old = out[at] if at < len(out) else 0
        edits = [[], [old ^ 1 << random.randrange(8)], [old + 1 & 255], [old - 1 & 255]]
        edits += [[old | 0x80, 0], [old, random.randrange(256)], [random.randrange(4)]]
        out[at : at + 1] = random.choice(edits)
    return bytes(out)
