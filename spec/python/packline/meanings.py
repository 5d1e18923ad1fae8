"""Dates, times, decimals and JSON values. Each has the bytes of a plainer type, its form."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from . import model as m
from .model import Json
from .wire import require

SECOND = 10**9
DAY = 86_400 * SECOND
# The calendar repeats after 400 years, which brings any date into the range of `date`.
CYCLE_DAYS = 146_097
EPOCH = date(1970, 1, 1)
NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?")


@dataclass(frozen=True)
class Number:
    """A number in a `json` value that is kept as text, such as 1.50."""

    text: str


def groups(pattern: str, text: str) -> tuple[str, ...]:
    found = re.fullmatch(pattern, text, re.DOTALL)
    if found is None:
        raise ValueError(f"{text!r} is malformed")
    return found.groups("")


def show_date(days: int) -> str:
    cycles, rest = divmod(days, CYCLE_DAYS)
    day = EPOCH + timedelta(rest)
    year = day.year + 400 * cycles
    return (f"{year:04}" if 0 <= year <= 9999 else f"{year:+07}") + f"-{day:%m-%d}"


def parse_date(text: str) -> int:
    year, month, day = map(int, groups(r"([+-]?\d+)-(\d\d)-(\d\d)", text))
    cycles, rest = divmod(year - 2000, 400)
    return (date(2000 + rest, month, day) - EPOCH).days + cycles * CYCLE_DAYS


def clock(nanos: int) -> str:
    minutes, rest = divmod(nanos, 60 * SECOND)
    seconds = f"{rest // SECOND:02}.{rest % SECOND:09}".rstrip("0").rstrip(".")
    return f"{minutes // 60:02}:{minutes % 60:02}:{seconds}"


def show_time(nanos: int) -> str:
    require(nanos < DAY, "invalid", "24 hours or more")
    return clock(nanos)


def parse_time(text: str) -> int:
    hours, minutes, seconds, fraction = groups(r"(\d\d):(\d\d)(?::(\d\d)(?:\.(\d+))?)?", text)
    whole = (int(hours) * 60 + int(minutes)) * 60 + int(seconds or 0)
    return whole * SECOND + int(fraction.ljust(9, "0"))


def show_date_time(parts: Json) -> str:
    return f"{show_date(parts[0])}T{show_time(parts[1])}"


def parse_date_time(text: str) -> Json:
    day, time = text.split("T")
    return [parse_date(day), parse_time(time)]


def show_offset_time(parts: Json) -> str:
    instant, offset, *zone = parts
    require(abs(offset) < 26 * 3600, "invalid", "an offset of 26 hours or more")
    local = show_date_time(divmod((instant["secs"] + offset) * SECOND + instant["nanos"], DAY))
    suffix = ("-" if offset < 0 else "+") + clock(abs(offset) * SECOND).removesuffix(":00")
    return local + suffix + "".join(f"[{name}]" for name in zone if name)


def parse_zoned_time(text: str) -> Json:
    local, sign, size, zone = groups(r"([^T]+T[\d:.]+)([+-])([\d:]+)(?:\[(.+)\])?", text)
    days, nanos = parse_date_time(local)
    offset = int(f"{sign}{parse_time(size) // SECOND}")
    secs, nanos = divmod(days * DAY + nanos, SECOND)
    return [{"secs": secs - offset, "nanos": nanos}, offset, zone]


def show_duration(parts: Json) -> Json:
    require(parts[1] < SECOND, "invalid", "10^9 nanoseconds or more")
    return {"secs": parts[0], "nanos": parts[1]}


def show_decimal(parts: Json) -> str:
    scale, mantissa = parts[0], int(parts[1])
    require(scale <= 28 and abs(mantissa) < 2**96, "invalid", "a decimal out of range")
    return f"{Decimal(f'{mantissa}e-{scale}'):f}"


def parse_decimal(text: str) -> Json:
    whole, fraction = groups(r"(-?\d+)(?:\.(\d+))?", text)
    return [len(fraction), whole + fraction]


def show_json(variant: Json) -> Json:
    match variant:
        case "null":
            return None
        case {"negative": number}:
            require(number < 0, "invalid", "not negative")
        case {"float": number}:
            require(isinstance(number, float) and math.isfinite(number), "invalid", "not finite")
        case {"text": text}:
            require(NUMBER.fullmatch(text), "invalid", "not a number")
            return Number(text)
    [held] = variant.values()
    return held


def parse_json(value: Json) -> Json:
    match value:
        case None:
            return "null"
        case Number(text):
            return {"text": text}
        case int() if not -(2**63) <= value < 2**64:
            return {"text": str(value)}
        case int() if value < 0:
            return {"negative": value}
    return {type(value).__name__: value}


def json_form() -> m.Enum:
    itself = m.Meaning("json")
    held: dict[str, list[m.Type]] = {
        "null": [],
        "bool": ["bool"],
        "int": [m.Int(64)],
        "negative": [m.Int(64, signed=True)],
        "float": [m.Float(64)],
        "str": [m.Text()],
        "list": [m.Seq(itself)],
        "dict": [m.Keyed(m.Text(), itself, ordered=False, repeats=False)],
        "text": [m.Text()],
    }
    variants = [
        m.Variant(tag, name, m.Struct([m.Field("0", kind) for kind in kinds]))
        for tag, (name, kinds) in enumerate(held.items())
    ]
    return m.Enum(variants, open=False, keeps_unknown=False)


@dataclass(frozen=True)
class Rules:
    form: m.Type
    # From the JSON of the form to that of the type, refusing what is out of range; and back.
    show: Callable[[Json], Json]
    parse: Callable[[Json], Json]


I32 = m.Int(32, signed=True)
INSTANT = m.Time(signed=True)
RULES = {
    "date": Rules(I32, show_date, parse_date),
    "time_of_day": Rules(m.Int(64), show_time, parse_time),
    "date_time": Rules(m.Tuple([I32, m.Int(64)]), show_date_time, parse_date_time),
    "offset_time": Rules(
        m.Tuple([INSTANT, I32]), show_offset_time, lambda text: parse_zoned_time(text)[:2]
    ),
    "zoned_time": Rules(m.Tuple([INSTANT, I32, m.Text()]), show_offset_time, parse_zoned_time),
    "signed_duration": Rules(
        m.Tuple([m.Int(64, signed=True), m.Int(32)]),
        show_duration,
        lambda value: [value["secs"], value["nanos"]],
    ),
    "decimal": Rules(m.Tuple([m.BYTE, m.Int(128, signed=True)]), show_decimal, parse_decimal),
    "json": Rules(json_form(), show_json, parse_json),
}


def to_form(name: str, value: Json) -> Json:
    """The JSON of the form. It takes only the spelling that reading gives, so nothing is lost."""
    rules = RULES[name]
    parts = rules.parse(value)
    try:
        again = rules.show(parts)
    except ValueError as error:
        raise ValueError(f"{value!r} is out of range") from error
    if again != value and not isinstance(again, Number):
        raise ValueError(f"{value!r} should be spelled {again!r}")
    return parts
