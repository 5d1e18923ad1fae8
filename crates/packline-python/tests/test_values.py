"""What decoding and encoding again cannot show: values that are made in Python, good and bad."""

import dataclasses
import datetime
import decimal
import enum
import math
import pickle
import random
import struct
import uuid
import zoneinfo

import pytest

from packline import Limits, ZonedTime
from support import command, decode, encode, event_2, module_of, refused, shop, struct_of


class Level(enum.IntFlag):
    HIGH = 200


MISFITS = {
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
    shop.Document: [math.nan, {1: 2}, b"", shop.JsonNumber("1\n"), shop.JsonNumber("١")],
    shop.Span: [shop.Duration(-1), shop.Duration(0, 10**9), datetime.timedelta(1)],
    shop.Moment: [shop.SystemTime(2**63), shop.Duration(1), datetime.datetime(2000, 1, 1)],
    shop.Day: [shop.Date(2**31)],
    shop.Clock: [shop.TimeOfDay(86_400 * 10**9)],
    shop.Local: [shop.OffsetTime(0, 0, 26 * 3600)],
    shop.Rows: [[shop.Item("a", 256)], [shop.U8(1)], None],
}


@pytest.mark.parametrize("wrapper", MISFITS)
def test_what_does_not_fit_is_refused(wrapper):
    for value in MISFITS[wrapper]:
        error = refused(None, encode, wrapper, value)
        assert (error.kind, error.offset) == ("Invalid", None)
        assert str(error).partition("; ")[0].endswith(f"in {error.path}")


def test_near_relatives_are_taken():
    assert encode(shop.U16, Level.HIGH) == "c8 01"
    assert encode(shop.F32, 1) == "00 00 80 3f"
    assert encode(shop.F32, -math.inf) == "00 00 80 ff"
    assert encode(shop.Pair, (1, 2)) == "01 02"
    assert encode(shop.Blob, memoryview(b"abcd").cast("H")) == "04 61 62 63 64"
    assert encode(shop.Money, decimal.Decimal("1e2")) == "00 c8 01"


def test_an_error_has_its_path():
    order = shop.Order(1, [shop.Item("a", 1), shop.Item("b", 256)])
    error = refused(None, shop.encode, order)
    message = "expected an int from 0 to 255, found 256, in items[1].count"
    assert str(error) == message
    assert str(pickle.loads(pickle.dumps(error))) == message
    del order.id
    refused("in id$", shop.encode, order)


def test_a_likely_mistake_is_named():
    now = datetime.datetime(2000, 1, 1)
    refused("SystemTime, found .* datetime.*SystemTime.from_datetime", encode, shop.Moment, now)
    refused("Duration.from_timedelta", encode, shop.Span, datetime.timedelta(1))
    refused(
        "the Span of another module, test_values", shop.Span_codec.encode, type("Span", (), {})()
    )
    refused("found the class Color_Red", encode, shop.ByColor, {shop.Color_Red: 1})
    refused("expected Limits, found 5", shop.decode, b"", 5)
    refused("0 or more as max_depth", shop.decode, b"", Limits(max_depth=-1))
    no_codec = shop.Order
    message = "expected a codec .* found the class Order"
    refused(message, shop.FrameReader, no_codec)
    refused(message, shop.encode_frame, no_codec, 1)
    refused(message, shop.LogReader, no_codec, "absent.log")


def test_a_cycle_ends_at_the_limit():
    chain, tree, document = shop.Chain(None), shop.Tree([]), []
    chain.value = chain
    tree.value.append(tree)
    document.append(document)
    for wrapper, value in (shop.Chain, chain), (shop.Tree, [tree]), (shop.Document, document):
        refused("max_depth", encode, wrapper, value)


def assert_bytes(wrapper, value, text):
    assert encode(wrapper, value) == text
    assert repr(decode(wrapper, text)) == repr(value)


def test_nested_options_stay_apart():
    assert_bytes(shop.Maybe, None, "00")
    assert_bytes(shop.Maybe, shop.Some(None), "01 00")
    assert_bytes(shop.Maybe, shop.Some(0), "01 01 00")
    assert_bytes(shop.MaybeDocument, shop.Some(None), "01 00")


def test_keys_are_sorted_by_their_bytes_and_never_merged():
    assert encode(shop.Scores, {129: 1, 256: 2}) == "02 80 02 02 81 01 01"
    assert_bytes(shop.ByFloat, [(0.0, 1), (-0.0, 2)], "02 00 00 00 00 01 00 00 00 80 02")
    assert_bytes(shop.ByColor, {shop.Color_Red(): 1, shop.Color_Gray(7): 2}, "02 00 01 01 07 02")
    assert decode(shop.ByList, "02 01 01 01 81 00") == [[1]]


def test_a_nan_keeps_its_bits():
    for text in "01 00 80 7f", "23 01 c0 ff":
        assert encode(shop.F32, decode(shop.F32, text)) == text
        assert encode(shop.Floats, decode(shop.Floats, "01" + text)) == "01 " + text
    [low_bits_only] = struct.unpack("<d", bytes.fromhex("01 00 00 00 00 00 f0 7f"))
    assert encode(shop.F32, low_bits_only) == "00 00 c0 7f"


def test_a_decimal_keeps_its_places_in_any_context():
    with decimal.localcontext(decimal.Context(prec=2)):
        assert_bytes(shop.Money, decimal.Decimal("-1.50"), "02 ab 02")
        widest = decimal.Decimal(f"{2**96 - 1}e-28")
        assert decode(shop.Money, encode(shop.Money, widest)) == widest


def test_other_meanings():
    assert_bytes(shop.Id, uuid.UUID(int=1), "10" + " 00" * 15 + " 01")
    assert_bytes(shop.Document, [True, 1, -1], "06 03 01 01 02 01 03 01")
    assert_bytes(shop.Span, shop.Duration(300, 5), "ac 02 05")


def test_times_convert_on_request():
    zone = datetime.timezone(-datetime.timedelta(hours=1))
    moment = datetime.datetime(1969, 12, 31, 22, 59, 59, 5, zone)
    naive = moment.replace(tzinfo=None)
    assert shop.SystemTime.from_datetime(moment) == shop.SystemTime(-1, 5000)
    assert shop.SystemTime(-1, 5999).to_datetime() == moment
    assert shop.OffsetTime.from_datetime(moment) == shop.OffsetTime(-1, 5000, -3600)
    assert str(shop.OffsetTime(-1, 5000, -3600).to_datetime()) == str(moment)
    assert shop.Date.from_date(naive.date()) == shop.Date(-1)
    assert shop.Date(-1).to_date() == naive.date()
    assert shop.TimeOfDay.from_time(naive.time()).to_time() == naive.time()
    assert shop.Duration(1, 1999).to_timedelta().microseconds == 1
    refused(None, shop.SystemTime.from_datetime, naive)
    refused(None, shop.SystemTime(2**62).to_datetime)
    refused(None, shop.Date(2**31 - 1).to_date)


def test_an_older_payload_gets_fresh_defaults():
    old = bytes.fromhex("01 03 07 05 00")
    assert shop.decode(old) == shop.Order(7, [], ["a"], coupon=5)
    shop.decode(old).tags.clear()
    assert shop.encode(shop.decode(old)).hex(" ") == "02 06 07 09 00 01 01 61"
    assert shop.Order(7, []).tags == ["a"]


def test_an_older_payload_that_needs_more_is_refused():
    refused("`upgrade`", shop.Upgraded_codec.decode, b"\1\1\5")
    refused("does not record", shop.Unrecorded_codec.decode, b"\1\1\5")


def test_unknown_data_survives_an_edit():
    order = shop.decode(bytes.fromhex("03 05 07 09 00 00 ee"))
    order.id = 300
    assert shop.encode(order).hex(" ") == "03 06 ac 02 09 00 00 ee"
    state = shop.State_codec.decode(b"\x07\x01\xee")
    assert state == shop.UnknownVariant(7, b"\xee")
    assert shop.State_codec.encode(state) == b"\x07\x01\xee"


def test_unknown_data_of_another_type_is_refused():
    refused(None, shop.State_codec.encode, shop.UnknownVariant(1, b"\5"))
    for kept in shop.Unknown(3, b"", 1), shop.Unknown(2, b"a", 2):
        refused(None, shop.encode, shop.Order(1, [], unknown=kept))


def test_the_default_depth_fits_the_stack():
    for wrapper, level in (shop.Chain, "01"), (shop.Tree, "01"), (shop.Document, "06 01"):
        deep = " ".join([level] * 127 + ["00"])
        assert encode(wrapper, decode(wrapper, deep)) == deep
        refused("max_depth", decode, wrapper, level * 200 + "00")


def test_a_few_bytes_cannot_take_much_memory():
    refused("max_empty", decode, shop.Units, "ff" * 9 + "01")
    refused("truncated", decode, shop.Tree, "ff" * 9 + "01")
    rows = shop.Rows([shop.Item("x" * 100, 1)] * 2000)
    batch, codec = shop.Rows_codec.encode(rows), shop.Rows_codec
    assert len(batch) < 1000
    assert codec.decode(batch) == rows
    refused("max_alloc", codec.decode, batch, Limits(max_alloc=200_000))
    text = shop.Text_codec.encode(shop.Text("x" * 100_000))
    small = dataclasses.replace(Limits(), max_alloc=64 << 10)
    refused("max_alloc", shop.Text_codec.decode, text, small)


def test_input_that_is_no_bytes_is_refused():
    inputs = ["05", 5, None, [5]]
    for data in inputs:
        refused("expected bytes", shop.U8_codec.decode, data)


def test_a_bad_value_costs_only_its_frame():
    reader = shop.FrameReader(shop.Bool_codec)
    reader.push(b"\1\1" + b"\1\7" + b"\1\0" + b"\1")
    assert next(reader) == shop.Bool(True)
    refused("invalid bool 0x07 at byte 3", next, reader)
    assert list(reader) == [shop.Bool(False)]
    refused("inside a frame at byte 6", reader.finish)


def test_a_bad_checksum_is_final():
    frame = shop.encode_frame(shop.Text_codec, shop.Text("hi"), "checked")
    assert frame.hex(" ") == "03 37 be 0b 4b 02 68 69 cf 9c 3f a9"
    reader = shop.FrameReader(shop.Text_codec, "checked")
    reader.push(frame.replace(b"hi", b"ho") + frame)
    for _ in range(2):
        refused("checksum", next, reader)


def test_a_version_that_lacks_an_option_gets_none():
    note = {"name": "note", "type": {"option": "string"}, "since": 2, "default": "00"}
    fields = [{"name": "id", "type": "u8"}, note]
    module = module_of({"ref": "N"}, {"N": {"version": 2, "upgrade": False, "struct": fields}})
    assert module.decode(b"\1\1\7") == module.N(7) == module.N(7, None)


def test_modules_share_the_classes_of_the_package():
    assert module_of("duration").encode(shop.Duration(300, 5)) == b"\xac\2\5"
    assert event_2.PacklineError is shop.PacklineError


@pytest.mark.parametrize("number", [2**64, -(2**63) - 1, 10**400])
def test_json_takes_an_int_of_any_size(number):
    module = module_of("json")
    data = module.encode([number])
    assert module.decode(data) == [module.JsonNumber(str(number))]
    schema = module.__file__.removesuffix("py") + "json"
    assert command("json", "-s", schema, stdin=data) == f"[{number}]\n".encode()


@pytest.mark.parametrize(
    ("month", "day", "hour", "fold", "utc_hour", "offset"),
    [(3, 9, 2, 0, 7, -4), (3, 9, 2, 1, 6, -5), (11, 2, 1, 0, 5, -4), (11, 2, 1, 1, 6, -5)],
)
def test_a_time_that_clocks_skip_or_repeat_gets_its_offset(
    month, day, hour, fold, utc_hour, offset
):
    zone = zoneinfo.ZoneInfo("America/New_York")
    time = ZonedTime.from_datetime(
        datetime.datetime(2025, month, day, hour, 30, 0, 0, zone, fold=fold)
    )
    instant = datetime.datetime(2025, month, day, utc_hour, 30, tzinfo=datetime.timezone.utc)
    assert time == ZonedTime(int(instant.timestamp()), 0, offset * 3600, "America/New_York")
    module = module_of("zoned_time")
    assert module.decode(module.encode(time)) == time
    wrong = dataclasses.replace(time, offset=(-9 - offset) * 3600)
    refused("another offset", module.encode, wrong)


def test_a_new_time_needs_a_known_zone_and_a_decoded_one_is_passed_on():
    module, data = module_of("zoned_time"), b"\0\0\0\4Mars"
    time = ZonedTime(0, 0, 0, "Mars")
    refused('no zone "Mars"', module.encode, time)
    assert module.decode(data) == time == pickle.loads(pickle.dumps(time))
    assert module.encode(module.decode(data)) == data


def test_a_batch_of_one_row_with_nine_million_numbers():
    module = module_of({"batch": {"ref": "Row"}}, {"Row": struct_of(samples={"seq": "u16"})})
    rows = [module.Row([1, 300, 65535] * 3_000_000)]
    assert module.decode(module.encode(rows)) == rows


def test_a_codec_and_its_methods_can_go_to_another_process():
    codec, decode = pickle.loads(pickle.dumps((shop.Item_codec, shop.Item_codec.decode)))
    assert decode(codec.encode(shop.Item("a", 1))) == shop.Item("a", 1)


def test_any_buffer_is_read_unless_it_is_released():
    view = memoryview(b"\1-a-\7")[::2]
    assert (
        shop.Item_codec.decode(view) == shop.Item_codec.decode(bytearray(view)) == shop.Item("a", 7)
    )
    view.release()
    refused("released", shop.Item_codec.decode, view)


def test_shared_ints_and_strings_are_never_mixed_up():
    seeded = random.Random(1)
    texts = [
        "".join(seeded.choices(letters, k=seeded.randrange(20)))
        for letters in ("ab", "a\0", "aé", "abcdefgh")
        for _ in range(20_000)
    ]
    numbers = [*range(-2000, 9000), 2**63 - 1, -(2**63)] * 2
    module = module_of({"tuple": [{"seq": "string"}, {"seq": "i64"}]})
    assert module.decode(module.encode((texts, numbers))) == (texts, numbers)
