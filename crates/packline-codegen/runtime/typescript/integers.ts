// Integers: `number` up to 32 bits, and `bigint` above.

import { type Cursor, reserve, take } from "./cursor.ts";
import { invalid, misfit, truncated } from "./error.ts";

/** A varint of a type of `bits` bits. Above 2^53 the result is rounded. */
export function readVarint(r: Cursor, bits: number): number {
  const start = r.at;
  for (let value = 0, scale = 1, left = bits; ; left -= 7, scale *= 128) {
    if (r.at >= r.end) throw truncated(start);
    const byte = r.bytes[r.at++]!;
    if (left <= 7 && byte >> left) throw invalid(`varint overflows ${bits} bits`, start);
    value += (byte & 127) * scale;
    if (byte < 128) return value;
  }
}

/** As `readVarint`, with the usual case in small integers, which engines keep in registers. */
function readSmall(r: Cursor, bits: number): number {
  const { bytes, end } = r;
  for (let at = r.at, value = 0, shift = 0; shift < 28 && at < end; shift += 7) {
    const byte = bytes[at++]!;
    value |= (byte & 127) << shift;
    if (byte < 128) {
      if (bits === 16 && (shift > 14 || value > 0xffff)) break;
      r.at = at;
      return value;
    }
  }
  return readVarint(r, bits);
}

/** `value` is an integer from 0 to 2^53. */
export function writeVarint(w: Cursor, value: number): void {
  const bytes = reserve(w, 8);
  let at = w.at;
  for (; value > 0x7fffffff; value = Math.floor(value / 128)) bytes[at++] = value | 128;
  let rest = value | 0;
  for (; rest > 127; rest >>= 7) bytes[at++] = rest | 128;
  bytes[at] = rest;
  w.at = at + 1;
}

export function readLen(r: Cursor): number {
  return readSmall(r, 64);
}

export function readU8(r: Cursor): number {
  if (r.at >= r.end) throw truncated(r.at);
  return r.bytes[r.at++]!;
}

export function writeByte(w: Cursor, byte: number): void {
  reserve(w, 1)[w.at++] = byte;
}

export function writeU8(w: Cursor, value: number): void {
  if (typeof value !== "number" || (value & 0xff) !== value) throw misfit(value, "u8");
  writeByte(w, value);
}

export function readI8(r: Cursor): number {
  return (readU8(r) << 24) >> 24;
}

export function writeI8(w: Cursor, value: number): void {
  if (typeof value !== "number" || (value << 24) >> 24 !== value) throw misfit(value, "i8");
  writeByte(w, value);
}

/** A varint of 16 bits, with no branch on its length for the CPU to mispredict. */
function writeVarint16(w: Cursor, value: number): void {
  const bytes = reserve(w, 3);
  const at = w.at;
  const hasSecond = +(value > 0x7f);
  const hasThird = +(value > 0x3fff);
  bytes[at] = (value & 127) | (hasSecond << 7);
  bytes[at + 1] = ((value >> 7) & 127) | (hasThird << 7);
  bytes[at + 2] = value >> 14;
  w.at = at + 1 + hasSecond + hasThird;
}

export function readU16(r: Cursor): number {
  return readSmall(r, 16);
}

export function writeU16(w: Cursor, value: number): void {
  if (typeof value !== "number" || (value & 0xffff) !== value) throw misfit(value, "u16");
  writeVarint16(w, value);
}

export function readI16(r: Cursor): number {
  const zigzag = readSmall(r, 16);
  return (zigzag >>> 1) ^ -(zigzag & 1);
}

export function writeI16(w: Cursor, value: number): void {
  if (typeof value !== "number" || (value << 16) >> 16 !== value) throw misfit(value, "i16");
  writeVarint16(w, (value << 1) ^ (value >> 31));
}

export function readU32(r: Cursor): number {
  return readSmall(r, 32);
}

export function writeU32(w: Cursor, value: number): void {
  if (typeof value !== "number" || value >>> 0 !== value) throw misfit(value, "u32");
  writeVarint(w, value);
}

export function readI32(r: Cursor): number {
  const zigzag = readSmall(r, 32);
  return (zigzag >>> 1) ^ -(zigzag & 1);
}

export function writeI32(w: Cursor, value: number): void {
  if (typeof value !== "number" || (value | 0) !== value) throw misfit(value, "i32");
  writeVarint(w, ((value << 1) ^ (value >> 31)) >>> 0);
}

/** Turns bits into floats and bigints. A view of the input would cost more than a small message. */
export const scratch = new DataView(new ArrayBuffer(8));

/**
 * A wide number has 64 bits, in two halves of 32, which spares a bigint. A function that gives
 * one returns the low half, and leaves the high one here.
 */
export const wide = { high: 0 };

/** A varint of 64 bits, as a wide number. */
export function readWide(r: Cursor): number {
  const start = r.at;
  readSmall(r, 64);
  let low = 0;
  let high = 0;
  for (let at = r.at - 1; at >= start; at--) {
    high = (high << 7) | (low >>> 25);
    low = (low << 7) | (r.bytes[at]! & 127);
  }
  wide.high = high;
  return low;
}

/** The varint of a wide number. */
export function writeWide(w: Cursor, low: number, high: number): void {
  const bytes = reserve(w, 10);
  let at = w.at;
  for (; (high | (low >>> 7)) !== 0; high >>>= 7) {
    bytes[at++] = low | 128;
    low = (low >>> 7) | (high << 25);
  }
  bytes[at] = low;
  w.at = at + 1;
}

function readBig(r: Cursor, bits: number): bigint {
  const start = r.at;
  const rounded = readSmall(r, bits);
  if (rounded < 2 ** 53) {
    // This is several times as fast as `BigInt(rounded)`.
    scratch.setUint32(0, rounded / 2 ** 32);
    scratch.setUint32(4, rounded);
    return scratch.getBigUint64(0);
  }
  let value = 0n;
  for (let at = r.at - 1; at >= start; at--) value = (value << 7n) | BigInt(r.bytes[at]! & 127);
  return value;
}

function writeBig(w: Cursor, value: bigint): void {
  let rounded = Number(value);
  for (; rounded >= 2 ** 53; rounded = Number(value)) {
    writeByte(w, Number(value & 127n) | 128);
    value >>= 7n;
  }
  writeVarint(w, rounded);
}

export function checkBig(value: bigint, bits: number, signed: boolean): bigint {
  if (typeof value === "bigint") {
    if ((signed ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value)) === value) return value;
  }
  throw misfit(value, `${signed ? "i" : "u"}${bits} as a bigint`);
}

function fromZigzag(zigzag: bigint): bigint {
  return zigzag & 1n ? ~(zigzag >> 1n) : zigzag >> 1n;
}

function toZigzag(value: bigint): bigint {
  return value < 0n ? ~(value << 1n) : value << 1n;
}

export function readU64(r: Cursor): bigint {
  return readBig(r, 64);
}

export function writeU64(w: Cursor, value: bigint): void {
  const rounded = typeof value === "bigint" ? Number(value) : -1;
  if (rounded >= 0 && rounded < 2 ** 53) writeVarint(w, rounded);
  else writeBig(w, checkBig(value, 64, false));
}

export function readI64(r: Cursor): bigint {
  return fromZigzag(readBig(r, 64));
}

export function writeI64(w: Cursor, value: bigint): void {
  writeBig(w, toZigzag(checkBig(value, 64, true)));
}

export function readU128(r: Cursor): bigint {
  return readBig(r, 128);
}

export function writeU128(w: Cursor, value: bigint): void {
  writeBig(w, checkBig(value, 128, false));
}

export function readI128(r: Cursor): bigint {
  return fromZigzag(readBig(r, 128));
}

export function writeI128(w: Cursor, value: bigint): void {
  writeBig(w, toZigzag(checkBig(value, 128, true)));
}

/** The four bytes at `at`, little-endian and signed. */
export function wordAt(bytes: Uint8Array, at: number): number {
  return bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16) | (bytes[at + 3]! << 24);
}

/** Writes the low `width` bytes of `word`, up to four. */
export function writeWord(w: Cursor, word: number, width = 4): void {
  const bytes = reserve(w, 4);
  const at = w.at;
  bytes[at] = word;
  bytes[at + 1] = word >> 8;
  bytes[at + 2] = word >> 16;
  bytes[at + 3] = word >> 24;
  w.at = at + width;
}

/** The low `bits` of `word`, up to 32. */
export function narrowed(word: number, bits: number, signed: boolean): number {
  const high = word << (32 - bits);
  return signed ? high >> (32 - bits) : high >>> (32 - bits);
}

export function readFixed(r: Cursor, bits: number, signed: boolean): number {
  const word =
    bits === 32 ? wordAt(r.bytes, take(r, 4)) : r.bytes[take(r, 2)]! | (r.bytes[r.at - 1]! << 8);
  return narrowed(word, bits, signed);
}

export function writeFixed(w: Cursor, value: number, bits: number, signed: boolean): void {
  if (typeof value !== "number" || narrowed(value, bits, signed) !== value) {
    throw misfit(value, `${signed ? "i" : "u"}${bits}`);
  }
  writeWord(w, value, bits / 8);
}

export function readFixedBig(r: Cursor, bits: number, signed: boolean): bigint {
  const start = take(r, bits / 8);
  let value = 0n;
  for (let at = r.at - 4; at >= start; at -= 4) {
    value = (value << 32n) | BigInt(wordAt(r.bytes, at) >>> 0);
  }
  return signed ? BigInt.asIntN(bits, value) : value;
}

export function writeFixedBig(w: Cursor, value: bigint, bits: number, signed: boolean): void {
  let rest = checkBig(value, bits, signed);
  for (let left = bits; left > 0; left -= 32, rest >>= 32n)
    writeWord(w, Number(rest & 0xffffffffn));
}

export function nonzero<T extends number | bigint>(start: number, value: T): T {
  if (value === 0 || value === 0n) throw invalid("zero for a nonzero integer", start);
  return value;
}
