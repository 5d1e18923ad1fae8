"""Dask with two worker processes, Spark with two threads, and the page that shows them."""

import datetime as dt
import os
import re
import subprocess
from decimal import Decimal

import pyarrow as pa
import pytest

import packline
from tools import COMMAND, COUNT, FIELDS, REPOSITORY, log_of_each_type


@pytest.mark.parametrize(
    ("pattern", "size", "partitions", "count"),
    [("0.plog", 1, 4, 4000), ("*.plog", 15_000, 3, COUNT), ("*.plog", 2**40, 2, COUNT)],
)
def test_each_record_is_in_one_partition(
    cluster, spark, numbered, pattern, size, partitions, count
):
    frame = packline.dask.read(numbered / pattern, split_size=size)
    assert frame.npartitions == partitions
    assert list(frame["id"].compute()) == list(range(count))

    source = spark.read.format("packline").option("split_size", size).load(str(numbered / pattern))
    rows = source.selectExpr("id", "spark_partition_id() as part").toArrow()
    assert rows["id"].to_pylist() == list(range(count))
    assert len(rows["part"].unique()) == partitions


def test_dask_reads_in_both_workers(cluster, numbered, tmp_path):
    frame = packline.dask.read(numbered / "*.plog", where={"id": (700, 1400)}, split_size=1)
    workers = cluster.run(os.getpid)
    assert len({*workers.values(), os.getpid()}) == 3
    for worker in workers:
        assert cluster.compute(frame["note"].count(), workers=[worker]).result() == 600
    assert len(frame) == 700

    log = log_of_each_type(tmp_path)
    found = packline.dask.read(log).compute()
    assert found.shape == (2, len(FIELDS)) and found["large"][0] == 2**64 - 1


def test_spark_gets_types_that_it_has(spark, tmp_path):
    table = spark.read.format("packline").load(str(log_of_each_type(tmp_path))).toArrow()
    full, empty = table.to_pylist()
    assert empty == dict.fromkeys(FIELDS)
    expected = {
        "small": 255,
        "large": Decimal(2**64 - 1),
        "at": dt.datetime(1970, 1, 2, 0, 0, 0, 5, dt.timezone.utc),
        "local": dt.datetime(2024, 2, 29, 12),
        "clock": dt.timedelta(seconds=2),
        "pair": [1, 65535],
        "counts": [("a", [1])],
        "outcome": {"kind": "Ok", "Ok": "Red", "Err": None},
    }
    assert {name: full[name] for name in expected} == expected


def test_spark_asks_before_it_drops_nanoseconds(spark, tmp_path):
    paths = [str(tmp_path / name) for name in "ab"]
    for path in paths:
        packline.write(
            path, pa.table({"at": pa.array([1999], pa.timestamp("ns", "UTC")), "n": [1]})
        )
    with pytest.raises(Exception, match=r'record 0, column "at".*truncate_times'):
        spark.read.format("packline").load(paths).collect()
    frame = spark.read.format("packline").load(paths, truncate_times=True, columns="at")
    assert frame.columns == ["at"]
    assert [it[0] for it in frame.selectExpr("unix_micros(at)").collect()] == [1, 1]


def test_the_examples_of_the_manual(cluster, spark, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{COMMAND.parent}{os.pathsep}{os.environ['PATH']}")
    page = (REPOSITORY / "docs" / "arrow.md").read_text()
    blocks = re.findall(r"^```(\w+).*?\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    assert [language for language, _ in blocks] == ["rust", "python", "python", "sh"]
    for language, code in blocks:
        if language == "rust":
            built = COMMAND.parent
            line = [
                "rustc",
                "--edition=2024",
                "-",
                "-o",
                tmp_path / "service",
                "-L",
                built / "deps",
            ]
            line += ["--extern", f"packline={built / 'libpackline.rlib'}"]
            subprocess.run(line, input=code.encode(), cwd=REPOSITORY, check=True)
            subprocess.run([tmp_path / "service"], check=True)
        elif language == "python":
            # Spark's processes have the working directory that the session started in.
            exec(code.replace('.load("logs', f'.load("{tmp_path}/logs'), {})
        else:
            subprocess.run(["sh", "-ec", code], check=True)
    assert len(pa.table(packline.scan("sales.plog"))) == 6000 - 1440


def test_spark_names_its_own_option_for_finer_times(spark, tmp_path):
    packline.write(
        tmp_path / "a.plog", pa.table({"at": pa.array([1999], pa.timestamp("ns", "UTC"))})
    )
    reader = spark.read.format("packline")
    with pytest.raises(Exception, match=re.escape('with .option("truncate_times", True)')):
        reader.load(str(tmp_path)).count()
    frame = reader.option("truncate_times", True).load(str(tmp_path))
    assert frame.selectExpr("unix_micros(at)").head()[0] == 1
