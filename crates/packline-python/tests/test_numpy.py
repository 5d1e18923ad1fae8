"""numpy's scalars and arrays are taken where they fit exactly."""

import numpy as np
import pytest

from support import encode, module_of, refused, shop


@pytest.mark.parametrize(
    ("wrapper", "value", "plain"),
    [
        (shop.Bool, np.True_, True),
        (shop.U8, np.int64(255), 255),
        (shop.U8, np.array(7), 7),
        (shop.I64, np.int8(-3), -3),
        (shop.U128, np.uint64(2**64 - 1), 2**64 - 1),
        (shop.FixedI32, np.uint16(9), 9),
        (shop.F32, np.float32(0.1), 0.1),
        (shop.F64, np.float16(0.5), 0.5),
        (shop.F64, np.longdouble(0.1), 0.1),
        (shop.F64, np.int32(3), 3.0),
        (shop.Text, np.str_("é"), "é"),
        (shop.Blob, np.arange(6, dtype=np.uint8)[::2], b"\0\2\4"),
        (shop.Blob, np.array([1, 255], dtype=np.int64), b"\1\xff"),
        (shop.Digest, np.array([1, 2], dtype=np.uint8), b"\1\2"),
        (shop.Pair, np.array([1, 300], dtype=">u2"), [1, 300]),
        (shop.Floats, np.array([0.5, np.inf], dtype=np.float32), [0.5, float("inf")]),
        (shop.Offsets, np.array([], dtype=np.int64), []),
        (shop.Tuple, (np.uint8(1), np.False_), (1, False)),
        (shop.Scores, {np.int64(1): np.uint8(2)}, {1: 2}),
        (shop.ByList, np.array([[1, 2], [3, 4]]), [[1, 2], [3, 4]]),
        (shop.Document, {"a": [np.int8(1), np.True_, np.eye(1)]}, {"a": [1, True, [[1.0]]]}),
        (shop.Span, shop.Duration(np.int64(1), np.int32(2)), shop.Duration(1, 2)),
    ],
)
def test_what_fits_is_taken(wrapper, value, plain):
    assert encode(wrapper, value) == encode(wrapper, plain)


@pytest.mark.parametrize(
    ("wrapper", "value"),
    [
        (shop.Bool, np.uint8(1)),
        (shop.Bool, np.array([True])),
        (shop.U8, np.True_),
        (shop.U8, np.int64(256)),
        (shop.U8, np.float32(1)),
        (shop.I64, np.timedelta64(5, "ns")),
        (shop.I64, np.datetime64(5, "ns")),
        (shop.F64, np.int64(2**53 + 1)),
        (shop.F64, np.complex128(1)),
        (shop.Blob, np.array([256])),
        (shop.Blob, np.array([True])),
        (shop.Blob, np.zeros((2, 2), dtype=np.uint8)),
        (shop.Blob, np.ma.array([1, 2], mask=[0, 1], dtype=np.uint8)),
        (shop.Pair, np.array([1.0, 2.0])),
        (shop.Pair, np.ma.array([1, 2], mask=[0, 1])),
        (shop.Offsets, np.array([1], dtype="timedelta64[ns]")),
        (shop.Document, np.float32("nan")),
    ],
)
def test_what_does_not_fit_is_refused(wrapper, value):
    assert refused("expected", encode, wrapper, value).kind == "Invalid"


def test_the_rows_of_a_matrix_are_tuples_or_bytes():
    matrix = np.array([[1, 2], [3, 4]], dtype=np.uint8)
    for row in {"tuple": ["u8", "u16"]}, {"array": "u8", "len": 2}:
        assert module_of({"seq": row}).encode(matrix) == b"\2\1\2\3\4"


def test_a_masked_element_is_none():
    masked = np.ma.array([1, 2], mask=[0, 1])
    assert module_of({"seq": {"option": "u8"}}).encode(masked) == b"\2\1\1\0"


def test_a_long_double_must_be_a_double():
    third = np.longdouble(1) / 3
    if third != float(third):
        refused("numpy.longdouble", encode, shop.F64, third)
    assert encode(shop.F64, np.longdouble(1) / 4) == encode(shop.F64, 0.25)
