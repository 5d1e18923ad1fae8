// What the conformance cases cannot reach, since they start from bytes: values that JavaScript makes.
// `languages.rs` runs it beside the module of `shop.json`.

import assert from "node:assert/strict";
import { isUtf8 } from "node:buffer";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import * as shop from "./shop.js";

const bytes = (hex) => Uint8Array.from(Buffer.from(hex.replaceAll(" ", ""), "hex"));

function bothWays(type, value, hex) {
  assert.deepEqual(type.encode(value), bytes(hex));
  assert.deepEqual(type.decode(bytes(hex)), value);
}

function fails(action, expected) {
  assert.throws(action, shop.PacklineError);
  assert.throws(action, expected);
}

function detached() {
  const view = new Uint8Array(4);
  structuredClone(view.buffer, { transfer: [view.buffer] });
  return view;
}

test("values have the documented form", () => {
  const order = { id: 300n, state: { kind: "Paid", value: { cents: 9 } }, sizes: bytes("08") };
  bothWays(shop.root, [order], "01 02 07 ac02 010109 0108");
  bothWays(shop.Error, "Late", "05");
  bothWays(
    shop.Counts,
    new Map([
      [129, true],
      [256, false],
    ]),
    "02 8002 00 8101 01",
  );
  bothWays(shop.Price, "-1.50", "02 ab02");
  bothWays(shop.When, { secs: -1n, nanos: 5 }, "ffffffffffffffffff01 05");
  bothWays(shop.Rows, [300, 301, 303], "08 07 2105 01ac020234");
});

test("values that JavaScript would merge or change stay apart", () => {
  bothWays(shop.Maybe, null, "00");
  bothWays(shop.Maybe, { some: null }, "01 00");
  bothWays(
    shop.Weights,
    [
      [0, 1],
      [-0, 2],
    ],
    "02 00000000 01 00000080 02",
  );
  bothWays(shop.Text, "\ufeffa", "04 efbbbf 61");
  bothWays(shop.I64, -(2n ** 63n), "ffffffffffffffffff01");
  bothWays(shop.U64, 2n ** 53n + 1n, "8180808080808010");
  bothWays(shop.Any, 1, "02 01");
  bothWays(shop.Any, new shop.JsonNumber(1), "04 000000000000f03f");
  bothWays(shop.Any, -0, "04 0000000000000080");
  bothWays(shop.Any, 2n ** 53n, "02 8080808080808010");
  bothWays(shop.Any, JSON.parse('{"__proto__":null}'), "07 01 09 5f5f70726f746f5f5f 00");
  bothWays(shop.Name_2, JSON.parse('{"__proto__":[7]}'), "07");
});

test("a typed array stands for any sequence of numbers", () => {
  const alike = [
    [shop.Samples, [1.5, -2], Float32Array, Float64Array],
    [shop.Pair, [1, 200], Uint16Array, Uint8Array, Int32Array],
    [shop.Rows, [300, 301, 303], Uint16Array],
    [shop.Longs, [5n, -1n, 5n], BigInt64Array],
    [shop.Samples, [], Float32Array],
  ];
  for (const [type, list, ...classes] of alike) {
    for (const typed of classes) assert.deepEqual(type.encode(typed.from(list)), type.encode(list));
  }
  assert.deepEqual(shop.Blob.encode(Uint8ClampedArray.of(7)), bytes("01 07"));
  fails(() => shop.Pair.encode(Int32Array.of(1, -1)), { kind: "Invalid", path: "0[1]" });
  for (const other of [detached(), new DataView(new ArrayBuffer(4))]) {
    fails(() => shop.Samples.encode(other), { kind: "Invalid" });
  }
});

test("keys of 128 bits are in arrays, where their high bits cost no time", () => {
  const prefixes = Array.from({ length: 80_000 }, (_, i) => BigInt(i) << 64n);
  const read = shop.Prefixes.decode(shop.Prefixes.encode(prefixes));
  assert.deepEqual(read.map(String).sort(), prefixes.map(String).sort());
  assert.deepEqual(shop.Prefixes.decode(bytes("02 07 07")), [7n]);
  bothWays(shop.Routes, [[1n, []]], "01 0102 00");
});

test("a zoned time is written only as Rust reads it", () => {
  const may = (offset, zone) => ({ secs: 1746050400n, nanos: 0, offset, zone });
  const written = (value) => shop.Zoned.decode(shop.Zoned.encode(value));
  const good = [
    may(7200, "Europe/Oslo"),
    may(-9000, "America/St_Johns"),
    may(0, "UTC"),
    may(5, ""),
  ];
  for (const value of [...good, may(0, "Etc/Unknown")]) assert.deepEqual(written(value), value);
  for (const zone of ["+02:00", "+0200", "+02"]) {
    assert.deepEqual(written(may(7200, zone)), may(7200, ""));
  }
  const bad = [may(0, "Europe/Oslo"), may(120, "Europe/Oslo"), may(0, "+02:00"), may(0, "Z")];
  const unknown = [may(-25200, "PST"), may(0, "Mars/Base"), may(0, undefined)];
  for (const value of [...bad, ...unknown]) {
    fails(() => shop.Zoned.encode(value), { kind: "Invalid" });
  }

  // What another writer stored is passed on, until it is changed.
  const stored = shop.Zoned.decode(bytes("00 00 00 01 78"));
  assert.deepEqual(shop.Zoned.encode(stored), bytes("00 00 00 01 78"));
  stored.secs++;
  fails(() => shop.Zoned.encode(stored), { kind: "Invalid" });
});

test("encoding refuses what does not fit", () => {
  const uuid = "67e55044-10b1-426f-9247-bb680e5fe0c8";
  const misfits = [
    [
      shop.U8,
      256,
      -1,
      1.5,
      NaN,
      Infinity,
      "1",
      1n,
      null,
      undefined,
      true,
      Symbol(),
      Object.create(null),
    ],
    [shop.I16, 32768, -32769, 2 ** 32],
    [shop.U32, 0, -0, 2 ** 32, -1, 0.5, 1n],
    [shop.I64, 2n ** 63n, -(2n ** 63n) - 1n, 1, "1"],
    [shop.U64, 2n ** 64n, -1n, 1],
    [shop.F32, 3.5e38, -1e300, "1", 1n],
    [shop.Flag, 0, "true", null],
    [shop.Letter, "", "ab", "\ud800", "e\u0301", 65],
    [shop.Text, "\ud800", "a\udc00b", `${"a".repeat(99)}\ud83e`, "\udd80\ud83e", 1, null],
    [shop.Short, "abc", "éa"],
    [shop.Blob, [1], "ab", new Int8Array(1), new ArrayBuffer(1), detached()],
    [shop.Pair, [1], [1, 2, 3], "ab", new Array(2)],
    [shop.Maybe, undefined, 5, {}],
    [shop.Counts, { 1: true }, [[1, true]], new Map([["1", true]])],
    [
      shop.Weights,
      [
        [0.1, 1],
        [Math.fround(0.1), 2],
      ],
      [[1]],
      new Map(),
    ],
    [shop.Ids, new Set([uuid, uuid.toUpperCase()]), new Set([`${uuid}\n`])],
    [shop.Price, 1.5, "1e3", "1.", "", `0.${"1".repeat(29)}`, String(2n ** 96n)],
    [shop.When, new Date(0), { secs: 0n, nanos: 1e9 }, { secs: 2n ** 63n, nanos: 0 }],
    [
      shop.Any,
      undefined,
      NaN,
      new Date(0),
      new Map(),
      () => {},
      [undefined],
      new shop.JsonNumber("1 "),
    ],
    [shop.Error, "lost", 0, null, "toString"],
    [shop.State, "New", null, { kind: "Paid" }, { kind: "$unknown", tag: 1.5, bytes: bytes("") }],
    [shop.Name_2, {}, null],
    [shop.Rows, [65536], null],
  ];
  for (const [type, ...values] of misfits) {
    for (const value of values)
      fails(() => type.encode(value), { kind: "Invalid", offset: undefined });
  }
});

test("a time in another form is refused with the form that it needs", () => {
  const needs = [
    [shop.When, "an object with secs and nanos"],
    [shop.Span, "an object with secs and nanos"],
    [shop.Date, "whole days since 1970"],
    [shop.DateTime, "an object with days and nanos"],
  ];
  const forms = [
    [new Date(0), "a Date"],
    ["2024-02-29", '"2024-02-29"'],
    [1709164800000, "1709164800000"],
    [null, "null"],
  ];
  for (const [type, expected] of needs) {
    for (const [value, found] of forms)
      fails(() => type.encode(value), { reason: `expected ${expected}, found ${found}` });
  }
  bothWays(shop.Date, -1, "01");
});

test("an error gives the offset and the path", () => {
  const order = { id: 1n, state: { kind: "Paid", value: { cents: 256 } }, sizes: bytes("") };
  fails(() => shop.encode([order]), { message: "expected u8, found 256, in [0].state.Paid.cents" });
  fails(() => shop.Counts.decode(bytes("02 01 00 02 07")), {
    message: "invalid bool 7 at byte 4, in 0[1].value",
    offset: 4,
    path: "0[1].value",
  });
});

test("an older payload gets fresh defaults, or is refused with the reason", () => {
  const [first, second] = shop.decode(bytes("02 0103010000 0103020000"));
  assert.deepEqual(first.sizes, bytes("07"));
  assert.notEqual(first.sizes.buffer, second.sizes.buffer);
  fails(() => shop.Upgraded.decode(bytes("01 00")), { kind: "Unsupported", message: /upgrade/ });
  const unknown = { kind: "Unsupported", message: /default/ };
  fails(() => shop.Undescribed.decode(bytes("01 01 05")), unknown);
  fails(() => shop.Undescribed.encode({}), { ...unknown, path: "old" });
  bothWays(shop.Undescribed, { old: 0 }, "02 01 00");
});

test("unknown data survives an edit, and only in the type that read it", () => {
  const order = shop.Order.decode(bytes("03 06 01 0901ee 00 ff"));
  assert.deepEqual(shop.Order.encode({ ...order, id: 2n }), bytes("03 06 02 0901ee 00 ff"));
  const $unknown = { ...order.$unknown, readBy: 1 };
  fails(() => shop.Order.encode({ ...order, $unknown }), { kind: "Unsupported" });
  fails(() => shop.State.encode({ ...order.state, tag: 1 }), { kind: "Unsupported" });
});

test("input is any kind of buffer", () => {
  const padded = bytes("ff 02 c3a9 ff");
  const shared = new Uint8Array(new SharedArrayBuffer(3));
  shared.set(padded.subarray(1, 4));
  const foreign = runInNewContext("new Uint8Array([2, 0xc3, 0xa9])");
  const view = new DataView(padded.buffer, 1, 3);
  for (const input of [
    padded.subarray(1, 4),
    view,
    shared,
    shared.buffer,
    foreign,
    foreign.buffer,
  ]) {
    assert.equal(shop.Text.decode(input), "é");
  }
  assert.deepEqual(shop.Blob.encode(foreign), bytes("03 02c3a9"));
  for (const input of [detached(), detached().buffer, "text", null, [0]]) {
    fails(() => shop.Text.decode(input), { kind: "Invalid", offset: 0 });
  }
});

test("strings are read alike wherever they lie", () => {
  const texts = [];
  for (let len = 0; len < 300; len++) {
    const plain = Array.from({ length: len }, (_, i) => String.fromCharCode(32 + ((i + len) % 95)));
    texts.push(plain.join(""), plain.map((it, i) => (i === len >> 1 ? "é" : it)).join(""));
  }
  texts.push("a".repeat(70_000), "b");
  assert.deepEqual(shop.Texts.decode(shop.Texts.encode(texts)), texts);
});

test("short text is UTF-8 as the engine reads and writes it", () => {
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  const edges = [...bytes("41 7f 80 8f 90 9f a0 bb bf c0 c1 c2 df e0 e1 ed ee ef f0 f4 ff")];
  const tails = [[], ...edges.flatMap((it) => [[it], [it, 0x80]])];
  for (const utf8 of edges.flatMap((a) => edges.flatMap((b) => tails.map((it) => [a, b, ...it])))) {
    const payload = Uint8Array.of(utf8.length, ...utf8);
    if (isUtf8(payload.subarray(1))) {
      const text = decoder.decode(payload.subarray(1));
      assert.equal(shop.Text.decode(payload), text);
      assert.deepEqual(shop.Text.encode(text), payload);
    } else assert.throws(() => shop.Text.decode(payload), { kind: "Invalid" });
  }
  // Its length needs a second byte from 128 bytes on.
  for (let len = 40; len < 70; len++) {
    for (const text of ["é".repeat(len), "東".repeat(len)])
      assert.equal(shop.Text.decode(shop.Text.encode(text)), text);
  }
});

test("a UUID has each digit and each dash in its place", () => {
  const uuid = "01234567-89ab-cdef-f0e1-d2c3b4a59687";
  bothWays(shop.Ids, new Set([uuid]), `01 10 ${uuid.replaceAll("-", "")}`);
  for (let at = 0; at < 36; at++) {
    for (const wrong of [uuid[at] === "-" ? "0" : "-", "g", "/", ":", "@", "\u0130", ""]) {
      const changed = uuid.slice(0, at) + wrong + uuid.slice(at + 1);
      fails(() => shop.Ids.encode(new Set([changed])), { kind: "Invalid" });
    }
  }
});

test("limits hold, and the engine's own are limits too", () => {
  const limit = (name) => ({ kind: "LimitExceeded", message: new RegExp(name) });
  const cycle = {};
  cycle.next = cycle;
  fails(() => shop.Chain.encode(cycle), limit("maxDepth"));
  fails(() => shop.Chain.encode(cycle, { maxDepth: Infinity }), limit("stack"));
  fails(
    () => shop.Chain.decode(new Uint8Array(1e6).fill(1), { maxDepth: Infinity }),
    limit("stack"),
  );
  fails(() => shop.Texts.decode(bytes("ffffffff0f")), limit("maxAlloc"));
  fails(
    () => shop.Text.decode(shop.Text.encode("a".repeat(99)), { maxAlloc: 64 }),
    limit("maxAlloc"),
  );
  fails(() => shop.Texts.decode(bytes("00"), { maxDepth: NaN }), limit("maxDepth"));
  assert.equal(shop.Units.decode(bytes("808040")).length, 2 ** 20);
  fails(() => shop.Units.decode(bytes("818040")), limit("maxEmptyElements"));
  fails(() => shop.Rows.decode(bytes("09 ffffffff0f 2102 0007")), limit("maxEmptyElements"));
  const reader = new shop.FrameReader(shop.Text, "plain");
  fails(() => [...reader.push(bytes("81808008"))], limit("maxFrameLen"));
});

test("what is far larger in JavaScript than in the input is charged accordingly", () => {
  const refused = { kind: "LimitExceeded", message: /maxAlloc/ };
  const blobs = shop.Blobs.encode(new Array(1000).fill(bytes("")));
  fails(() => shop.Blobs.decode(blobs, { maxAlloc: 100_000 }), refused);
  const columns = bytes(`a11f 03 ${"10020007".repeat(1000)}`);
  fails(() => shop.Rows.decode(columns, { maxAlloc: 100_000 }), refused);
});

test("a getter may encode", () => {
  const value = {
    id: 1n,
    get state() {
      shop.Text.encode("in between");
      return { kind: "New" };
    },
    sizes: bytes(""),
  };
  assert.deepEqual(shop.Order.encode(value), bytes("02 04 01 0000 00"));
});

test("a frame reader goes on after a bad payload, and not after a bad checksum", () => {
  const reader = new shop.FrameReader(shop.Flag, "plain").push(bytes("0101 0107 0100 01"));
  const seen = [];
  assert.throws(
    () => {
      for (const flag of reader) seen.push(flag);
    },
    { kind: "Invalid", offset: 3 },
  );
  assert.deepEqual([...seen, ...reader], [true, false]);
  fails(() => reader.finish(), { kind: "Truncated", offset: 6 });

  const frame = shop.encodeFrame(shop.Text, "hi", "checked");
  assert.deepEqual(frame, bytes("03 37be0b4b 026869 cf9c3fa9"));
  const checked = new shop.FrameReader(shop.Text, "checked");
  for (let count = 0; count < 1000; count++) assert.deepEqual([...checked.push(frame)], ["hi"]);
  checked.push(frame.slice().fill(0, 6, 7)).push(frame);
  fails(() => [...checked], { kind: "Checksum", offset: 12_000 });
  fails(() => new shop.FrameReader(shop.Text, true), { kind: "Invalid" });
});
