"""Names that mean something to Python. `python.rs` makes the schema from every word of the runtime."""

import ast
import builtins
import dataclasses
import keyword
import typing
import unittest
from pathlib import Path
from typing import Any

import names
import shop

HERE = Path(__file__).parent


class Names(unittest.TestCase):
    def test_no_name_hides_another(self) -> None:
        module = ast.parse((HERE / "names.py").read_bytes())
        used = {node.id for node in ast.walk(ast.parse((HERE / "shop.py").read_bytes())) if isinstance(node, ast.Name)}
        defined = [it.name for it in module.body if isinstance(it, (ast.ClassDef, ast.FunctionDef))]
        self.assertEqual(len(defined), len(set(defined)))
        self.assertEqual(set(defined) & used & set(dir(builtins)), set())
        self.assertEqual(set(defined) & set(keyword.kwlist), set())

    def test_every_type_and_field_has_its_own_place(self) -> None:
        count = len(dataclasses.fields(names.Everything))
        self.assertGreater(count, 500)
        data = bytes(byte for index in range(count) for byte in (1, index % 128))
        value = names.decode(data)
        self.assertEqual(names.encode(value), data)
        self.assertEqual(dataclasses.astuple(value), tuple((index % 128,) for index in range(count)))
        hints = typing.get_type_hints(names.Everything)
        for field in dataclasses.fields(value):
            self.assertIsInstance(getattr(value, field.name), hints[field.name])

    def test_a_name_is_kept_where_python_allows_it(self) -> None:
        value: Any = names.decode(b"\1\7" * len(dataclasses.fields(names.Everything)))
        for field in "bytes", "int", "uuid", "data", "match", "class_", "Größe", "mro_":
            self.assertEqual(dataclasses.astuple(getattr(value, field)), (7,))
        self.assertEqual(names.Date.__doc__, "The struct `Date`.")
        self.assertEqual(names.Limits_.__doc__, "The struct `Limits`.")
        self.assertEqual(shop.Date.__doc__, "Days since 1970-01-01.")

    def test_a_module_has_only_the_runtime_that_it_needs(self) -> None:
        text = (HERE / "event_2.py").read_text()
        for part in "import uuid", "import decimal", "_write_batch", "_read_dict":
            self.assertNotIn(part, text)
            self.assertIn(part, (HERE / "shop.py").read_text())
