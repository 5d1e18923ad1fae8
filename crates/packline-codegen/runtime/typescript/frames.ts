// Plain and checked frames.

import type { PacklineCodec } from "./codec.ts";
import type { Bytes, Input, PacklineLimits } from "./cursor.ts";
import { Cursor, reserve, viewOf, writeRaw } from "./cursor.ts";
import { type Fault, misfit, PacklineError, published } from "./error.ts";
import { readLen, wordAt, writeVarint, writeWord } from "./integers.ts";

export type Framing = "plain" | "checked";

/** Entry `256 * n + byte` is what `byte` adds to the CRC if `n` bytes follow it. */
let crcTable: Int32Array | undefined;

/** zlib's CRC-32 of a range, going on from `crc`. */
export function crc32(bytes: Uint8Array, start: number, end: number, crc = 0): number {
  crcTable ??= Int32Array.from({ length: 1024 }, (_, index) => {
    let entry = index & 255;
    for (let bits = 8 + 8 * (index >> 8); bits > 0; bits--)
      entry = (entry >>> 1) ^ (entry & 1 ? 0xedb88320 : 0);
    return entry;
  });
  const table = crcTable;
  let at = start;
  for (crc = ~crc; at + 4 <= end; at += 4) {
    crc ^= wordAt(bytes, at);
    const early = table[768 + (crc & 255)]! ^ table[512 + ((crc >> 8) & 255)]!;
    crc = early ^ table[256 + ((crc >> 16) & 255)]! ^ table[crc >>> 24]!;
  }
  for (; at < end; at++) crc = (crc >>> 8) ^ table[(crc ^ bytes[at]!) & 255]!;
  return ~crc;
}

/** The bytes of each of a frame's two CRCs. */
function crcLen(framing: Framing): number {
  if (framing === "plain") return 0;
  if (framing === "checked") return 4;
  throw published(misfit(framing, "plain or checked"));
}

function checkFrameLen(len: number, limits?: PacklineLimits, offset?: number): void {
  if (len <= (limits?.maxFrameLen ?? 1 << 24)) return;
  throw new PacklineError("LimitExceeded", `a frame of ${len} bytes exceeds maxFrameLen`, offset);
}

/** Short frames are put together here, since a new buffer costs more than a copy. */
const frameRoom = /* @__PURE__ */ new Uint8Array(4096);

/** The frame of `value`. */
export function encodeFrame<T>(
  type: PacklineCodec<T>,
  value: Parameters<PacklineCodec<T>["encode"]>[0],
  framing: Framing,
  limits?: PacklineLimits,
): Bytes {
  const payload = type.encode(value, limits);
  checkFrameLen(payload.length, limits);
  const w = new Cursor(frameRoom);
  writeVarint(w, payload.length);
  const crc = crcLen(framing) ? crc32(w.bytes, 0, w.at) : undefined;
  if (crc !== undefined) writeWord(w, crc);
  reserve(w, payload.length + 4);
  writeRaw(w, payload);
  if (crc !== undefined) writeWord(w, crc32(payload, 0, payload.length, crc));
  return w.bytes.slice(0, w.at);
}

/**
 * Reads frames from bytes that come in pieces: `for (const value of reader.push(piece))`.
 * After a bad payload it goes on with the next frame. After a bad length or checksum it cannot.
 */
export class FrameReader<T> {
  private readonly type: PacklineCodec<T>;
  private readonly crcLen: number;
  private readonly limits: PacklineLimits | undefined;
  private buffer = new Cursor(new Uint8Array(0));
  /** Where the next frame is in the buffer, and where the buffer is in the stream. */
  private start = 0;
  private base = 0;

  constructor(type: PacklineCodec<T>, framing: Framing, limits?: PacklineLimits) {
    this.type = type;
    this.crcLen = crcLen(framing);
    this.limits = limits;
  }

  /** Copies the next piece of the stream. */
  push(piece: Input): this {
    try {
      writeRaw(this.buffer, viewOf(piece));
    } catch (error) {
      throw published(error, this.base + this.buffer.at);
    }
    return this;
  }

  /** The values whose frames are whole. */
  *[Symbol.iterator](): Generator<T, void> {
    for (let payload = this.find(this.start); payload; payload = this.find(this.start)) {
      const { bytes, at, end } = payload;
      let value: T;
      this.start = end + this.crcLen;
      try {
        value = this.type.decode(bytes.subarray(at, end), this.limits);
      } catch (error) {
        const { kind, reason, offset, path } = error as PacklineError;
        if (offset === undefined) throw error;
        throw new PacklineError(
          kind === "Truncated" ? "Invalid" : kind,
          reason,
          this.base + at + offset,
          path,
        );
      } finally {
        this.drop();
      }
      yield value;
    }
  }

  /** Call it at the end of the stream. It throws if that is inside a frame. */
  finish(): void {
    for (let at = this.start; at < this.buffer.at; ) {
      const payload = this.find(at);
      if (!payload) throw new PacklineError("Truncated", "truncated frame", this.base + at);
      at = payload.end + this.crcLen;
    }
  }

  /** Drops the frames that were read, once they are most of the buffer. */
  private drop(): void {
    const { buffer, start } = this;
    if (start < 4096 || 2 * start < buffer.at) return;
    this.buffer = new Cursor(buffer.bytes.slice(start, buffer.at));
    this.buffer.at = buffer.at - start;
    this.base += start;
    this.start = 0;
  }

  /** The payload of the frame at `start`, if that is whole. */
  private find(start: number): Cursor | undefined {
    const { bytes, at: end } = this.buffer;
    const offset = this.base + start;
    const r = new Cursor(bytes);
    r.at = start;
    r.end = end;
    let len: number;
    try {
      if (start === end) return undefined;
      len = readLen(r);
    } catch (error) {
      if ((error as Fault).kind === "Truncated") return undefined;
      throw new PacklineError("Invalid", "invalid frame length", offset);
    }
    let crc = 0;
    // Whether the CRC after the bytes `from` to `to` is there. It throws if that is wrong.
    const isIntact = (from: number, to: number) => {
      if (to + this.crcLen > end) return false;
      if (this.crcLen === 0) return true;
      crc = crc32(bytes, from, to, crc);
      if (crc === wordAt(bytes, to)) return true;
      throw new PacklineError("Checksum", "a frame does not match its checksum", offset);
    };
    if (!isIntact(start, r.at)) return undefined;
    checkFrameLen(len, this.limits, offset);
    r.at += this.crcLen;
    r.end = r.at + len;
    return isIntact(r.at, r.end) ? r : undefined;
  }
}
