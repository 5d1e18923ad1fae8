"""A scan as a source of polars' lazy queries."""

from __future__ import annotations

import collections.abc
import typing

import polars
from polars.io.plugins import register_io_source

if typing.TYPE_CHECKING:
    from ._arrow import Scan


def lazy_frame(scan: Scan) -> typing.Any:
    def frames(
        columns: list[str] | None, predicate: typing.Any, rows: int | None, _batch_size: int | None
    ) -> collections.abc.Iterator[typing.Any]:
        # A frame without columns would have no rows to count.
        chosen = scan if columns is None else scan.select(columns or scan.columns[:1])
        for split in chosen.splits():
            frame = polars.DataFrame(split)
            if rows is not None:
                frame = frame.head(rows)
                rows -= len(frame)
            yield frame if predicate is None else frame.filter(predicate)
            if rows == 0:
                return

    return register_io_source(frames, schema=polars.Schema(scan), is_pure=True)
