"""The reader of logs, on the vectors and on the logs that `../generated/python.rs` writes."""

import io
import json
import sys
import tempfile
import tracemalloc
import unittest
from pathlib import Path
from typing import Any
from unittest import mock

import event_1
import event_2
import shop
from event_2 import Limits, LogReader, PacklineError, root

HERE = Path(__file__).parent

COUNT = 3000

# The records of the vectors that have lost their schema, and are a `u16`.
UNTYPED = {"07": 7, "09": 9, "ac 02": 300}


def event(number: int) -> event_2.Event:
    return event_2.Event(number, f"user {number % 7}", [number % 300] * (number % 3))


def read_all(data: bytes, first: int = 0) -> tuple[dict[int, Any], list[PacklineError]]:
    errors: list[PacklineError] = []
    log = LogReader(root, io.BytesIO(data), on_error=errors.append)
    log.seek(first)
    return dict(log.numbered()), errors


def lost_by(errors: list[PacklineError]) -> list[int]:
    return [number for error in errors for number in error.records or ()]


class Reading(unittest.TestCase):
    def test_each_layout_and_compression_reads_and_seeks(self) -> None:
        for layout in "rows", "columns":
            for compression in "None", "Lz4", "Zstd":
                with LogReader(root, HERE / f"{layout}-{compression}.log") as log:
                    self.assertEqual(list(log), [event(it) for it in range(COUNT)])
                    self.assertEqual(log.length(), COUNT)
                    for number in COUNT - 1, 0, 1, 1234:
                        log.seek(number)
                        self.assertEqual((next(log), log.tell()), (event(number), number + 1))
                    log.seek(COUNT + 5)
                    self.assertEqual(list(log), [])

    def test_a_source_is_a_path_or_a_binary_file(self) -> None:
        path = HERE / "small.log"
        with path.open(encoding="utf-8") as text:
            sources: list[Any] = [text, path.read_bytes(), None]
            for source in sources:
                self.assertRaisesRegex(PacklineError, "in binary mode", LogReader, root, source)

    def test_either_version_reads_a_log_of_both(self) -> None:
        with LogReader(root, HERE / "small.log") as new:
            self.assertEqual([it.codes for it in new], [[9], [9], [2, 2], [], [9], [9]])
        with event_1.LogReader(event_1.root, str(HERE / "small.log")) as old:
            old.seek(2)
            self.assertEqual([event_1.encode(next(old)), next(old).id], [root.encode(event(2)), 3])

    def test_the_log_of_another_type_is_refused(self) -> None:
        path = HERE / "small.log"
        codecs: list[shop.Codec[Any]] = [shop.root, shop.Item_codec, shop.Blob_codec]
        for codec in codecs:
            self.assertRaisesRegex(shop.PacklineError, "another type", shop.LogReader, codec, path)
        with shop.LogReader(shop.U8_codec, path, check_schema=False) as log:
            self.assertRaisesRegex(shop.PacklineError, "record 0.* follow the value", next, log)
        self.assertRaisesRegex(PacklineError, "no packline log", LogReader, root, __file__)

    def test_the_schemas_that_rust_accepts_are_accepted(self) -> None:
        texts = (HERE / "edits.jsonl").read_bytes().splitlines()
        verdicts = (HERE / "edits.txt").read_text().split()
        differences = []
        for stored, row in zip(texts, verdicts, strict=True):
            for own, verdict in zip(texts, row, strict=True):
                try:
                    shop._check_schema(stored, shop._Schema(own), None)
                    found = "y"
                except shop.PacklineError as error:
                    found = "n" if "another type" in error.reason else error.reason
                if found != verdict:
                    differences.append(f"{stored.decode()} as {own.decode()}: {found}")
        self.assertEqual("\n".join(differences), "")

    def test_a_type_with_the_same_bytes_and_no_name_in_common_is_refused(self) -> None:
        text = shop._SCHEMA.replace('"root": { "ref": "Order" }', '"root": { "ref": "Item" }')
        renamed = text.replace("Item", "City").replace("sku", "name")
        shop._check_schema(renamed.encode(), shop._Schema(text), None)
        other = renamed.replace("count", "districts").encode()
        self.assertRaises(shop.PacklineError, shop._check_schema, other, shop._Schema(text), None)

    def test_a_missing_package_is_named(self) -> None:
        for name, module, package in (
            ("Lz4", "lz4.block", "lz4"),
            ("Zstd", "zstandard", "zstandard"),
        ):
            path, hidden = HERE / f"rows-{name}.log", mock.patch.dict(sys.modules, {module: None})
            with hidden, LogReader(root, path) as log:
                self.assertRaisesRegex(PacklineError, f"pip install {package}", next, log)

    def test_a_block_over_the_limit_is_refused(self) -> None:
        with LogReader(root, HERE / "rows-Zstd.log", Limits(max_frame_len=2000)) as log:
            self.assertRaisesRegex(PacklineError, "records 0 to .*max_frame_len", next, log)

    def test_memory_is_that_of_a_block(self) -> None:
        with LogReader(root, HERE / "rows-None.log") as log:
            tracemalloc.start()
            self.assertEqual(sum(1 for _ in log), COUNT)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        self.assertLess(peak, (HERE / "rows-None.log").stat().st_size / 2)

    def test_a_failed_read_can_be_tried_again(self) -> None:
        file = io.BytesIO((HERE / "small.log").read_bytes())
        log = LogReader(root, file)
        with mock.patch.object(file, "read", side_effect=OSError):
            self.assertRaises(OSError, next, log)
        self.assertEqual([it.id for it in log], list(range(6)))

    def test_a_reader_follows_a_writer(self) -> None:
        data, ids = (HERE / "small.log").read_bytes(), list[int]()
        with tempfile.TemporaryDirectory() as directory:
            path = Path(directory, "live.log")
            with path.open("wb", buffering=0) as writer, LogReader(root, path) as log:
                for at in range(0, len(data), 7):
                    writer.write(data[at : at + 7])
                    log.refresh()
                    ids += [it.id for it in log]
        self.assertEqual(ids, list(range(6)))


class Damage(unittest.TestCase):
    def test_a_flip_in_any_byte_costs_exactly_the_records_that_are_named(self) -> None:
        data = (HERE / "small.log").read_bytes()
        whole = read_all(data)[0]
        # Nearly all of the file is schemas, in which one byte is like the next.
        for at in [at for at, byte in enumerate(data) if at % 64 == 0 or not 32 <= byte < 127]:
            records, errors = read_all(data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :])
            self.assertLessEqual(records.items(), whole.items())
            self.assertEqual(sorted([*records, *lost_by(errors)]), list(whole))
            self.assertEqual((len(errors), len(records) >= 4), (1, True))

    def test_reading_goes_on_after_an_error(self) -> None:
        data = bytearray((HERE / "rows-None.log").read_bytes())
        data[len(data) // 2] ^= 1
        log, ids = LogReader(root, io.BytesIO(data)), list[int]()
        with self.assertRaises(PacklineError) as caught:
            ids.extend(it.id for it in log)
        lost = caught.exception.records
        assert lost
        self.assertIn(f"records {lost[0]} to {lost[-1]}", str(caught.exception))
        self.assertEqual([*ids, *lost, *(it.id for it in log)], list(range(COUNT)))
        self.assertEqual(lost_by(read_all(bytes(data), lost[3])[1]), list(lost[3:]))
        self.assertEqual(read_all(bytes(data), lost.stop)[1], [])

    def test_damage_is_reported_once_to_a_reader_that_follows(self) -> None:
        data = (HERE / "small.log").read_bytes().replace(b"user 5", b"user 6") + bytes(40)
        errors: list[PacklineError] = []
        log, ids = LogReader(root, io.BytesIO(data), on_error=errors.append), list[int]()
        for _ in range(3):
            ids += [it.id for it in log]
            log.refresh()
        self.assertEqual((ids, lost_by(errors), len(errors)), ([0, 1, 2, 3], [4, 5], 2))

    def test_a_log_without_its_start_is_still_read(self) -> None:
        data = (HERE / "rows-None.log").read_bytes()
        records, errors = read_all(bytes(20_000) + data[20_000:])
        self.assertGreater(len(records), COUNT / 2)
        self.assertEqual([*lost_by(errors), *records], list(range(COUNT)))

    def test_the_vectors(self) -> None:
        cases = json.loads((HERE / "log-vectors.json").read_bytes())
        self.assertGreater(len(cases), 50)
        for case in cases:
            with self.subTest(case["name"]):
                file = io.BytesIO(bytes.fromhex(case["file"]))
                if "refused" in case:
                    self.assertRaises(shop.PacklineError, shop.LogReader, shop.U16_codec, file)
                else:
                    self.check_vector(case, file)

    def check_vector(self, case: Any, file: io.BytesIO) -> None:
        """Reads every case as a log of `u16`, so that the records of other types are refused."""
        found: list[tuple[str, int, int]] = []

        def note(error: shop.PacklineError) -> None:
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

        wanted: list[tuple[str, int, int]] = []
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
                wanted.extend(
                    ("refused", number, 0) for number in range(*entry.get("refused", [0]))
                )
        try:
            log = shop.LogReader(shop.U16_codec, file, on_error=note)
        except shop.PacklineError:
            return self.assertNotIn("record", [kind for kind, _, _ in wanted])
        for number, record in log.numbered():
            found.append(("record", number, record.value))
        self.assertEqual((found, log.length()), (wanted, case["length"]))
