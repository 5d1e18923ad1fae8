"""Reading the records of a log file."""

from __future__ import annotations

import io
import itertools
import os
import typing

from .compare import _check_schema, _Schema
from .errors import PacklineError, _expected
from .integers import _in_range
from .limits import _DEFAULT_LIMITS, _T, Limits
from .log_blocks import _GAP_BLOCK, _Block, _Damage, _LogFile
from .log_bodies import _block_contents, _block_payloads
from .payloads import Codec, _as_codec, _exhausted
from .schema import _SCHEMA


def _costing(cause: PacklineError, records: range, at: int | None) -> PacklineError:
    """A copy of `cause` that names the records which it costs."""
    first, last = records.start, records.stop - 1
    cost = f"record {first}" if first == last else f"records {first} to {last}"
    reason = f"{cost if records else 'no record'} lost: {cause.reason}"
    error = PacklineError(cause.kind, reason, at)
    error.records, error._steps = records, cause._steps
    return error


class LogReader(typing.Generic[_T]):
    """An iterator over the records of a log file, which holds one block in memory at a time.

    Records that are damaged or cannot be decoded raise a PacklineError whose `records` are their
    numbers, and iterating again goes on after them. With `on_error`, that function gets the error
    and reading goes on at once. It is also told of damage that loses no record.
    """

    def __init__(
        self,
        codec: Codec[_T],
        source: str | os.PathLike[str] | typing.BinaryIO,
        limits: Limits = _DEFAULT_LIMITS,
        *,
        on_error: typing.Callable[[PacklineError], object] | None = None,
        check_schema: bool = True,
    ) -> None:
        is_file = hasattr(source, "seek") and not isinstance(source, io.TextIOBase)
        if not is_file and not isinstance(source, (str, os.PathLike)):
            raise _expected("a path, or a file that is open in binary mode", source)
        self._codec = _as_codec(codec)
        self._limits = limits
        self._on_error = on_error
        self._own_schema = _Schema(_SCHEMA) if check_schema else None
        self._owns_file = isinstance(source, (str, os.PathLike))
        # It has no buffer, which could keep a torn tail that a new writer has since replaced.
        self._file = io.FileIO(source) if isinstance(source, (str, os.PathLike)) else source
        # The `schema` field of the last schema block, and why its records are refused.
        self._schema: tuple[int, PacklineError | None] | None = None
        self._position = 0
        self._last_damage: _Damage | None = None
        try:
            self.refresh()
            self._check_schemas()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> LogReader[_T]:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the file, if it was given by its path."""
        if self._owns_file:
            self._file.close()

    def length(self) -> int:
        """How many numbers the log has given out, with those that are lost."""
        last = self._log.bisect(lambda head: True)
        at, length = (last.end, last.records.stop) if last else (self._log.start, 0)
        return max((entry.records.stop for entry in self._log.scan(at, length)), default=length)

    def tell(self) -> int:
        """The number at which reading goes on."""
        return self._position

    def seek(self, number: int) -> None:
        """Goes on with the record `number`, or the first that follows it."""
        self._position, self._last_damage = _in_range(number, 0, 2**64 - 1), None
        self._entries = self._read_entries()

    def refresh(self) -> None:
        """Sees what a writer has added since the log was opened."""
        self._log = _LogFile(self._file)
        self._entries = self._read_entries()

    def numbered(self) -> typing.Iterator[tuple[int, _T]]:
        """The records from here on, each with its number."""
        return map(lambda value: (self._position - 1, value), self)  # noqa: C417

    def __iter__(self) -> LogReader[_T]:
        return self

    def __next__(self) -> _T:
        while True:
            try:
                entry = next(self._entries)
            except StopIteration:
                raise
            except BaseException:
                # That has ended the generator, and a retry must not look like the end of the log.
                self._entries = self._read_entries()
                raise
            if isinstance(entry, PacklineError):
                error = entry
            else:
                try:
                    return self._codec._decode_whole(entry, self._limits)
                except PacklineError as cause:
                    error = _costing(cause, range(self._position - 1, self._position), cause.offset)
            if self._on_error is None:
                raise error
            self._on_error(error)

    def _read_entries(self) -> typing.Iterator[bytes | PacklineError]:
        """Each payload and each error from the position on. The position is moved before each."""
        wanted = self._position
        start = self._log.bisect(lambda head: head.first <= wanted) if wanted else None
        if start and not (self._schema and self._schema[0] == start.head.schema):
            self._find_schema(start.head.schema)
        at, number = (start.start, start.head.first) if start else (self._log.start, 0)
        for entry in self._log.scan(at, number):
            records = range(max(entry.records.start, self._position), entry.records.stop)
            if isinstance(entry, _Damage):
                yield from self._report(entry, records)
                continue
            if entry.is_schema:
                self._take_schema(entry)
            elif records and entry.head.kind != _GAP_BLOCK:
                yield from self._read_block(entry, records)
            self._position = max(self._position, records.stop)

    def _report(self, damage: _Damage, records: range) -> typing.Iterator[PacklineError]:
        matters = records or damage.is_open_ended or (self._on_error and not damage.records)
        if damage == self._last_damage or not matters:
            return
        self._last_damage = damage
        reason = f"{damage.end - damage.start} damaged byte(s)"
        if damage.start == damage.end:
            reason = "missing bytes"
        error = _costing(PacklineError("Checksum", reason), records, damage.start)
        if damage.is_open_ended:
            first = damage.records.start
            error.reason = f"any records from {first} on are lost: the log ends in {reason}"
        yield error

    def _read_block(self, block: _Block, records: range) -> typing.Iterator[bytes | PacklineError]:
        schema, refusal = self._schema or (None, None)
        try:
            if refusal and schema == block.head.schema:
                raise refusal.with_traceback(None)
            payloads = _block_payloads(self._log, block, self._limits)
            for payload in itertools.islice(payloads, records.start - block.head.first, None):
                self._position = records.start + 1
                records = records[1:]
                yield payload
        except (PacklineError, RecursionError, MemoryError) as cause:
            error = cause if isinstance(cause, PacklineError) else _exhausted(cause, None)
            self._position = records.stop
            yield _costing(error, records, block.start)

    def _take_schema(self, block: _Block) -> None:
        if self._own_schema is None or self._schema == (block.head.schema, None):
            return
        self._schema = block.head.schema, None
        limits = max(self._limits, _DEFAULT_LIMITS, key=lambda it: it.max_frame_len)
        try:
            if stored := _block_contents(self._log, block, limits):
                _check_schema(stored, self._own_schema, self._codec._name)
        except PacklineError as refusal:
            self._schema = block.head.schema, refusal

    def _find_schema(self, schema: int) -> _Block | None:
        """Takes the schema that blocks name by `schema`. Gives the last block before its own."""
        # Bisecting finds it even if bytes were inserted into the file, or taken out of it.
        before = self._log.bisect(lambda head: head.schema < schema)
        block = self._log.find_block(before.end if before else self._log.start, self._log.size)
        if block and block.is_schema and block.head.schema == schema:
            self._take_schema(block)
        return before

    def _check_schemas(self) -> None:
        """Refuses the log of another type at once: one that has schemas, and none that fits."""
        refusal = None
        block = self._log.bisect(lambda head: True) if self._own_schema else None
        while block and block.head.schema:
            block = self._find_schema(block.head.schema)
            if self._schema and not self._schema[1]:
                return
            refusal = refusal or (self._schema[1] if self._schema else None)
        if refusal:
            raise refusal
