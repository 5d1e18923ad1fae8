import pathlib
import typing

from ._values import Framing, Limits

__all__ = [
    "Appender",
    "Codec",
    "FrameReader",
    "Plan",
    "Records",
    "Types",
    "encode_frame",
    "write_arrow",
]

_T = typing.TypeVar("_T")
_Bytes: typing.TypeAlias = bytes | bytearray | memoryview

@typing.final
class Codec(typing.Generic[_T]):
    """Encodes and decodes one type."""

    def encode(self, value: _T, limits: Limits | None = None) -> bytes:
        """The payload of `value`. Raises PacklineError if that does not fit the type."""

    def decode(self, payload: _Bytes, limits: Limits | None = None) -> _T:
        """The one value that `payload` holds. Raises PacklineError for any other bytes."""

def encode_frame(
    codec: Codec[_T], value: _T, framing: Framing | None = None, limits: Limits | None = None
) -> bytes:
    """`value` in one frame, which is plain unless `framing` says otherwise."""

class FrameReader(typing.Generic[_T]):
    """Takes a stream of frames in pieces of any size, and gives the values that are complete."""

    def __new__(
        cls, codec: Codec[_T], framing: Framing | None = None, limits: Limits | None = None
    ) -> FrameReader[_T]: ...
    def push(self, piece: _Bytes) -> None:
        """Adds the next bytes of the stream."""

    def finish(self) -> None:
        """Says that the stream has ended. Raises PacklineError if that is inside a frame."""

    def __iter__(self) -> FrameReader[_T]: ...
    def __next__(self) -> _T: ...

@typing.final
class Types:
    def __new__(cls, module: str, text: str, classes: dict[str, type | list[type]]) -> Types: ...
    def codec(self, name: str | None = None) -> Codec[typing.Any]: ...
    def default(self, name: str, index: int) -> typing.Any: ...

class Records:
    def _open(
        self, codec: object, source: object, limits: Limits | None, check_schema: bool
    ) -> None: ...
    def close(self) -> None:
        """Closes the file, if it was given by its path."""

    def length(self) -> int:
        """How many numbers the log has given out, with those that are lost."""

    def tell(self) -> int:
        """The number at which reading goes on."""

    def seek(self, number: int) -> None:
        """Goes on with the record `number`, or the first that follows it."""

    def refresh(self) -> None:
        """Sees what a writer has added since the log was opened."""

@typing.final
class Appender:
    def __new__(
        cls,
        codec: object,
        path: str,
        limits: Limits | None,
        columns: bool | None,
        compression: str | None,
        flush_interval: float | None,
        accept_rename: bool,
    ) -> Appender: ...
    @property
    def cut_tail(self) -> tuple[int, int, pathlib.Path | None] | None: ...
    def append(self, record: object) -> int: ...
    def length(self) -> int: ...
    def flush(self) -> None: ...
    def sync(self) -> None: ...
    def close(self) -> None: ...
    def abandon(self) -> None: ...

@typing.final
class Plan:
    def __new__(cls, sent: bytes) -> Plan: ...
    @staticmethod
    def open(
        paths: list[str],
        columns: list[str] | None,
        ranges: list[tuple[str, str | None, str | None]],
        units: tuple[str, int],
        flags: tuple[bool, bool, bool, bool],
        limits: Limits | None,
    ) -> Plan: ...
    def to_bytes(self) -> bytes: ...
    def columns(self) -> list[str]: ...
    def select(self, columns: list[str]) -> Plan: ...
    def splits(self, size: int) -> list[Plan]: ...
    def skipped(self) -> list[str]: ...
    def schema(self) -> object: ...
    def stream(self) -> object: ...

def write_arrow(
    path: str, stream: object, append: bool, compression: str, limits: Limits | None
) -> int: ...
