"""Durations, instants and dates.

The classes of `datetime` stop at microseconds and at the year 9999, so each type has a class here
that loses nothing, and converts on request.
"""

from __future__ import annotations

import contextlib
import dataclasses
import datetime
import typing

from ._errors import PacklineError

_T = typing.TypeVar("_T")

_EPOCH = datetime.datetime(1970, 1, 1)

_UTC = datetime.timezone.utc

_NANOS_PER_DAY = 86_400 * 10**9


def _convert(make: typing.Callable[[], _T]) -> _T:
    try:
        return make()
    except (OverflowError, ValueError) as error:
        raise PacklineError("Unsupported", f"beyond the range of `datetime`: {error}") from None


def _to_timedelta(secs: int, nanos: int) -> datetime.timedelta:
    return _convert(lambda: datetime.timedelta(seconds=secs, microseconds=nanos // 1000))


def _split_timedelta(delta: datetime.timedelta) -> tuple[int, int]:
    # That of pandas has nanoseconds, and so has the difference of its `Timestamp` and a `datetime`.
    nanos = delta.microseconds * 1000 + getattr(delta, "nanoseconds", 0)
    return delta.days * 86_400 + delta.seconds, nanos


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


@dataclasses.dataclass(frozen=True)
class ZonedTime:
    """An instant, its offset from UTC, and the zone's IANA name, which may be empty."""

    __slots__ = ("_is_new", "nanos", "offset", "secs", "zone")

    secs: int
    nanos: int
    offset: int
    zone: str

    def __post_init__(self) -> None:
        # Encoding checks the zone of a new value. A decoded one is passed on as it is.
        object.__setattr__(self, "_is_new", True)

    def __reduce__(self) -> tuple[type, tuple[int, int, int, str]]:
        return type(self), (self.secs, self.nanos, self.offset, self.zone)

    @staticmethod
    def from_datetime(moment: datetime.datetime) -> ZonedTime:
        """Takes the zone's name from a `zoneinfo.ZoneInfo`."""
        secs, nanos, offset = _split_instant(moment)
        # A time that the clocks skipped claims an offset that the zone lacks at that instant.
        with contextlib.suppress(OverflowError):
            offset = _split_instant(moment.astimezone(_UTC).astimezone(moment.tzinfo))[2]
        return ZonedTime(secs, nanos, offset, getattr(moment.tzinfo, "key", None) or "")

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
