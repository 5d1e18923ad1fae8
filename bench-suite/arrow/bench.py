"""Logs against Parquet, in CPU time. docs/performance/arrow.md has the method.

`bench.py prepare DIRECTORY COPY_TABLE` writes the files, and `bench.py time DIRECTORY [CASE...]`
prints a row of that page for each case.
"""

import functools
import subprocess
import sys
import time
import typing
from pathlib import Path

import duckdb
import polars
import pyarrow as pa
import pyarrow.parquet as pq
import tables

import packline

Work = typing.Callable[[], typing.Any]

TWO = ["dep_delay", "carrier"]
# The log, the Parquet file, the columns, and the number of runs.
CASES = {
    "flights": ("flights", "flights", None, 7),
    "flights, two columns": ("flights", "flights", TWO, 15),
    "flights, from Rust": ("flights-rust", "flights", None, 7),
    "flights, from Rust, two columns": ("flights-rust", "flights", TWO, 15),
    "flights x10": ("flights-10", "flights-10", None, 2),
    "flights x10, two columns": ("flights-10", "flights-10", TWO, 5),
    "events": ("events", "events", None, 3),
    "events, from Rust": ("events-rust", "events", None, 3),
    "events x10": ("events-10", "events-10", None, 1),
}


def prepare(directory: Path, copy_table: str) -> None:
    makers: dict[str, Work] = {
        "flights": lambda: tables.real("flights"),
        "flights-10": lambda: pa.concat_tables([tables.real("flights")] * 10),
        "events": lambda: tables.events(10**6),
        "events-10": lambda: tables.events(10**7),
    }
    directory.mkdir(parents=True, exist_ok=True)
    for name, make in makers.items():
        table, log = make(), directory / f"{name}.plog"
        pq.write_table(table, directory / f"{name}.parquet", compression="zstd")
        packline.write(log, table)
        logs = [log]
        if not name.endswith("-10"):
            logs.append(directory / f"{name}-rust.plog")
            logs[1].unlink(missing_ok=True)
            subprocess.run([copy_table, name, *logs], check=True)
        for log in logs:
            assert pa.table(packline.scan(log)).cast(table.schema) == table


def fastest(contestants: list[Work], runs: int) -> list[float]:
    """The least CPU time of each, over all threads, in milliseconds. They take turns."""
    best = [float("inf")] * len(contestants)
    for _ in range(runs):
        for index, work in enumerate(contestants):
            start = time.process_time()
            work()
            best[index] = min(best[index], (time.process_time() - start) * 1000)
    return best


def cells(times: list[float]) -> str:
    pairs = zip(times[::2], times[1::2], strict=True)
    return " | ".join(f"{ours:.1f} / {theirs:.1f} = {ours / theirs:.2f}" for ours, theirs in pairs)


def read(directory: Path, case: str) -> str:
    log, name, columns, runs = CASES[case]
    parquet, selected = directory / f"{name}.parquet", ", ".join(columns or "*")
    scan = functools.partial(packline.scan, directory / f"{log}.plog")
    hashes = "sum(hash(columns(*)))"
    contestants: list[Work] = [
        lambda: pa.table(scan(columns)),
        lambda: pq.read_table(parquet, columns=columns, use_threads=False),
        lambda: scan().to_polars().select(columns or "*").collect(),
        lambda: polars.read_parquet(parquet, columns=columns),
        lambda: scan().to_duckdb().select(selected).aggregate(hashes).fetchall(),
        lambda: duckdb.sql(f"select {hashes} from (select {selected} from '{parquet}')").fetchall(),
    ]
    return cells(fastest(contestants, runs))


def write(directory: Path, name: str) -> str:
    table = pq.read_table(directory / f"{name}.parquet")
    log, parquet = directory / "written.plog", directory / "written.parquet"
    contestants: list[Work] = [
        lambda: packline.write(log, table),
        lambda: pq.write_table(table, parquet, compression="zstd"),
    ]
    times, sizes = fastest(contestants, 5), [it.stat().st_size for it in (log, parquet)]
    return f"{cells(times)} | {sizes[0]:,} / {sizes[1]:,} = {sizes[0] / sizes[1]:.2f}"


def main(action: str, directory: str, *rest: str) -> None:
    if action == "prepare":
        return prepare(Path(directory), *rest)
    for case in rest or [*CASES, "write flights", "write events"]:
        run = read if case in CASES else write
        print(f"| {case} | {run(Path(directory), case.removeprefix('write '))} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
