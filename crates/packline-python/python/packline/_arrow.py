"""Logs as Arrow streams, and back. It needs no Arrow library."""

from __future__ import annotations

import collections.abc
import datetime
import decimal
import errno
import glob
import numbers
import os
import typing
import warnings

from . import _native
from ._times import _split_timedelta
from ._values import Limits

Path: typing.TypeAlias = str | os.PathLike[str]
Paths: typing.TypeAlias = Path | collections.abc.Iterable[Path]
Where: typing.TypeAlias = collections.abc.Mapping[str, tuple[object, object]]

# The bytes of a log that make a split, unless the caller says otherwise.
SPLIT_SIZE = 16 << 20


class ArrowStream(typing.Protocol):
    def __arrow_c_stream__(self, requested_schema: typing.Any = None) -> object: ...


class Scan:
    """The records that some logs had when `scan` was called, for any library that takes Arrow.

    It can be read many times, and pickled for a process that sees the same files.
    """

    def __init__(self, plan: _native.Plan | bytes) -> None:
        self._plan = _native.Plan(plan) if isinstance(plan, bytes) else plan

    @property
    def columns(self) -> list[str]:
        return self._plan.columns()

    @property
    def skipped(self) -> list[str]:
        """The damage that `skip_damage` has passed so far, each with its file and lost records."""
        return self._plan.skipped()

    def select(self, columns: collections.abc.Iterable[str]) -> Scan:
        """The same records with other columns."""
        return Scan(self._plan.select(_names(columns)))

    def splits(self, size: int = SPLIT_SIZE) -> list[Scan]:
        """Scans of about `size` bytes of one file each. Each record is in exactly one."""
        return [Scan(plan) for plan in self._plan.splits(size)]

    def to_duckdb(self, connection: typing.Any = None) -> typing.Any:
        """A DuckDB relation, whose queries unpack only the columns that they use. Needs pyarrow."""
        from ._duckdb import relation

        return relation(self, connection)

    def to_polars(self) -> typing.Any:
        """A polars `LazyFrame`, whose queries unpack only the columns that they use."""
        from ._polars import lazy_frame

        return lazy_frame(self)

    def __arrow_c_schema__(self) -> object:
        return self._plan.schema()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._plan.stream()

    def __reduce__(self) -> tuple[type[Scan], tuple[bytes]]:
        return Scan, (self._plan.to_bytes(),)

    def __repr__(self) -> str:
        return f"<packline.Scan of {self.columns}>"


def scan(
    paths: Paths,
    columns: collections.abc.Iterable[str] | None = None,
    where: Where | None = None,
    *,
    time_unit: typing.Literal["s", "ms", "us", "ns"] = "ns",
    truncate_times: bool = False,
    decimal_scale: int = 9,
    as_stored: bool = False,
    skip_damage: bool = False,
    accept_rename: bool = False,
    limits: Limits | None = None,
) -> Scan:
    """Plans reading logs, given by paths or patterns. A directory stands for its `*.plog`.

    `columns` are names, or paths such as `ctx.country`. `where` has a range `(start, end)` for some
    columns: the end is excluded, and None is open. docs/arrow.md explains the rest.
    """
    ranges = []
    for name, ends in (where or {}).items():
        if not isinstance(ends, tuple | list) or len(ends) != 2:
            raise TypeError(f"where[{name!r}] must be a pair (start, end)")
        ranges.append((name, _text(ends[0]), _text(ends[1])))
    names = None if columns is None else _names(columns)
    flags = truncate_times, as_stored, skip_damage, accept_rename
    units = time_unit, decimal_scale
    return Scan(_native.Plan.open(_files(paths), names, ranges, units, flags, limits))


def write(
    path: Path,
    data: ArrowStream,
    append: bool = False,
    *,
    compression: typing.Literal["none", "lz4", "zstd"] = "zstd",
    limits: Limits | None = None,
) -> int:
    """Writes all rows of a table to a log of columns, or none, and gives their number.

    It replaces the file. With `append` it adds to it, as rows of the log's own type.
    """
    if not hasattr(data, "__arrow_c_stream__"):
        raise TypeError(f"expected a table with __arrow_c_stream__, found {type(data).__name__}")
    stream = data.__arrow_c_stream__()
    return _native.write_arrow(os.fspath(path), stream, append, compression, limits)


def warn_of_damage(split: Scan) -> None:
    """For a worker, whose `skipped` its caller cannot see."""
    for damage in split.skipped:
        warnings.warn(damage, RuntimeWarning, stacklevel=2)


def _names(columns: collections.abc.Iterable[str]) -> list[str]:
    return [columns] if isinstance(columns, str) else list(columns)


def _files(paths: Paths) -> list[str]:
    files = []
    for given in [paths] if isinstance(paths, str | os.PathLike) else paths:
        path = os.fspath(given)
        found = [path] if os.path.exists(path) else sorted(glob.glob(path, recursive=True))
        if not found:
            raise FileNotFoundError(errno.ENOENT, "no file has this name or pattern", path)
        files += found
    return files


def _text(end: object) -> str | None:
    """An end of a range, as the command spells it."""
    if end is None or isinstance(end, str):
        return end
    if isinstance(end, datetime.date | datetime.time):
        return end.isoformat()
    if isinstance(end, datetime.timedelta):
        secs, nanos = _split_timedelta(end)
        return f"{secs * 10**9 + nanos}e-9"
    if isinstance(end, numbers.Real | decimal.Decimal):
        return str(end)
    raise TypeError(f"a range's end is a number, a str or a value of datetime, not {end!r}")
