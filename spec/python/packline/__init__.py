"""packline, implemented from its specification. Values are in the JSON form of schema-files.md."""

from .appending import go_on
from .decoder import decode
from .encoder import encode
from .frames import read_frames, recover, write_frame
from .logs import read_log
from .meanings import Number
from .schema import Schema, parse_schema
from .serial import read_serial_frames, write_serial_frame
from .wire import Error

__all__ = [
    "Error",
    "Number",
    "Schema",
    "decode",
    "encode",
    "go_on",
    "parse_schema",
    "read_frames",
    "read_log",
    "read_serial_frames",
    "recover",
    "write_frame",
    "write_serial_frame",
]
