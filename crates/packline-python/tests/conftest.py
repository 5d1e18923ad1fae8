"""Logs that the command writes."""

import dataclasses
import json

import pytest

from support import SCHEMAS, command, event


def append(path, version, numbers, *options):
    records = [dataclasses.asdict(event(number)) for number in numbers]
    if version == 1:
        records = [{"id": it["id"], "user": it["user"]} for it in records]
    schema, lines = SCHEMAS / f"event_{version}.json", "\n".join(map(json.dumps, records))
    command("encode", "-s", schema, "--append", "-o", path, *options, stdin=lines.encode())


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """Two records each of version 1, of version 2 and of version 1 again."""
    path = tmp_path_factory.mktemp("logs") / "small.plog"
    for version, first in (1, 0), (2, 2), (1, 4):
        append(path, version, [first, first + 1])
    return path


@pytest.fixture(scope="session")
def logs(tmp_path_factory):
    """3,000 records in six blocks, by layout and compression."""
    directory, paths = tmp_path_factory.mktemp("logs"), {}
    for layout in "rows", "columns":
        for compression in "none", "lz4", "zstd":
            path = paths[layout, compression] = directory / f"{layout}-{compression}.plog"
            for first in range(0, 3000, 500):
                numbers = range(first, first + 500)
                append(path, 2, numbers, f"--{layout}", "--compression", compression)
    return paths
