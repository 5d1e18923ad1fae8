// Times, decimals and UUIDs. `Date` has neither their range nor their precision.

import { type Cursor, reserve, take } from "./cursor.ts";
import { invalid, misfit } from "./error.ts";
import {
  checkBig,
  readI32,
  readI64,
  readI128,
  readLen,
  readU8,
  readU32,
  readU64,
  writeByte,
  writeI32,
  writeI64,
  writeI128,
  writeU64,
  writeVarint,
} from "./integers.ts";

/** `nanos` is below 10^9, and adds to `secs` even if that is negative. */
export interface Seconds {
  secs: bigint;
  nanos: number;
}

/** `offset` is the seconds by which the local time is ahead of UTC. */
export interface OffsetTime extends Seconds {
  offset: number;
}

/** Days since 1970, and nanoseconds since midnight. */
export interface DateTime {
  days: number;
  nanos: number;
}

/** Gives `value` if it is an integer from `min` to `max`. It is a part of an item at `start`. */
function inRange(value: number, min: number, max: number, what: string, start = 0): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  const fault = misfit(value, `${what} from ${min} to ${max}`);
  fault.offset = start;
  throw fault;
}

function subsecond(nanos: number, start?: number): number {
  return inRange(nanos, 0, 999_999_999, "nanoseconds", start);
}

function sinceMidnight(nanos: number, start?: number): number {
  return inRange(nanos, 0, 86_399_999_999_999, "nanoseconds", start);
}

function fromUtc(offset: number, start?: number): number {
  return inRange(offset, -93_599, 93_599, "an offset", start);
}

function checkSeconds(value: Seconds): void {
  if (value?.secs === undefined) throw misfit(value, "an object with secs and nanos");
}

export function readDuration(r: Cursor): Seconds {
  const start = r.at;
  return { secs: readU64(r), nanos: subsecond(readU32(r), start) };
}

export function writeDuration(w: Cursor, value: Seconds): void {
  checkSeconds(value);
  writeU64(w, value.secs);
  writeVarint(w, subsecond(value.nanos));
}

export function readSignedDuration(r: Cursor): Seconds {
  const start = r.at;
  return { secs: readI64(r), nanos: subsecond(readU32(r), start) };
}

export function writeSignedDuration(w: Cursor, value: Seconds): void {
  checkSeconds(value);
  writeI64(w, value.secs);
  writeVarint(w, subsecond(value.nanos));
}

export function readSystemTime(r: Cursor): Seconds {
  const start = r.at;
  const secs = readU64(r);
  // Arithmetic on a bigint is slow, and only a varint of ten bytes can have the sign bit.
  return {
    secs: r.at - start < 10 ? secs : BigInt.asIntN(64, secs),
    nanos: subsecond(readU32(r), start),
  };
}

export function writeSystemTime(w: Cursor, value: Seconds): void {
  checkSeconds(value);
  const { secs } = value;
  const rounded = typeof secs === "bigint" ? Number(secs) : -1;
  if (rounded >= 0 && rounded < 2 ** 53) writeVarint(w, rounded);
  else writeU64(w, BigInt.asUintN(64, checkBig(secs, 64, true)));
  writeVarint(w, subsecond(value.nanos));
}

export function readOffsetTime(r: Cursor): OffsetTime {
  const start = r.at;
  const { secs, nanos } = readSystemTime(r);
  return { secs, nanos, offset: fromUtc(readI32(r), start) };
}

export function writeOffsetTime(w: Cursor, value: OffsetTime): void {
  writeSystemTime(w, value);
  writeI32(w, fromUtc(value.offset));
}

export function readDate(r: Cursor): number {
  return readI32(r);
}

export function writeDate(w: Cursor, days: number): void {
  if (typeof days !== "number" || (days | 0) !== days) throw misfit(days, "whole days since 1970");
  writeI32(w, days);
}

export function readTimeOfDay(r: Cursor, start = r.at): number {
  return sinceMidnight(readLen(r), start);
}

export function writeTimeOfDay(w: Cursor, value: number): void {
  writeVarint(w, sinceMidnight(value));
}

export function readDateTime(r: Cursor): DateTime {
  const start = r.at;
  return { days: readI32(r), nanos: readTimeOfDay(r, start) };
}

export function writeDateTime(w: Cursor, value: DateTime): void {
  if (value?.days === undefined) throw misfit(value, "an object with days and nanos");
  writeDate(w, value.days);
  writeTimeOfDay(w, value.nanos);
}

function checkDecimal(scale: number, size: bigint, start?: number): void {
  if (scale > 28 || size >> 96n) throw invalid("a decimal has over 28 places or 96 bits", start);
}

export function readDecimal(r: Cursor): string {
  const start = r.at;
  const scale = readU8(r);
  const mantissa = readI128(r);
  const size = mantissa < 0n ? -mantissa : mantissa;
  checkDecimal(scale, size, start);
  const digits = String(size).padStart(scale + 1, "0");
  const text = scale ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits;
  return mantissa < 0n ? `-${text}` : text;
}

export function writeDecimal(w: Cursor, value: string): void {
  const parts = typeof value === "string" && /^(-?)(\d+)(?:\.(\d+))?$/.exec(value);
  if (!parts) throw misfit(value, "a decimal in a string, such as 1.50");
  const [, sign, whole, fraction = ""] = parts;
  const size = BigInt(whole + fraction);
  checkDecimal(fraction.length, size);
  writeByte(w, fraction.length);
  writeI128(w, sign ? -size : size);
}

/** Where the two digits of each byte stand in a UUID. */
const UUID_PLACES = [0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 32, 34];

const uuidCodes = /* @__PURE__ */ Array.from({ length: 36 }, () => 0x2d);

export function readUuid(r: Cursor): string {
  const start = r.at;
  const len = readLen(r);
  if (len !== 16) throw invalid(`a UUID of ${len} bytes, not 16`, start);
  const at = take(r, 16);
  for (let i = 0; i < 16; i++) {
    const byte = r.bytes[at + i]!;
    const place = UUID_PLACES[i]!;
    uuidCodes[place] = hexDigit(byte >> 4);
    uuidCodes[place + 1] = hexDigit(byte & 15);
  }
  return String.fromCharCode.apply(null, uuidCodes);
}

/** The code of a digit, with no branch for the CPU to mispredict. */
function hexDigit(nibble: number): number {
  return nibble + 0x30 + (((9 - nibble) >> 4) & 0x27);
}

/** The value of each ASCII character as a digit, or -1. */
const HEX_VALUES = /* @__PURE__ */ Int8Array.from({ length: 128 }, (_, code) =>
  "0123456789abcdef".indexOf(String.fromCharCode(code).toLowerCase()),
);

export function writeUuid(w: Cursor, value: string): void {
  let all = typeof value === "string" && value.length === 36 ? 0 : -1;
  writeByte(w, 16);
  const bytes = reserve(w, 16);
  for (let i = 0; i < 16 && all >= 0; i++) {
    const place = UUID_PLACES[i]!;
    const high = HEX_VALUES[value.charCodeAt(place)] ?? -1;
    const low = HEX_VALUES[value.charCodeAt(place + 1)] ?? -1;
    all |= high | low;
    bytes[w.at + i] = (high << 4) | low;
  }
  for (let dash = 8; dash < 24 && all >= 0; dash += 5) if (value[dash] !== "-") all = -1;
  if (all < 0) throw misfit(value, "a UUID with its dashes");
  w.at += 16;
}
