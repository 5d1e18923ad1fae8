"""Names that mean something to Python: `names` has a type and a field for each."""

import ast
import builtins
import dataclasses
import typing
import unittest
from pathlib import Path
from typing import Any

import names
import shop

HERE = Path(__file__).parent


class Names(unittest.TestCase):
    def test_no_type_hides_a_builtin_that_the_runtime_uses(self) -> None:
        files = [*Path("crates/packline-codegen/runtime/python").glob("*.py"), HERE / "shop.py"]
        self.assertGreater(len(files), 1)
        nodes = (node for file in files for node in ast.walk(ast.parse(file.read_bytes())))
        used = {node.id for node in nodes if isinstance(node, ast.Name)}
        self.assertEqual(used & set(dir(builtins)) & set(names.__all__), set())

    def test_no_variable_hides_a_type(self) -> None:
        generated = (HERE / "shop.py").read_text().split("_SCHEMA = (")[1].split("\n)", 1)[1]
        nodes = [it for it in ast.walk(ast.parse(generated)) if isinstance(it, ast.FunctionDef)]
        variables = {it for node in nodes for it in getattr(shop, node.name).__code__.co_varnames}
        # Numbered variables give way to the types of their own schema.
        fixed = {variable for variable in variables if variable.isalpha()}
        self.assertEqual(("step" in fixed, fixed & set(names.__all__)), (True, set()))

    def test_every_type_and_field_has_its_own_place(self) -> None:
        count = len(dataclasses.fields(names.Everything))
        self.assertGreater(count, 300)
        data = bytes(byte for index in range(count) for byte in (1, index % 128))
        value = names.decode(data)
        self.assertEqual(names.encode(value), data)
        self.assertEqual(
            dataclasses.astuple(value), tuple((index % 128,) for index in range(count))
        )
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
