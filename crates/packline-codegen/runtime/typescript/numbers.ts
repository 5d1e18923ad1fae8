// The numbers of a column: runs, deltas, and the transforms of `spec/transforms.md`.

import { type Cursor, take } from "./cursor.ts";
import { invalid, overLimit } from "./error.ts";
import { readU8, readU32, readU64 } from "./integers.ts";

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

/** Puts number `index` of a run in `digits`, little-endian. */
type Run = (index: number, digits: Uint8Array) => void;

export function malformed(r: Cursor): unknown {
  return invalid("the parts of a column do not fit its length", r.at);
}

export function parseRun(r: Cursor, count: number, width: number, layout: Layout): Run {
  const { bytes } = r;
  const planes = readU8(r);
  layout.weight += count;
  hold(layout, 768, r.at);
  if (planes === 0x10) {
    const start = take(r, count * width);
    return (index, digits) => {
      for (let place = 0; place < width; place++)
        digits[place] = bytes[start + index * width + place]!;
    };
  }
  const base = readU64(r);
  if (planes > width || base >> BigInt(8 * width)) throw malformed(r);
  const bases = Array.from({ length: width }, (_, place) =>
    Number((base >> BigInt(8 * place)) & 255n),
  );
  const widths = bases.map((_, place) => (place < planes ? readU8(r) : 0));
  if (widths.some((bits) => bits > 8)) throw malformed(r);
  const starts = widths.map((bits) => take(r, Math.ceil((count * bits) / 8)));
  return (index, digits) => {
    for (let place = 0, sum = 0; place < width; place++, sum >>= 8) {
      const bits = widths[place]!;
      sum += bases[place]!;
      if (bits > 0) {
        const bit = (index & 7) * bits;
        const at = starts[place]! + (index >>> 3) * bits + (bit >> 3);
        const pair = (bit & 7) + bits > 8 ? bytes[at]! | (bytes[at + 1]! << 8) : bytes[at]!;
        sum += (pair >> (bit & 7)) & ((1 << bits) - 1);
      }
      digits[place] = sum;
    }
  };
}

/** Puts the next number in `digits`, little-endian. They must still hold the last one. */
type NextNumber = (digits: Uint8Array) => void;

function addDigits(digits: Uint8Array, more: Uint8Array, width: number): void {
  for (let place = 0, sum = 0; place < width; place++, sum >>= 8) {
    sum += digits[place]! + more[place]!;
    digits[place] = sum;
  }
}

/** One run, or deltas. */
function parsePlain(r: Cursor, count: number, width: number, layout: Layout): NextNumber {
  const hasDeltas = r.at < r.end && r.bytes[r.at] === 0x20;
  if (hasDeltas) r.at++;
  const restarts = hasDeltas ? parseRun(r, Math.ceil(count / 256), width, layout) : undefined;
  const run = parseRun(r, count, width, layout);
  const step = new Uint8Array(8);
  let index = 0;
  return (digits) => {
    if (!restarts) run(index, digits);
    else if ((index & 255) === 0) restarts(index >>> 8, digits);
    else {
      run(index, step);
      addDigits(digits, step, width);
    }
    index++;
  };
}

/** A function that gives each next number, in memory of its own. */
function viewing(next: NextNumber): () => DataView {
  const digits = new Uint8Array(8);
  const view = new DataView(digits.buffer);
  return () => {
    next(digits);
    return view;
  };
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
  const result = new Uint8Array(8);
  const resultView = new DataView(result.buffer);
  const first = readU8(r);
  hold(layout, 1024, start);
  let next: NextNumber;
  if (first === 0x30) {
    const entries = readU32(r);
    const len = readU32(r);
    if (entries < 1 || entries > 65536 || count % len !== 0 || entries * len >= 2 ** 32)
      throw malformed(r);
    const nextEntry = inner(entries * len);
    const nextCode = viewing(parsePlain(r, count / len, 2, layout));
    const tableLen = entries * len * width;
    if (tableLen > 16 * (r.at - start)) throw malformed(r);
    hold(layout, tableLen, start);
    const table = new Uint8Array(tableLen);
    for (let at = 0; at < tableLen; at += width) {
      nextEntry(result);
      table.set(result.subarray(0, width), at);
    }
    let at = 0;
    next = (digits) => {
      if (at % (len * width) === 0)
        at = Math.min(nextCode().getUint16(0, true), entries - 1) * len * width;
      for (let place = 0; place < width; place++) digits[place] = table[at++]!;
    };
  } else if (first === 0x40) {
    const exponent = readU8(r);
    if (width < 4 || exponent > 22) throw malformed(r);
    // Parsing is exact, and `**` need not be.
    const power = Number(`1e${exponent}`);
    const nextInteger = viewing(inner(count));
    const nextCorrection = inner(count);
    const correction = new Uint8Array(8);
    next = (digits) => {
      if (width === 4) resultView.setFloat32(0, nextInteger().getInt32(0, true) / power, true);
      else resultView.setFloat64(0, Number(nextInteger().getBigInt64(0, true)) / power, true);
      nextCorrection(correction);
      addDigits(result, correction, width);
      for (let place = 0; place < width; place++) digits[place] = result[place]!;
    };
  } else if (first === 0x50) {
    const base = readU64(r);
    const factor = readU64(r);
    if ((base | factor) >> BigInt(8 * width)) throw malformed(r);
    const nextQuotient = viewing(parsePlain(r, count, width, layout));
    next = (digits) => {
      resultView.setBigUint64(0, base + factor * nextQuotient().getBigUint64(0, true), true);
      for (let place = 0; place < width; place++) digits[place] = result[place]!;
    };
  } else throw malformed(r);
  // The runs inside a transform weigh nothing.
  layout.weight = weight;
  return next;
}
