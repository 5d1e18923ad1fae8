"""Durations, instants and dates.

The classes of `datetime` stop at microseconds and at the year 9999, so each type has a class here
that loses nothing, and converts on request.
"""

from __future__ import annotations

import dataclasses
import datetime
import typing

from .errors import PacklineError, _expected
from .integers import _in_range, _put_varint, _read_signed, _read_varint, _write_signed
from .limits import _T
from .text import _read_string, _write_string

_EPOCH = datetime.datetime(1970, 1, 1)

_NANOS_PER_DAY = 86_400 * 10**9

_MOST_OFFSET = 26 * 3600 - 1


def _convert(make: typing.Callable[[], _T]) -> _T:
    try:
        return make()
    except (OverflowError, ValueError) as error:
        raise PacklineError("Unsupported", f"beyond the range of `datetime`: {error}") from None


def _to_timedelta(secs: int, nanos: int) -> datetime.timedelta:
    return _convert(lambda: datetime.timedelta(seconds=secs, microseconds=nanos // 1000))


def _split_timedelta(delta: datetime.timedelta) -> tuple[int, int]:
    return delta.days * 86_400 + delta.seconds, delta.microseconds * 1000


def _split_instant(moment: datetime.datetime) -> tuple[int, int, int]:
    """The seconds since 1970, the nanoseconds, and the seconds ahead of UTC."""
    offset = moment.utcoffset()
    if offset is None:
        raise PacklineError("Invalid", "a datetime without a time zone is no instant")
    secs, nanos = _split_timedelta(moment.replace(tzinfo=None) - _EPOCH - offset)
    return secs, nanos, _split_timedelta(offset)[0]


def _join_instant(secs: int, nanos: int, offset: int) -> datetime.datetime:
    local, ahead = _to_timedelta(secs + offset, nanos), _to_timedelta(offset, 0)
    return _convert(lambda: (_EPOCH + local).replace(tzinfo=datetime.timezone(ahead)))


@dataclasses.dataclass(frozen=True, slots=True, order=True)
class Duration:
    """A span of time that is not negative."""

    secs: int
    nanos: int = 0

    @staticmethod
    def from_timedelta(delta: datetime.timedelta) -> Duration:
        return Duration(*_split_timedelta(delta))

    def to_timedelta(self) -> datetime.timedelta:
        """Rounds down to microseconds."""
        return _to_timedelta(self.secs, self.nanos)


@dataclasses.dataclass(frozen=True, slots=True, order=True)
class SignedDuration:
    """A span of time. `secs` is rounded down, and `nanos` adds to it."""

    secs: int
    nanos: int = 0

    @staticmethod
    def from_timedelta(delta: datetime.timedelta) -> SignedDuration:
        return SignedDuration(*_split_timedelta(delta))

    def to_timedelta(self) -> datetime.timedelta:
        """Rounds down to microseconds."""
        return _to_timedelta(self.secs, self.nanos)


@dataclasses.dataclass(frozen=True, slots=True, order=True)
class SystemTime:
    """An instant. `secs` counts from 1970 in UTC, and `nanos` adds to it."""

    secs: int
    nanos: int = 0

    @staticmethod
    def from_datetime(moment: datetime.datetime) -> SystemTime:
        return SystemTime(*_split_instant(moment)[:2])

    def to_datetime(self) -> datetime.datetime:
        """In UTC. Rounds down to microseconds."""
        return _join_instant(self.secs, self.nanos, 0)


@dataclasses.dataclass(frozen=True, slots=True)
class OffsetTime:
    """An instant, and the seconds by which the local time is ahead of UTC."""

    secs: int
    nanos: int
    offset: int

    @staticmethod
    def from_datetime(moment: datetime.datetime) -> OffsetTime:
        return OffsetTime(*_split_instant(moment))

    def to_datetime(self) -> datetime.datetime:
        """Rounds down to microseconds."""
        return _join_instant(self.secs, self.nanos, self.offset)


@dataclasses.dataclass(frozen=True, slots=True)
class ZonedTime:
    """An instant, its offset from UTC, and the zone's IANA name, which may be empty."""

    secs: int
    nanos: int
    offset: int
    zone: str

    @staticmethod
    def from_datetime(moment: datetime.datetime) -> ZonedTime:
        """Takes the zone's name from a `zoneinfo.ZoneInfo`."""
        return ZonedTime(*_split_instant(moment), getattr(moment.tzinfo, "key", None) or "")

    def to_datetime(self) -> datetime.datetime:
        """At the fixed offset. Rounds down to microseconds."""
        return _join_instant(self.secs, self.nanos, self.offset)


@dataclasses.dataclass(frozen=True, slots=True, order=True)
class Date:
    """Days since 1970-01-01."""

    days: int

    @staticmethod
    def from_date(date: datetime.date) -> Date:
        return Date(date.toordinal() - _EPOCH.toordinal())

    def to_date(self) -> datetime.date:
        return _convert(lambda: datetime.date.fromordinal(_EPOCH.toordinal() + self.days))


@dataclasses.dataclass(frozen=True, slots=True, order=True)
class TimeOfDay:
    """Nanoseconds since midnight."""

    nanos: int

    @staticmethod
    def from_time(time: datetime.time) -> TimeOfDay:
        return TimeOfDay(_split_civil(datetime.datetime.combine(_EPOCH, time))[1])

    def to_time(self) -> datetime.time:
        """Rounds down to microseconds."""
        return _convert(lambda: _EPOCH + _to_timedelta(0, self.nanos)).time()


@dataclasses.dataclass(frozen=True, slots=True, order=True)
class DateTime:
    """A time in no zone: days since 1970-01-01, and nanoseconds since midnight."""

    days: int
    nanos: int

    @staticmethod
    def from_datetime(moment: datetime.datetime) -> DateTime:
        return DateTime(*_split_civil(moment))

    def to_datetime(self) -> datetime.datetime:
        """Rounds down to microseconds."""
        return _convert(lambda: _EPOCH + _to_timedelta(self.days * 86_400, self.nanos))


def _split_civil(moment: datetime.datetime) -> tuple[int, int]:
    if moment.tzinfo is not None:
        raise PacklineError("Invalid", "the time zone would be lost; replace it with None first")
    secs, nanos = _split_timedelta(moment - _EPOCH)
    return divmod(secs * 10**9 + nanos, _NANOS_PER_DAY)


def _as_instance(value: object, wanted: type[_T]) -> _T:
    if not isinstance(value, wanted):
        raise _expected(f"this module's {wanted.__name__}", value)
    return value


def _read_nanos(data: bytes, at: int, start: int) -> tuple[int, int]:
    nanos, end = _read_varint(data, at, 32)
    if nanos >= 10**9:
        raise PacklineError("Invalid", f"{nanos} nanoseconds are a second or more", start)
    return nanos, end


def _write_nanos(out: bytearray, nanos: object) -> None:
    _put_varint(out, _in_range(nanos, 0, 10**9 - 1))


def _read_duration(data: bytes, at: int) -> tuple[Duration, int]:
    secs, end = _read_varint(data, at, 64)
    nanos, end = _read_nanos(data, end, at)
    return Duration(secs, nanos), end


def _write_duration(out: bytearray, value: object) -> None:
    span = _as_instance(value, Duration)
    _put_varint(out, _in_range(span.secs, 0, 2**64 - 1))
    _write_nanos(out, span.nanos)


def _read_signed_duration(data: bytes, at: int) -> tuple[SignedDuration, int]:
    secs, end = _read_signed(data, at, 64)
    nanos, end = _read_nanos(data, end, at)
    return SignedDuration(secs, nanos), end


def _write_signed_duration(out: bytearray, value: object) -> None:
    span = _as_instance(value, SignedDuration)
    _write_signed(out, span.secs, 64)
    _write_nanos(out, span.nanos)


def _read_instant(data: bytes, at: int) -> tuple[int, int, int]:
    secs, end = _read_varint(data, at, 64)
    nanos, end = _read_nanos(data, end, at)
    return secs - (secs >> 63 << 64), nanos, end


def _write_instant(out: bytearray, secs: object, nanos: object) -> None:
    _put_varint(out, _in_range(secs, -(2**63), 2**63 - 1) % 2**64)
    _write_nanos(out, nanos)


def _read_system_time(data: bytes, at: int) -> tuple[SystemTime, int]:
    secs, nanos, end = _read_instant(data, at)
    return SystemTime(secs, nanos), end


def _write_system_time(out: bytearray, value: object) -> None:
    moment = _as_instance(value, SystemTime)
    _write_instant(out, moment.secs, moment.nanos)


def _read_offset(data: bytes, at: int, start: int) -> tuple[int, int]:
    offset, end = _read_signed(data, at, 32)
    if abs(offset) > _MOST_OFFSET:
        raise PacklineError("Invalid", "an offset from UTC of 26 hours or more", start)
    return offset, end


def _write_offset(out: bytearray, offset: object) -> None:
    _write_signed(out, _in_range(offset, -_MOST_OFFSET, _MOST_OFFSET), 32)


def _read_offset_time(data: bytes, at: int) -> tuple[OffsetTime, int]:
    secs, nanos, end = _read_instant(data, at)
    offset, end = _read_offset(data, end, at)
    return OffsetTime(secs, nanos, offset), end


def _write_offset_time(out: bytearray, value: object) -> None:
    moment = _as_instance(value, OffsetTime)
    _write_instant(out, moment.secs, moment.nanos)
    _write_offset(out, moment.offset)


def _read_zoned_time(data: bytes, at: int) -> tuple[ZonedTime, int]:
    secs, nanos, end = _read_instant(data, at)
    offset, end = _read_offset(data, end, at)
    zone, end = _read_string(data, end)
    return ZonedTime(secs, nanos, offset, zone), end


def _write_zoned_time(out: bytearray, value: object) -> None:
    moment = _as_instance(value, ZonedTime)
    _write_instant(out, moment.secs, moment.nanos)
    _write_offset(out, moment.offset)
    _write_string(out, moment.zone)


def _read_date(data: bytes, at: int) -> tuple[Date, int]:
    days, end = _read_signed(data, at, 32)
    return Date(days), end


def _write_date(out: bytearray, value: object) -> None:
    _write_signed(out, _as_instance(value, Date).days, 32)


def _read_day_nanos(data: bytes, at: int, start: int) -> tuple[int, int]:
    nanos, end = _read_varint(data, at, 64)
    if nanos >= _NANOS_PER_DAY:
        raise PacklineError("Invalid", "a time of day of 24 hours or more", start)
    return nanos, end


def _read_time_of_day(data: bytes, at: int) -> tuple[TimeOfDay, int]:
    nanos, end = _read_day_nanos(data, at, at)
    return TimeOfDay(nanos), end


def _write_time_of_day(out: bytearray, value: object) -> None:
    _put_varint(out, _in_range(_as_instance(value, TimeOfDay).nanos, 0, _NANOS_PER_DAY - 1))


def _read_date_time(data: bytes, at: int) -> tuple[DateTime, int]:
    days, end = _read_signed(data, at, 32)
    nanos, end = _read_day_nanos(data, end, at)
    return DateTime(days, nanos), end


def _write_date_time(out: bytearray, value: object) -> None:
    moment = _as_instance(value, DateTime)
    _write_signed(out, moment.days, 32)
    _put_varint(out, _in_range(moment.nanos, 0, _NANOS_PER_DAY - 1))
