"""Tables of other programs, to a log and back."""

import datetime as dt
from decimal import Decimal

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import tables

import packline
from tools import command, copied_by_rust


def assert_survives(name, parquet):
    """Through `import` and `export`, and through a Rust type."""
    log, back = parquet.with_suffix(".plog"), parquet.with_suffix(".back.parquet")
    command("import", parquet, "-o", log)
    command("export", log, "-o", back)
    table = pq.read_table(parquet)
    for found in pq.read_table(back), pa.table(packline.scan(copied_by_rust(name, log))):
        # A cast that would lose anything fails.
        assert found.cast(table.schema) == table


@pytest.mark.parametrize("name", tables.REAL)
def test_a_real_table_survives(name, tmp_path):
    pq.write_table(tables.real(name), tmp_path / "in.parquet", compression="zstd")
    assert_survives(name, tmp_path / "in.parquet")


def nested():
    def column(kind, *values):
        return pa.array([*values, None, *[values[0]] * (4 - len(values))] * 300, kind)

    owner = pa.struct({"name": pa.string(), "tags": pa.list_(pa.string())})
    people = {"name": "é", "tags": ["a", None]}, {"name": None, "tags": None}, {"tags": []}
    scores = [("a", 1.5), ("b", None)], []
    return pa.table(
        {
            "lists": column(pa.list_(pa.list_(pa.int32())), [[1, None], None, []], [], [None]),
            "scores": column(pa.map_(pa.string(), pa.float64()), *scores),
            "owner": column(owner, *people),
            "price": column(pa.decimal128(20, 4), Decimal("-1234567890123456.7891"), Decimal(0)),
            "day": column(pa.date32(), dt.date(1, 1, 1), dt.date(2024, 2, 29)),
            "clock": column(pa.time64("us"), dt.time(23, 59, 59, 999999)),
            "local_s": column(pa.timestamp("s"), -1, 2**32),
            "local_ms": column(pa.timestamp("ms"), -1, 2**42),
            "local_ns": column(pa.timestamp("ns"), -1, 2**62 + 1),
            "at": column(pa.timestamp("us", "Europe/Paris"), -1, 2**52 + 1),
        }
    )


@pytest.mark.parametrize("engine", ["pyarrow", "polars", "duckdb"])
def test_a_nested_file_of_each_engine_survives(engine, tmp_path):
    table, path = nested(), tmp_path / "in.parquet"
    if engine == "pyarrow":
        source = table
        pq.write_table(table, path)
    elif engine == "polars":
        source = pl.DataFrame(table)
        source.write_parquet(path)
    else:
        source = duckdb.from_arrow(table)
        source.write_parquet(str(path))
    assert_survives("nested", path)

    assert packline.write(tmp_path / "direct.plog", source) == len(table)
    given = pa.table(source)
    assert pa.table(packline.scan(tmp_path / "direct.plog")).to_pylist() == given.to_pylist()


def test_durations_of_each_unit_survive(tmp_path):
    spans = {it: pa.array([-1, None, 2**31], pa.duration(it)) for it in ("s", "ms", "us", "ns")}
    pq.write_table(pa.table(spans), tmp_path / "in.parquet")
    assert_survives("spans", tmp_path / "in.parquet")


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        (pa.null(), None),
        (pa.float16(), 1.5),
        (pa.large_string(), "é"),
        (pa.string_view(), "longer than twelve bytes"),
        (pa.binary_view(), b"\xff"),
        (pa.binary(2), b"ab"),
        (pa.date64(), dt.date(1960, 1, 1)),
        (pa.time32("s"), dt.time(1, 2, 3)),
        (pa.time32("ms"), dt.time(1, 2, 3, 4000)),
        (pa.decimal32(5, 2), Decimal("-1.25")),
        (pa.decimal128(38, 30), Decimal("1.25")),
        (pa.decimal256(50, -2), Decimal("1200")),
        (pa.dictionary(pa.int8(), pa.string()), "a"),
        (pa.large_list(pa.bool_()), [True, None]),
        (pa.list_view(pa.int8()), [1, 2]),
        (pa.list_(pa.string(), 2), ["a", None]),
        (pa.list_(pa.field("item", pa.uint8(), False)), b"ab"),
        (pa.struct({"0": pa.int8()}), {"0": 1}),
    ],
    ids=str,
)
def test_each_arrow_type_is_written_also_from_a_slice(kind, value, tmp_path):
    values = [value, None, value, None, value, value]
    packline.write(tmp_path / "log", pa.table({"a.b 1": pa.array(values, kind)}).slice(1, 4))
    found = pa.table(packline.scan(tmp_path / "log", ["a.b 1"]))
    assert found["a.b 1"].to_pylist() == values[1:5]


@pytest.mark.parametrize(
    ("array", "text"),
    [
        (pa.array([[(1, 2, 3)]], pa.list_(pa.month_day_nano_interval())), '"x": the type Interval'),
        (pa.UnionArray.from_sparse(pa.array([0], "int8"), [pa.array([1])]), "the type Union"),
        (pa.array([0, 10**30], pa.decimal128(38)), 'record 1, column "x": the decimal has over'),
    ],
    ids=["interval", "union", "decimal"],
)
def test_what_has_no_packline_form_is_refused_by_name(array, text, tmp_path):
    with pytest.raises(packline.PacklineError, match=text):
        packline.write(tmp_path / "log", pa.table({"x": array}))
    assert not list(tmp_path.iterdir())


def test_a_stream_that_fails_leaves_the_log_as_it_was(tmp_path):
    log, batch = tmp_path / "log", pa.record_batch({"id": range(40_000)})
    packline.write(log, batch)
    before = log.read_bytes()

    def batches():
        yield batch
        raise RuntimeError("the source broke")

    for append in False, True:
        with pytest.raises(packline.PacklineError, match="the source broke"):
            packline.write(log, pa.RecordBatchReader.from_batches(batch.schema, batches()), append)
        assert log.read_bytes() == before and len(list(tmp_path.iterdir())) == 1
