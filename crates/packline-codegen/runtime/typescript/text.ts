// Strings.

import { type Cursor, charge, reserve, take } from "./cursor.ts";
import { Fault, invalid, misfit } from "./error.ts";
import { readLen } from "./integers.ts";
import { beginCounted, checkLen, endCounted } from "./scalars.ts";

// Browsers and Node have both. Declaring them spares the user the typings of either.
declare const TextDecoder: new (
  label: string,
  options: { fatal: boolean; ignoreBOM: boolean },
) => { decode(bytes: Uint8Array): string };

declare const TextEncoder: new () => {
  encodeInto(text: string, bytes: Uint8Array): { written: number };
};

// With `ignoreBOM`, a leading U+FEFF stays in the string.
const utf8Decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

const utf8Encoder = new TextEncoder();

export function readText(r: Cursor, max = Infinity): string {
  const start = r.at;
  const len = readLen(r);
  const from = take(r, len, start);
  charge(r, len, start);
  const text = shortAscii(r, from, len) ?? otherText(r, from, start);
  checkLen(len, max, start);
  return text;
}

/** A call to the decoder costs more than a short string does, so one call serves many. */
function shortAscii(r: Cursor, from: number, len: number): string | undefined {
  if (len > 256) return undefined;
  const { bytes } = r;
  const end = from + len;
  let all = 0;
  for (let at = from; at < end; at++) all |= bytes[at]!;
  if (all > 127) return undefined;
  if (end > r.windowStart + r.window.length) {
    if (len <= 12) {
      let text = "";
      for (let at = from; at < end; at++) text += String.fromCharCode(bytes[at]!);
      return text;
    }
    r.window = asAscii(bytes.subarray(from, from + windowBytes.length));
    r.windowStart = from;
  }
  return r.window.substring(from - r.windowStart, end - r.windowStart);
}

// An engine may keep a whole window alive for one string that was cut from it, so it is small.
const windowBytes = new Uint8Array(2048);

const windowWords = new Int32Array(windowBytes.buffer);

/** A character for each byte, without its top bit. */
function asAscii(bytes: Uint8Array): string {
  windowBytes.set(bytes);
  for (let i = (bytes.length - 1) >> 2; i >= 0; i--) windowWords[i]! &= 0x7f7f7f7f;
  return utf8Decoder.decode(windowBytes.subarray(0, bytes.length));
}

/** It is apart so that `readText` stays short enough to be inlined. */
function otherText(r: Cursor, from: number, start: number): string {
  return shortText(r.bytes, from, r.at) ?? decodeUtf8(r.bytes.subarray(from, r.at), start);
}

/** Short text of valid characters below U+10000, for which a loop is faster than the decoder. */
function shortText(bytes: Uint8Array, at: number, end: number): string | undefined {
  if (end - at > 48) return undefined;
  const codes: number[] = [];
  while (at < end) {
    let code = bytes[at++]!;
    if (code > 127) {
      const more = code < 0xe0 ? 1 : 2;
      if (code < 0xc2 || code > 0xef || at + more > end) return undefined;
      code &= 31;
      for (const last = at + more; at < last; at++) {
        if (bytes[at]! >> 6 !== 2) return undefined;
        code = (code << 6) | (bytes[at]! & 63);
      }
      if ((more === 2 && code < 0x800) || code >> 11 === SURROGATES) return undefined;
    }
    codes.push(code);
  }
  return String.fromCharCode.apply(null, codes);
}

/** The top five bits of a surrogate. */
const SURROGATES = 0x1b;

function decodeUtf8(bytes: Uint8Array, start: number): string {
  try {
    // Browsers refuse to decode memory that is shared or can be resized.
    const { buffer } = bytes;
    const isPlain = buffer instanceof ArrayBuffer && !(buffer as { resizable?: boolean }).resizable;
    return utf8Decoder.decode(isPlain ? bytes : bytes.slice());
  } catch (error) {
    if ((error as Error).name === "TypeError") throw invalid("invalid UTF-8", start);
    throw new Fault("LimitExceeded", "the string is too long for this engine", start);
  }
}

/** Declines text that has a surrogate, or over `max` bytes. */
function writeShortText(w: Cursor, value: string, max: number): boolean {
  const bytes = reserve(w, 3 * value.length + 1);
  let at = w.at + 1;
  for (let i = 0; i < value.length; i++) {
    const code = value.charCodeAt(i);
    if (code < 128) {
      bytes[at++] = code;
      continue;
    }
    if (code >> 11 === SURROGATES) return false;
    if (code < 0x800) bytes[at++] = 0xc0 | (code >> 6);
    else {
      bytes[at++] = 0xe0 | (code >> 12);
      bytes[at++] = 0x80 | ((code >> 6) & 63);
    }
    bytes[at++] = 0x80 | (code & 63);
  }
  const size = at - w.at - 1;
  if (size > max) return false;
  bytes[w.at] = size;
  w.at = at;
  return true;
}

export function writeText(w: Cursor, value: string, max = Infinity): void {
  if (typeof value !== "string") throw misfit(value, "a string");
  const len = value.length;
  // Up to this length a loop is faster than a call to the encoder.
  if (len <= 64 && writeShortText(w, value, Math.min(max, 127))) return;
  const start = beginCounted(w);
  const size = utf8Encoder.encodeInto(value, reserve(w, 3 * len).subarray(start)).written;
  // The encoder has replaced it with U+FFFD.
  if (size > len && /\p{Cs}/u.test(value)) throw invalid("a lone surrogate is not Unicode text");
  w.at += checkLen(size, max);
  endCounted(w, start);
}
