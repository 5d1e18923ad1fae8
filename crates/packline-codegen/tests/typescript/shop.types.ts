// Uses of the module of `shop.json` that must compile, and some that must not. It is never run.

import * as shop from "./shop.js";

/** What the web's `Blob`, `fetch` and `crypto` take since TypeScript 5.9. */
declare function send(...parts: ArrayBufferView<ArrayBuffer>[]): void;
declare const shared: Uint8Array<ArrayBufferLike>;

const order: shop.Order = shop.Order.decode(shared);
send(order.sizes, shop.Blob.decode(shared), shop.Order.encode(order));
if (order.$unknown) send(order.$unknown.bytes);
if (order.state.kind === "$unknown") send(order.state.bytes);

const input: shop.PacklineInput<shop.Order> = { id: 1n, state: { kind: "New" }, sizes: shared };
shop.encode([order, input]);
shop.encodeFrame(shop.Order, input, "plain");
shop.Blob.encode(new Uint8ClampedArray(4));
shop.Samples.encode(new Float32Array(2));
shop.Longs.encode(new BigInt64Array(2));
shop.Routes.encode([[1n, new Float32Array(2)]]);
shop.Link.encode([shared, [shared, null]]);
shop.Counts.encode(new Map([[1, true]]));
shop.Any.encode({ list: [1, new shop.JsonNumber(1), null] });

export function copy<T>(codec: shop.PacklineCodec<T>, value: T): T {
  shop.encodeFrame(codec, value, "plain");
  return codec.decode(codec.encode(value));
}

// @ts-expect-error
shop.Samples.encode(new BigInt64Array(2));
// @ts-expect-error
shop.Texts.encode(new Float32Array(2));
// @ts-expect-error
shop.Link.encode([shared]);
// @ts-expect-error
shop.Order.encode({ ...input, state: { kind: "Old" } });
// @ts-expect-error
shop.encodeFrame(shop.Order, { id: 1n }, "plain");
