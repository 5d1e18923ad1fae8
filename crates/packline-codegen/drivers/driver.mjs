// Answers the cases that `tests/generated` wrote to a directory, with the modules compiled there.
// It knows only what docs/typescript.md says. `tests/generated/shown.rs` gives the form of a value.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const hex = (bytes) => Buffer.from(bytes).toString("hex");
const isNumbered = (fields) => /^\d/.test(fields[0]?.name ?? "");

function showJson(value, JsonNumber) {
  const show = (part) => showJson(part, JsonNumber);
  if (value === null) return [0];
  if (typeof value === "boolean") return [1, value];
  if (typeof value === "string") return [5, value];
  if (typeof value === "bigint" || (Number.isSafeInteger(value) && !Object.is(value, -0))) {
    return [value < 0 ? 3 : 2, String(value)];
  }
  if (typeof value === "number") return [4, value];
  if (value instanceof JsonNumber) return [typeof value.value === "number" ? 4 : 8, value.value];
  if (Array.isArray(value)) return [6, value.map(show)];
  return [7, Object.entries(value).map(([key, part]) => [key, show(part)])];
}

function showScalar(type, value, module) {
  if (/(64|128)$/.test(type) && type !== "f64") return String(value + 0n);
  if (/^f\d/.test(type)) return Number.isFinite(value) ? value : String(value);
  if (type === "c_string") return hex(value);
  if (type === "uuid") return value.replaceAll("-", "");
  if (type === "json") return showJson(value, module.JsonNumber);
  if (type === "date_time") return [value.days, value.nanos];
  if (type === "decimal") {
    return [value.split(".")[1]?.length ?? 0, String(BigInt(value.replace(".", "")))];
  }
  if (typeof value !== "object") return value;
  const { secs, nanos, offset, zone } = value;
  return [String(secs), nanos, offset, zone].filter((part) => part !== undefined);
}

function showRoot({ root, types }, module, rootValue) {
  const isByte = (type) => type === "u8" || type === "fixed_u8";

  function isNullable(type) {
    const definition = type.ref === undefined ? undefined : types[type.ref];
    const fields = definition?.version ? undefined : definition?.struct;
    if (fields?.length === 1 && isNumbered(fields)) return isNullable(fields[0].type);
    return type === "json" || type.option !== undefined;
  }

  function members(fields, value) {
    return Object.fromEntries(fields.map(({ name, type }) => [name, show(type, value[name])]));
  }

  function record(fields, value) {
    if (!isNumbered(fields)) return members(fields, value);
    if (fields.length === 1) return show(fields[0].type, value);
    return fields.map(({ type }, index) => show(type, value[index]));
  }

  function named(definition, value) {
    const { version } = definition;
    if (version) {
      const isRequired = ({ since = 1, retired = Infinity, removed = Infinity }) =>
        since <= version && version < Math.min(retired, removed);
      return {
        ...members(definition.struct.filter(isRequired), value),
        $version: value.$unknown?.version ?? version,
        $unknown: value.$unknown && hex(value.$unknown.bytes),
      };
    }
    if (definition.struct) return record(definition.struct, value);
    if (typeof value === "string") return value;
    if (value.kind === "$unknown") return { $tag: value.tag, $unknown: hex(value.bytes) };
    const { fields = [] } = definition.enum.find(({ name }) => name === value.kind);
    return fields.length === 0 ? value.kind : { [value.kind]: record(fields, value.value) };
  }

  function show(type, value) {
    if (typeof type === "string") return showScalar(type, value, module);
    if (type.ref !== undefined) return named(types[type.ref], value);
    if (type.bounded) return show(type.bounded, value);
    if (type.tuple) return type.tuple.map((member, index) => show(member, value[index]));
    if (type.result) {
      return { [value.kind]: show(type.result[value.kind === "Ok" ? 0 : 1], value.value) };
    }
    if (type.option) {
      return value === null
        ? null
        : [show(type.option, isNullable(type.option) ? value.some : value)];
    }
    if (isByte(type.seq ?? type.array)) return hex(value);
    const entry = type.map ?? type.ordered_map;
    const element =
      type.seq ?? type.array ?? type.batch ?? type.set ?? type.ordered_set ?? type.multiset;
    return [...value].map((item) => show(entry ? { tuple: entry } : element, item));
  }

  return show(root, rootValue);
}

function readFrames(module, bytes, { frame, piece }, limits) {
  const reader = new module.FrameReader(module.root, frame, limits);
  const values = [];
  for (let at = 0; at < bytes.length; at += piece) {
    values.push(...reader.push(bytes.subarray(at, at + piece)));
  }
  reader.finish();
  return values;
}

function answer(module, schema, question) {
  const { frame, limits: given = {} } = question;
  const limits = {
    maxAlloc: given.max_alloc,
    maxDepth: given.max_depth,
    maxEmptyElements: given.max_empty_elements,
    maxFrameLen: given.max_frame_len,
  };
  const bytes = Buffer.from(question.bytes, "hex");
  let values;
  try {
    values = frame ? readFrames(module, bytes, question, limits) : [module.decode(bytes, limits)];
    // No value may depend on the input from here on.
    bytes.fill(0xee);
    const encode = (value) =>
      frame ? module.encodeFrame(module.root, value, frame, limits) : module.encode(value, limits);
    const written = values.map(encode).map(hex).join("");
    const shown = values.map((value) => showRoot(schema, module, value));
    return { written, value: frame ? shown : shown[0] };
  } catch (error) {
    if (!(error instanceof module.PacklineError)) throw error;
    return values
      ? { unwritable: error.kind }
      : { error: error.kind, offset: error.offset, path: error.path };
  }
}

const dir = process.argv[2];
const modules = new Map();
const answers = [];
for (const line of readFileSync(join(dir, "cases.jsonl"), "utf8").trimEnd().split("\n")) {
  const question = JSON.parse(line);
  const path = join(dir, question.module);
  if (!modules.has(path)) {
    const schema = JSON.parse(readFileSync(`${path}.json`, "utf8"));
    modules.set(path, [await import(pathToFileURL(`${path}.js`)), schema]);
  }
  answers.push(JSON.stringify(answer(...modules.get(path), question)));
}
console.log(answers.join("\n"));
