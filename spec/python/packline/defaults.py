"""The bytes of a field's default."""

from . import model as m
from .wire import Error


def default_of(field: m.Field, owner: m.Versioned) -> bytes:
    if owner.has_upgrade is None:
        return zero(field.type)
    if field.default is None:
        raise Error("default", f"no default is recorded for {field.name}")
    return field.default


def zero(kind: m.Type) -> bytes:
    """The bytes of zero, or of empty, for a schema that records no defaults."""
    match kind:
        case m.Int(bits, fixed=fixed, nonzero=False):
            return bytes(bits // 8 if fixed else 1)
        case m.Float(bits):
            return bytes(bits // 8)
        case m.Batch():
            return b"\1\0"
        case m.Text() | m.Seq() | m.Option() | m.Keyed() | "bool" | "char" | "c_string":
            return b"\0"
        case m.Tuple(members):
            return b"".join(map(zero, members))
    raise Error("default", f"no default is known for {kind}; see `describe_defaults`")
