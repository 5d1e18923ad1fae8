// The columns of a batch, as functions that rebuild row bytes. `spec/columns.md` defines them.
// All rows are read, in order, so each column only ever gives its next value.

import { type Cursor, moveBytes, take, unlimited, writeRange } from "./cursor.ts";
import { invalid } from "./error.ts";
import {
  narrowed,
  readLen,
  readU8,
  readU32,
  wide,
  writeVarint,
  writeWide,
  writeWord,
} from "./integers.ts";
import { hold, type Layout, malformed, numberAt, parseBody, parseRun } from "./numbers.ts";
import { beginCounted, endCounted } from "./scalars.ts";

/** Appends the next value of a column to a row. */
export interface NextValue {
  (row: Cursor): void;
  /** The values that are left, if they are bytes that lie side by side. */
  raw?: Cursor;
}

/** The columns whose values have bytes. */
export type Group = NextValue[];

function wrongTotal(): unknown {
  return invalid("a column's counts do not add up to its totals");
}

/** A run of width 4. */
function parseWords(r: Cursor, count: number, layout: Layout): (index: number) => number {
  const run = parseRun(r, count, 4, layout);
  return (index) => numberAt(run, index) >>> 0;
}

/** Sums something for each of `count` values, and checks that against the total of each block. */
interface Tally {
  total: number;
  add(amount: number): void;
  /** Call it after the last value of each block, at least. */
  check(index: number): void;
}

function parseTally(r: Cursor, count: number, layout: Layout): Tally {
  const totals = parseWords(r, Math.ceil(count / 256), layout);
  const total = totals((count - 1) >>> 8);
  let sum = 0;
  return {
    total,
    add(amount) {
      sum += amount;
      if (sum > total) throw wrongTotal();
    },
    check(index) {
      if (endsBlock(index, count) && sum !== totals(index >>> 8)) throw wrongTotal();
    },
  };
}

function endsBlock(index: number, count: number): boolean {
  return (index & 255) === 255 || index === count - 1;
}

/** A function that gives the next count, and their total. */
function parseCounts(r: Cursor, count: number, layout: Layout): [() => number, number] {
  const counts = parseWords(r, count, layout);
  const tally = parseTally(r, count, layout);
  let index = 0;
  const next = () => {
    const amount = counts(index);
    tally.add(amount);
    tally.check(index++);
    return amount;
  };
  return [next, tally.total];
}

function parseNumbers(r: Cursor, kind: number, count: number, layout: Layout): NextValue {
  const width = 1 << (kind & 3);
  const start = r.at;
  const next = parseBody(r, count, width, layout, 0);
  if (kind === 0x10 && r.bytes[start] === 0x10) {
    const raw = unlimited(r.bytes);
    raw.at = start + 1;
    return Object.assign((row: Cursor) => moveBytes(raw, 1, row), { raw });
  }
  const signed = kind >= 0x30;
  return (row) => {
    const low = width < 4 ? narrowed(next(), 8 * width, signed) : next();
    const high = width === 8 ? wide.high : signed ? low >> 31 : 0;
    if (kind < 0x20) {
      writeWord(row, low, Math.min(width, 4));
      if (width === 8) writeWord(row, high);
    } else if (!signed) writeWide(row, low, high);
    else writeWide(row, (low << 1) ^ (high >> 31), ((high << 1) | (low >>> 31)) ^ (high >> 31));
  };
}

function parseDictionary(r: Cursor, count: number, layout: Layout): NextValue {
  const { bytes } = r;
  const words = readU32(r);
  if (words === 0) throw malformed(r);
  let expandedLen = readLen(r);
  layout.weight += expandedLen;
  const codes = parseWords(r, count, layout);
  const [nextLen, total] = parseCounts(r, words, layout);
  const start = take(r, total);
  let ends: Uint32Array | undefined;
  let index = 0;
  return (row) => {
    // Not before the weight has been checked.
    if (!ends) {
      hold(layout, 4 * words, start);
      ends = new Uint32Array(words + 1);
      for (let word = 0; word < words; word++) ends[word + 1] = ends[word]! + nextLen();
    }
    const code = codes(index++);
    if (code >= words) throw invalid(`code ${code} is not in a dictionary of ${words}`);
    const len = ends[code + 1]! - ends[code]!;
    expandedLen -= len;
    if (expandedLen < 0) throw invalid("a dictionary's strings are longer than it declares");
    writeVarint(row, len);
    writeRange(row, bytes, start + ends[code]!, start + ends[code + 1]!);
  };
}

function parseEnum(
  r: Cursor,
  isOpen: boolean,
  count: number,
  layout: Layout,
  depth: number,
): NextValue {
  const tags = parseWords(r, count, layout);
  const variants = new Map<number, { tally: Tally; fields: Group }>();
  for (let last = -1; r.at < r.end; ) {
    const tag = readU32(r);
    if (tag <= last) throw malformed(r);
    last = tag;
    const tally = parseTally(r, count, layout);
    variants.set(tag, { tally, fields: sized(r, () => parseGroup(r, tally.total, layout, depth)) });
  }
  let index = 0;
  return (row) => {
    const tag = tags(index);
    const variant = variants.get(tag);
    variant?.tally.add(1);
    if (endsBlock(index, count)) for (const { tally } of variants.values()) tally.check(index);
    index++;
    writeVarint(row, tag);
    const start = isOpen ? beginCounted(row) : 0;
    if (variant) appendValues(row, variant.fields, 1);
    if (isOpen) endCounted(row, start);
  };
}

/** Reads a length, and has `parse` take all of that many bytes. */
function sized<T>(r: Cursor, parse: () => T): T {
  const { end } = r;
  const start = take(r, readLen(r));
  r.end = r.at;
  r.at = start;
  const parsed = parse();
  if (r.at < r.end) throw malformed(r);
  r.end = end;
  return parsed;
}

/** Adds the column of this `kind` to `group`. */
function parseColumn(
  r: Cursor,
  kind: number,
  count: number,
  group: Group,
  layout: Layout,
  depth: number,
): void {
  if (count === 0) throw malformed(r);
  hold(layout, 768, r.at);
  let column: NextValue;
  if (kind === 1) {
    const [nextLen, total] = parseCounts(r, count, layout);
    const { bytes } = r;
    let at = take(r, total);
    column = (row) => {
      const start = at;
      at += nextLen();
      writeRange(row, bytes, start, at);
    };
  } else if (kind === 2) {
    const [nextCount, total] = parseCounts(r, count, layout);
    const elements = parseElements(r, total, layout, depth);
    column = (row) => {
      const len = nextCount();
      writeVarint(row, len);
      appendValues(row, elements, len);
    };
  } else if (kind === 3) {
    column = parseDictionary(r, count, layout);
  } else if (kind === 4) {
    const len = readU32(r);
    if (count * len >= 2 ** 32) throw malformed(r);
    layout.weight += count;
    const elements = parseElements(r, count * len, layout, depth);
    if (elements.length === 0) return;
    column = (row) => appendValues(row, elements, len);
  } else if (kind === 5) {
    const version = readU32(r);
    layout.weight += count;
    const fields = parseGroup(r, count, layout, depth);
    column = (row) => {
      writeVarint(row, version);
      const start = beginCounted(row);
      appendValues(row, fields, 1);
      endCounted(row, start);
    };
  } else if (kind === 6 || kind === 7) {
    column = parseEnum(r, kind === 7, count, layout, depth);
  } else if (kind >= 0x10 && kind < 0x40 && (kind & 15) < 4) {
    column = parseNumbers(r, kind, count, layout);
  } else {
    throw invalid(`unknown encoding ${kind} of a column`, r.at);
  }
  group.push(column);
}

function parseGroup(r: Cursor, count: number, layout: Layout, depth: number): Group {
  if (depth >= 128) throw invalid("columns lie more than 128 deep", r.at);
  const group: Group = [];
  while (r.at < r.end) {
    const kind = readU8(r);
    if (kind === 0) take(r, readLen(r));
    else sized(r, () => parseColumn(r, kind, count, group, layout, depth + 1));
  }
  return group;
}

/** The group of a batch, a sequence or an array, which fills the rest of `r`. */
export function parseElements(r: Cursor, count: number, layout: Layout, depth: number): Group {
  const group = parseGroup(r, count, layout, depth);
  if (group.length === 0) layout.emptyElements += count;
  return group;
}

export function appendValues(row: Cursor, group: Group, count: number): void {
  if (group.length === 0) return;
  const raw = group.length === 1 && group[0]!.raw;
  if (raw) moveBytes(raw, count, row);
  else for (let i = 0; i < count; i++) for (const column of group) column(row);
}
