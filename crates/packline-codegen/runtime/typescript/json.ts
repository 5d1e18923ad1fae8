// `serde_json::Value`.

import { readEntries, readList, setOwn, writeCount, writeEntries } from "./collections.ts";
import { type Cursor, classOf } from "./cursor.ts";
import { invalid, misfit, within } from "./error.ts";
import { unknownTag } from "./evolution.ts";
import { readI64, readU32, readU64, writeByte, writeI64, writeU64 } from "./integers.ts";
import { readBool, readF64, writeBool, writeF64 } from "./scalars.ts";
import { readText, writeText } from "./text.ts";

/** Any JSON. An integer is a `number` if that is safe, and otherwise a `bigint`. */
export type JsonValue =
  | null
  | boolean
  | number
  | bigint
  | JsonNumber
  | string
  | JsonValue[]
  | { [key: string]: JsonValue };

/** A JSON number that a `number` would change: a whole float such as 1.0, or digits kept as text. */
export class JsonNumber {
  readonly value: number | string;

  constructor(value: number | string) {
    this.value = value;
  }

  /** Unlike the class, it is the same in every generated module. */
  get [Symbol.toStringTag](): string {
    return "JsonNumber";
  }

  valueOf(): number {
    return Number(this.value);
  }

  toJSON(): number {
    return Number(this.value);
  }
}

/** Whether `value` is written as an integer. */
function isWhole(value: unknown): boolean {
  return Number.isSafeInteger(value) && !Object.is(value, -0);
}

function checkDigits(text: string, start?: number): string {
  if (/^-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?$/i.test(text)) return text;
  throw invalid("the text of a JSON number is malformed", start);
}

export function readJson(r: Cursor): JsonValue {
  const start = r.at;
  const tag = readU32(r);
  switch (tag) {
    case 0:
      return null;
    case 1:
      return readBool(r);
    case 2:
    case 3: {
      const value = tag === 2 ? readU64(r) : readI64(r);
      if (tag === 3 && value >= 0n)
        throw invalid("a JSON integer marked negative is 0 or more", start);
      return isWhole(Number(value)) ? Number(value) : value;
    }
    case 4: {
      const value = readF64(r);
      if (!Number.isFinite(value)) throw invalid("a JSON number is not finite", start);
      return isWhole(value) ? new JsonNumber(value) : value;
    }
    case 5:
      return readText(r);
    case 6:
      return readList(r, 32, readJson);
    case 7: {
      const object = {};
      for (const [key, value] of readEntries(r, 64, readText, readJson)) setOwn(object, key, value);
      return object;
    }
    case 8:
      return new JsonNumber(checkDigits(readText(r), start));
    default:
      throw unknownTag(tag, "json", start);
  }
}

export function writeJson(w: Cursor, value: JsonValue): void {
  if (value === null) {
    writeByte(w, 0);
  } else if (typeof value === "boolean") {
    writeByte(w, 1);
    writeBool(w, value);
  } else if (typeof value === "bigint" || typeof value === "number") {
    writeJsonNumber(w, isWhole(value) ? BigInt(value) : value);
  } else if (typeof value === "string") {
    writeByte(w, 5);
    writeText(w, value);
  } else if (Array.isArray(value)) {
    writeByte(w, 6);
    for (let i = 0, count = writeCount(w, value); i < count; i++) {
      try {
        writeJson(w, value[i]!);
      } catch (error) {
        throw within(error, i);
      }
    }
    w.depth++;
  } else if (classOf(value) === "JsonNumber") {
    writeJsonNumber(w, (value as JsonNumber).value);
  } else if (classOf(value) === "Object") {
    writeByte(w, 7);
    writeEntries(w, Object.entries(value), "sorted", writeText, writeJson);
  } else {
    throw misfit(value, "a JSON value");
  }
}

/** A `bigint` is an integer, a `number` a float, and a string the digits of either. */
function writeJsonNumber(w: Cursor, value: bigint | number | string): void {
  if (typeof value === "number") {
    if (!Number.isFinite(value)) throw misfit(value, "a finite number");
    writeByte(w, 4);
    writeF64(w, value);
  } else if (typeof value !== "bigint" || value >= 1n << 64n || value < -(1n << 63n)) {
    writeByte(w, 8);
    writeText(w, checkDigits(String(value)));
  } else {
    writeByte(w, value < 0n ? 3 : 2);
    (value < 0n ? writeI64 : writeU64)(w, value);
  }
}
