// Times generated TypeScript against protobufjs's static code and JSON, and prints Markdown.
// `cargo xtask bench --languages` runs it, with the path of the command in PACKLINE.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { workloads } from "./workloads.mjs";

const require = createRequire(import.meta.url);
const ROUNDS = 11;
/** Each sample has several calls, so that a contestant pays for its own garbage. */
const CALLS = 3;

process.chdir(fileURLToPath(new URL(".", import.meta.url)));
// Inside `node_modules`, protobufjs's output finds its runtime.
const OUT = resolve("node_modules/.generated");
mkdirSync(OUT, { recursive: true });

const pbjs = ["node_modules/protobufjs-cli/bin/pbjs", "-t", "static-module", "-w", "commonjs"];
const proto = ["--keep-case", "-o", `${OUT}/workloads.cjs`, "../schemas/workloads.proto"];
execFileSync(process.execPath, [...pbjs, ...proto]);
const messages = require(`${OUT}/workloads.cjs`);

async function generate(name) {
  const [source, outfile] = [`${OUT}/${name}.ts`, `${OUT}/${name}.mjs`];
  const schema = `../schemas/${name}.json`;
  execFileSync(process.env.PACKLINE, ["generate", "--lang", "typescript", schema, "-o", source]);
  buildSync({ entryPoints: [source], format: "esm", outfile });
  return import(pathToFileURL(outfile));
}

/** Asserts that a message of protobufjs has the fields of `wanted`. It omits defaults. */
function assertHolds(found, wanted) {
  if (wanted === null) assert.equal(found ?? null, null);
  else if (typeof wanted === "number") assert.equal(Number(found), wanted);
  else if (typeof wanted !== "object") assert.equal(found, wanted);
  else {
    assert.equal(found.length, wanted.length);
    for (const [key, part] of Object.entries(wanted)) assertHolds(found[key], part);
  }
}

async function contestants({ name, message, packline, protobuf, json }) {
  const { encode, decode } = await generate(name);
  const type = messages[message];
  return [
    { name: "packline", value: packline, encode, decode, check: assert.deepEqual },
    {
      name: "protobufjs",
      value: protobuf,
      encode: (value) => type.encode(value).finish(),
      decode: (bytes) => type.decode(bytes),
      check: assertHolds,
    },
    {
      name: "JSON",
      value: json,
      encode: JSON.stringify,
      decode: JSON.parse,
      check: assert.deepEqual,
    },
  ];
}

/** The median milliseconds of each action, taking turns, and the last result of each. */
function race(actions) {
  const runs = actions.map((action) => ({ action, times: [] }));
  for (let round = -3; round < ROUNDS; round++) {
    for (const run of round % 2 ? runs : runs.toReversed()) {
      const start = performance.now();
      for (let call = 1; call < CALLS; call++) run.action();
      const result = run.action();
      if (round >= 0) run.times.push((performance.now() - start) / CALLS);
      if (round === ROUNDS - 1) run.result = result;
    }
  }
  return runs.map(({ times, result }) => [times.sort((a, b) => a - b)[ROUNDS >> 1], result]);
}

const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const count = (number) => number.toLocaleString("en");
const { version } = require("protobufjs/package.json");

console.log(`## TypeScript

Node ${process.versions.node} and protobufjs ${version}, whose code is from \`pbjs -t static-module\`. Times are medians of ${ROUNDS} rounds in
which the contestants take turns, and each answer is checked. JSON is \`JSON.stringify\` and \`JSON.parse\`, which are spared
the step between a string and bytes. Only packline checks the values that it encodes.
`);
row("Data", "Operation", "packline", "protobufjs", "JSON", "Of protobufjs", "Of JSON");
row("---", "---", ...Array(5).fill("---:"));
for (const workload of workloads) {
  const all = await contestants(workload);
  const encoded = race(all.map((it) => () => it.encode(it.value)));
  const decoded = race(all.map((it, index) => () => it.decode(encoded[index][1])));
  for (const [index, it] of all.entries()) it.check(decoded[index][1], it.value);
  const show = (operation, [ours, ...others], cell) => {
    const ratios = others.map((other) => (ours / other).toFixed(2));
    row(`\`${workload.name}\``, operation, ...[ours, ...others].map(cell), ...ratios);
  };
  const milliseconds = (time) => `${time.toFixed(2)} ms`;
  show(
    "encode",
    encoded.map(([time]) => time),
    milliseconds,
  );
  show(
    "decode",
    decoded.map(([time]) => time),
    milliseconds,
  );
  show(
    "bytes",
    encoded.map(([, output]) => output.length),
    count,
  );
}

console.log(
  "\nThe size of a module in bytes, after gzip. esbuild minifies it, and drops what is not imported.\n",
);
row("Schema", "As generated", "Minified", "Minified, only `encode` and `decode`");
row("---", ...Array(3).fill("---:"));
for (const { name } of workloads) {
  const minified = (names) => {
    const stdin = { contents: `export ${names} from "./${name}.ts"`, resolveDir: OUT };
    const options = { stdin, bundle: true, minify: true, format: "esm", write: false };
    return buildSync(options).outputFiles[0].contents;
  };
  const forms = [readFileSync(`${OUT}/${name}.ts`), minified("*"), minified("{ encode, decode }")];
  row(`\`${name}\``, ...forms.map((form) => count(gzipSync(form, { level: 9 }).length)));
}
