"""The command, and the modules that it generates for the tests."""

import atexit
import importlib
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from packline import PacklineError

REPOSITORY = Path(__file__).parents[3]
SCHEMAS = Path(__file__).parent / "schemas"
GENERATED = Path(tempfile.mkdtemp(prefix="packline-"))
NUMBERS = itertools.count()

atexit.register(shutil.rmtree, GENERATED, ignore_errors=True)
sys.path.insert(0, str(GENERATED))


def command(*arguments, stdin=b""):
    """What `packline` prints. `cargo xtask python` gives its path in PACKLINE."""
    line = [os.environ.get("PACKLINE", "packline"), *arguments]
    return subprocess.run(line, input=stdin, stdout=subprocess.PIPE, check=True).stdout


def generate(schema, name):
    command("generate", "--lang", "python", schema, "-o", GENERATED / f"{name}.py")
    importlib.invalidate_caches()
    return importlib.import_module(name)


def module_of(root, types=None, name=None):
    """The module of a schema. The file lies beside it."""
    name = name or f"module_{next(NUMBERS)}"
    schema = GENERATED / f"{name}.json"
    schema.write_text(json.dumps({"packline_schema": 2, "root": root, "types": types or {}}))
    return generate(schema, name)


def struct_of(**fields):
    return {"struct": [{"name": name, "type": kind} for name, kind in fields.items()]}


def refused(pattern, function, *arguments, **keywords):
    """The PacklineError that the call must raise."""
    with pytest.raises(PacklineError, match=pattern) as caught:
        function(*arguments, **keywords)
    return caught.value


def run_python(script, *arguments):
    """Runs `script` in an interpreter of its own, which finds the generated modules."""
    environment = os.environ | {"PYTHONPATH": str(GENERATED)}
    line = [sys.executable, "-c", script, *arguments]
    return subprocess.run(line, env=environment, capture_output=True, text=True, timeout=300)


shop, event_1, event_2 = (
    generate(SCHEMAS / f"{name}.json", name) for name in ("shop", "event_1", "event_2")
)


def event(number):
    return event_2.Event(number, f"user {number % 7}", [number % 300] * (number % 3))


def encode(wrapper, value):
    """The hex of `value` in one of the newtypes of `shop`."""
    return getattr(shop, f"{wrapper.__name__}_codec").encode(wrapper(value)).hex(" ")


def decode(wrapper, text):
    return getattr(shop, f"{wrapper.__name__}_codec").decode(bytes.fromhex(text)).value
