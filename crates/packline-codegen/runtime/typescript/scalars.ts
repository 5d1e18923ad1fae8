// Flags, floats, characters and bytes.

import {
  type Bytes,
  type Cursor,
  charge,
  classOf,
  descend,
  HEAVY_OBJECT,
  reserve,
  take,
  viewOf,
  writeRaw,
} from "./cursor.ts";
import { invalid, misfit } from "./error.ts";
import {
  readLen,
  readU8,
  readU32,
  scratch,
  wordAt,
  writeByte,
  writeVarint,
  writeWord,
} from "./integers.ts";

/** Also the tag of an option or a result. */
export function readBool(r: Cursor, what = "bool"): boolean {
  const byte = readU8(r);
  if (byte > 1) throw invalid(`invalid ${what} ${byte}`, r.at - 1);
  return byte === 1;
}

export function writeBool(w: Cursor, value: boolean): void {
  // `typeof` and `?` would each branch on the value, and the CPU cannot predict random flags.
  const byte = +(value === true);
  if ((byte | +(value === false)) === 0) throw misfit(value, "a boolean");
  writeByte(w, byte);
}

export function readF32(r: Cursor): number {
  const bits = wordAt(r.bytes, take(r, 4));
  scratch.setInt32(0, bits);
  const value = scratch.getFloat32(0);
  if (!Number.isNaN(value)) return value;
  // The CPU's conversion would turn a signalling NaN into a quiet one.
  scratch.setInt32(0, (bits >> 3) | 0x70000000);
  scratch.setInt32(4, bits << 29);
  return scratch.getFloat64(0);
}

export function writeF32(w: Cursor, value: number): void {
  if (typeof value !== "number") throw misfit(value, "a number");
  scratch.setFloat32(0, value);
  const bits = scratch.getInt32(0);
  writeWord(w, (bits & 0x7f800000) === 0x7f800000 ? notFinite(value, bits) : bits);
}

/** The bits for `value`, whose conversion to an f32 gave `bits` that are not finite. */
function notFinite(value: number, bits: number): number {
  if (Number.isFinite(value)) throw misfit(value, "a number in the range of f32");
  scratch.setFloat64(0, value);
  const signalling = bits & ~0x400000;
  return scratch.getInt32(0) & 0x80000 || (signalling & 0x7fffff) === 0 ? bits : signalling;
}

export function readF64(r: Cursor): number {
  const at = take(r, 8);
  scratch.setInt32(0, wordAt(r.bytes, at + 4));
  scratch.setInt32(4, wordAt(r.bytes, at));
  return scratch.getFloat64(0);
}

export function writeF64(w: Cursor, value: number): void {
  if (typeof value !== "number") throw misfit(value, "a number");
  scratch.setFloat64(0, value);
  writeWord(w, scratch.getInt32(4));
  writeWord(w, scratch.getInt32(0));
}

function isScalarValue(code: number): boolean {
  return code < 0xd800 || (code > 0xdfff && code <= 0x10ffff);
}

export function readChar(r: Cursor): string {
  const start = r.at;
  const code = readU32(r);
  if (!isScalarValue(code)) throw invalid(`invalid char ${code}`, start);
  return String.fromCodePoint(code);
}

export function writeChar(w: Cursor, value: string): void {
  const code = typeof value === "string" ? value.codePointAt(0) : undefined;
  if (code === undefined || !isScalarValue(code) || value.length !== (code > 0xffff ? 2 : 1)) {
    throw misfit(value, "one character");
  }
  writeVarint(w, code);
}

/** Refuses the length of a string or a sequence that is above its bound. */
export function checkLen(len: number, max: number, start?: number): number {
  if (len > max) throw invalid(`a length of ${len} exceeds the capacity of ${max}`, start);
  return len;
}

/** A copy of the next `len` bytes, of an item that began at `start`. */
export function readByteArray(r: Cursor, len: number, start = r.at): Bytes {
  const from = take(r, len, start);
  charge(r, len + HEAVY_OBJECT, start);
  return r.bytes.slice(from, r.at);
}

export function checkBytes(value: Uint8Array): Uint8Array {
  if (!(value instanceof Uint8Array) && !/^Uint8(Clamped)?Array$/.test(classOf(value))) {
    throw misfit(value, "a Uint8Array");
  }
  // Once its buffer is detached, it looks empty.
  return value.length > 0 ? value : viewOf(value);
}

export function writeByteArray(w: Cursor, value: Uint8Array, len: number): void {
  if (checkBytes(value).length !== len)
    throw invalid(`expected ${len} bytes, found ${value.length}`);
  writeRaw(w, value);
}

export function readBytes(r: Cursor, max = Infinity): Bytes {
  const start = r.at;
  const len = checkLen(readLen(r), max, start);
  descend(r, start);
  r.depth++;
  return readByteArray(r, len, start);
}

export function writeBytes(w: Cursor, value: Uint8Array, max = Infinity): void {
  descend(w);
  w.depth++;
  writeVarint(w, checkLen(checkBytes(value).length, max));
  writeRaw(w, value);
}

export function readCString(r: Cursor): Bytes {
  const start = r.at;
  const value = readBytes(r);
  if (value.includes(0)) throw invalid("a zero byte in a C string", start);
  return value;
}

export function writeCString(w: Cursor, value: Uint8Array): void {
  if (checkBytes(value).includes(0)) throw invalid("a zero byte in a C string");
  writeBytes(w, value);
}

/** Leaves a byte for the length of what follows, and gives the start of that for `endCounted`. */
export function beginCounted(w: Cursor): number {
  writeByte(w, 0);
  return w.at;
}

export function endCounted(w: Cursor, start: number): void {
  const len = w.at - start;
  if (len < 128) {
    w.bytes[start - 1] = len;
    return;
  }
  let more = 1;
  while (len >= 128 ** (more + 1)) more++;
  reserve(w, more).copyWithin(start + more, start, w.at);
  w.at = start - 1;
  writeVarint(w, len);
  w.at += len;
}
