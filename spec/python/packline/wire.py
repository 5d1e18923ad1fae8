"""Varints, and a cursor over the input."""

from dataclasses import dataclass


class Error(ValueError):
    """A refusal. `kind` is one of the classes in vectors/README.md."""

    def __init__(self, kind: str, reason: str) -> None:
        super().__init__(f"{kind}: {reason}")
        self.kind = kind


def require(condition: object, kind: str, reason: str) -> None:
    if not condition:
        raise Error(kind, reason)


def varint(number: int) -> bytes:
    out = bytearray()
    while number > 0x7F:
        out.append(number & 0x7F | 0x80)
        number >>= 7
    out.append(number)
    return bytes(out)


def with_length(body: bytes) -> bytes:
    return varint(len(body)) + body


@dataclass
class Cursor:
    data: bytes
    canonical: bool
    # The class of error for reading past the end.
    overrun: str = "truncated"
    at: int = 0

    def left(self) -> int:
        return len(self.data) - self.at

    def take(self, count: int) -> bytes:
        require(count <= self.left(), self.overrun, "ends inside a value")
        self.at += count
        return self.data[self.at - count : self.at]

    def varint(self, bits: int) -> int:
        number = 0
        for shift in range(0, bits, 7):
            [byte] = self.take(1)
            number |= (byte & 0x7F) << shift
            if byte < 0x80:
                require(number >> bits == 0, "invalid", f"does not fit {bits} bits")
                self.spelling(byte != 0 or shift == 0, "a padded varint")
                return number
        raise Error("invalid", f"a varint too long for {bits} bits")

    def flag(self) -> bool:
        [byte] = self.take(1)
        require(byte < 2, "invalid", "neither 00 nor 01")
        return byte == 1

    def body(self) -> "Cursor":
        return Cursor(self.take(self.varint(64)), self.canonical, "invalid")

    def spelling(self, is_canonical: bool, reason: str) -> None:
        require(is_canonical or not self.canonical, "non_canonical", reason)
