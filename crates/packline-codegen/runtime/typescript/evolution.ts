// Enums, versioned structs, and the unknown data that they keep.

import { checkObject } from "./collections.ts";
import { type Bytes, type Cursor, type Read, redirect, writeRaw } from "./cursor.ts";
import { Fault, invalid, misfit, within } from "./error.ts";
import { readLen, readU32, writeU32, writeVarint } from "./integers.ts";
import { checkBytes, readByteArray } from "./scalars.ts";

export function unknownTag(tag: number, name: string, start: number): Fault {
  return invalid(`invalid tag ${tag} for enum ${name}`, start);
}

export function unknownKind(value: unknown, name: string): Fault {
  return misfit((value as { kind?: unknown } | undefined)?.kind ?? value, `a variant of ${name}`);
}

const CUT_BODY = "truncated input: bytes are missing from the body";

/** Reads a length and confines `r` to that body. Gives the end to pass to `closeBody`. */
export function openBody(r: Cursor): number {
  const { at, end } = r;
  const len = readLen(r);
  if (len > end - r.at) throw new Fault("Truncated", CUT_BODY, at);
  r.end = r.at + len;
  return end;
}

export function closeBody(r: Cursor, outerEnd: number, step = ""): void {
  if (r.at < r.end) throw within(invalid("the body is longer than its fields", r.at), step);
  r.end = outerEnd;
}

/** As `within`, for the field at `start` of a body. More input cannot mend a body that is whole. */
export function withinBody(error: unknown, step: string, start: number): unknown {
  if (error instanceof Fault && error.kind === "Truncated") {
    if (error.reason !== CUT_BODY)
      return within(invalid("the body is shorter than its fields", start), step);
    error.kind = "Invalid";
    error.reason = "a body overruns the body around it";
  }
  return within(error, step);
}

/** `hasUpgrade` is known only if the schema records defaults. */
export function readVersion(r: Cursor, oldest: number, hasUpgrade?: boolean): number {
  const start = r.at;
  const version = readU32(r);
  if (version === 0) throw invalid("invalid version 0", start);
  if (version >= oldest) return version;
  const need = hasUpgrade
    ? "the type's upgrade function, which only Rust can run"
    : "a schema that records defaults; write it again from the Rust type";
  throw new Fault("Unsupported", `reading version ${version} as ${oldest} needs ${need}`, start);
}

/** Decodes a recorded default anew, so that no two values share it. */
export function readDefault<T>(r: Cursor, bytes: Uint8Array, read: Read<T>): T {
  const { bytes: input, at, end } = r;
  redirect(r, bytes, 0, bytes.length);
  try {
    return read(r);
  } catch (error) {
    if (error instanceof Fault) error.offset = at;
    throw error;
  } finally {
    redirect(r, input, at, end);
  }
}

export function noDefault(c: Cursor): never {
  const reason = "the field's default is not in the schema; see #[packline(describe_defaults)]";
  throw new Fault("Unsupported", reason, c.at);
}

/** What a newer version added to a struct, to be written back as it came. */
export interface UnknownTail {
  /** The payload's version. */
  version: number;
  /** The version of the struct that read it. The bytes start after the fields of that version. */
  readBy: number;
  bytes: Bytes;
}

export function readTail(r: Cursor, version: number, readBy: number): UnknownTail {
  return { version, readBy, bytes: readByteArray(r, r.end - r.at) };
}

/** Writes the version of a struct that keeps its `tail`, and gives it. */
export function writeVersion(w: Cursor, tail: UnknownTail | undefined, own: number): number {
  if (tail === undefined) {
    writeVarint(w, own);
    return own;
  }
  try {
    checkObject(tail);
    checkBytes(tail.bytes);
    writeU32(w, tail.version);
    if (tail.readBy === own && tail.version > own) return tail.version;
    throw new Fault("Unsupported", `the tail was not read by version ${own} from a newer payload`);
  } catch (error) {
    throw within(error, ".$unknown");
  }
}

/** A variant that a newer program added, to be written back as it came. */
export interface UnknownVariant {
  kind: "$unknown";
  tag: number;
  bytes: Bytes;
}

export function readUnknownVariant(r: Cursor, tag: number): UnknownVariant {
  const outerEnd = openBody(r);
  const bytes = readByteArray(r, r.end - r.at);
  r.end = outerEnd;
  return { kind: "$unknown", tag, bytes };
}

export function writeUnknownVariant(w: Cursor, value: UnknownVariant, known: number[]): void {
  if (known.includes(value.tag)) {
    throw new Fault("Unsupported", `an unknown variant has tag ${value.tag}, which the enum knows`);
  }
  writeU32(w, value.tag);
  writeVarint(w, checkBytes(value.bytes).length);
  writeRaw(w, value.bytes);
}
