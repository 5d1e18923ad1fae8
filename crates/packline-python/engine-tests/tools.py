"""The command, the Rust programs, and a log that has each type."""

import json
import os
import subprocess
from pathlib import Path

REPOSITORY = Path(__file__).parents[3]
COMMAND = Path(os.environ["PACKLINE"])
COUNT = 6000


def command(*arguments, stdin=b""):
    subprocess.run([COMMAND, *arguments], input=stdin, stdout=subprocess.PIPE, check=True)


def copied_by_rust(name, log):
    copy = log.with_suffix(".copy")
    subprocess.run([COMMAND.parent / "examples" / "copy_table", name, log, copy], check=True)
    return copy


FIELDS = {
    "small": ("u8", 255),
    "large": ("u64", 2**64 - 1),
    "wide": ("i128", str(-(2**100))),
    "key": ("uuid", "67e55044-10b1-426f-9247-bb680e5fe0c8"),
    "at": ("system_time", {"secs": 86400, "nanos": 5000}),
    "local": ("date_time", "2024-02-29T12:00:00"),
    "zoned": ("offset_time", "1970-01-01T01:00:01+01:00"),
    "clock": ("time_of_day", "00:00:02"),
    "span": ("duration", {"secs": 3, "nanos": 0}),
    "price": ("decimal", "1.50"),
    "extra": ("json", {"a": [1]}),
    "pair": ({"array": "u16", "len": 2}, [1, 65535]),
    "counts": ({"map": ["string", {"seq": "u32"}]}, {"a": [1]}),
    "twice": ({"option": "bool"}, [None]),
    "color": ({"ref": "Color"}, "Blue"),
    "outcome": ({"result": [{"ref": "Color"}, "string"]}, {"Ok": "Red"}),
    "unit": ({"tuple": []}, []),
}


def log_of_each_type(directory):
    """One record with the values of FIELDS, and one in which each is None."""
    fields = [{"name": name, "type": {"option": kind}} for name, (kind, _) in FIELDS.items()]
    colors = [{"tag": 0, "name": "Red"}, {"tag": 1, "name": "Blue"}]
    types = {"All": {"struct": fields}, "Color": {"enum": colors}}
    schema, log = directory / "all.json", directory / "all.plog"
    schema.write_text(json.dumps({"packline_schema": 2, "root": {"ref": "All"}, "types": types}))
    records = {name: value for name, (_, value) in FIELDS.items()}, dict.fromkeys(FIELDS)
    lines = "\n".join(map(json.dumps, records)).encode()
    command("encode", "-s", schema, "--append", "-o", log, stdin=lines)
    return log
