"""From the body of a log's block to the bytes of its records."""

from __future__ import annotations

import importlib
import types
import typing

from .batches import _open_batch
from .errors import PacklineError
from .integers import _read_varint
from .limits import Limits, _exceeds, _State
from .log_blocks import _BATCH_BLOCK, _ROWS_BLOCK, _Block, _LogFile
from .runs import _Parts
from .text import _put_counted, _read_counted


def _import_package(module: str, compression: str) -> types.ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError:
        package = module.partition(".")[0]
        reason = f"a block is compressed with {compression}; run `pip install {package}`"
        raise PacklineError("Unsupported", reason) from None


def _decompress_lz4(body: bytes, size: int) -> bytes | None:
    lz4 = _import_package("lz4.block", "LZ4")
    try:
        return bytes(lz4.decompress(body, uncompressed_size=size))
    except (lz4.LZ4BlockError, OverflowError, ValueError):
        return None


def _decompress_zstd(body: bytes, size: int) -> bytes | None:
    zstd = _import_package("zstandard", "zstd")
    # The package does not tell whether the last frame was cut. If it was, one more frame after it
    # does not come out right.
    last_frame, last_bytes = b"\x28\xb5\x2f\xfd\x20\x10\x83\0\0\xa5", b"\xa5" * 16
    reader = zstd.ZstdDecompressor().stream_reader(body + last_frame, read_across_frames=True)
    contents = bytearray()
    try:
        while len(contents) <= size + len(last_bytes) and (piece := reader.read(1 << 17)):
            contents += piece
    except zstd.ZstdError:
        return None
    return bytes(contents[:size]) if body and contents[size:] == last_bytes else None


def _check_block_size(size: int, limits: Limits) -> None:
    # The longest record fits with its length.
    if size > limits.max_frame_len + 10:
        raise _exceeds("the size of a block", "max_frame_len", None)


def _block_contents(file: _LogFile, block: _Block, limits: Limits) -> bytes:
    head = block.head
    _check_block_size(max(head.plain_len, block.body_end - head.body), limits)
    body = file.read(head.body, block.body_end)
    if head.mask:
        mask = (head.mask.to_bytes(4, "little") * (len(body) // 4 + 1))[: len(body)]
        unmasked = int.from_bytes(body, "little") ^ int.from_bytes(mask, "little")
        body = unmasked.to_bytes(len(body), "little")
    if head.compression > 2:
        raise PacklineError("Unsupported", f"unknown compression {head.compression} of a block")
    decompress = (None, _decompress_lz4, _decompress_zstd)[head.compression]
    contents = decompress(body, head.plain_len) if decompress else body
    if contents is None or len(contents) != head.plain_len:
        raise PacklineError("Invalid", f"a block does not unpack to its {head.plain_len} bytes")
    return contents


def _split_rows(contents: bytes) -> typing.Iterator[bytes]:
    at = 0
    while at < len(contents):
        end = at + 1 + contents[at]
        if end - at <= 128 and end <= len(contents):
            yield contents[at + 1 : end]
            at = end
        else:
            payload, at = _read_counted(contents, at)
            yield payload


def _batch_as_rows(contents: bytes, limits: Limits) -> bytes:
    size, first = _read_varint(contents, 0, 64)
    if first + size != len(contents):
        raise PacklineError("Invalid", "a batch does not fill its block")
    # `max_alloc` is for one record, and the batch is no record.
    state = _State(Limits(max_empty_elements=limits.max_empty_elements))
    state.memory = max(state.memory, limits.max_alloc)
    frames = bytearray()
    for row in _open_batch(_Parts(contents, first, len(contents), first), state, size)[1]:
        _put_counted(frames, row)
        _check_block_size(len(frames), limits)
    return bytes(frames)


def _block_payloads(file: _LogFile, block: _Block, limits: Limits) -> typing.Iterator[bytes]:
    """Checks a block of rows or a batch, and gives the bytes of each record."""
    if block.head.kind not in (_ROWS_BLOCK, _BATCH_BLOCK):
        raise PacklineError("Unsupported", f"records in a block of kind {block.head.kind}")
    contents = _block_contents(file, block, limits)
    try:
        if block.head.kind == _BATCH_BLOCK:
            contents = _batch_as_rows(contents, limits)
        count = sum(1 for _ in _split_rows(contents))
    except PacklineError as error:
        if error.kind != "Truncated":
            raise
        raise PacklineError("Invalid", "a block ends inside a record") from None
    if count != block.head.count:
        raise PacklineError("Invalid", f"a block of {block.head.count} records holds {count}")
    return _split_rows(contents)
