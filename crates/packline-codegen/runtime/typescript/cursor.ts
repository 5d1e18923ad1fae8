// A place in some bytes, with what is left of the limits.

import { misfit, overLimit, truncated } from "./error.ts";

/** Bounds for untrusted input. All but `maxAlloc` hold when encoding too. */
export interface PacklineLimits {
  /** The memory of one decoded value, in bytes: 1 GiB. */
  maxAlloc?: number;
  /** Collections and pointers inside one another: 128. */
  maxDepth?: number;
  /** Elements that take no bytes, summed over a value: 2^20. */
  maxEmptyElements?: number;
  /** The payload of a frame, in bytes: 16 MiB. */
  maxFrameLen?: number;
}

/** `Uint8Array<ArrayBuffer>`, which the web's APIs ask for, in a spelling that every tsc reads. */
export type Bytes = ReturnType<Uint8Array["slice"]>;

export type Input = ArrayBufferView | ArrayBufferLike;

export type Read<T> = (r: Cursor) => T;

export type Write<T> = (w: Cursor, value: T) => void;

/** Reads or writes. It is called `r` or `w` accordingly. */
export class Cursor {
  bytes: Uint8Array;
  at = 0;
  /** The end of the input, of the body that is being read, or of the room to write in. */
  end: number;
  depth: number;
  empty: number;
  /** What a reader may still charge, or the most that a writer may grow to. */
  memory: number;
  /** The length that batches may still have with an allowance of weight. */
  allowance = Infinity;
  /** The bytes from `windowStart` on as ASCII, which short strings are cut from. */
  window = "";
  windowStart = 0;

  constructor(bytes: Uint8Array, memory = Infinity, limits?: PacklineLimits) {
    this.bytes = bytes;
    this.end = bytes.length;
    this.depth = limits?.maxDepth ?? 128;
    this.empty = limits?.maxEmptyElements ?? 1 << 20;
    this.memory = memory;
  }
}

/** For the bytes that are made or read again on the way, which were counted already. */
export function unlimited(bytes: Uint8Array = new Uint8Array(64)): Cursor {
  return new Cursor(bytes, Infinity, { maxDepth: Infinity, maxEmptyElements: Infinity });
}

/** Makes `r` read other bytes, within the same limits. */
export function redirect(r: Cursor, bytes: Uint8Array, at: number, end: number): void {
  r.bytes = bytes;
  r.at = at;
  r.end = end;
  r.window = "";
  r.windowStart = 0;
}

/** The name of a built-in class. Unlike `instanceof`, it knows the values of other realms. */
export function classOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

/** The same bytes as a plain `Uint8Array`. Node's subclass has a `slice` that does not copy. */
export function viewOf(input: Input): Uint8Array {
  const plain = input as Uint8Array;
  if (plain?.constructor === Uint8Array && plain.length > 0) return plain;
  try {
    if (ArrayBuffer.isView(input)) {
      return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
    }
    if (classOf(input).endsWith("ArrayBuffer")) return new Uint8Array(input);
  } catch {
    throw misfit(input, "bytes whose buffer is not detached");
  }
  throw misfit(input, "a Uint8Array or an ArrayBuffer");
}

/** Passes `len` bytes of an item that began at `start`, and gives their offset. */
export function take(r: Cursor, len: number, start = r.at): number {
  const at = r.at;
  if (len > r.end - at) throw truncated(start);
  r.at = at + len;
  return at;
}

/** Makes room for `len` more bytes, and gives the buffer. */
export function reserve(w: Cursor, len: number): Uint8Array {
  return len > w.end - w.at ? grow(w, len) : w.bytes;
}

function grow(w: Cursor, len: number): Uint8Array {
  if (w.at + len > w.memory) throw overLimit("maxAlloc", 0);
  const bytes = new Uint8Array(Math.max(w.at + len, 2 * w.end));
  bytes.set(w.bytes);
  w.end = bytes.length;
  w.bytes = bytes;
  return bytes;
}

export function writeRaw(w: Cursor, bytes: Uint8Array): void {
  reserve(w, bytes.length).set(bytes, w.at);
  w.at += bytes.length;
}

/** Appends a part of `bytes`. A view to copy from costs more than a short loop does. */
export function writeRange(w: Cursor, bytes: Uint8Array, start: number, end: number): void {
  const output = reserve(w, end - start);
  if (end - start > 64) output.set(bytes.subarray(start, end), w.at);
  else for (let from = start, to = w.at; from < end; ) output[to++] = bytes[from++]!;
  w.at += end - start;
}

/** Appends the next `len` bytes of `r`. */
export function moveBytes(r: Cursor, len: number, w: Cursor): void {
  writeRange(w, r.bytes, take(r, len), r.at);
}

/** The first `len` bytes, to read. V8 must move a short array off its heap to make a view of it. */
export function partOf(bytes: Uint8Array, len: number): Uint8Array {
  if (len >= bytes.length) return bytes;
  return len > 64 ? bytes.subarray(0, len) : bytes.slice(0, len);
}

/** What has been written, to read before more is. */
export function bytesSoFar(w: Cursor): Uint8Array {
  return partOf(w.bytes, w.at);
}

/** About what an empty `Uint8Array`, `Map` or `Set` takes. One byte of input can ask for one. */
export const HEAVY_OBJECT = 192;

// Each test of a limit is negated, so that a limit of NaN refuses everything.
export function charge(r: Cursor, memory: number, start: number): void {
  r.memory -= memory;
  if (!(r.memory >= 0)) throw overLimit("maxAlloc", start);
}

/** Goes one level down. `depth++` comes back. */
export function descend(c: Cursor, start = 0): void {
  if (!(--c.depth >= 0)) throw overLimit("maxDepth", start);
}

export function countEmpty(c: Cursor, count: number): void {
  c.empty -= count;
  if (!(c.empty >= 0)) throw overLimit("maxEmptyElements", c.at);
}
