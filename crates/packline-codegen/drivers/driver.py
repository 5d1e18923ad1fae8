"""Runs the conformance test's cases through generated Python modules, and prints a line for each.

The directory has each module, its schema, and `cases.jsonl`. A decoded value is shown by the
schema and by the mapping in docs/python.md, so that mistakes that cancel in a round trip show too.
"""

import dataclasses
import functools
import importlib
import json
import math
import sys
from pathlib import Path
from typing import Any

# The class of each time, whose fields are the parts of its form.
TIMES = {
    "duration": "Duration",
    "signed_duration": "SignedDuration",
    "system_time": "SystemTime",
    "offset_time": "OffsetTime",
    "zoned_time": "ZonedTime",
    "date": "Date",
    "time_of_day": "TimeOfDay",
    "date_time": "DateTime",
}


def exactly(value: Any, *classes: type) -> Any:
    assert type(value) in classes, f"{value!r} is not of {classes}"
    return value


def fields_of(value: Any) -> list[Any]:
    return [getattr(value, field.name) for field in dataclasses.fields(value)]


def show_float(value: float) -> float | str:
    return value if math.isfinite(value) else json.dumps(value)


@dataclasses.dataclass
class Subject:
    module: Any
    root: Any
    types: dict[str, Any]

    def show(self, shape: Any, value: Any) -> Any:
        match shape:
            case str():
                return self.scalar(shape, value)
            case {"ref": name}:
                return self.named(name, value)
            case {"bounded": inner}:
                return self.show(inner, value)
            case {"seq": "u8" | "fixed_u8"} | {"array": "u8" | "fixed_u8"}:
                return exactly(value, bytes).hex()
            case {"seq": item} | {"array": item} | {"batch": item} | {"multiset": item}:
                return [self.show(item, it) for it in exactly(value, list)]
            case {"set": item} | {"ordered_set": item}:
                return [self.show(item, it) for it in exactly(value, set, list)]
            case {"map": entry} | {"ordered_map": entry}:
                pairs = value.items() if isinstance(value, dict) else exactly(value, list)
                return [self.show({"tuple": entry}, pair) for pair in pairs]
            case {"tuple": members}:
                return [self.show(*it) for it in zip(members, exactly(value, tuple), strict=True)]
            case {"option": inner}:
                if value is None:
                    return None
                if inner == "json" or (isinstance(inner, dict) and "option" in inner):
                    value = exactly(value, self.module.Some).value
                return [self.show(inner, value)]
            case {"result": [ok, err]}:
                side = type(exactly(value, self.module.Ok, self.module.Err)).__name__
                return {side: self.show(ok if side == "Ok" else err, value.value)}
        raise AssertionError(f"unknown type {shape}")

    def scalar(self, name: str, value: Any) -> Any:
        if name in TIMES:
            parts = fields_of(exactly(value, getattr(self.module, TIMES[name])))
            return parts if len(parts) > 1 else parts[0]
        match name:
            case "bool":
                return exactly(value, bool)
            case "f32" | "f64":
                return show_float(exactly(value, float))
            case "char" | "string":
                return exactly(value, str)
            case "c_string":
                return exactly(value, bytes).hex()
            case "uuid":
                return value.hex
            case "decimal":
                is_negative, digits, exponent = value.as_tuple()
                return [-exponent, "-" * is_negative + "".join(map(str, digits))]
            case "json":
                return self.json(value)
        return str(exactly(value, int)) if name.endswith("128") else exactly(value, int)

    def json(self, value: Any) -> list[Any]:
        match value:
            case None:
                return [0]
            case bool():
                return [1, value]
            case int():
                return [3 if value < 0 else 2, value]
            case float():
                return [4, value]
            case str():
                return [5, value]
            case list():
                return [6, [self.json(it) for it in value]]
            case dict():
                return [7, [[key, self.json(it)] for key, it in value.items()]]
        return [8, exactly(value, self.module.JsonNumber).text]

    def named(self, name: str, value: Any) -> Any:
        definition = self.types[name]
        if "version" in definition:
            return self.versioned(definition, value)
        if "struct" in definition:
            assert value.__doc__ == f"The struct `{name}`."
            return self.record(definition["struct"], value)
        for variant in definition["enum"]:
            if value.__doc__ == f"The variant `{variant['name']}` of `{name}`.":
                fields = variant.get("fields")
                return {variant["name"]: self.record(fields, value)} if fields else variant["name"]
        return {
            "$tag": exactly(value, self.module.UnknownVariant).tag,
            "$unknown": value.data.hex(),
        }

    def record(self, fields: list[Any], value: Any) -> Any:
        pairs = zip(fields, fields_of(value), strict=True)
        shown = {field["name"]: self.show(field["type"], it) for field, it in pairs}
        if not fields or fields[0]["name"][0] not in "0123456789":
            return shown
        return list(shown.values()) if len(shown) > 1 else shown[fields[0]["name"]]

    def versioned(self, definition: Any, value: Any) -> Any:
        own, values = definition["version"], fields_of(value)
        kept = values.pop() if definition.get("keeps_unknown") else None
        shown = {"$version": kept.version if kept else own}
        for field, it in zip(definition["struct"], values, strict=True):
            end = min(field.get("retired", math.inf), field.get("removed", math.inf))
            if field.get("since", 1) <= own < end:
                shown[field["name"]] = self.show(field["type"], it)
        if kept and kept.data:
            shown["$unknown"] = kept.data.hex()
        return shown


@functools.cache
def load(directory: Path, name: str) -> Subject:
    schema = json.loads((directory / f"{name}.json").read_bytes())
    return Subject(importlib.import_module(name), schema["root"], schema.get("types", {}))


def read_frames(module: Any, data: bytes, case: Any, limits: Any) -> list[Any]:
    reader, values = module.FrameReader(module.root, case["frame"], limits), []
    size = case.get("piece") or len(data) + 1
    for start in range(0, len(data), size):
        reader.push(data[start : start + size])
        values += list(reader)
    reader.finish()
    return values


def run(subject: Subject, case: Any) -> dict[str, Any]:
    module, data, framing = subject.module, bytes.fromhex(case["bytes"]), case.get("frame")
    limits = module.Limits(**case.get("limits", {}))
    try:
        value = read_frames(module, data, case, limits) if framing else module.decode(data, limits)
    except module.PacklineError as error:
        return {"error": error.kind, "offset": error.offset, "path": error.path}
    try:
        if framing:
            written = b"".join(
                module.encode_frame(module.root, it, framing, limits) for it in value
            )
        else:
            written = module.encode(value, limits)
    except module.PacklineError as error:
        return {"unwritable": error.kind}
    # The module has run within Python's default limit, and showing a value takes more frames.
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(10 * limit)
    shown = subject.show({"batch": subject.root} if framing else subject.root, value)
    sys.setrecursionlimit(limit)
    return {"written": written.hex(), "value": shown}


def main() -> None:
    directory = Path(sys.argv[1])
    sys.path.insert(0, str(directory))
    with (directory / "cases.jsonl").open("rb") as lines:
        for case in map(json.loads, lines):
            print(json.dumps(run(load(directory, case["module"]), case)))


if __name__ == "__main__":
    main()
