"""Serial frames."""

from collections.abc import Iterator

from .frames import crc
from .wire import require

LONGEST_RUN = 254


def serial_crc(payload: bytes) -> bytes:
    covers_length = payload.startswith(b"\xff\xff\xff\xff\0")
    return crc(payload + (len(payload) % 2**32).to_bytes(4, "little") if covers_length else payload)


def write_serial_frame(payload: bytes, *, checked: bool) -> bytes:
    frame = bytearray()
    for run in (payload + serial_crc(payload) if checked else payload).split(b"\0"):
        for start in range(0, len(run) + 1, LONGEST_RUN):
            block = run[start : start + LONGEST_RUN]
            frame += bytes([len(block) + 1]) + block
    return bytes(frame) + b"\0"


def read_blocks(piece: bytes) -> bytes:
    data = bytearray()
    while piece:
        code = piece[0]
        require(code <= len(piece), "invalid", "a block has fewer bytes than its code says")
        data += piece[1:code]
        piece = piece[code:]
        if piece and code != 0xFF:
            data.append(0)
    return bytes(data)


def read_serial_frames(data: bytes, *, checked: bool) -> Iterator[bytes]:
    """Each frame's payload, up to the first bad piece."""
    *pieces, rest = data.split(b"\0")
    for piece in filter(None, pieces):
        payload = read_blocks(piece)
        if checked:
            payload, stored = payload[:-4], payload[-4:]
            require(stored in (crc(payload), serial_crc(payload)), "checksum", "the frame's CRC")
        yield payload
    require(not rest, "truncated", "the input ends inside a frame")
