"""A Dask cluster and a Spark session, both on loopback, and some logs."""

import os
import sys

import pyarrow as pa
import pytest

import packline
from tools import COUNT, REPOSITORY

sys.path.insert(0, str(REPOSITORY / "bench-suite" / "arrow"))


def pytest_collection_modifyitems(items):
    for item in items:
        # The engines warn of each other.
        item.add_marker(pytest.mark.filterwarnings("ignore"))


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    from distributed import Client, LocalCluster

    local = "127.0.0.1:0"
    settings = {
        "host": "127.0.0.1",
        "dashboard_address": local,
        "worker_dashboard_address": local,
        "scheduler_kwargs": {"dashboard": False},
        "local_directory": tmp_path_factory.mktemp("dask"),
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **settings) as it, Client(it) as client:
        yield client


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    from pyspark.sql import SparkSession

    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    settings = {
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("spark")),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    session = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    session.dataSource.register(packline.spark.Source)
    yield session
    session.stop()


@pytest.fixture(scope="session")
def numbered(tmp_path_factory):
    """The ids below COUNT, in one log of four blocks and one of two."""
    directory = tmp_path_factory.mktemp("numbered")
    for block, first in enumerate(range(0, COUNT, COUNT // 6)):
        ids = range(first, first + COUNT // 6)
        notes = [None if it % 7 == 0 else f"{it * 0x9E3779B97F4A7C15 % 2**64:x}" for it in ids]
        table = pa.table({"id": ids, "note": notes})
        packline.write(directory / f"{block // 4}.plog", table, append=True)
    return directory
