// Runs of numbers, packed as packline-wire's `columns/pack.rs` packs them, to the byte.
// Numbers are `width` little-endian bytes each, so that one routine serves every width.

import { type Cursor, partOf, reserve, writeRaw } from "./cursor.ts";
import { wordAt, writeByte, writeWide } from "./integers.ts";

export type Packing = "raw" | "float" | "byte" | "unsigned" | "signed";

/** The least of some numbers, and the bits that the others need above it. */
interface Span {
  min: Uint8Array;
  bits: number;
}

/** Compares the numbers at the offsets `a` and `b`. */
function compareAt(
  values: Uint8Array,
  a: number,
  b: number,
  width: number,
  signed: boolean,
): number {
  for (let place = width - 1, bias = signed ? 128 : 0; place >= 0; place--, bias = 0) {
    const difference = (values[a + place]! ^ bias) - (values[b + place]! ^ bias);
    if (difference !== 0) return difference;
  }
  return 0;
}

/** Each of `values` less its counterpart in `others`, which is one number or as many. */
function subtract(values: Uint8Array, others: Uint8Array, width: number): Uint8Array {
  const result = new Uint8Array(values.length);
  for (let at = 0; at < values.length; at += width) {
    const from = others.length === width ? 0 : at;
    for (let place = 0, rest = 0; place < width; place++, rest >>= 8) {
      rest += values[at + place]! - others[from + place]!;
      result[at + place] = rest;
    }
  }
  return result;
}

function spanOf(values: Uint8Array, width: number, signed: boolean): Span {
  let least = 0;
  let most = 0;
  for (let at = width; at < values.length; at += width) {
    if (compareAt(values, at, least, width, signed) < 0) least = at;
    else if (compareAt(values, at, most, width, signed) > 0) most = at;
  }
  const min = new Uint8Array(width);
  let bits = 0;
  for (let place = 0, rest = 0; place < width; place++, rest >>= 8) {
    min[place] = values[least + place]!;
    rest += values[most + place]! - min[place]!;
    if (rest & 255) bits = 8 * place + 32 - Math.clz32(rest & 255);
  }
  return { min, bits };
}

/** The least byte at `place` of some numbers, and the bits that the others need above it. */
function planeOf(values: Uint8Array, place: number, width: number): [number, number] {
  let least = 255;
  let most = 0;
  for (let at = place; at < values.length; at += width) {
    least = Math.min(least, values[at]!);
    most = Math.max(most, values[at]!);
    // Wider entries stay whole bytes, which a compressor does more with.
    if (most - least > 31) return [0, 8];
  }
  return [least, 32 - Math.clz32(most - least)];
}

const baseDigits = /* @__PURE__ */ new Uint8Array(8);

function writePlanes(w: Cursor, values: Uint8Array, { min, bits: reach }: Span): void {
  const width = min.length;
  const isSubtracted = reach > 0 && min.some((byte) => byte > 0);
  const above = isSubtracted ? subtract(values, min, width) : values;
  const planes: [number, number][] = [];
  while (8 * planes.length < reach) planes.push(planeOf(above, planes.length, width));
  for (let place = 0, sum = 0; place < 8; place++, sum >>= 8) {
    sum = place < width ? sum + min[place]! + (planes[place]?.[0] ?? 0) : 0;
    baseDigits[place] = sum;
  }
  writeByte(w, planes.length);
  writeWide(w, wordAt(baseDigits, 0), wordAt(baseDigits, 4));
  for (const [, bits] of planes) writeByte(w, bits);
  planes.forEach(([least, bits], place) => {
    const bytes = reserve(w, above.length / width);
    let [to, pending, filled] = [w.at, 0, 0];
    for (let at = place; at < above.length && bits > 0; at += width) {
      pending |= (above[at]! - least) << filled;
      for (filled += bits; filled >= 8; filled -= 8, pending >>= 8) bytes[to++] = pending;
    }
    if (filled > 0) bytes[to++] = pending;
    w.at = to;
  });
}

/** Counts, totals, codes or tags, which have a width of 4. */
export function writeRun(w: Cursor, values: Uint8Array): void {
  writePlanes(w, values, spanOf(values, 4, false));
}

/** The first 64 numbers, which decide whether the others are looked at. */
function sampleOf(values: Uint8Array, width: number): Uint8Array {
  return partOf(values, 64 * width);
}

function stepsOf(values: Uint8Array, width: number): Uint8Array {
  const steps = new Uint8Array(values.length);
  steps.set(subtract(values.subarray(width), values.subarray(0, -width), width), width);
  // A restart has no step, and a copy of its neighbour's does not widen the span.
  steps.copyWithin(0, width, 2 * width);
  for (let at = 256 * width; at < steps.length; at += 256 * width)
    steps.copyWithin(at, at - width, at);
  return steps;
}

/** Writes restarts and steps, if the steps need clearly fewer than `bits` bits. */
function writeDeltas(
  w: Cursor,
  values: Uint8Array,
  width: number,
  bits: number,
  signed: boolean,
): boolean {
  if (width === 1 || values.length < 16 * width) return false;
  const sample = sampleOf(values, width);
  let isRising = true;
  for (let at = width; at < sample.length; at += width) {
    isRising &&= compareAt(sample, at - width, at, width, false) <= 0;
  }
  if (!isRising && spanOf(sample, width, signed).bits + 2 > bits) return false;
  if (spanOf(stepsOf(sample, width), width, true).bits + 3 > bits) return false;
  const steps = stepsOf(values, width);
  const span = spanOf(steps, width, true);
  if (span.bits + 3 > bits) return false;
  const restarts = new Uint8Array(width * Math.ceil(values.length / width / 256));
  for (let at = 0; at < restarts.length; at++)
    restarts[at] = values[256 * (at - (at % width)) + (at % width)]!;
  writeByte(w, 0x20);
  writePlanes(w, restarts, spanOf(restarts, width, signed));
  writePlanes(w, steps, span);
  return true;
}

/** The body of a column of numbers. */
export function writeNumbers(w: Cursor, values: Uint8Array, width: number, packing: Packing): void {
  if (packing === "float") {
    writePlanes(w, values, { min: new Uint8Array(width), bits: 8 * width });
    return;
  }
  if (packing !== "raw") {
    const signed = packing === "signed";
    const isNoise = (span: Span) => span.bits > 8 * width - 3;
    const isHopeless = isNoise(spanOf(sampleOf(values, width), width, signed));
    const span = isHopeless ? undefined : spanOf(values, width, signed);
    if (writeDeltas(w, values, width, span?.bits ?? 8 * width, signed)) return;
    if (span && !isNoise(span)) {
      writePlanes(w, values, span);
      return;
    }
  }
  writeByte(w, 0x10);
  writeRaw(w, values);
}
