"""Checks this implementation against vector files, or writes random ones for another to check."""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from random import Random

import packline
from packline.model import Batch, Json
from packline.schema import parts
from sample import Sampler, damage

VECTORS = Path(__file__).parent.parent / "vectors"


@dataclass
class Codec:
    """A group's type, in its frames if it has any."""

    schema: packline.Schema
    frame: str | None

    @property
    def is_serial(self) -> bool:
        return self.frame in ("serial", "serial-without-crc")

    @property
    def has_crc(self) -> bool:
        return self.frame in ("checked", "serial")

    def encode(self, value: Json) -> bytes:
        if self.frame is None:
            return packline.encode(self.schema, value)
        payloads = (packline.encode(self.schema, it) for it in value)
        write = packline.write_serial_frame if self.is_serial else packline.write_frame
        return b"".join(write(it, checked=self.has_crc) for it in payloads)

    def decode(self, data: bytes, canonical: bool = False) -> Json:
        if self.frame is None:
            return packline.decode(self.schema, data, canonical=canonical)
        if self.is_serial:
            payloads = packline.read_serial_frames(data, checked=self.has_crc)
        else:
            payloads = packline.read_frames(data, checked=self.has_crc, canonical=canonical)
        return [
            packline.decode(self.schema, it, canonical=canonical, framed=True) for it in payloads
        ]


def codec_of(group: Json) -> Codec:
    return Codec(packline.parse_schema(json.dumps(group["schema"]).encode()), group.get("frame"))


def groups(directory: Path) -> Iterator[Json]:
    for file in sorted(directory.glob("*.json")):
        yield from json.loads(file.read_bytes())


def refusal(action: Callable[[], object]) -> str | None:
    try:
        action()
    except packline.Error as error:
        return error.kind
    return None


def text_of(value: Json, sort_keys: bool = False) -> str:
    return json.dumps(value, sort_keys=sort_keys, default=lambda number: json.loads(number.text))


def expect(what: str, found: Json, wanted: Json) -> None:
    # As text, because Python takes 0.0, -0.0, 0 and False for equal.
    if text_of(found, sort_keys=True) != text_of(wanted, sort_keys=True):
        raise AssertionError(f"{what}: {found!r}, not {wanted!r}")


def check_file(case: Json) -> None:
    file = case["text"].encode() if "text" in case else bytes.fromhex(case["file"])
    is_valid = refusal(partial(packline.parse_schema, file)) is None
    expect("valid", is_valid, case["valid"])
    if "unwritable" in case:
        write = partial(packline.encode, packline.parse_schema(file), case["unwritable"])
        expect("written", refusal(write) is None, False)
    if "bytes" in case:
        read = partial(packline.decode, packline.parse_schema(file), bytes.fromhex(case["bytes"]))
        expect("readable", refusal(read) is None, "value" in case)
        if "value" in case:
            expect("decoded", read(), case["value"])


def check_log(case: Json) -> None:
    read = partial(packline.read_log, bytes.fromhex(case["file"]))
    expect("refused", refusal(read), case.get("refused"))
    if "refused" not in case:
        for key, found in asdict(read()).items():
            expect(key, found, case[key])


def check_appending(case: Json) -> None:
    go_on = partial(packline.go_on, bytes.fromhex(case["file"]))
    expect("refused", refusal(go_on) is not None, "refused" in case)
    if "refused" not in case:
        expect("kept, and next", go_on(), [case["kept"], case["next"]])


def log_group(directory: Path) -> Json:
    """The vectors of logs, as a group. The standard library has no Zstandard."""
    files = sorted(directory.glob("logs/*.json"))
    cases = [case for file in files for case in json.loads(file.read_bytes())]
    files_by_name = {case["name"]: case["file"] for case in cases}
    appending = [
        case | {"file": files_by_name[case["name"]]}
        for file in sorted(directory.glob("appending/*.json"))
        for case in json.loads(file.read_bytes())
    ]
    logs = [it for it in cases if it.get("needs") != "zstd"]
    return {"name": "log files", "logs": logs, "appending": appending}


def check_case(codec: Codec, section: str, case: Json) -> None:
    data = bytes.fromhex(case["bytes"])
    if section == "recovery":
        return expect("recovered", packline.recover(data), [case["intact"], case["rest"]])
    strictly = refusal(partial(codec.decode, data, canonical=True))
    if section == "reject":
        kind = refusal(partial(codec.decode, data))
        expect("refused in both modes", bool(kind and strictly), True)
        return expect("error", kind, case.get("error", kind))
    if section == "batches":
        expect("decoded", codec.decode(data), case["value"])
        # Writing a value anew drops what is not canonical in its rows.
        written = bytes.fromhex(case["written"]) if "written" in case else data
        expect("encoded", codec.decode(codec.encode(case["value"])), codec.decode(written))
        return expect("canonical mode", strictly, "non_canonical")
    written = case["bytes" if section == "canonical" else "written"]
    expect("decoded", codec.decode(data), case["value"])
    expect("encoded", codec.encode(case["value"]).hex(" "), written)
    expect("canonical mode", strictly, "non_canonical" if section == "lenient" else None)


def check(directory: Path) -> bool:
    counts: Counter[str] = Counter()
    failures = 0
    for group in [*groups(directory), log_group(directory)]:
        codec = codec_of(group) if "schema" in group else None
        for section in sorted(group.keys() - {"name", "schema", "frame"}):
            for case in group[section]:
                counts[section] += 1
                try:
                    if codec:
                        check_case(codec, section, case)
                    elif section == "logs":
                        check_log(case)
                    elif section == "appending":
                        check_appending(case)
                    else:
                        check_file(case)
                except (AssertionError, packline.Error) as error:
                    failures += 1
                    print(f"{group['name']}: {json.dumps(case)}\n  {error}", file=sys.stderr)
    print(f"Python: {counts.total()} cases {dict(sorted(counts.items()))}, {failures} failed")
    return counts.total() > 0 and not failures


def has_batch(codec: Codec) -> bool:
    return any(
        isinstance(it, Batch) for it in parts([codec.schema.root, *codec.schema.types.values()])
    )


def judge(codec: Codec, data: bytes) -> tuple[str, Json]:
    """The case that says what this implementation makes of `data`, and its section."""
    case = {"bytes": data.hex(" ")}
    if kind := refusal(partial(codec.decode, data)):
        # Readers may differ in their limits, and in which of several faults they meet first.
        return "limit" if kind == "limit" else "reject", case
    value = codec.decode(data)
    written = codec.encode(value)
    if refusal(partial(codec.decode, data, canonical=True)):
        section = "batches" if has_batch(codec) else "lenient"
        return section, case | {"value": value, "written": written.hex(" ")}
    if codec.is_serial and written != data:
        return "alternative", case | {"value": value, "written": written.hex(" ")}
    return "canonical", case | {"value": value}


def random_group(group: Json, random: Random, count: int) -> Json:
    codec = codec_of(group)
    sampler = Sampler(codec.schema, random)
    made = {key: group[key] for key in ("name", "schema", "frame") if key in group}
    # Random values are all of the reader's version. These bring in the others, and packed columns.
    others = group.get("lenient", []) + group.get("batches", [])
    spellings = [bytes.fromhex(case["bytes"]) for case in others]
    for _ in range(count):
        values = [sampler.value(codec.schema.root) for _ in range(random.randint(1, 3))]
        data = codec.encode(values if codec.frame else values[0])
        section, case = judge(codec, data)
        expect(f"the bytes of {values}", section, "batches" if has_batch(codec) else "canonical")
        made.setdefault(section, []).append(case)
        damaged = damage(random.choice([data, random.choice([data, *spellings])]), random)
        section, case = judge(codec, damaged)
        if section != "limit":
            made.setdefault(section, []).append(case)
        if codec.frame == "checked":
            intact, rest = packline.recover(damaged)
            found = {"bytes": case["bytes"], "intact": intact, "rest": rest}
            made.setdefault("recovery", []).append(found)
    return made


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("check").add_argument("directory", type=Path, nargs="?", default=VECTORS)
    write = commands.add_parser("write")
    write.add_argument("file", type=Path)
    write.add_argument("--seed", type=int, default=1)
    write.add_argument("--count", type=int, default=200, help="values of each type")
    arguments = parser.parse_args()
    if arguments.command == "check":
        return 0 if check(arguments.directory) else 1
    random = Random(arguments.seed)
    made = [random_group(it, random, arguments.count) for it in groups(VECTORS) if "schema" in it]
    arguments.file.write_text(text_of(made))
    return 0


if __name__ == "__main__":
    sys.exit(main())
