"""Times generated Python against `spec/python`, `json` and `protobuf`, and prints Markdown.

`cargo xtask bench --languages` runs it, with the path of the command in PACKLINE. It installs the
packages that it needs in a virtual environment under `target`.
"""

import gc
import importlib
import json
import os
import platform
import statistics
import subprocess
import sys
import time
import venv
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from workloads import Workload, game, log

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
SCHEMAS = HERE.parent / "schemas"
OUT = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "python-bench"
ROUNDS = 5


@dataclass
class Contestant:
    value: Any
    encode: Callable[[Any], Any]
    decode: Callable[[Any], Any]
    # What must be equal in a decoded value and in `value`.
    essence: Callable[[Any], Any] = lambda value: value


def contestants(workload: Workload) -> list[Contestant]:
    schema_file, name = SCHEMAS / f"{workload.name}.json", f"{workload.name}_packline"
    generate = [os.environ["PACKLINE"], "generate", "--lang", "python"]
    subprocess.run([*generate, schema_file, "-o", OUT / f"{name}.py"], check=True)
    importlib.invalidate_caches()
    module, spec = importlib.import_module(name), importlib.import_module("packline")
    message = getattr(importlib.import_module("workloads_pb2"), workload.name.title())
    schema, ours = spec.parse_schema(schema_file.read_bytes()), workload.build(module)
    spec_encode = partial(spec.encode, schema)
    return [
        Contestant(ours, module.encode, module.decode),
        # It gives an `f32` as its shortest digits, so its answer is compared as bytes.
        Contestant(workload.plain, spec_encode, partial(spec.decode, schema), spec_encode),
        Contestant(workload.plain, partial(json.dumps, separators=(",", ":")), json.loads),
        Contestant(message(**workload.protobuf), message.SerializeToString, message.FromString),
    ]


def race(actions: list[Callable[[], Any]]) -> list[float]:
    """The median milliseconds of each action, with the dropping of its result. They take turns."""
    times: list[list[float]] = [[] for _ in actions]
    for turn in range(ROUNDS):
        for action, own in list(zip(actions, times, strict=True))[:: -1 if turn % 2 else 1]:
            gc.collect()
            start = time.process_time()
            action()
            own.append(1000 * (time.process_time() - start))
    return [statistics.median(own) for own in times]


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |")


def show(name: str, operation: str, figures: list[float], cell: str) -> None:
    ratios = (f"{figures[0] / other:.2f}" for other in figures[1:])
    row(f"`{name}`", operation, *map(cell.format, figures), *ratios)


def measure(workload: Workload) -> None:
    field = contestants(workload)
    outputs = [it.encode(it.value) for it in field]
    assert outputs[0] == outputs[1]
    for it, output in zip(field, outputs, strict=True):
        assert it.essence(it.decode(output)) == it.essence(it.value)
    # The collector would otherwise go through every contestant's data in each one's time.
    gc.freeze()
    show(workload.name, "encode", race([partial(it.encode, it.value) for it in field]), "{:.1f} ms")
    pairs = zip(field, outputs, strict=True)
    show(
        workload.name, "decode", race([partial(it.decode, data) for it, data in pairs]), "{:.1f} ms"
    )
    show(workload.name, "bytes", [len(output) for output in outputs], "{:,}")


def main() -> None:
    protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{SCHEMAS}", f"--python_out={OUT}"]
    subprocess.run([*protoc, "workloads.proto"], check=True)
    sys.path += [str(OUT), str(ROOT / "spec" / "python")]
    version = importlib.import_module("google.protobuf").__version__
    print(f"""## Python

CPython {platform.python_version()} and protobuf {version}. Times are medians of CPU time over {ROUNDS} rounds in which the
contestants take turns, and each answer is checked. `json` and `protobuf` are written in C. `protobuf` reads and writes
its own memory: it makes a Python object each time a field is read, and takes one apart when a field is set. Neither is timed here.
""")  # noqa: E501
    others = ["`spec/python`", "`json`", "`protobuf`"]
    row("Data", "Operation", "Generated", *others, *(f"Of {it}" for it in others))
    row("---", "---", *["---:"] * 7)
    for workload in log, game:
        measure(workload())


def run_in_environment() -> int:
    python = OUT / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not python.parent.exists():
        venv.create(OUT, with_pip=True)
    install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r"]
    subprocess.run([python, *install, HERE / "requirements.txt"], check=True, stdout=sys.stderr)
    return subprocess.run([python, __file__]).returncode


if __name__ == "__main__":
    if Path(sys.prefix).resolve() == OUT.resolve():
        main()
    else:
        sys.exit(run_in_environment())
