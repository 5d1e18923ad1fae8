"""What decoding and encoding again cannot show: values that are made in Python, good and bad."""

import dataclasses
import datetime
import decimal
import enum
import math
import pickle
import struct
import sys
import unittest
import uuid
from typing import Any

import shop
from shop import Limits, PacklineError


def encode(wrapper: type[Any], value: object) -> str:
    """The hex of `value` in one of the schema's newtypes."""
    return str(getattr(shop, f"{wrapper.__name__}_codec").encode(wrapper(value)).hex(" "))


def decode(wrapper: type[Any], text: str) -> Any:
    return getattr(shop, f"{wrapper.__name__}_codec").decode(bytes.fromhex(text)).value


class Level(enum.IntFlag):
    HIGH = 200


MISFITS: dict[type[Any], list[object]] = {
    shop.U8: [256, -1, 1.5, 1.0, True, "1", None, 10**5000],
    shop.I8: [128, -129, False],
    shop.U16: [65536, -1, 300.0, True],
    shop.I64: [2**63, -(2**63) - 1, True, decimal.Decimal(1)],
    shop.U128: [2**128],
    shop.FixedI32: [2**31, 0.0],
    shop.NonZero: [0, True, 2**32],
    shop.Bool: [0, 1, None, "true"],
    shop.F32: [3.5e38, -1e300, 10**39, True, "1", None],
    shop.F64: [10**400, 2**53 + 1, True, 1j],
    shop.Char: ["", "ab", "\ud800", 65],
    shop.Text: ["a\udc80", b"a", None],
    shop.Short: ["abc", "éa"],
    shop.CText: [b"a\0", "a"],
    shop.Blob: ["a", [1], 3],
    shop.Digest: [b"a", b"abc"],
    shop.Pair: [[1], [1, 2, 3], "ab", b"ab", {1, 2}],
    shop.Floats: [[1.0, 1e39], [1.0, True], [1e300, -1e300]],
    shop.Offsets: [[1, 128], [1, True], [1.0]],
    shop.Tuple: [(1,), (1, True, 2), [1, True], (1, 1)],
    shop.Units: [[None], iter([])],
    shop.Maybe: [1, shop.Some(shop.Some(1)), shop.Ok(1)],
    shop.Outcome: [1, shop.Ok("a"), shop.Err(1), shop.Some(1)],
    shop.Scores: [[(1, 2)], {True: 1}, {1: 256}],
    shop.ByFloat: [{1.0: 1}, [(1.0,)], [(0.1, 1), (0.10000000001, 2)]],
    shop.ByList: [[[1], [1]]],
    shop.ByColor: [{"Red": 1}, {shop.Color_Red: 1}, {shop.State_New(): 1}],
    shop.Money: [1.5, 1, *map(decimal.Decimal, ["NaN", "sNaN", "Inf", "1e-29", "1e9999", "8e28"])],
    shop.Id: ["0" * 32, bytes(16)],
    shop.Document: [math.nan, 2**64, {1: 2}, b"", shop.JsonNumber("1\n"), shop.JsonNumber("١")],
    shop.Span: [shop.Duration(-1), shop.Duration(0, 10**9), datetime.timedelta(1)],
    shop.Moment: [shop.SystemTime(2**63), shop.Duration(1), datetime.datetime(2000, 1, 1)],
    shop.Day: [shop.Date(2**31)],
    shop.Clock: [shop.TimeOfDay(86_400 * 10**9)],
    shop.Local: [shop.OffsetTime(0, 0, 26 * 3600)],
    shop.Rows: [[shop.Item("a", 256)], [shop.U8(1)], None],
}


class Encoding(unittest.TestCase):
    def test_what_does_not_fit_is_refused(self) -> None:
        for wrapper, values in MISFITS.items():
            for index, value in enumerate(values):
                with self.subTest(f"{wrapper.__name__} {index}"):
                    with self.assertRaises(PacklineError) as caught:
                        encode(wrapper, value)
                    error = caught.exception
                    self.assertEqual((error.kind, error.offset), ("Invalid", None))
                    self.assertTrue(str(error).endswith(f"in {error.path}"))

    def test_near_relatives_are_taken(self) -> None:
        self.assertEqual(encode(shop.U16, Level.HIGH), "c8 01")
        self.assertEqual(encode(shop.F32, 1), "00 00 80 3f")
        self.assertEqual(encode(shop.F32, -math.inf), "00 00 80 ff")
        self.assertEqual(encode(shop.Pair, (1, 2)), "01 02")
        self.assertEqual(encode(shop.Blob, memoryview(b"abcd").cast("H")), "04 61 62 63 64")
        self.assertEqual(encode(shop.Money, decimal.Decimal("1e2")), "00 c8 01")

    def test_an_error_has_its_path(self) -> None:
        order = shop.Order(1, [shop.Item("a", 1), shop.Item("b", 256)])
        with self.assertRaises(PacklineError) as caught:
            shop.encode(order)
        message = "expected an int from 0 to 255, found 256, in items[1].count"
        self.assertEqual(str(caught.exception), message)
        self.assertEqual(str(pickle.loads(pickle.dumps(caught.exception))), message)
        del order.id
        self.assertRaisesRegex(PacklineError, "in id$", shop.encode, order)

    def test_a_likely_mistake_is_named(self) -> None:
        now = datetime.datetime(2000, 1, 1)
        with self.assertRaisesRegex(PacklineError, "this module's SystemTime, found .* datetime"):
            encode(shop.Moment, now)
        with self.assertRaisesRegex(PacklineError, "found the class Color_Red"):
            encode(shop.ByColor, {shop.Color_Red: 1})
        no_codec: Any = shop.Order
        message = "expected a codec .* found the class Order"
        self.assertRaisesRegex(PacklineError, message, shop.FrameReader, no_codec)
        self.assertRaisesRegex(PacklineError, message, shop.encode_frame, no_codec, 1)
        self.assertRaisesRegex(PacklineError, message, shop.LogReader, no_codec, "absent.log")

    def test_a_cycle_ends_at_the_limit(self) -> None:
        chain, tree, document = shop.Chain(None), shop.Tree([]), list[Any]()
        chain.value = chain
        tree.value.append(tree)
        document.append(document)
        for wrapper, value in (shop.Chain, chain), (shop.Tree, [tree]), (shop.Document, document):
            self.assertRaisesRegex(PacklineError, "max_depth", encode, wrapper, value)


class Values(unittest.TestCase):
    def assert_bytes(self, wrapper: type[Any], value: object, text: str) -> None:
        self.assertEqual(encode(wrapper, value), text)
        self.assertEqual(repr(decode(wrapper, text)), repr(value))

    def test_nested_options_stay_apart(self) -> None:
        self.assert_bytes(shop.Maybe, None, "00")
        self.assert_bytes(shop.Maybe, shop.Some(None), "01 00")
        self.assert_bytes(shop.Maybe, shop.Some(0), "01 01 00")
        self.assert_bytes(shop.MaybeDocument, shop.Some(None), "01 00")

    def test_keys_are_sorted_by_their_bytes_and_never_merged(self) -> None:
        self.assertEqual(encode(shop.Scores, {129: 1, 256: 2}), "02 80 02 02 81 01 01")
        self.assert_bytes(shop.ByFloat, [(0.0, 1), (-0.0, 2)], "02 00 00 00 00 01 00 00 00 80 02")
        self.assert_bytes(
            shop.ByColor, {shop.Color_Red(): 1, shop.Color_Gray(7): 2}, "02 00 01 01 07 02"
        )
        self.assertEqual(decode(shop.ByList, "02 01 01 01 81 00"), [[1]])

    def test_a_nan_keeps_its_bits(self) -> None:
        for text in "01 00 80 7f", "23 01 c0 ff":
            self.assertEqual(encode(shop.F32, decode(shop.F32, text)), text)
            self.assertEqual(encode(shop.Floats, decode(shop.Floats, "01" + text)), "01 " + text)
        [low_bits_only] = struct.unpack("<d", bytes.fromhex("01 00 00 00 00 00 f0 7f"))
        self.assertEqual(encode(shop.F32, low_bits_only), "00 00 c0 7f")

    def test_a_decimal_keeps_its_places_in_any_context(self) -> None:
        with decimal.localcontext(decimal.Context(prec=2)):
            self.assert_bytes(shop.Money, decimal.Decimal("-1.50"), "02 ab 02")
            widest = decimal.Decimal(f"{2**96 - 1}e-28")
            self.assertEqual(decode(shop.Money, encode(shop.Money, widest)), widest)

    def test_other_meanings(self) -> None:
        self.assert_bytes(shop.Id, uuid.UUID(int=1), "10" + " 00" * 15 + " 01")
        self.assert_bytes(shop.Document, [True, 1, -1], "06 03 01 01 02 01 03 01")
        self.assert_bytes(shop.Span, shop.Duration(300, 5), "ac 02 05")

    def test_times_convert_on_request(self) -> None:
        zone = datetime.timezone(-datetime.timedelta(hours=1))
        moment = datetime.datetime(1969, 12, 31, 22, 59, 59, 5, zone)
        naive = moment.replace(tzinfo=None)
        self.assertEqual(shop.SystemTime.from_datetime(moment), shop.SystemTime(-1, 5000))
        self.assertEqual(shop.SystemTime(-1, 5999).to_datetime(), moment)
        self.assertEqual(shop.OffsetTime.from_datetime(moment), shop.OffsetTime(-1, 5000, -3600))
        self.assertEqual(str(shop.OffsetTime(-1, 5000, -3600).to_datetime()), str(moment))
        self.assertEqual(shop.Date.from_date(naive.date()), shop.Date(-1))
        self.assertEqual(shop.Date(-1).to_date(), naive.date())
        self.assertEqual(shop.TimeOfDay.from_time(naive.time()).to_time(), naive.time())
        self.assertEqual(shop.Duration(1, 1999).to_timedelta().microseconds, 1)
        self.assertRaises(PacklineError, shop.SystemTime.from_datetime, naive)
        self.assertRaises(PacklineError, shop.SystemTime(2**62).to_datetime)
        self.assertRaises(PacklineError, shop.Date(2**31 - 1).to_date)


class Evolution(unittest.TestCase):
    def test_an_older_payload_gets_fresh_defaults(self) -> None:
        old = bytes.fromhex("01 03 07 05 00")
        self.assertEqual(shop.decode(old), shop.Order(7, [], ["a"], coupon=5))
        shop.decode(old).tags.clear()
        self.assertEqual(shop.encode(shop.decode(old)).hex(" "), "02 06 07 09 00 01 01 61")
        self.assertEqual(shop.Order(7, []).tags, ["a"])

    def test_an_older_payload_that_needs_more_is_refused(self) -> None:
        self.assertRaisesRegex(PacklineError, "`upgrade`", shop.Upgraded_codec.decode, b"\1\1\5")
        refused = shop.Unrecorded_codec.decode
        self.assertRaisesRegex(PacklineError, "describe_defaults", refused, b"\1\1\5")

    def test_unknown_data_survives_an_edit(self) -> None:
        order = shop.decode(bytes.fromhex("03 05 07 09 00 00 ee"))
        order.id = 300
        self.assertEqual(shop.encode(order).hex(" "), "03 06 ac 02 09 00 00 ee")
        state = shop.State_codec.decode(b"\x07\x01\xee")
        self.assertEqual(state, shop.UnknownVariant(7, b"\xee"))
        self.assertEqual(shop.State_codec.encode(state), b"\x07\x01\xee")

    def test_unknown_data_of_another_type_is_refused(self) -> None:
        self.assertRaises(PacklineError, shop.State_codec.encode, shop.UnknownVariant(1, b"\5"))
        for kept in shop.Unknown(3, b"", 1), shop.Unknown(2, b"a", 2):
            self.assertRaises(PacklineError, shop.encode, shop.Order(1, [], unknown=kept))


class Bounds(unittest.TestCase):
    def test_the_default_depth_fits_the_stack(self) -> None:
        for wrapper, level in (shop.Chain, "01"), (shop.Tree, "01"), (shop.Document, "06 01"):
            deep = " ".join([level] * 127 + ["00"])
            self.assertEqual(encode(wrapper, decode(wrapper, deep)), deep)
            self.assertRaisesRegex(PacklineError, "max_depth", decode, wrapper, level * 200 + "00")

    def test_the_end_of_the_stack_is_an_error_like_any_other(self) -> None:
        limits, deep = Limits(max_depth=10**9), b"\1" * 2 * sys.getrecursionlimit() + b"\0"
        self.assertRaisesRegex(PacklineError, "recursion", shop.Chain_codec.decode, deep, limits)

    def test_a_few_bytes_cannot_take_much_memory(self) -> None:
        self.assertRaisesRegex(PacklineError, "max_empty", decode, shop.Units, "ff" * 9 + "01")
        self.assertRaisesRegex(PacklineError, "truncated", decode, shop.Tree, "ff" * 9 + "01")
        rows = shop.Rows([shop.Item("x" * 100, 1)] * 2000)
        batch, codec = shop.Rows_codec.encode(rows), shop.Rows_codec
        self.assertLess(len(batch), 1000)
        self.assertEqual(codec.decode(batch), rows)
        self.assertRaisesRegex(
            PacklineError, "max_alloc", codec.decode, batch, Limits(max_alloc=200_000)
        )
        text = shop.Text_codec.encode(shop.Text("x" * 100_000))
        small = dataclasses.replace(Limits(), max_alloc=64 << 10)
        self.assertRaisesRegex(PacklineError, "max_alloc", shop.Text_codec.decode, text, small)

    def test_input_that_is_no_bytes_is_refused(self) -> None:
        inputs: list[Any] = ["05", 5, None, [5]]
        for data in inputs:
            self.assertRaisesRegex(PacklineError, "expected bytes", shop.U8_codec.decode, data)


class Frames(unittest.TestCase):
    def test_a_bad_value_costs_only_its_frame(self) -> None:
        reader = shop.FrameReader(shop.Bool_codec)
        reader.push(b"\1\1" + b"\1\7" + b"\1\0" + b"\1")
        self.assertEqual(next(reader), shop.Bool(True))
        self.assertRaisesRegex(PacklineError, "invalid bool 0x07 at byte 3", next, reader)
        self.assertEqual(list(reader), [shop.Bool(False)])
        self.assertRaisesRegex(PacklineError, "inside a frame at byte 6", reader.finish)

    def test_a_bad_checksum_is_final(self) -> None:
        frame = shop.encode_frame(shop.Text_codec, shop.Text("hi"), "checked")
        self.assertEqual(frame.hex(" "), "03 37 be 0b 4b 02 68 69 cf 9c 3f a9")
        reader = shop.FrameReader(shop.Text_codec, "checked")
        reader.push(frame.replace(b"hi", b"ho") + frame)
        for _ in range(2):
            self.assertRaisesRegex(PacklineError, "CRC", next, reader)
