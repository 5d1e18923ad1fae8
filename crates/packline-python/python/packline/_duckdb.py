"""A scan as DuckDB needs it to pass on the columns of a query."""

from __future__ import annotations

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
        scan = self._scan
        if columns is not None:
            # An expression does not list its columns, but its text has their names.
            text = "" if filter is None else str(filter)
            scan = scan.select(name for name in scan.columns if name in columns or name in text)
        batches = pyarrow.RecordBatchReader.from_stream(scan)
        return pyarrow.dataset.Scanner.from_batches(
            batches, columns=columns, filter=filter, use_threads=False
        )


def relation(scan: Scan, connection: typing.Any) -> typing.Any:
    return (duckdb if connection is None else connection).from_arrow(_Dataset(scan))
