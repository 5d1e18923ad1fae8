"""Scans in pyarrow, polars, DuckDB and pandas."""

import datetime as dt
import pickle
import subprocess
import sys
import uuid
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import packline
from tools import COUNT, FIELDS, command, log_of_each_type

UTC = dt.timezone.utc


def test_each_engine_takes_each_type(tmp_path):
    log = log_of_each_type(tmp_path)
    scan = packline.scan(log, time_unit="us")
    table = pa.table(scan)
    table.validate(full=True)
    full, empty = table.to_pylist()
    assert empty == dict.fromkeys(FIELDS)
    assert full == {
        "small": 255,
        "large": 2**64 - 1,
        "wide": str(-(2**100)),
        "key": uuid.UUID(FIELDS["key"][1]),
        "at": dt.datetime(1970, 1, 2, 0, 0, 0, 5, UTC),
        "local": dt.datetime(2024, 2, 29, 12),
        "zoned": {"instant": dt.datetime(1970, 1, 1, 0, 0, 1, 0, UTC), "offset": 3600},
        "clock": dt.time(0, 0, 2),
        "span": dt.timedelta(seconds=3),
        "price": Decimal("1.5"),
        "extra": '{"a":[1]}',
        "pair": [1, 65535],
        "counts": [("a", [1])],
        "twice": {"value": None},
        "color": "Blue",
        "outcome": {"kind": "Ok", "Ok": "Red", "Err": None},
        "unit": {"value": None},
    }
    same = ["small", "large", "wide", "at", "local", "zoned", "clock", "price", "twice", "outcome"]
    frames = {
        "polars": pl.DataFrame(scan).to_arrow(),
        "lazy polars": scan.to_polars().collect().to_arrow(),
        "duckdb": pa.table(duckdb.sql("from scan")),
        "duckdb relation": pa.table(scan.to_duckdb()),
        "pandas": pa.table(pd.DataFrame.from_arrow(scan.select(same[2:]))),
    }
    for engine, frame in frames.items():
        names = [name for name in same if name in frame.column_names]
        assert frame.select(names).to_pylist() == table.select(names).to_pylist(), engine
    assert pd.DataFrame.from_arrow(scan).shape == (2, len(FIELDS))

    command("export", log, "-o", tmp_path / "all.parquet", "--time-unit", "us")
    command("export", log, "-o", tmp_path / "all.arrow", "--time-unit", "us")
    assert pq.read_table(tmp_path / "all.parquet").to_pylist() == [full, empty]
    assert pa.ipc.open_file(tmp_path / "all.arrow").read_all() == table

    assert packline.write(log, scan, append=True) == 2
    assert pa.table(packline.scan(log, time_unit="us")).to_pylist() == [full, empty] * 2
    assert packline.write(log, duckdb.sql("from scan"), append=True) == 2
    assert pa.table(packline.scan(tmp_path, time_unit="us")).to_pylist() == [full, empty] * 3


@pytest.mark.parametrize(
    ("name", "inside", "outside"),
    [
        ("large", (2**64 - 1, None), (0.5, 2**64 - 1)),
        ("at", (dt.date(1970, 1, 2), None), (None, pd.Timestamp(86400 * 10**9 + 5000, tz="UTC"))),
        ("zoned", (None, dt.datetime(1970, 1, 1, 0, 0, 2, 0, UTC)), (dt.date(1971, 1, 1), None)),
        ("local", (dt.datetime(2024, 2, 29, 12), None), (None, "2024-02-29")),
        ("clock", (dt.time(0, 0, 2), None), (None, dt.time(0, 0, 2))),
        ("span", (dt.timedelta(seconds=3), 4), (dt.timedelta(seconds=3, microseconds=1), None)),
        ("price", (Decimal("1.5"), 1.6), (None, Decimal("1.5"))),
    ],
)
def test_a_range_takes_the_values_of_python(tmp_path, name, inside, outside):
    log = log_of_each_type(tmp_path)
    counts = [len(pa.table(packline.scan(log, ["small"], {name: it}))) for it in (inside, outside)]
    assert counts == [1, 0]


def test_splits_are_pickled_and_have_each_record_once(numbered):
    scan = packline.scan(numbered / "*.plog", ["id"])
    for size in 1, 20_000, 2**40:
        splits = pickle.loads(pickle.dumps(scan.splits(size)))
        assert [it for one in splits for it in pl.DataFrame(one)["id"]] == list(range(COUNT))
    assert len(scan.splits(1)) == 6


def test_damage_reaches_the_caller_of_each_engine(numbered, tmp_path):
    damaged, log = bytearray((numbered / "0.plog").read_bytes()), tmp_path / "bad.plog"
    damaged[len(damaged) * 3 // 8] ^= 1
    log.write_bytes(damaged)
    engines = [
        pa.table,
        pl.DataFrame,
        lambda scan: duckdb.sql("from scan").fetchall(),
        lambda scan: scan.to_duckdb().select("id").fetchall(),
        lambda scan: scan.to_polars().select("id").collect(),
    ]
    for read in engines:
        with pytest.raises(Exception, match=r"bad\.plog: .* records 1000\.\.2000 are lost"):
            read(packline.scan(log))
        scan = packline.scan(log, skip_damage=True)
        assert len(read(scan)) == len(read(scan)) == 3000
        assert len(scan.skipped) == 1 and "records 1000..2000" in scan.skipped[0]


@pytest.mark.parametrize(
    "query",
    [
        "from {}",
        "select count(*) from {}",
        "select note, id from {} where id between 990 and 4010",
        "select count(*) from {} where note is null and id in (7, 8, 4200)",
        "select id from {} where note > 'f' order by id desc limit 3",
        "select count(*) from {0} a join {0} b on a.id = b.id + 1 where b.note is null",
    ],
)
def test_a_relation_answers_as_the_whole_table_does(numbered, query):
    scan, connection = packline.scan(numbered), duckdb.connect()
    connection.register("whole", pa.table(scan))
    scan.to_duckdb(connection).create_view("lazy")
    whole, lazy = (connection.sql(query.format(it)).fetchall() for it in ("whole", "lazy"))
    assert lazy == whole != []


@pytest.mark.parametrize(
    "query",
    [
        lambda frame: frame,
        lambda frame: frame.select(pl.len()),
        lambda frame: frame.head(0),
        lambda frame: frame.head(4100).filter(pl.col("note").is_null()).select("id"),
        lambda frame: frame.filter(pl.col("id") > 3990).select("note", "id").head(20),
        lambda frame: frame.tail(3),
    ],
)
def test_a_lazy_frame_answers_as_the_whole_table_does(numbered, query):
    scan = packline.scan(numbered)
    assert query(scan.to_polars()).collect().equals(query(pl.DataFrame(scan)))


@pytest.mark.parametrize(
    "condition",
    [
        f"key = '{FIELDS['key'][1]}'",
        "large = 18446744073709551615",
        "color = 'Blue'",
        "price between 1.5 and 1.5",
        "\"at\" = '1970-01-02 00:00:00.000005+00'",
        "local > '2024-02-29' and clock = '00:00:02' and span = interval 3 seconds",
        "outcome.kind = 'Ok' and outcome.Err is null and zoned.offset = 3600",
    ],
)
def test_a_relation_filters_by_each_type(tmp_path, condition):
    relation = packline.scan(log_of_each_type(tmp_path)).to_duckdb()
    assert relation.filter(condition).select("small").fetchall() == [(255,)]


def test_a_query_unpacks_only_its_columns(tmp_path):
    log = tmp_path / "far.plog"
    far = pa.array([dt.datetime(3000, 1, 1)] * 2, pa.timestamp("s"))
    packline.write(log, pa.table({"ctx": [{"id": 1}, {"id": 2}], "at": far}))
    for columns in None, ["at", "ctx.id"]:
        scan, name = packline.scan(log, columns), "ctx.id" if columns else "ctx"
        expected = pa.table(scan.select(name))[name].to_pylist()
        with pytest.raises(Exception, match="time_unit"):
            pa.table(scan)
        assert [it for (it,) in scan.to_duckdb().select(f'"{name}"').fetchall()] == expected
        assert scan.to_polars().select(name).collect()[name].to_list() == expected


def test_mistakes_are_named(numbered):
    with pytest.raises(FileNotFoundError, match="none"):
        packline.scan(numbered / "none*.plog")
    with pytest.raises(packline.PacklineError, match='no column "name"'):
        packline.scan(numbered / "0.plog", ["name"])
    with pytest.raises(TypeError, match="pair"):
        packline.scan(numbered / "0.plog", where={"id": 5})


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_does_not_grow_with_the_file(tmp_path):
    program = """
import re, sys, packline, pyarrow
rows = sum(map(len, pyarrow.RecordBatchReader.from_stream(packline.scan(sys.argv[1]))))
print(rows, re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""
    batch, peaks = pa.record_batch({"text": [f"{it:01000}" for it in range(2000)]}), []
    for count in 5, 50:
        stream = pa.RecordBatchReader.from_batches(batch.schema, [batch] * count)
        packline.write(tmp_path / "log", stream, compression="none")
        printed = subprocess.check_output([sys.executable, "-c", program, tmp_path / "log"])
        rows, kilobytes = map(int, printed.split())
        assert rows == 2000 * count
        peaks.append(kilobytes)
    # The second file is 90 MB longer.
    assert peaks[1] - peaks[0] < 15_000
