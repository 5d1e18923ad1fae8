// Columns that are being built. Each cuts its values from the bytes of the rows, and then writes
// what packline-columns' `write.rs` does.

import {
  bytesSoFar,
  type Cursor,
  moveBytes,
  type Read,
  reserve,
  take,
  unlimited,
  writeRange,
  writeRaw,
} from "./cursor.ts";
import { Fault } from "./error.ts";
import {
  readLen,
  readU32,
  readWide,
  wide,
  wordAt,
  writeByte,
  writeVarint,
  writeWord,
} from "./integers.ts";
import { type Packing, writeNumbers, writeRun } from "./packing.ts";

export interface Column {
  /** Takes one value from the front of `rows`. */
  gather(rows: Cursor): void;
  /** Writes the column, which has a value at least. */
  write(w: Cursor): void;
  /** The values, if they are `u8`. */
  bytes?: Cursor | undefined;
}

/** Writes the length of what `write` appends, and then that. A long part is never moved. */
export function withLength(w: Cursor, write: () => void): void {
  const start = w.at;
  reserve(w, 5);
  w.at += 5;
  write();
  const len = w.at - start - 5;
  w.at = start;
  if (len > 16384) {
    for (let shift = 0; shift < 28; shift += 7) writeByte(w, (len >>> shift) | 128);
    writeByte(w, len / 2 ** 28);
  } else {
    writeVarint(w, len);
    w.bytes.copyWithin(w.at, start + 5, start + 5 + len);
  }
  w.at += len;
}

function writeColumn(w: Cursor, kind: number, write: () => void): void {
  writeByte(w, kind);
  withLength(w, write);
}

export function gatherGroup(rows: Cursor, group: Column[], count = 1): void {
  if (group.length === 0) return;
  const bytes = group.length === 1 && group[0]!.bytes;
  if (bytes) moveBytes(rows, count, bytes);
  else for (let i = 0; i < count; i++) for (const column of group) column.gather(rows);
}

export function writeGroup(w: Cursor, group: Column[], count: number): void {
  if (count > 0) for (const column of group) column.write(w);
}

/** They stay raw, so that Rust can borrow them. */
function writeRawBytes(w: Cursor, bytes: Cursor): void {
  if (bytes.at > 0) writeColumn(w, 0x10, () => writeNumbers(w, bytesSoFar(bytes), 1, "raw"));
}

function writeElements(w: Cursor, group: Column[], count: number): void {
  const bytes = group.length === 1 && group[0]!.bytes;
  if (bytes) writeRawBytes(w, bytes);
  else writeGroup(w, group, count);
}

export function checkColumnLen(len: number): number {
  if (len < 0xffffffff) return len;
  throw new Fault("Unsupported", "a column would have 2^32 values or bytes; use several batches");
}

/** The running sums of `term` after each block of 32-bit `values`, and the last of them. */
function totalsOf(values: Cursor, term: (value: number) => number): [Uint8Array, number] {
  const totals = unlimited();
  let total = 0;
  for (let at = 4; at <= values.at; at += 4) {
    total += term(wordAt(values.bytes, at - 4) >>> 0);
    if (at % 1024 === 0 || at === values.at) writeWord(totals, total);
  }
  return [bytesSoFar(totals), checkColumnLen(total)];
}

/** Gives their total. */
function writeCounts(w: Cursor, counts: Cursor): number {
  const [totals, total] = totalsOf(counts, (count) => count);
  writeRun(w, bytesSoFar(counts));
  writeRun(w, totals);
  return total;
}

/** `kind` is the column's first byte. */
export function numberColumn(kind: number, packing: Packing): Column {
  const width = 1 << (kind & 3);
  const signed = kind >= 0x30;
  const values = unlimited();
  return {
    gather(rows) {
      if (kind < 0x20) moveBytes(rows, width, values);
      else {
        const low = readWide(rows);
        const { high } = wide;
        const sign = -(low & 1);
        writeWord(values, signed ? ((low >>> 1) | (high << 31)) ^ sign : low, Math.min(width, 4));
        if (width === 8) writeWord(values, signed ? (high >>> 1) ^ sign : high);
      }
    },
    write: (w) => writeColumn(w, kind, () => writeNumbers(w, bytesSoFar(values), width, packing)),
    bytes: packing === "byte" ? values : undefined,
  };
}

/** Values that stay as they are. `read` finds the end of each. */
export function rowsColumn(read: Read<unknown>): Column {
  const lengths = unlimited();
  const bytes = unlimited();
  return {
    gather(rows) {
      const start = rows.at;
      read(rows);
      writeWord(lengths, rows.at - start);
      writeRange(bytes, rows.bytes, start, rows.at);
    },
    write: (w) =>
      writeColumn(w, 1, () => {
        writeCounts(w, lengths);
        writeRaw(w, bytesSoFar(bytes));
      }),
  };
}

/** It is random, so that no strings can be chosen to collide. No byte that is written depends on it. */
const HASH_SEED = (Math.random() * 2 ** 32) | 0;

/** It has 30 bits, which every engine keeps unboxed. */
function hashOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = HASH_SEED;
  for (let at = start; at < end; at++) {
    hash = Math.imul(hash ^ bytes[at]!, 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash >>> 2;
}

/** Writes the strings as a dictionary, if they repeat enough for that to be smaller. */
function writeDictionary(w: Cursor, lengths: Cursor, text: Cursor): boolean {
  const count = lengths.at / 4;
  const mostWords = Math.min(Math.floor(count / 2), 0xffff);
  // The code of each word, under its hash or the next free number.
  const known = new Map<number, number>();
  const starts = [0];
  const [codes, wordLengths, words] = [unlimited(), unlimited(), unlimited()];
  for (let index = 0, at = 0; index < count; index++) {
    const len = wordAt(lengths.bytes, 4 * index) >>> 0;
    let key = hashOf(text.bytes, at, at + len);
    let code = known.get(key);
    for (; code !== undefined; code = known.get(++key)) {
      const start = starts[code]!;
      let same = 0;
      while (same < len && words.bytes[start + same] === text.bytes[at + same]) same++;
      if (same === len && starts[code + 1] === start + len) break;
    }
    if (code === undefined) {
      // Among 1024 draws from n words, about 1024^2 / 2n are repeats.
      const isHopeless = known.size === 1024 && (index - 1024) * 4 * mostWords < 1024 * 1024;
      if (known.size === mostWords || isHopeless) return false;
      code = known.size;
      known.set(key, code);
      writeWord(wordLengths, len);
      writeRange(words, text.bytes, at, at + len);
      starts.push(words.at);
    }
    writeWord(codes, code);
    at += len;
  }
  if (words.at + known.size + 8 + (known.size > 256 ? count : 0) >= text.at) return false;
  writeColumn(w, 3, () => {
    writeVarint(w, known.size);
    writeVarint(w, text.at);
    writeRun(w, bytesSoFar(codes));
    writeCounts(w, wordLengths);
    writeRaw(w, bytesSoFar(words));
  });
  return true;
}

export function textColumn(): Column {
  const lengths = unlimited();
  const text = unlimited();
  return {
    gather(rows) {
      const len = readLen(rows);
      writeWord(lengths, len);
      moveBytes(rows, len, text);
    },
    write(w) {
      if (writeDictionary(w, lengths, text)) return;
      writeColumn(w, 2, () => {
        writeCounts(w, lengths);
        writeRawBytes(w, text);
      });
    },
  };
}

export function sequenceColumn(elements: Column[]): Column {
  const counts = unlimited();
  return {
    gather(rows) {
      const count = readLen(rows);
      writeWord(counts, checkColumnLen(count));
      gatherGroup(rows, elements, count);
    },
    write: (w) => writeColumn(w, 2, () => writeElements(w, elements, writeCounts(w, counts))),
  };
}

export function arrayColumn(len: number, elements: Column[]): Column {
  let total = 0;
  return {
    gather(rows) {
      total += len;
      gatherGroup(rows, elements, len);
    },
    write: (w) =>
      writeColumn(w, 4, () => {
        writeVarint(w, len);
        writeElements(w, elements, checkColumnLen(total));
      }),
  };
}

export function versionedColumn(version: number, fields: Column[]): Column {
  return {
    gather(rows) {
      readU32(rows);
      readLen(rows);
      gatherGroup(rows, fields);
    },
    write: (w) =>
      writeColumn(w, 5, () => {
        writeVarint(w, version);
        writeGroup(w, fields, 1);
      }),
  };
}

/** `variants` are those that have columns, in the order of their tags. */
export function enumColumn(isOpen: boolean, variants: [number, Column[]][]): Column {
  const tags = unlimited();
  const byTag = new Map(variants);
  return {
    gather(rows) {
      const tag = readU32(rows);
      writeWord(tags, tag);
      if (isOpen) readLen(rows);
      gatherGroup(rows, byTag.get(tag) ?? []);
    },
    write: (w) => writeColumn(w, isOpen ? 7 : 6, () => writeVariants(w, tags, byTag)),
  };
}

function writeVariants(w: Cursor, tags: Cursor, byTag: Map<number, Column[]>): void {
  writeRun(w, bytesSoFar(tags));
  for (const [tag, fields] of [...byTag].sort((one, other) => one[0] - other[0])) {
    const [totals, count] = totalsOf(tags, (found) => Number(found === tag));
    if (count === 0 || fields.length === 0) continue;
    writeVarint(w, tag);
    writeRun(w, totals);
    withLength(w, () => writeGroup(w, fields, count));
  }
}

/** An open enum that keeps other tags than those of `variants`: their `known` fields, and the rest as rows. */
export function keepingColumn(
  variants: [number, Column[]][],
  known = (_tag: number): Column[] => [],
): Column & { only(): [number, Column[]] | undefined } {
  const tags = unlimited();
  const byTag = new Map(variants);
  const seen = new Map<number, Column[]>();
  let end = 0;
  return {
    gather(rows) {
      const tag = readU32(rows);
      writeWord(tags, tag);
      end = readLen(rows) + rows.at;
      const fields = seen.get(tag) ??
        byTag.get(tag) ?? [...known(tag), rowsColumn((rest) => take(rest, end - rest.at))];
      seen.set(tag, fields);
      gatherGroup(rows, fields);
    },
    write: (w) => writeColumn(w, 7, () => writeVariants(w, tags, seen)),
    only: () => (seen.size === 1 ? [...seen][0] : undefined),
  };
}

/** A struct that keeps the fields of later versions. Several versions are the tags of an open enum. */
export function versionsColumn(version: number, fields: (version: number) => Column[]): Column {
  const all = keepingColumn([[version, fields(version)]], fields);
  return {
    gather: all.gather,
    write(w) {
      const only = all.only();
      (only ? versionedColumn(...only) : all).write(w);
    },
  };
}
