"""A scan as DuckDB needs it to pass on the columns of a query."""

from __future__ import annotations

import types
import typing

import duckdb
import pyarrow
import pyarrow.dataset

if typing.TYPE_CHECKING:
    from ._arrow import Scan


class _Dataset(pyarrow.dataset.Dataset):  # type: ignore[misc]
    """DuckDB names its columns only to a dataset, and uses only these two members.

    The inherited ones have no native object behind them, so no user may get hold of this.
    """

    def __init__(self, scan: Scan) -> None:
        self._scan = scan

    @property
    def schema(self) -> typing.Any:
        return pyarrow.schema(self._scan)

    def scanner(self, columns: list[str] | None = None, filter: typing.Any = None) -> typing.Any:
        names = self._scan.columns if columns is None else columns
        if filter is None:
            # A scanner's own work would take as long as unpacking a few columns.
            return types.SimpleNamespace(to_reader=lambda: self._read(names))
        # An expression does not list its columns, but its text has their names.
        text = str(filter)
        batches = self._read([it for it in self._scan.columns if it in names or it in text])
        return pyarrow.dataset.Scanner.from_batches(
            batches, columns=names, filter=filter, use_threads=False
        )

    def _read(self, columns: list[str]) -> typing.Any:
        return pyarrow.RecordBatchReader.from_stream(self._scan.select(columns))


def relation(scan: Scan, connection: typing.Any) -> typing.Any:
    return (duckdb if connection is None else connection).from_arrow(_Dataset(scan))
