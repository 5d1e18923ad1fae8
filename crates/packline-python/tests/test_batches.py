"""The shortcut from columns to objects, against rebuilding each row."""

import decimal
import random
import uuid

import pytest

from packline import Limits, PacklineError
from support import module_of, refused, struct_of

SHAPES = [
    {"tag": 0, "name": "Dot"},
    {"tag": 1, "name": "Circle", "fields": struct_of(radius="f32")["struct"]},
    {"tag": 300, "name": "Text", "fields": struct_of(words={"seq": "string"})["struct"]},
]
FIELDS = struct_of(
    label="string",
    name={"option": {"bounded": "string", "max": 9}},
    numbers={"tuple": ["u8", "i8", "u16", "i32", "u64", "i64", "fixed_i16", "nonzero_u32", "u128"]},
    flags={"seq": "bool"},
    grid={"array": {"array": "f64", "len": 2}, "len": 2},
    data={"seq": "u8"},
    digest={"array": "u8", "len": 3},
    id="uuid",
    price="decimal",
    at="zoned_time",
    shape={"ref": "Shape"},
    extra="json",
)
TYPES = {"Shape": {"open": True, "enum": SHAPES}, "Row": FIELDS | {"version": 1}}

module = module_of({"tuple": [{"batch": {"ref": "Row"}}]}, TYPES)
nested = module_of({"batch": {"batch": {"ref": "Row"}}}, TYPES)


def rows(count):
    seeded = random.Random(count)
    pick, bits = seeded.choice, seeded.getrandbits
    shapes = [module.Shape_Dot(), module.Shape_Circle(0.5), module.Shape_Text(["a", "é"])]
    return [
        module.Row(
            "a label that is too long for the shared strings",
            pick([None, str(bits(20))]),
            (bits(8), -bits(7), bits(9), -index, bits(64), -bits(63), -bits(9), 1, bits(128)),
            [bits(1) == 1 for _ in range(bits(2))],
            [[0.0, -0.0], [seeded.random(), 1.0]],
            seeded.randbytes(bits(2)),
            seeded.randbytes(3),
            uuid.UUID(int=bits(128)),
            decimal.Decimal(bits(12)).scaleb(-2),
            module.ZonedTime(index // 3 - 5, 0, 0, ""),
            pick(shapes),
            pick([None, [1, "a"]]),
        )
        for index in range(count)
    ]


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def by_rebuilding(batch):
    """A batch takes no shortcut inside another, here as the only row of that."""
    return tuple(nested.decode(varint(len(batch) + 1) + b"\2" + batch))


def outcome(decode, data):
    try:
        return repr(decode(data))
    except PacklineError:
        return None


@pytest.mark.parametrize("count", [20, 256, 257, 1500])
def test_the_shortcut_gives_the_rows(count):
    batch = module.encode((rows(count),))
    [short], [plain] = module.decode(batch), by_rebuilding(batch)
    assert repr(short) == repr(plain) == repr(rows(count))
    # Only the shortcut makes one object of a word.
    assert (short[0].label is short[1].label, plain[0].label is plain[1].label) == (True, False)


def test_both_ways_agree_on_each_damaged_byte():
    batch, refusals = module.encode((rows(12),)), 0
    for at in range(len(batch)):
        for change in 1, 0x80:
            damaged = batch[:at] + bytes([batch[at] ^ change]) + batch[at + 1 :]
            found = outcome(module.decode, damaged)
            assert found == outcome(by_rebuilding, damaged), at
            refusals += found is None
    assert len(batch) // 4 < refusals < len(batch) * 2


def test_the_shortcut_keeps_the_limits():
    batch = module.encode((rows(1000),))
    refused("max_alloc", module.decode, batch, Limits(max_alloc=500_000))
    refused("max_depth", module.decode, batch, Limits(max_depth=1))
