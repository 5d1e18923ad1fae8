"""Where a writer goes on in a log, as log-files.md says."""

from .logs import (
    HEADER_LEN,
    MAGIC,
    find_marker,
    has_intact_header,
    intact_blocks,
    last_losses,
    origins,
    torn_tail,
)
from .wire import require


def go_on(data: bytes) -> tuple[int, int]:
    """How many bytes a writer keeps, and the number of its first record."""
    is_blank = data in (bytes(HEADER_LEN), b"\xff" * HEADER_LEN)
    is_start = len(data) <= HEADER_LEN and MAGIC.startswith(data[:8])
    if is_blank or (is_start and not has_intact_header(data)):
        return 0, 0
    marker, _ = find_marker(data)
    start, end, number = 0, HEADER_LEN, 0
    if blocks := intact_blocks(data, marker):
        frame, head = blocks[-1]
        require(frame.start == head.offset, "invalid", "the last intact block is not in place")
        start, end, number = frame.start, frame.end, head.first + head.count
    require(bool(blocks) or has_intact_header(data), "invalid", "nothing confirms the marker")
    damage = data[end : end + torn_tail(data[end:], marker)]
    if damage:
        require(origins(data, start).keys() <= {marker}, "invalid", "another log follows")
    highest, _ = last_losses(damage, marker)
    return (end + len(damage), highest) if highest > number else (end, number)
