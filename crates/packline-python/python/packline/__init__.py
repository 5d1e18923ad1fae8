"""Payloads, frames and log files of packline.

`packline generate --lang python` writes a module whose classes and codecs stand on this package.
`LogReader(path)` reads a log with no such module, and `scan(paths)` gives logs to data frames.
"""

import importlib
import types

from ._arrow import Scan, scan, write
from ._errors import PacklineError
from ._logs import LogReader, LogWriter
from ._native import Codec, FrameReader, encode_frame
from ._times import (
    Date,
    DateTime,
    Duration,
    OffsetTime,
    SignedDuration,
    SystemTime,
    TimeOfDay,
    ZonedTime,
)
from ._values import Err, Framing, Json, JsonNumber, Limits, Ok, Some, Unknown, UnknownVariant

__all__ = [
    "Codec",
    "Date",
    "DateTime",
    "Duration",
    "Err",
    "FrameReader",
    "Framing",
    "Json",
    "JsonNumber",
    "Limits",
    "LogReader",
    "LogWriter",
    "OffsetTime",
    "Ok",
    "PacklineError",
    "Scan",
    "SignedDuration",
    "Some",
    "SystemTime",
    "TimeOfDay",
    "Unknown",
    "UnknownVariant",
    "ZonedTime",
    "encode_frame",
    "scan",
    "write",
]


def __getattr__(name: str) -> types.ModuleType:
    """`packline.dask` and `packline.spark` import their engines, so they load on first use."""
    if name in ("dask", "spark"):
        return importlib.import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
