// Times, decimals and UUIDs. `Date` has neither their range nor their precision.

import { type Cursor, take } from "./cursor.ts";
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
  const { secs, nanos } = readDuration(r);
  return { secs: BigInt.asIntN(64, secs), nanos };
}

export function writeSystemTime(w: Cursor, value: Seconds): void {
  checkSeconds(value);
  writeDuration(w, {
    secs: BigInt.asUintN(64, checkBig(value.secs, 64, true)),
    nanos: value.nanos,
  });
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

export function readUuid(r: Cursor): string {
  const start = r.at;
  const len = readLen(r);
  if (len !== 16) throw invalid(`a UUID of ${len} bytes, not 16`, start);
  let digits = "";
  for (let at = take(r, 16); at < r.at; at++) digits += r.bytes[at]!.toString(16).padStart(2, "0");
  return digits.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

export function writeUuid(w: Cursor, value: string): void {
  if (typeof value !== "string" || !/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value)) {
    throw misfit(value, "a UUID with its dashes");
  }
  writeByte(w, 16);
  for (const pair of value.match(/\w\w/g)!) writeByte(w, Number.parseInt(pair, 16));
}
