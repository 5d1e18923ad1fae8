// Batches. A row of one means what its rebuilt bytes mean, so rows use the usual functions.

import { isList } from "./collections.ts";
import { type Column, checkColumnLen, gatherGroup, withLength, writeGroup } from "./columns.ts";
import {
  bytesSoFar,
  Cursor,
  charge,
  countEmpty,
  descend,
  type Read,
  redirect,
  take,
  unlimited,
  type Write,
  writeRaw,
} from "./cursor.ts";
import { Fault, invalid, misfit, overLimit, within } from "./error.ts";
import { readLen, writeByte, writeVarint } from "./integers.ts";
import { appendValues, type Group, parseElements } from "./layout.ts";
import type { Layout } from "./numbers.ts";

/** The number of rows and their columns, from what follows a batch's length. */
function parseBatch(r: Cursor, layout: Layout): [number, Group] {
  const start = r.at;
  const head = readLen(r);
  const rest = r.bytes.subarray(r.at, r.end);
  if (head === 0 && rest.length === 0) return [0, []];
  if (head === 2) return [1, [(row) => writeRaw(row, rest)]];
  if (head % 2 === 0 || head >= 2 ** 33) throw invalid("invalid head of a batch", start);
  const count = (head - 1) / 2;
  return [count, parseElements(r, count, layout, 0)];
}

/** More input cannot mend a batch whose bytes are all there. */
function inWholeBatch(error: unknown, reason: string): unknown {
  if (error instanceof Fault && (error.kind === "Truncated" || error.kind === "TrailingBytes")) {
    error.kind = "Invalid";
    error.reason = reason;
  }
  return error;
}

/**
 * Rebuilds some of the `left` rows at once, so that their strings are cut from one window.
 * Gives the end of each, and any error of the row after them.
 */
function rebuildRows(row: Cursor, columns: Group, left: number): [number[], unknown] {
  const ends: number[] = [];
  try {
    for (row.at = 0; row.at < 16384 && ends.length < Math.min(left, 256); ends.push(row.at))
      appendValues(row, columns, 1);
  } catch (error) {
    return [ends, error];
  }
  return [ends, undefined];
}

export function readBatch<T>(r: Cursor, memory: number, read: Read<T>): T[] {
  const start = r.at;
  const len = readLen(r);
  const body = unlimited(r.bytes);
  body.at = take(r, len, start);
  body.end = r.at;
  const layout = { weight: 0, emptyElements: 0, memory: r.memory };
  let count: number;
  let columns: Group;
  try {
    [count, columns] = parseBatch(body, layout);
  } catch (error) {
    throw inWholeBatch(error, "the parts of a column do not fit its length");
  }

  const hasAllowance = len <= r.allowance;
  const allowanceLeft = hasAllowance ? r.allowance - len : r.allowance;
  countEmpty(r, Math.max(0, layout.weight - (hasAllowance ? 256 * len : 0)));
  if (layout.emptyElements > r.empty) throw overLimit("maxEmptyElements", start);
  charge(r, count * memory, start);
  descend(r, start);
  r.allowance = hasAllowance ? len : 0;

  // A row's bytes are rarely more than its value's memory, or the batch that they come from.
  const room = new Uint8Array(Math.min(2 * len, 1 << 15));
  const row = new Cursor(room, 2 * (r.memory + 16 * len) + (1 << 18));
  const { bytes, at, end } = r;
  const rows: T[] = [];
  try {
    while (rows.length < count) {
      const [ends, failure] = rebuildRows(row, columns, count - rows.length);
      redirect(r, row.bytes, 0, 0);
      for (const rowEnd of ends) {
        const rowStart = r.at;
        r.end = rowEnd;
        const value = read(r);
        if (r.at < rowEnd) throw new Fault("TrailingBytes", "");
        if (rowEnd === rowStart) countEmpty(r, 1);
        rows.push(value);
      }
      if (failure) throw failure;
    }
  } catch (error) {
    // A rebuilt row has no place in the input.
    if (error instanceof Fault) error.offset = start;
    throw within(
      inWholeBatch(error, "the batch's columns do not match the type's fields"),
      rows.length,
    );
  } finally {
    redirect(r, bytes, at, end);
  }
  r.allowance = allowanceLeft;
  r.depth++;
  return rows;
}

/** `columns` are new, and fit the bytes that `write` gives a row. */
export function writeBatch<T>(w: Cursor, rows: T[], write: Write<T>, columns: Column[]): void {
  if (!isList(rows)) throw misfit(rows, "an array");
  const count = checkColumnLen(rows.length);
  const start = w.at;
  descend(w);
  for (let i = 0; i < count; i++) {
    try {
      write(w, rows[i]!);
      if (w.at === start) countEmpty(w, 1);
    } catch (error) {
      throw within(error, i);
    }
  }
  w.depth++;
  const rowBytes = w.bytes.slice(start, w.at);
  gatherGroup(unlimited(rowBytes), columns, count);

  w.at = start;
  withLength(w, () => {
    const head = w.at;
    writeVarint(w, count > 0 ? 2 * count + 1 : 0);
    writeGroup(w, columns, count);
    const len = w.at - head;
    if (count === 1 && len <= 16384 && rowBytes.length < len - 1) {
      w.at = head;
      writeByte(w, 2);
      writeRaw(w, rowBytes);
      return;
    }
    // The reader's own parser says what the reader will charge.
    const body = unlimited(bytesSoFar(w).subarray(head));
    const layout = { weight: 0, emptyElements: 0, memory: Infinity };
    parseBatch(body, layout);
    const missing = Math.ceil(layout.weight / 256) - len;
    if (missing > 0) {
      writeByte(w, 0);
      writeVarint(w, missing);
      writeRaw(w, new Uint8Array(missing));
    }
  });
}
