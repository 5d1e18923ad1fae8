"""Reading logs: those that the command writes, those of earlier releases, and the vectors."""

import dataclasses
import io
import json
import mmap
import zipfile
from unittest import mock

import pytest

from packline import Limits, LogReader, PacklineError
from support import (
    REPOSITORY,
    command,
    event,
    event_1,
    event_2,
    generate,
    module_of,
    refused,
    shop,
    struct_of,
)

root = event_2.root

COUNT = 3000

# The records of the vectors that have lost their schema, and are a `u16`.
UNTYPED = {"07": 7, "08": 8, "09": 9, "ac 02": 300}


def read_all(data, first=None):
    errors = []
    log = LogReader(root, io.BytesIO(data), on_error=errors.append)
    if first is not None:
        log.seek(first)
    return dict(log.numbered()), errors


def lost_by(errors):
    return [number for error in errors for number in error.records or ()]


def test_each_layout_and_compression_reads_and_seeks(logs):
    for path in logs.values():
        with LogReader(root, path) as log:
            assert (list(log), log.length()) == ([event(it) for it in range(COUNT)], COUNT)
            for number in COUNT - 1, 0, 1, 1234:
                log.seek(number)
                assert (next(log), log.tell()) == (event(number), number + 1)
            log.seek(COUNT + 5)
            assert (list(log), log.tell()) == ([], COUNT + 5)
        with pytest.raises(ValueError, match="closed"):
            next(log)


def test_any_file_object_that_can_seek_is_read(small, tmp_path):
    with zipfile.ZipFile(tmp_path / "logs.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(small, "small")
    with (
        zipfile.ZipFile(tmp_path / "logs.zip") as archive,
        archive.open("small") as zipped,
        small.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped,
    ):
        for source in zipped, file, mapped:
            with LogReader(source) as log:
                assert [it["id"] for it in log] == list(range(6))
            assert not source.closed


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        LogReader(tmp_path / "absent")
    assert caught.value.filename == str(tmp_path / "absent")


def test_the_recipe_takes_the_newest_schema(small, tmp_path):
    (tmp_path / "events.json").write_bytes(command("info", "--print-schema", "newest", small))
    events = generate(tmp_path / "events.json", "events")
    with events.LogReader(events.root, small) as log:
        assert [it.codes for it in log] == [[9], [9], [2, 2], [], [9], [9]]


def test_a_reader_follows_a_writer(small, tmp_path):
    data, ids, path = small.read_bytes(), [], tmp_path / "live.plog"
    with path.open("wb", buffering=0) as writer, LogReader(root, path) as log:
        for at in range(0, len(data), 7):
            writer.write(data[at : at + 7])
            log.refresh()
            ids += [it.id for it in log]
    assert ids == list(range(6))


def test_without_a_module_each_record_has_the_fields_that_were_written(small, logs):
    records = list(LogReader(small, Limits()))
    assert records[1:3] == [
        {"id": 1, "user": "user 1"},
        {"id": 2, "user": "user 2", "codes": [2, 2]},
    ]
    for path in logs.values():
        assert list(LogReader(path)) == [dataclasses.asdict(event(it)) for it in range(COUNT)]


@pytest.mark.parametrize("layout", ["--rows", "--columns"])
def test_without_a_module_values_are_dicts_and_lists(layout, tmp_path):
    shapes = [
        {"tag": 0, "name": "Dot"},
        {"tag": 1, "name": "Circle", "fields": struct_of(radius="u8")["struct"]},
        {"tag": 2, "name": "Named", "fields": [{"name": "0", "type": "string"}]},
    ]
    fields = struct_of(
        shapes={"seq": {"ref": "Shape"}},
        maybe={"option": {"ref": "Maybe"}},
        pair={"tuple": ["u8", {"seq": "u8"}]},
        by_name={"map": ["string", "duration"]},
        by_point={"map": [{"ref": "Point"}, "bool"]},
    )
    types = {"Shape": {"enum": shapes}, "Maybe": struct_of(**{"0": {"option": "u8"}})}
    module = module_of({"ref": "All"}, types | {"Point": struct_of(x="i8"), "All": fields})
    given = {
        "shapes": ["Dot", {"Circle": {"radius": 3}}, {"Named": "a"}],
        "maybe": [None],
        "pair": [1, "ff"],
        "by_name": {"a": {"secs": 1, "nanos": 2}},
        "by_point": [[{"x": -1}, True]],
    }
    schema, path = module.__file__.removesuffix("py") + "json", tmp_path / "all.plog"
    lines = (json.dumps(given) + "\n") * 50
    command("encode", "-s", schema, "--append", "-o", path, layout, stdin=lines.encode())
    differing = {
        "maybe": shop.Some(None),
        "pair": (1, b"\xff"),
        "by_name": {"a": module.Duration(1, 2)},
        "by_point": [({"x": -1}, True)],
    }
    assert list(LogReader(path)) == [given | differing] * 50


def test_the_logs_of_earlier_releases_are_read():
    paths = list((REPOSITORY / "compat-tests/data").glob("*/columns-*.plog"))
    assert paths
    for path in paths:
        lines = command("json", path).splitlines()
        names = [[key for key in json.loads(line) if key != "$version"] for line in lines]
        assert [list(record) for record in LogReader(path)] == names


def test_a_source_is_a_path_or_a_binary_file(small):
    path = small
    with path.open(encoding="utf-8") as text:
        sources = [text, path.read_bytes(), None]
        for source in sources:
            refused("in binary mode", LogReader, root, source)


def test_either_version_reads_a_log_of_both(small):
    with LogReader(root, small) as new:
        assert [it.codes for it in new] == [[9], [9], [2, 2], [], [9], [9]]
    with event_1.LogReader(event_1.root, str(small)) as old:
        old.seek(2)
        assert [event_1.encode(next(old)), next(old).id] == [root.encode(event(2)), 3]


def test_the_log_of_another_type_is_refused(small):
    path = small
    codecs = [shop.root, shop.Item_codec, shop.Blob_codec]
    for codec in codecs:
        refused("another type|cannot read", shop.LogReader, codec, path)
    with shop.LogReader(shop.U8_codec, path, check_schema=False) as log:
        refused("record 0.* trailing bytes", next, log)
    refused("not a packline log", LogReader, root, __file__)


def test_a_block_over_the_limit_is_refused(logs):
    with LogReader(root, logs["rows", "zstd"], Limits(max_frame_len=2000)) as log:
        refused("records 0 to .*max_frame_len", next, log)


def test_a_failed_read_can_be_tried_again(small):
    file = io.BytesIO(small.read_bytes())
    log = LogReader(root, file)
    with mock.patch.object(file, "read", side_effect=KeyError), pytest.raises(KeyError):
        log.refresh()
    assert [it.id for it in log] == list(range(6))


def test_a_flip_in_any_byte_costs_exactly_the_records_that_are_named(small):
    data = small.read_bytes()
    whole = read_all(data)[0]
    # Nearly all of the file is schemas, in which one byte is like the next.
    for at in [at for at, byte in enumerate(data) if at % 64 == 0 or not 32 <= byte < 127]:
        records, errors = read_all(data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :])
        assert records.items() <= whole.items()
        assert sorted([*records, *lost_by(errors)]) == list(whole)
        assert (len(errors), len(records) >= 4) == (1, True)


def test_reading_goes_on_after_an_error(logs):
    data = bytearray(logs["rows", "none"].read_bytes())
    data[len(data) // 2] ^= 1
    log, ids = LogReader(root, io.BytesIO(data)), []
    error = refused(None, ids.extend, (it.id for it in log))
    lost = error.records
    assert lost
    assert f"records {lost[0]} to {lost[-1]}" in str(error)
    assert [*ids, *lost, *(it.id for it in log)] == list(range(COUNT))
    assert lost_by(read_all(bytes(data), lost[3])[1]) == list(lost[3:])
    assert read_all(bytes(data), lost.stop)[1] == []


def test_damage_is_reported_once_to_a_reader_that_follows(small):
    data = small.read_bytes().replace(b"user 5", b"user 6") + bytes(40)
    errors = []
    log, ids = LogReader(root, io.BytesIO(data), on_error=errors.append), []
    for _ in range(3):
        ids += [it.id for it in log]
        log.refresh()
    assert (ids, lost_by(errors), len(errors)) == ([0, 1, 2, 3], [4, 5], 2)


def test_a_log_without_its_start_is_still_read(logs):
    data = logs["rows", "none"].read_bytes()
    records, errors = read_all(bytes(9000) + data[9000:])
    assert len(records) > COUNT / 2
    assert [*lost_by(errors), *records] == list(range(COUNT))


U16 = module_of("u16")

VECTORS = json.loads((REPOSITORY / "spec/vectors/logs/log-files.json").read_bytes())


@pytest.mark.parametrize("case", VECTORS, ids=lambda case: case["name"])
def test_the_vectors(case):
    """Reads every case as a log of `u16`, so that the records of other types are refused."""
    file, codec = io.BytesIO(bytes.fromhex(case["file"])), U16.root
    if "refused" in case:
        refused(None, LogReader, codec, file)
        return
    found = []

    def note(error):
        assert error.records is not None
        if error.kind == "Checksum":
            found.append(
                (
                    "open" if "any records" in error.reason else "damage",
                    error.offset or 0,
                    error.records.stop,
                )
            )
        else:
            found.extend(("refused", number, 0) for number in error.records)

    wanted = []
    for entry in case["entries"]:
        if "damage" in entry:
            kind = "open" if entry["open_ended"] else "damage"
            wanted.append((kind, entry["damage"][0], entry["lost"][1]))
        elif "record" in entry:
            value = entry.get("value", UNTYPED.get(entry.get("bytes")))
            is_read = isinstance(value, int)
            wanted.append(
                ("record" if is_read else "refused", entry["record"], value if is_read else 0)
            )
        else:
            wanted.extend(("refused", number, 0) for number in range(*entry.get("refused", [0])))
    try:
        log = LogReader(codec, file, on_error=note)
    except PacklineError:
        assert "record" not in [kind for kind, _, _ in wanted]
        return
    for number, record in log.numbered():
        found.append(("record", number, record))
    assert (found, log.length()) == (wanted, case["length"])
