"""Logs as a data source of Spark. It needs the extra `packline[spark]`."""

from __future__ import annotations

import collections.abc
import functools
import json
import typing

import pyarrow
from pyspark.sql.datasource import DataSource, DataSourceReader, InputPartition
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from ._arrow import SPLIT_SIZE, Scan, scan, warn_of_damage

__all__ = ["Source"]

_FLAGS = "truncate_times", "as_stored", "skip_damage", "accept_rename"
_OPTIONS = {*_FLAGS, "path", "paths", "columns", "where", "decimal_scale", "split_size"}


class Source(DataSource):
    """`spark.dataSource.register(Source)` adds the format "packline".

    Its options are `columns` ("a,b.c"), `where` ("a=FROM..TO,b=FROM.."), `split_size`, and the
    settings of `scan` but for `time_unit` and `limits`.
    """

    @classmethod
    def name(cls) -> str:
        return "packline"

    def schema(self) -> StructType:
        return from_arrow_schema(_plain_schema(self._scan), prefer_timestamp_ntz=True)

    def reader(self, schema: StructType) -> DataSourceReader:
        size = int(self.options.get("split_size", SPLIT_SIZE))
        return _Reader(self._scan.select(schema.names), size)

    @functools.cached_property
    def _scan(self) -> Scan:
        options = self.options
        if unknown := sorted(set(options) - _OPTIONS):
            raise ValueError(f"packline has no option {unknown[0]!r}; it has {sorted(_OPTIONS)}")
        paths = json.loads(options.get("paths", "[]"))
        paths += [options["path"]] if "path" in options else []
        where = dict(map(_condition, _list(options["where"]))) if "where" in options else None
        flags: dict[str, typing.Any] = {it: _flag(it, options.get(it, "false")) for it in _FLAGS}
        columns = _list(options["columns"]) if "columns" in options else None
        scale = int(options.get("decimal_scale", 9))
        return scan(paths, columns, where, time_unit="us", decimal_scale=scale, **flags)


class _Reader(DataSourceReader):
    def __init__(self, whole: Scan, split_size: int) -> None:
        self._whole, self._split_size = whole, split_size

    def partitions(self) -> list[InputPartition]:
        return [InputPartition(split) for split in self._whole.splits(self._split_size)]

    def read(self, partition: InputPartition) -> collections.abc.Iterator[typing.Any]:
        split = partition.value
        schema = _plain_schema(split)
        try:
            for batch in pyarrow.RecordBatchReader.from_stream(split):
                yield pyarrow.record_batch(list(map(_plain, batch.columns)), schema=schema)
        except pyarrow.ArrowInvalid as error:
            # The scan's advice names a setting that Spark lacks.
            fault, advice, _ = str(error).partition("set a finer `time_unit`")
            if not advice:
                raise
            option = '.option("truncate_times", True)'
            raise ValueError(
                f"{fault}Spark has no finer unit, so round it down with {option}"
            ) from None
        warn_of_damage(split)


def _list(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]


def _flag(name: str, text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise ValueError(f"the option {name} is true or false, not {text!r}")
    return text.lower() == "true"


def _condition(text: str) -> tuple[str, tuple[object, object]]:
    name, _, ends = text.partition("=")
    start, dots, end = ends.partition("..")
    if not dots or end.startswith("="):
        raise ValueError(f"expected FIELD=FROM..TO, found {text!r}")
    return name.strip(), (start or None, end or None)


def _plain_schema(source: Scan) -> typing.Any:
    fields = pyarrow.schema(source)
    return pyarrow.schema((it.name, _plain(pyarrow.nulls(0, it.type)).type) for it in fields)


def _plain(array: typing.Any) -> typing.Any:
    """The same values, of types that Spark has."""
    types, kind = pyarrow.types, array.type
    if isinstance(kind, pyarrow.BaseExtensionType):
        return _plain(array.storage)
    if types.is_unsigned_integer(kind):
        wider = {8: "int16", 16: "int32", 32: "int64", 64: pyarrow.decimal128(20)}
        return array.cast(wider[kind.bit_width])
    if types.is_time(kind):
        return array.view(pyarrow.duration("us"))
    if types.is_dictionary(kind):
        return array.dictionary_decode()
    if types.is_fixed_size_binary(kind):
        return array.cast(pyarrow.binary())
    if types.is_fixed_size_list(kind):
        return _plain(array.cast(pyarrow.list_(kind.value_field)))
    if not types.is_nested(kind):
        return array
    # A scan's arrays may be slices, whose offsets take no mask.
    array = pyarrow.concat_arrays([array])
    mask = array.is_null()
    if types.is_struct(kind):
        children = [_plain(child) for child in array.flatten()]
        return pyarrow.StructArray.from_arrays(children, kind.names, mask=mask)
    if types.is_map(kind):
        keys, items = _plain(array.keys), _plain(array.items)
        return pyarrow.MapArray.from_arrays(array.offsets, keys, items, mask=mask)
    return pyarrow.ListArray.from_arrays(array.offsets, _plain(array.values), mask=mask)
