"""Generated modules as source: their names, their types and their import."""

import builtins
import dataclasses
import keyword
import re
import subprocess
import sys
import typing
from pathlib import Path

import pytest

import packline
from support import GENERATED, REPOSITORY, module_of, run_python, shop, struct_of

ODD = ["Größe", "ﬁ", "fi", "__x", "__x__", "_x", '"""\\', "match", "mro", "self", "_TYPES", "_bind"]
WORDS = re.findall(r"\b[A-Za-z]+\b", Path(shop.__file__).read_text())
NAMES = sorted({*dir(builtins), *keyword.kwlist, *packline.__all__, *WORDS, *ODD})

# It has a type and a field for each name that Python has taken or a module uses.
names = module_of(
    {"ref": "Everything"},
    {name: {"struct": [{"name": name, "type": {"option": "u8"}}]} for name in NAMES}
    | {"Everything": {"struct": [{"name": name, "type": {"ref": name}} for name in NAMES]}},
    "names",
)

PROGRAM = """
import io, typing_extensions as typing
import packline, shop

order = shop.decode(shop.encode(shop.Order(7, [shop.Item("a", 1)]), shop.Limits(max_depth=3)))
typing.assert_type(order.items[0].sku, str)
frames = shop.FrameReader(shop.root, "checked")
frames.push(shop.encode_frame(shop.root, order, "checked"))
typing.assert_type(list(frames), list[shop.Order])
lost: list[shop.PacklineError] = []
with shop.LogReader(shop.root, open("log", "rb"), on_error=lost.append) as log:
    typing.assert_type(next(log.numbered()), tuple[int, shop.Order])
    typing.assert_type(next(log), shop.Order)
with packline.LogWriter(shop.Item_codec, "log", compression="zstd") as writer:
    writer.append(order)  # type: ignore[arg-type]
print([record["id"] for record in packline.LogReader(io.BytesIO())])
"""


def test_every_type_and_field_has_its_own_place():
    data = bytes(byte for index in range(len(NAMES)) for byte in (1, index % 128))
    value = names.decode(data)
    assert names.encode(value) == data
    assert dataclasses.astuple(value) == tuple((index % 128,) for index in range(len(NAMES)))
    hints = typing.get_type_hints(names.Everything)
    for field in dataclasses.fields(value):
        assert isinstance(getattr(value, field.name), hints[field.name])


def test_a_name_is_kept_where_python_allows_it():
    value = names.decode(b"\1\7" * len(NAMES))
    for field in "bytes", "int", "uuid", "match", "class_", "Größe", "mro_":
        assert dataclasses.astuple(getattr(value, field)) == (7,)
    for name in "Date", "LogWriter", "Limits_", "ValueError_":
        assert getattr(names, name).__doc__ == f"The struct `{name.rstrip('_')}`."
    assert (shop.Date, shop.LogWriter) == (packline.Date, packline.LogWriter)


def test_modules_and_a_program_pass_mypy(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    files = [tmp_path / "program.py", names.__file__, shop.__file__]
    mypy = [sys.executable, "-m", "mypy", "--strict", "--python-version", "3.10", *files]
    ran = subprocess.run(mypy, cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout


@pytest.mark.parametrize(
    "setup",
    ["sys.modules['packline'] = None", f"sys.path.insert(0, {str(REPOSITORY / 'spec/python')!r})"],
)
def test_a_missing_package_is_named_with_its_command(setup):
    error = run_python(f"import sys; {setup}; import shop").stderr.splitlines()[-1]
    assert re.search(
        r'^ImportError: .*pip install "git\+URL#subdirectory=crates/packline-python"', error
    )


def test_a_package_that_is_too_old_is_named():
    text = Path(module_of({"ref": "A"}, {"A": struct_of(a="u8")}).__file__).read_text()
    for old, new in ("_bind(1,", "_bind(2,"), ('\\"u8\\"', '\\"u256\\"'):
        (GENERATED / "later.py").write_text(text.replace(old, new))
        assert "upgrade the package" in run_python("import later").stderr
