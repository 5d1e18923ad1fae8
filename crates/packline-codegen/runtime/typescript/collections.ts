// What the generated loops call, and maps and sets.

import type { Cursor, Read, Write } from "./cursor.ts";
import {
  bytesSoFar,
  charge,
  classOf,
  countEmpty,
  descend,
  HEAVY_OBJECT,
  unlimited,
  viewOf,
  writeRange,
} from "./cursor.ts";
import { invalid, misfit, within } from "./error.ts";
import { readLen, writeVarint } from "./integers.ts";
import { checkLen } from "./scalars.ts";

export function checkObject(value: unknown): void {
  if (typeof value !== "object" || value === null) throw misfit(value, "an object");
}

/** Whether it is an array or a typed array. */
export function isList(value: unknown): value is ArrayLike<unknown> {
  if (Array.isArray(value)) return true;
  if (!ArrayBuffer.isView(value) || !("length" in value)) return false;
  // Once its buffer is detached, it looks empty, and this throws.
  if (value.length === 0) viewOf(value);
  return true;
}

export function checkArray(value: unknown, len: number): void {
  if (!isList(value) || value.length !== len) throw misfit(value, `an array of ${len}`);
}

/** Reads a count of elements that take `memory` each, and goes one level down. */
export function readCount(r: Cursor, memory: number, max = Infinity): number {
  const start = r.at;
  const count = checkLen(readLen(r), max, start);
  charge(r, count * memory, start);
  descend(r, start);
  return count;
}

/** Writes the count of `value`, and goes one level down. */
export function writeCount(w: Cursor, value: unknown, max = Infinity): number {
  if (!isList(value)) throw misfit(value, "an array");
  writeVarint(w, checkLen(value.length, max));
  descend(w);
  return value.length;
}

/** The room that an array starts with. A count alone must not reserve much. */
export function firstRoom(count: number): number {
  return Math.min(count, 1024);
}

export function readList<T>(r: Cursor, memory: number, read: Read<T>): T[] {
  charge(r, HEAVY_OBJECT, r.at);
  const count = readCount(r, memory);
  const list: T[] = [];
  try {
    while (list.length < count) {
      const start = r.at;
      const element = read(r);
      if (r.at === start) countEmpty(r, 1);
      list.push(element);
    }
  } catch (error) {
    throw within(error, list.length);
  }
  r.depth++;
  return list;
}

export function readEntries<K, V>(
  r: Cursor,
  memory: number,
  key: Read<K>,
  value: Read<V>,
): [K, V][] {
  return readList(r, memory, (): [K, V] => {
    let step = ".key";
    try {
      const first = key(r);
      step = ".value";
      return [first, value(r)];
    } catch (error) {
      throw within(error, step);
    }
  });
}

/** A `Map` of what `readEntries` would give, without the pairs. */
export function readMap<K, V>(r: Cursor, memory: number, key: Read<K>, value: Read<V>): Map<K, V> {
  charge(r, HEAVY_OBJECT, r.at);
  const count = readCount(r, memory);
  const map = new Map<K, V>();
  for (let i = 0; i < count; i++) {
    let step = ".key";
    try {
      const start = r.at;
      const first = key(r);
      step = ".value";
      const second = value(r);
      step = "";
      if (r.at === start) countEmpty(r, 1);
      map.set(first, second);
    } catch (error) {
      throw within(within(error, step), i);
    }
  }
  r.depth++;
  return map;
}

/** As a `Map` would for primitive keys: a repeated key keeps its first place and its last value. */
export function distinct<T>(entries: T[], writeKey: Write<T>): T[] {
  if (entries.length < 2) return entries;
  const w = unlimited();
  const byKey = new Map<string, T>();
  for (const entry of entries) {
    w.at = 0;
    writeKey(w, entry);
    byKey.set(identity(bytesSoFar(w)), entry);
  }
  return [...byKey.values()];
}

/** A string that equals another if and only if their bytes do. */
function identity(bytes: Uint8Array): string {
  let text = "";
  // A call takes only so many arguments.
  for (let at = 0; at < bytes.length; at += 4096) {
    text += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + 4096));
  }
  return text;
}

/** The entries of a `Map`, or the keys of a `Set`. */
export function listed<T>(value: Iterable<T>, name: "Map" | "Set"): T[] {
  const isOwn = value instanceof (name === "Map" ? Map : Set);
  if (!isOwn && classOf(value) !== name) throw misfit(value, `a ${name}`);
  return [...value];
}

type KeyRule = "sorted" | "ordered" | "repeated";

/** Where an entry was written. */
interface Extent {
  start: number;
  keyEnd: number;
  end: number;
}

/** Writes `items` in the order that `rule` demands. `write` gives the end of the item's key. */
function writeKeyed<T>(w: Cursor, items: T[], rule: KeyRule, write: (item: T) => number): void {
  const count = writeCount(w, items);
  const first = w.at;
  const extents: Extent[] = [];
  try {
    while (extents.length < count) {
      const start = w.at;
      const keyEnd = write(items[extents.length]!);
      if (w.at === start) countEmpty(w, 1);
      extents.push({ start, keyEnd, end: w.at });
    }
  } catch (error) {
    throw within(error, extents.length);
  }
  w.depth++;

  const { bytes } = w;
  if (extents.every((next, i) => i === 0 || compareKeys(bytes, extents[i - 1]!, next) < 0)) return;
  const sorted = [...extents].sort((left, right) => compareKeys(bytes, left, right));
  const repeat = sorted.find((next, i) => i > 0 && compareKeys(bytes, sorted[i - 1]!, next) === 0);
  if (repeat && rule !== "repeated") {
    throw within(invalid("two keys have the same bytes"), extents.indexOf(repeat));
  }
  if (rule === "ordered") return;
  const end = w.at;
  for (const entry of sorted) writeRange(w, bytes, entry.start, entry.end);
  w.bytes.copyWithin(first, end, w.at);
  w.at = end;
}

/** No key's bytes are the start of another's, so the first difference decides. */
function compareKeys(bytes: Uint8Array, left: Extent, right: Extent): number {
  for (let a = left.start, b = right.start; a < left.keyEnd; a++, b++) {
    if (bytes[a] !== bytes[b]) return bytes[a]! - bytes[b]!;
  }
  return 0;
}

export function writeKeys<K>(w: Cursor, keys: K[], rule: KeyRule, write: Write<K>): void {
  writeKeyed(w, keys, rule, (key) => {
    write(w, key);
    return w.at;
  });
}

export function writeEntries<K, V>(
  w: Cursor,
  entries: [K, V][],
  rule: KeyRule,
  key: Write<K>,
  value: Write<V>,
): void {
  writeKeyed(w, entries, rule, (entry) => {
    checkArray(entry, 2);
    let step = ".key";
    try {
      key(w, entry[0]);
      const keyEnd = w.at;
      step = ".value";
      value(w, entry[1]);
      return keyEnd;
    } catch (error) {
      throw within(error, step);
    }
  });
}

/** Gives `target` a property, even one called `__proto__`. */
export function setOwn(target: object, name: string, value: unknown): void {
  Object.defineProperty(target, name, {
    value,
    writable: true,
    enumerable: true,
    configurable: true,
  });
}

/** A property of `target` itself, and not the `toString` or the like that every object inherits. */
export function getOwn<T extends object, K extends keyof T>(target: T, name: K): T[K] | undefined {
  return Object.prototype.hasOwnProperty.call(target, name) ? target[name] : undefined;
}
