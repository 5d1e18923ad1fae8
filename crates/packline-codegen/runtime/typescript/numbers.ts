// The numbers of a column: runs, deltas, and the transforms of `spec/transforms.md`.

import { type Cursor, take } from "./cursor.ts";
import { invalid, overLimit } from "./error.ts";
import { readU8, readU32, readWide, scratch, wide } from "./integers.ts";

/** What the headers of a batch add up to. */
export interface Layout {
  weight: number;
  emptyElements: number;
  /** What is left of `maxAlloc` for the columns themselves, which go when the rows are read. */
  memory: number;
}

export function hold(layout: Layout, memory: number, offset: number): void {
  layout.memory -= memory;
  if (layout.memory < 0) throw overLimit("maxAlloc", offset);
}

/** One byte of each number of a run. An entry has `bits` bits, and starts `step` bits after the last. */
interface Plane {
  place: number;
  start: number;
  bits: number;
  step: number;
}

/** `low` and `high` are the halves of the base. */
export interface Run {
  bytes: Uint8Array;
  low: number;
  high: number;
  planes: Plane[];
}

export function malformed(r: Cursor): unknown {
  return invalid("the parts of a column do not fit its length", r.at);
}

/** A wide number that must fit `width` bytes. */
function readBase(r: Cursor, width: number): number {
  const low = readWide(r);
  if (width < 8 && (wide.high !== 0 || (width < 4 && low >>> (8 * width) !== 0)))
    throw malformed(r);
  return low;
}

export function parseRun(r: Cursor, count: number, width: number, layout: Layout): Run {
  const head = readU8(r);
  const run: Run = { bytes: r.bytes, low: 0, high: 0, planes: [] };
  layout.weight += count;
  hold(layout, 768, r.at);
  if (head === 0x10) {
    const start = take(r, count * width);
    for (let place = 0; place < width; place++)
      run.planes.push({ place, start: start + place, bits: 8, step: 8 * width });
    return run;
  }
  run.low = readBase(r, width);
  run.high = wide.high;
  if (head > width) throw malformed(r);
  for (let place = 0; place < head; place++) {
    const bits = readU8(r);
    if (bits > 0) run.planes.push({ place, start: 0, bits, step: bits });
  }
  if (run.planes.some((plane) => plane.bits > 8)) throw malformed(r);
  for (const plane of run.planes) plane.start = take(r, Math.ceil((count * plane.bits) / 8));
  return run;
}

/** The sum of two wide numbers. */
function addWide(low: number, high: number, otherLow: number, otherHigh: number): number {
  const sum = (low + otherLow) | 0;
  wide.high = (high + otherHigh + +(sum >>> 0 < low >>> 0)) | 0;
  return sum;
}

/** A wide number, whose bits beyond the run's width may be anything. */
export function numberAt({ bytes, low, high, planes }: Run, index: number): number {
  let lowEntries = 0;
  let highEntries = 0;
  for (let i = 0; i < planes.length; i++) {
    const { place, start, bits, step } = planes[i]!;
    const bit = (index & 7) * step;
    const at = start + (index >>> 3) * step + (bit >> 3);
    const pair = (bit & 7) + bits > 8 ? bytes[at]! | (bytes[at + 1]! << 8) : bytes[at]!;
    // A shift counts modulo 32.
    const entry = ((pair >> (bit & 7)) & ((1 << bits) - 1)) << (8 * place);
    if (place < 4) lowEntries |= entry;
    else highEntries |= entry;
  }
  return addWide(low, high, lowEntries, highEntries);
}

/** Gives the next number of a column, as `numberAt` does. */
type NextNumber = () => number;

/** One run, or deltas. */
function parsePlain(r: Cursor, count: number, width: number, layout: Layout): NextNumber {
  const hasDeltas = r.at < r.end && r.bytes[r.at] === 0x20;
  if (hasDeltas) r.at++;
  const restarts = hasDeltas ? parseRun(r, Math.ceil(count / 256), width, layout) : undefined;
  const run = parseRun(r, count, width, layout);
  let [index, low, high] = [0, 0, 0];
  return () => {
    if (!restarts) return numberAt(run, index++);
    if ((index & 255) === 0) low = numberAt(restarts, index >>> 8);
    else low = addWide(numberAt(run, index), wide.high, low, high);
    high = wide.high;
    index++;
    return low;
  };
}

/** The signed value of the wide number that was just given. */
function bigOf(low: number): bigint {
  scratch.setInt32(0, wide.high);
  scratch.setInt32(4, low);
  return scratch.getBigInt64(0);
}

/** The wide number in `scratch`. */
function wideInScratch(): number {
  wide.high = scratch.getInt32(0);
  return scratch.getInt32(4);
}

/** The body of a number column, which lies inside `around` transforms. */
export function parseBody(
  r: Cursor,
  count: number,
  width: number,
  layout: Layout,
  around: number,
): NextNumber {
  if (r.at >= r.end || r.bytes[r.at]! < 0x30) return parsePlain(r, count, width, layout);
  if (around > 2) throw malformed(r);
  const start = r.at;
  const weight = layout.weight + count;
  const inner = (numbers: number) => parseBody(r, numbers, width, layout, around + 1);
  const first = readU8(r);
  hold(layout, 1024, start);
  let next: NextNumber;
  if (first === 0x30) {
    const entries = readU32(r);
    const len = readU32(r);
    if (entries < 1 || entries > 65536 || count % len !== 0 || entries * len >= 2 ** 32)
      throw malformed(r);
    const nextEntry = inner(entries * len);
    const nextCode = parsePlain(r, count / len, 2, layout);
    const tableLen = entries * len * width;
    if (tableLen > 16 * (r.at - start)) throw malformed(r);
    hold(layout, tableLen, start);
    const table = new (width > 2 ? Int32Array : width > 1 ? Int16Array : Int8Array)(
      tableLen / Math.min(width, 4),
    );
    for (let at = 0; at < table.length; ) {
      table[at++] = nextEntry();
      if (width === 8) table[at++] = wide.high;
    }
    const entryLen = table.length / entries;
    let at = 0;
    next = () => {
      if (at % entryLen === 0) at = Math.min(nextCode() & 0xffff, entries - 1) * entryLen;
      const low = table[at++]!;
      if (width === 8) wide.high = table[at++]!;
      return low;
    };
  } else if (first === 0x40) {
    const exponent = readU8(r);
    if (width < 4 || exponent > 22) throw malformed(r);
    // Parsing is exact, and `**` need not be.
    const power = Number(`1e${exponent}`);
    const nextInteger = inner(count);
    const nextCorrection = inner(count);
    next = () => {
      if (width === 4) scratch.setFloat32(4, nextInteger() / power);
      else scratch.setFloat64(0, Number(bigOf(nextInteger())) / power);
      return addWide(wideInScratch(), wide.high, nextCorrection(), wide.high);
    };
  } else if (first === 0x50) {
    const base = bigOf(readBase(r, width));
    const factor = bigOf(readBase(r, width));
    const nextQuotient = parsePlain(r, count, width, layout);
    next = () => {
      scratch.setBigInt64(0, base + factor * bigOf(nextQuotient()));
      return wideInScratch();
    };
  } else throw malformed(r);
  // The runs inside a transform weigh nothing.
  layout.weight = weight;
  return next;
}
