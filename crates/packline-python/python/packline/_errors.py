"""The one error type."""

from __future__ import annotations

import typing

Kind: typing.TypeAlias = typing.Literal[
    "Truncated", "Invalid", "TrailingBytes", "Checksum", "LimitExceeded", "Unsupported"
]


class PacklineError(ValueError):
    """Bytes that are no value of the type, or a value that does not fit it.

    `offset` is where the bad item starts in the input, and None when encoding. `path` is the way to
    it, such as `orders[3].id`. In a log, `records` are the numbers that the error costs.
    """

    def __init__(self, kind: Kind, reason: str, offset: int | None = None) -> None:
        super().__init__(kind, reason, offset)
        self.kind = kind
        self.reason = reason
        self.offset = offset
        self.path = ""
        self.records: range | None = None
        # Whether it is damage that certainly loses no record.
        self._is_harmless = False

    def __str__(self) -> str:
        path = self.path if len(self.path) <= 200 else f"{self.path[:100]}...{self.path[-100:]}"
        place = "" if self.offset is None else f" at byte {self.offset}"
        fault, semicolon, advice = self.reason.partition("; ")
        return fault + place + (f", in {path}" if path else "") + semicolon + advice
