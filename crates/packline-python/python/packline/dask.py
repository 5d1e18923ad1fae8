"""Logs as a Dask data frame. It needs the extra `packline[dask]`."""

from __future__ import annotations

import collections.abc
import typing

import dask.dataframe
import pandas
import pyarrow

from ._arrow import SPLIT_SIZE, Paths, Scan, Where, scan, warn_of_damage

__all__ = ["read"]


def read(
    paths: Paths,
    columns: collections.abc.Iterable[str] | None = None,
    where: Where | None = None,
    *,
    split_size: int = SPLIT_SIZE,
    **settings: typing.Any,
) -> typing.Any:
    """A frame with a partition for about each `split_size` bytes. The rest is as for `scan`."""
    whole = scan(paths, columns, where, **settings)
    meta = _frame(pyarrow.schema(whole).empty_table())
    from_map: typing.Any = dask.dataframe.from_map
    return from_map(_read, whole.splits(split_size), meta=meta, label="read-packline")


def _read(split: Scan, columns: list[str] | None = None) -> typing.Any:
    """Dask passes the `columns` that a computation uses, so the others are not unpacked."""
    split = split.select(split.columns if columns is None else columns)
    table = pyarrow.table(split)
    warn_of_damage(split)
    return _frame(table)


def _frame(table: typing.Any) -> typing.Any:
    # With NumPy's types, a null would make the integers of its partition floats.
    return table.to_pandas(types_mapper=pandas.ArrowDtype)
