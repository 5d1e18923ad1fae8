// Runs of numbers, packed as packline-wire's `columns/pack.rs` packs them, to the byte.
// Numbers are `width` little-endian bytes each, so that one routine serves every width.

import { type Cursor, reserve, writeRaw } from "./cursor.ts";
import { writeByte, writeU64 } from "./integers.ts";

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
  const min = values.subarray(least, least + width);
  const reach = subtract(values.subarray(most, most + width), min, width);
  const bits = reach.reduce(
    (low, byte, place) => (byte ? 8 * place + 32 - Math.clz32(byte) : low),
    0,
  );
  return { min, bits };
}

function writePlanes(w: Cursor, values: Uint8Array, { min, bits: reach }: Span): void {
  const width = min.length;
  const above = subtract(values, min, width);
  let base = min.reduceRight((high, byte) => (high << 8n) | BigInt(byte), 0n);
  const planes = Array.from({ length: Math.ceil(reach / 8) }, (_, place) => {
    let least = 255;
    let most = 0;
    for (let at = place; at < above.length; at += width) {
      least = Math.min(least, above[at]!);
      most = Math.max(most, above[at]!);
    }
    const bits = 32 - Math.clz32(most - least);
    // Wider entries stay whole bytes, which a compressor does more with.
    if (bits > 5) return { place, least: 0, bits: 8 };
    base += BigInt(least) << BigInt(8 * place);
    return { place, least, bits };
  });
  writeByte(w, planes.length);
  writeU64(w, BigInt.asUintN(8 * width, base));
  for (const { bits } of planes) writeByte(w, bits);
  for (const { place, least, bits } of planes) {
    const bytes = reserve(w, above.length / width);
    let pending = 0;
    let filled = 0;
    for (let at = place; at < above.length && bits > 0; at += width) {
      pending |= (above[at]! - least) << filled;
      for (filled += bits; filled >= 8; filled -= 8, pending >>= 8) bytes[w.at++] = pending;
    }
    if (filled > 0) bytes[w.at++] = pending;
  }
}

/** Counts, totals, codes or tags, which have a width of 4. */
export function writeRun(w: Cursor, values: Uint8Array): void {
  writePlanes(w, values, spanOf(values, 4, false));
}

/** The first 64 numbers, which decide whether the others are looked at. */
function sampleOf(values: Uint8Array, width: number): Uint8Array {
  return values.subarray(0, 64 * width);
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
  const restarts = values.filter((_, at) => at % (256 * width) < width);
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
