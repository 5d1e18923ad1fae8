"""The body of a block of columns, as log-files.md says. A reader of all records needs no bounds."""

from collections.abc import Callable

from .frames import crc
from .wire import Cursor, require


def join_parts(body: bytes, plain_len: int, decompress: Callable[[bytes, int], bytes]) -> bytes:
    """The contents."""
    rest = Cursor(body, canonical=False)
    lists = rest.body()
    require(crc(body[: rest.at]) == rest.take(4), "invalid", "the directory's CRC")
    for _ in range(lists.varint(64)):
        _, least, reach = (lists.varint(64) for _ in range(3))
        require(least + reach < 2**64, "invalid", "a bound of more than 64 bits")

    pieces: list[tuple[bytes, list[range]]] = []
    outline, end = [], 0
    for _ in range(lists.varint(64)):
        stored, holes = rest.take(lists.varint(64)), []
        for _ in range(lists.varint(64)):
            start = end + lists.varint(64)
            outline.append(range(end, start))
            end = start + lists.varint(64)
            holes.append(range(start, end))
        pieces.append((stored, holes))
    require(end <= plain_len and not rest.left(), "invalid", "the parts do not fit")
    pieces.append((lists.take(lists.left()), [*outline, range(end, plain_len)]))

    contents = bytearray(plain_len)
    for stored, places in pieces:
        length = sum(map(len, places))
        plain = Cursor(
            stored if len(stored) == length else decompress(stored, length), canonical=False
        )
        for place in places:
            contents[place.start : place.stop] = plain.take(len(place))
    return bytes(contents)
