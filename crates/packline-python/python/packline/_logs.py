"""Reading and writing log files."""

from __future__ import annotations

import contextlib
import io
import os
import typing
import warnings
import weakref

from ._errors import PacklineError
from ._native import Appender, Codec, Records
from ._support import describe
from ._values import Limits

_T = typing.TypeVar("_T")

_Path: typing.TypeAlias = str | os.PathLike[str]

_OnError: typing.TypeAlias = typing.Callable[[PacklineError], object]


class _File(typing.Protocol):
    def read(self, size: int, /) -> bytes | None: ...
    def seek(self, offset: int, whence: typing.Literal[0, 1, 2], /) -> object: ...
    def tell(self) -> int: ...


def _is_source(value: object) -> bool:
    is_file = hasattr(value, "seek") and not isinstance(value, io.TextIOBase)
    return is_file or isinstance(value, (str, os.PathLike))


@contextlib.contextmanager
def _naming(path: str) -> typing.Iterator[None]:
    """Puts the path in an error of the system."""
    try:
        yield
    except OSError as error:
        if error.errno is None or error.filename is not None:
            raise
        raise OSError(error.errno, os.strerror(error.errno), path) from None


class LogReader(Records, typing.Generic[_T]):
    """An iterator over the records of a log file, which holds one block in memory at a time.

    Without a codec, it gives dicts and lists, each by the schema that the record was written with.

    Records that are damaged or cannot be decoded raise a PacklineError whose `records` are their
    numbers, and iterating again goes on after them. With `on_error`, that function gets the error
    and reading goes on at once. It is also told of damage that loses no record.
    """

    @typing.overload
    def __init__(
        self,
        codec: Codec[_T],
        source: _Path | _File,
        limits: Limits | None = None,
        *,
        on_error: _OnError | None = None,
        check_schema: bool = True,
    ) -> None: ...

    @typing.overload
    def __init__(
        self: LogReader[typing.Any],
        source: _Path | _File,
        /,
        limits: Limits | None = None,
        *,
        on_error: _OnError | None = None,
    ) -> None: ...

    def __init__(  # type: ignore[misc]
        self,
        codec: typing.Any,
        source: typing.Any = None,
        limits: Limits | None = None,
        *,
        on_error: _OnError | None = None,
        check_schema: bool = True,
    ) -> None:
        if source is None and not isinstance(codec, Codec):
            codec, source = None, codec
        elif isinstance(source, Limits) and limits is None:
            codec, source, limits = None, codec, source
        if not _is_source(source):
            what = "a path, or a file that is open in binary mode"
            raise PacklineError("Invalid", f"expected {what}, found {describe(source)}")
        self._on_error = on_error
        if isinstance(source, (str, os.PathLike)):
            with _naming(path := os.fsdecode(source)):
                self._open(codec, path, limits, check_schema)
        else:
            self._open(codec, source, limits, check_schema)

    def __enter__(self) -> LogReader[_T]:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def numbered(self) -> typing.Iterator[tuple[int, _T]]:
        """The records from here on, each with its number."""
        # A generator would end at the first error.
        return map(lambda value: (self.tell() - 1, value), self)  # noqa: C417

    if typing.TYPE_CHECKING:

        def __iter__(self) -> LogReader[_T]: ...
        def __next__(self) -> _T: ...

    def _report(self, error: PacklineError) -> None:
        if self._on_error is not None:
            self._on_error(error)
        elif not error._is_harmless:
            try:
                raise error
            finally:
                # Otherwise the error and this frame would keep each other, and the file, alive.
                del error


class LogWriter(typing.Generic[_T]):
    """Creates a log file, or appends to one. A log has one writer, which threads may share.

    Without `columns` or `compression`, it goes on as the log was written. A new log has plain rows.
    A record reaches the file within `flush_interval` seconds, unless that is None.
    """

    def __init__(
        self,
        codec: Codec[_T],
        path: _Path,
        limits: Limits | None = None,
        *,
        columns: bool | None = None,
        compression: typing.Literal["none", "lz4", "zstd"] | None = None,
        flush_interval: float | None = 1.0,
        accept_rename: bool = False,
    ) -> None:
        with _naming(name := os.fsdecode(path)):
            self._appender = Appender(
                codec, name, limits, columns, compression, flush_interval, accept_rename
            )
        # It also runs when the interpreter exits, which need not free the writer.
        weakref.finalize(self, _close, self._appender)
        _APPENDERS.add(self._appender)
        if cut := self._appender.cut_tail:
            saved = f"; they are saved in {cut[2]}" if cut[2] else ""
            note = f"{name}: bytes {cut[0]} to {cut[1] - 1} hold no whole block, and are cut off"
            warnings.warn(note + saved, RuntimeWarning, stacklevel=2)

    def __enter__(self) -> LogWriter[_T]:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def append(self, record: _T) -> int:
        """Adds a record, and gives its number. One that does not fit changes nothing."""
        return self._appender.append(record)

    def length(self) -> int:
        """The number that the next record gets."""
        return self._appender.length()

    def flush(self) -> None:
        """Writes the waiting records. They are then there for readers, and survive this process."""
        self._appender.flush()

    def sync(self) -> None:
        """Flushes, and waits until the records so far would survive a loss of power."""
        self._appender.sync()

    def close(self) -> None:
        """Syncs, and lets the next writer in."""
        _close(self._appender)


# Those that are open. The child of a `fork` must not write their waiting records a second time.
_APPENDERS: set[Appender] = set()


def _close(appender: Appender) -> None:
    if appender in _APPENDERS:
        _APPENDERS.discard(appender)
        appender.close()


def _abandon_all() -> None:
    while _APPENDERS:
        _APPENDERS.pop().abandon()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_abandon_all)
