// The way in and out for one whole value.

import type { Bytes, Input, PacklineLimits, Read, Write } from "./cursor.ts";
import { Cursor, charge, viewOf } from "./cursor.ts";
import { Fault, published } from "./error.ts";

/** The typed arrays whose elements are `T`. */
type TypedArray<T> = [T] extends [number | bigint] ? ArrayBufferView & ArrayLike<T> : never;

type InputList<T extends unknown[]> = number extends T["length"]
  ? readonly PacklineInput<T[number]>[] | TypedArray<T[number]>
  : // A mapped tuple would be expanded at once, and so without end if it holds itself.
    readonly unknown[] & { [K in (keyof T & `${number}`) | "length"]: PacklineInput<T[K]> };

/** What `encode` takes for a `T`: bytes in any kind of buffer, and typed arrays for numbers. */
export type PacklineInput<T> = T extends Uint8Array
  ? Uint8Array | Uint8ClampedArray
  : T extends Map<infer K, infer V>
    ? ReadonlyMap<K, PacklineInput<V>>
    : T extends Set<infer K>
      ? ReadonlySet<K>
      : T extends unknown[]
        ? InputList<T>
        : { [K in keyof T]: PacklineInput<T[K]> };

/** Encodes and decodes one type. Both throw `PacklineError`. */
export interface PacklineCodec<T> {
  encode(value: T | PacklineInput<T>, limits?: PacklineLimits): Bytes;
  /** The value shares no memory with `bytes`, which it must fill. */
  decode(bytes: Input, limits?: PacklineLimits): T;
}

/** The buffer of the last `encode`. It is taken while in use, since a getter may encode too. */
let spare: Uint8Array | undefined;

export function codec<T>(read: Read<T>, write: Write<T>, memory: number): PacklineCodec<T> {
  return {
    encode(value, limits) {
      const w = new Cursor(spare ?? new Uint8Array(1024), Infinity, limits);
      spare = undefined;
      try {
        write(w, value as T);
        if (w.end <= 1 << 21) spare = w.bytes;
        return w.bytes.slice(0, w.at);
      } catch (error) {
        throw published(error);
      }
    },
    decode(bytes, limits) {
      let r: Cursor | undefined;
      try {
        r = new Cursor(viewOf(bytes), limits?.maxAlloc ?? 2 ** 30, limits);
        charge(r, memory, 0);
        const value = read(r);
        if (r.at < r.end) throw new Fault("TrailingBytes", "trailing bytes after the value", r.at);
        return value;
      } catch (error) {
        throw published(error, r?.at ?? 0);
      }
    },
  };
}
