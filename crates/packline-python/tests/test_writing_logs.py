"""Writing logs, which the command must read."""

import dataclasses
import json
import os
import threading
import time

import pytest

from packline import Limits, LogReader, LogWriter
from support import command, event, event_1, event_2, refused, run_python, shop

root = event_2.root


def ids(path):
    return [record["id"] for record in LogReader(path)]


@pytest.mark.parametrize("columns", [False, True])
@pytest.mark.parametrize("compression", ["none", "lz4", "zstd"])
def test_the_command_reads_what_was_written(columns, compression, tmp_path):
    path, records = tmp_path / "events.plog", [event(it) for it in range(30_000)]
    with LogWriter(root, path, columns=columns, compression=compression) as log:
        assert [log.append(it) for it in records[:25_000]] == list(range(25_000))
    # The next writer goes on in the same way.
    with event_2.LogWriter(root, path) as log:
        assert [log.append(it) for it in records[25_000:]][-1] == log.length() - 1 == 29_999
    command("verify", path)
    found = [json.loads(line) for line in command("json", path).splitlines()]
    assert found == [{"$version": 2} | dataclasses.asdict(it) for it in records]
    info = command("info", path).decode()
    assert ("columns" in info, " rows" in info) == (columns, not columns), info
    assert [it for it in ("lz4", "zstd") if it in info] == [compression] * (compression != "none")


def test_a_record_that_does_not_fit_changes_nothing(tmp_path):
    with LogWriter(root, tmp_path / "log", Limits(max_frame_len=1000)) as log:
        refused("in user", log.append, event_2.Event(0, 5))
        refused("max_frame_len", log.append, event_2.Event(0, "x" * 2000))
        assert log.append(event(7)) == 0
    assert ids(tmp_path / "log") == [7]
    with pytest.raises(ValueError, match="closed"):
        log.append(event(8))


def test_a_reader_sees_what_was_flushed(tmp_path):
    with LogWriter(root, tmp_path / "log") as writer, LogReader(root, tmp_path / "log") as reader:
        for number, finish in enumerate([writer.flush, writer.sync, writer.close]):
            writer.append(event(number))
            finish()
            reader.refresh()
            assert list(reader) == [event(number)]


def test_a_record_is_flushed_when_no_other_follows(tmp_path):
    with LogWriter(root, tmp_path / "bulk", flush_interval=None) as bulk:
        bulk.append(event(0))
        with LogWriter(root, tmp_path / "log", columns=True) as log:
            log.append(event(1))
            deadline = time.monotonic() + 120
            while not ids(tmp_path / "log") and time.monotonic() < deadline:
                time.sleep(0.05)
            assert (ids(tmp_path / "log"), ids(tmp_path / "bulk")) == ([1], [])
    refused("flush_interval", LogWriter, root, tmp_path / "log", flush_interval=-1)


def test_a_record_that_is_too_deep_for_a_batch_is_written_as_a_row(tmp_path):
    limits, codec = Limits(max_depth=10**6), shop.Chain_codec
    payload = b"\1" * 1500 + b"\0"
    with LogWriter(codec, tmp_path / "log", limits, columns=True) as log:
        log.append(codec.decode(payload, limits))
    assert [codec.encode(it, limits) for it in LogReader(codec, tmp_path / "log", limits)] == [
        payload
    ]
    assert "stored as rows" in command("info", tmp_path / "log").decode()


def test_a_log_has_one_writer_and_one_type(tmp_path):
    path = tmp_path / "log"
    with LogWriter(event_1.root, path) as log:
        log.append(event_1.Event(0, "a"))
        with pytest.raises(OSError, match="another"):
            LogWriter(root, path)
    before = path.read_bytes()
    refused("cannot read|another type", LogWriter, shop.Item_codec, path)
    refused("the compression", LogWriter, root, path, compression="gzip")
    assert path.read_bytes() == before


def test_the_schema_of_a_codec_has_only_its_own_types(tmp_path):
    with LogWriter(shop.Rows_codec, tmp_path / "log") as log:
        log.append(shop.Rows([shop.Item("a", 1)]))
    schema = json.loads(command("info", "--print-schema", "1", tmp_path / "log"))
    assert (schema["root"], list(schema["types"])) == ({"ref": "Rows"}, ["Item", "Rows"])
    assert list(LogReader(tmp_path / "log")) == [[{"sku": "a", "count": 1}]]


def test_a_torn_tail_is_reported(tmp_path):
    with LogWriter(root, tmp_path / "log") as log:
        log.append(event(0))
    with (tmp_path / "log").open("ab") as file:
        file.write(b"\xff" * 3)
    with pytest.warns(RuntimeWarning, match="cut off"), LogWriter(root, tmp_path / "log") as log:
        assert log.append(event(1)) == 1
    assert ids(tmp_path / "log") == [0, 1]


def test_threads_share_a_writer(tmp_path):
    numbers = {}

    def append(first):
        for number in range(first, 40_000, 4):
            numbers[log.append(event(number))] = number

    with LogWriter(root, tmp_path / "log", compression="zstd") as log:
        threads = [threading.Thread(target=append, args=[first]) for first in range(4)]
        for action in threading.Thread.start, threading.Thread.join:
            list(map(action, threads))
    assert ids(tmp_path / "log") == [numbers[it] for it in range(40_000)]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_writer_that_is_left_open_writes_each_record_once(tmp_path):
    script = """
import ctypes, os, sys, warnings, event_2
warnings.simplefilter('ignore', DeprecationWarning)
log = event_2.LogWriter(event_2.root, sys.argv[1])
ctypes.pythonapi.Py_IncRef(ctypes.py_object(log))
log.append(event_2.Event(1, "a"))
if os.fork():
    os.wait()
    log.append(event_2.Event(2, "b"))
"""
    assert run_python(script, tmp_path / "log").stderr == ""
    assert ids(tmp_path / "log") == [1, 2]
    command("verify", tmp_path / "log")
