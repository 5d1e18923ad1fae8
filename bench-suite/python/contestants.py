"""Each library with its own objects for a data set."""

import copy
import datetime
import enum
import importlib
import json
import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workloads import SCHEMAS, Workload


@dataclass
class Contestant:
    value: Any
    encode: Callable[[Any], bytes]
    decode: Callable[[bytes], Any]


def packline(workload: Workload, directory: Path, as_batch: bool) -> Contestant:
    """With `as_batch`, the list in the root struct is a batch."""
    schema, name = copy.deepcopy(workload.schema), f"{workload.name}_{as_batch}"
    if as_batch:
        [field] = schema["types"][schema["root"]["ref"]]["struct"]
        schema["packline_schema"], field["type"] = 2, {"batch": field["type"]["seq"]}
    file = directory / f"{name}.json"
    file.write_text(json.dumps(schema))
    generate = [os.environ["PACKLINE"], "generate", "--lang", "python"]
    subprocess.run([*generate, file, "-o", file.with_suffix(".py")], check=True)
    importlib.invalidate_caches()
    module = importlib.import_module(name)

    def build(kind: Any, plain: Any) -> Any:
        match kind:
            case "system_time":
                return module.SystemTime.from_datetime(plain)
            case str() | {"seq": "u8"}:
                return plain
            case {"option": inner}:
                return None if plain is None else build(inner, plain)
            case {"seq": element} | {"batch": element}:
                return [build(element, it) for it in plain]
            case {"tuple": members}:
                return tuple(map(build, members, plain))
        if "enum" in (definition := schema["types"][kind["ref"]]):
            return getattr(module, f"{kind['ref']}_{plain}")()
        fields = (build(it["type"], plain[it["name"]]) for it in definition["struct"])
        return getattr(module, kind["ref"])(*fields)

    return Contestant(build(schema["root"], workload.plain), module.encode, module.decode)


def msgspec(workload: Workload, is_tuned: bool) -> Contestant:
    """MessagePack with `Struct`s. Tuned, those are arrays that the collector does not track."""
    library: Any = importlib.import_module("msgspec")
    options = {"array_like": True, "gc": False} if is_tuned else {}
    scalars = {"string": str, "bool": bool, "f32": float, "system_time": datetime.datetime}

    def hint(kind: Any) -> Any:
        match kind:
            case str():
                return scalars.get(kind, int)
            case {"option": inner}:
                return hint(inner) | None
            case {"seq": element}:
                return bytes if element == "u8" else list.__class_getitem__(hint(element))
            case {"tuple": members}:
                return tuple.__class_getitem__(tuple(map(hint, members)))
        name, definition = kind["ref"], workload.schema["types"][kind["ref"]]
        if "enum" in definition:
            return enum.Enum(name, {it["name"]: it["name"] for it in definition["enum"]})
        fields = [(it["name"], hint(it["type"])) for it in definition["struct"]]
        return library.defstruct(name, fields, **options)

    def positional(plain: Any) -> Any:
        if isinstance(plain, dict):
            return [positional(it) for it in plain.values()]
        return list(map(positional, plain)) if isinstance(plain, list) else plain

    root = hint(workload.schema["root"])
    value = library.convert(positional(workload.plain) if is_tuned else workload.plain, root)
    return Contestant(value, library.msgpack.Encoder().encode, library.msgpack.Decoder(root).decode)


def protobuf(workload: Workload, directory: Path) -> Contestant:
    """It makes a Python object only when a field is read, so decoding reads each one."""
    file = "workloads" if workload.name in ("log", "game") else "tables"
    protoc = [sys.executable, "-m", "grpc_tools.protoc", f"--python_out={directory}"]
    includes = [f"-I{SCHEMAS}", f"-I{Path(__file__).parent}"]
    subprocess.run([*protoc, *includes, f"{file}.proto"], check=True)
    importlib.invalidate_caches()
    message = getattr(importlib.import_module(f"{file}_pb2"), workload.name.title())

    def reads(descriptor: Any, name: str) -> list[str]:
        lines, part = [], f"{name}_"
        for field in descriptor.fields:
            inner = reads(field.message_type, part) if field.message_type else []
            if field.is_repeated and inner:
                lines += [f"for {part} in {name}.{field.name}:", *(f" {it}" for it in inner)]
            else:
                lines += [f"{part} = {name}.{field.name}{'[:]' * field.is_repeated}", *inner]
        return lines

    lines = ["m = parse(data)", *reads(message.DESCRIPTOR, "m"), "return m"]
    scope = {"parse": message.FromString}
    exec("\n ".join(["def decode(data):", *lines]), scope)
    return Contestant(message(**workload.protobuf), message.SerializeToString, scope["decode"])
