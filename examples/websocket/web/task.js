// Compiled from the generated TypeScript by tests/page.rs. Do not edit. 160648fb
export const Task = codec(read$Task, write$Task, 64);
export const root = codec(read$seq_Task, write$seq_Task, 16);
export const encode = root.encode;
export const decode = root.decode;
export class PacklineError extends Error {
    constructor(kind, reason, offset, path = "") {
        super(reason + (offset === undefined ? "" : ` at byte ${offset}`) + (path && `, in ${path}`));
        this.name = "PacklineError";
        this.kind = kind;
        this.reason = reason;
        this.offset = offset;
        this.path = path;
    }
}
class Fault {
    constructor(kind, reason, offset = 0) {
        this.path = "";
        this.kind = kind;
        this.reason = reason;
        this.offset = offset;
    }
}
function invalid(reason, offset) {
    return new Fault("Invalid", reason, offset);
}
function truncated(offset) {
    return new Fault("Truncated", "truncated input", offset);
}
function overLimit(limit, offset) {
    return new Fault("LimitExceeded", `the value exceeds ${limit}`, offset);
}
function misfit(value, expected) {
    let found = String(typeof value);
    if (typeof value === "string")
        found = JSON.stringify(value.slice(0, 40));
    else if (Array.isArray(value))
        found = `an array of ${value.length}`;
    else if (value instanceof Date)
        found = "a Date";
    else if (typeof value === "bigint")
        found = `${value}n`;
    else if (Object(value) !== value)
        found = String(value);
    return invalid(`expected ${expected}, found ${found}`);
}
function within(error, step) {
    if (error instanceof Fault) {
        error.path = (typeof step === "number" ? `[${step}]` : step) + error.path;
    }
    return error;
}
function published(error, offset) {
    if (error instanceof Fault) {
        const path = error.path.replace(/^\./, "");
        return new PacklineError(error.kind, error.reason, offset === undefined ? offset : error.offset, path);
    }
    if (error instanceof Error && /^(Range|Internal)Error$/.test(error.name)) {
        return new PacklineError("LimitExceeded", error.message, offset);
    }
    return error;
}
class Cursor {
    constructor(bytes, memory = Infinity, limits) {
        this.at = 0;
        this.allowance = Infinity;
        this.window = "";
        this.windowStart = 0;
        this.bytes = bytes;
        this.end = bytes.length;
        this.depth = limits?.maxDepth ?? 128;
        this.empty = limits?.maxEmptyElements ?? 1 << 20;
        this.memory = memory;
    }
}
function classOf(value) {
    return Object.prototype.toString.call(value).slice(8, -1);
}
function viewOf(input) {
    const plain = input;
    if (plain?.constructor === Uint8Array && plain.length > 0)
        return plain;
    try {
        if (ArrayBuffer.isView(input)) {
            return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
        }
        if (classOf(input).endsWith("ArrayBuffer"))
            return new Uint8Array(input);
    }
    catch {
        throw misfit(input, "bytes whose buffer is not detached");
    }
    throw misfit(input, "a Uint8Array or an ArrayBuffer");
}
function take(r, len, start = r.at) {
    const at = r.at;
    if (len > r.end - at)
        throw truncated(start);
    r.at = at + len;
    return at;
}
function reserve(w, len) {
    return len > w.end - w.at ? grow(w, len) : w.bytes;
}
function grow(w, len) {
    if (w.at + len > w.memory)
        throw overLimit("maxAlloc", 0);
    const bytes = new Uint8Array(Math.max(w.at + len, 2 * w.end));
    bytes.set(w.bytes);
    w.end = bytes.length;
    w.bytes = bytes;
    return bytes;
}
function writeRaw(w, bytes) {
    reserve(w, bytes.length).set(bytes, w.at);
    w.at += bytes.length;
}
const HEAVY_OBJECT = 192;
function charge(r, memory, start) {
    r.memory -= memory;
    if (!(r.memory >= 0))
        throw overLimit("maxAlloc", start);
}
function descend(c, start = 0) {
    if (!(--c.depth >= 0))
        throw overLimit("maxDepth", start);
}
let spare;
function codec(read, write, memory) {
    return {
        encode(value, limits) {
            const w = new Cursor(spare ?? new Uint8Array(1024), Infinity, limits);
            spare = undefined;
            try {
                write(w, value);
                if (w.end <= 1 << 21)
                    spare = w.bytes;
                return w.bytes.slice(0, w.at);
            }
            catch (error) {
                throw published(error);
            }
        },
        decode(bytes, limits) {
            let r;
            try {
                r = new Cursor(viewOf(bytes), limits?.maxAlloc ?? 2 ** 30, limits);
                charge(r, memory, 0);
                const value = read(r);
                if (r.at < r.end)
                    throw new Fault("TrailingBytes", "trailing bytes after the value", r.at);
                return value;
            }
            catch (error) {
                throw published(error, r?.at ?? 0);
            }
        },
    };
}
let crcTable;
function crc32(bytes, start, end, crc = 0) {
    crcTable ?? (crcTable = Int32Array.from({ length: 1024 }, (_, index) => {
        let entry = index & 255;
        for (let bits = 8 + 8 * (index >> 8); bits > 0; bits--)
            entry = (entry >>> 1) ^ (entry & 1 ? 0xedb88320 : 0);
        return entry;
    }));
    const table = crcTable;
    let at = start;
    for (crc = ~crc; at + 4 <= end; at += 4) {
        crc ^= wordAt(bytes, at);
        const early = table[768 + (crc & 255)] ^ table[512 + ((crc >> 8) & 255)];
        crc = early ^ table[256 + ((crc >> 16) & 255)] ^ table[crc >>> 24];
    }
    for (; at < end; at++)
        crc = (crc >>> 8) ^ table[(crc ^ bytes[at]) & 255];
    return ~crc;
}
function crcLen(framing) {
    if (framing === "plain")
        return 0;
    if (framing === "checked")
        return 4;
    throw published(misfit(framing, "plain or checked"));
}
function checkFrameLen(len, limits, offset) {
    if (len <= (limits?.maxFrameLen ?? 1 << 24))
        return;
    throw new PacklineError("LimitExceeded", `a frame of ${len} bytes exceeds maxFrameLen`, offset);
}
const frameRoom = new Uint8Array(4096);
export function encodeFrame(type, value, framing, limits) {
    const payload = type.encode(value, limits);
    checkFrameLen(payload.length, limits);
    const w = new Cursor(frameRoom);
    writeVarint(w, payload.length);
    const crc = crcLen(framing) ? crc32(w.bytes, 0, w.at) : undefined;
    if (crc !== undefined)
        writeWord(w, crc);
    reserve(w, payload.length + 4);
    writeRaw(w, payload);
    if (crc !== undefined)
        writeWord(w, crc32(payload, 0, payload.length, crc));
    return w.bytes.slice(0, w.at);
}
export class FrameReader {
    constructor(type, framing, limits) {
        this.buffer = new Cursor(new Uint8Array(0));
        this.start = 0;
        this.base = 0;
        this.type = type;
        this.crcLen = crcLen(framing);
        this.limits = limits;
    }
    push(piece) {
        try {
            writeRaw(this.buffer, viewOf(piece));
        }
        catch (error) {
            throw published(error, this.base + this.buffer.at);
        }
        return this;
    }
    *[Symbol.iterator]() {
        for (let payload = this.find(this.start); payload; payload = this.find(this.start)) {
            const { bytes, at, end } = payload;
            let value;
            this.start = end + this.crcLen;
            try {
                value = this.type.decode(bytes.subarray(at, end), this.limits);
            }
            catch (error) {
                const { kind, reason, offset, path } = error;
                if (offset === undefined)
                    throw error;
                throw new PacklineError(kind === "Truncated" ? "Invalid" : kind, reason, this.base + at + offset, path);
            }
            finally {
                this.drop();
            }
            yield value;
        }
    }
    finish() {
        for (let at = this.start; at < this.buffer.at;) {
            const payload = this.find(at);
            if (!payload)
                throw new PacklineError("Truncated", "truncated frame", this.base + at);
            at = payload.end + this.crcLen;
        }
    }
    drop() {
        const { buffer, start } = this;
        if (start < 4096 || 2 * start < buffer.at)
            return;
        this.buffer = new Cursor(buffer.bytes.slice(start, buffer.at));
        this.buffer.at = buffer.at - start;
        this.base += start;
        this.start = 0;
    }
    find(start) {
        const { bytes, at: end } = this.buffer;
        const offset = this.base + start;
        const r = new Cursor(bytes);
        r.at = start;
        r.end = end;
        let len;
        try {
            if (start === end)
                return undefined;
            len = readLen(r);
        }
        catch (error) {
            if (error.kind === "Truncated")
                return undefined;
            throw new PacklineError("Invalid", "invalid frame length", offset);
        }
        let crc = 0;
        const isIntact = (from, to) => {
            if (to + this.crcLen > end)
                return false;
            if (this.crcLen === 0)
                return true;
            crc = crc32(bytes, from, to, crc);
            if (crc === wordAt(bytes, to))
                return true;
            throw new PacklineError("Checksum", "a frame does not match its checksum", offset);
        };
        if (!isIntact(start, r.at))
            return undefined;
        checkFrameLen(len, this.limits, offset);
        r.at += this.crcLen;
        r.end = r.at + len;
        return isIntact(r.at, r.end) ? r : undefined;
    }
}
function readVarint(r, bits) {
    const start = r.at;
    for (let value = 0, scale = 1, left = bits;; left -= 7, scale *= 128) {
        if (r.at >= r.end)
            throw truncated(start);
        const byte = r.bytes[r.at++];
        if (left <= 7 && byte >> left)
            throw invalid(`varint overflows ${bits} bits`, start);
        value += (byte & 127) * scale;
        if (byte < 128)
            return value;
    }
}
function readSmall(r, bits) {
    const { bytes, end } = r;
    for (let at = r.at, value = 0, shift = 0; shift < 28 && at < end; shift += 7) {
        const byte = bytes[at++];
        value |= (byte & 127) << shift;
        if (byte < 128) {
            if (bits === 16 && (shift > 14 || value > 0xffff))
                break;
            r.at = at;
            return value;
        }
    }
    return readVarint(r, bits);
}
function writeVarint(w, value) {
    const bytes = reserve(w, 8);
    let at = w.at;
    for (; value > 0x7fffffff; value = Math.floor(value / 128))
        bytes[at++] = value | 128;
    let rest = value | 0;
    for (; rest > 127; rest >>= 7)
        bytes[at++] = rest | 128;
    bytes[at] = rest;
    w.at = at + 1;
}
function readLen(r) {
    return readSmall(r, 64);
}
function readU8(r) {
    if (r.at >= r.end)
        throw truncated(r.at);
    return r.bytes[r.at++];
}
function writeByte(w, byte) {
    reserve(w, 1)[w.at++] = byte;
}
function readU32(r) {
    return readSmall(r, 32);
}
function writeU32(w, value) {
    if (typeof value !== "number" || value >>> 0 !== value)
        throw misfit(value, "u32");
    writeVarint(w, value);
}
const scratch = new DataView(new ArrayBuffer(8));
function readBig(r, bits) {
    const start = r.at;
    const rounded = readSmall(r, bits);
    if (rounded < 2 ** 53) {
        scratch.setUint32(0, rounded / 2 ** 32);
        scratch.setUint32(4, rounded);
        return scratch.getBigUint64(0);
    }
    let value = 0n;
    for (let at = r.at - 1; at >= start; at--)
        value = (value << 7n) | BigInt(r.bytes[at] & 127);
    return value;
}
function writeBig(w, value) {
    let rounded = Number(value);
    for (; rounded >= 2 ** 53; rounded = Number(value)) {
        writeByte(w, Number(value & 127n) | 128);
        value >>= 7n;
    }
    writeVarint(w, rounded);
}
function checkBig(value, bits, signed) {
    if (typeof value === "bigint") {
        if ((signed ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value)) === value)
            return value;
    }
    throw misfit(value, `${signed ? "i" : "u"}${bits} as a bigint`);
}
function readU64(r) {
    return readBig(r, 64);
}
function writeU64(w, value) {
    const rounded = typeof value === "bigint" ? Number(value) : -1;
    if (rounded >= 0 && rounded < 2 ** 53)
        writeVarint(w, rounded);
    else
        writeBig(w, checkBig(value, 64, false));
}
function wordAt(bytes, at) {
    return bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
}
function writeWord(w, word, width = 4) {
    const bytes = reserve(w, 4);
    const at = w.at;
    bytes[at] = word;
    bytes[at + 1] = word >> 8;
    bytes[at + 2] = word >> 16;
    bytes[at + 3] = word >> 24;
    w.at = at + width;
}
function readBool(r, what = "bool") {
    const byte = readU8(r);
    if (byte > 1)
        throw invalid(`invalid ${what} ${byte}`, r.at - 1);
    return byte === 1;
}
function writeBool(w, value) {
    const byte = +(value === true);
    if ((byte | +(value === false)) === 0)
        throw misfit(value, "a boolean");
    writeByte(w, byte);
}
function checkLen(len, max, start) {
    if (len > max)
        throw invalid(`a length of ${len} exceeds the capacity of ${max}`, start);
    return len;
}
function readByteArray(r, len, start = r.at) {
    const from = take(r, len, start);
    charge(r, len + HEAVY_OBJECT, start);
    return r.bytes.slice(from, r.at);
}
function checkBytes(value) {
    if (!(value instanceof Uint8Array) && !/^Uint8(Clamped)?Array$/.test(classOf(value))) {
        throw misfit(value, "a Uint8Array");
    }
    return value.length > 0 ? value : viewOf(value);
}
function beginCounted(w) {
    writeByte(w, 0);
    return w.at;
}
function endCounted(w, start) {
    const len = w.at - start;
    if (len < 128) {
        w.bytes[start - 1] = len;
        return;
    }
    let more = 1;
    while (len >= 128 ** (more + 1))
        more++;
    reserve(w, more).copyWithin(start + more, start, w.at);
    w.at = start - 1;
    writeVarint(w, len);
    w.at += len;
}
const utf8Decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const utf8Encoder = new TextEncoder();
function readText(r, max = Infinity) {
    const start = r.at;
    const len = readLen(r);
    const from = take(r, len, start);
    charge(r, len, start);
    const text = shortAscii(r, from, len) ?? otherText(r, from, start);
    checkLen(len, max, start);
    return text;
}
function shortAscii(r, from, len) {
    if (len > 256)
        return undefined;
    const { bytes } = r;
    const end = from + len;
    let all = 0;
    for (let at = from; at < end; at++)
        all |= bytes[at];
    if (all > 127)
        return undefined;
    if (end > r.windowStart + r.window.length) {
        if (len <= 12) {
            let text = "";
            for (let at = from; at < end; at++)
                text += String.fromCharCode(bytes[at]);
            return text;
        }
        r.window = asAscii(bytes.subarray(from, from + windowBytes.length));
        r.windowStart = from;
    }
    return r.window.substring(from - r.windowStart, end - r.windowStart);
}
const windowBytes = new Uint8Array(2048);
const windowWords = new Int32Array(windowBytes.buffer);
function asAscii(bytes) {
    windowBytes.set(bytes);
    for (let i = (bytes.length - 1) >> 2; i >= 0; i--)
        windowWords[i] &= 0x7f7f7f7f;
    return utf8Decoder.decode(windowBytes.subarray(0, bytes.length));
}
function otherText(r, from, start) {
    return shortText(r.bytes, from, r.at) ?? decodeUtf8(r.bytes.subarray(from, r.at), start);
}
function shortText(bytes, at, end) {
    if (end - at > 48)
        return undefined;
    const codes = [];
    while (at < end) {
        let code = bytes[at++];
        if (code > 127) {
            const more = code < 0xe0 ? 1 : 2;
            if (code < 0xc2 || code > 0xef || at + more > end)
                return undefined;
            code &= 31;
            for (const last = at + more; at < last; at++) {
                if (bytes[at] >> 6 !== 2)
                    return undefined;
                code = (code << 6) | (bytes[at] & 63);
            }
            if ((more === 2 && code < 0x800) || code >> 11 === SURROGATES)
                return undefined;
        }
        codes.push(code);
    }
    return String.fromCharCode.apply(null, codes);
}
const SURROGATES = 0x1b;
function decodeUtf8(bytes, start) {
    try {
        const { buffer } = bytes;
        const isPlain = buffer instanceof ArrayBuffer && !buffer.resizable;
        return utf8Decoder.decode(isPlain ? bytes : bytes.slice());
    }
    catch (error) {
        if (error.name === "TypeError")
            throw invalid("invalid UTF-8", start);
        throw new Fault("LimitExceeded", "the string is too long for this engine", start);
    }
}
function writeShortText(w, value, max) {
    const bytes = reserve(w, 3 * value.length + 1);
    let at = w.at + 1;
    for (let i = 0; i < value.length; i++) {
        const code = value.charCodeAt(i);
        if (code < 128) {
            bytes[at++] = code;
            continue;
        }
        if (code >> 11 === SURROGATES)
            return false;
        if (code < 0x800)
            bytes[at++] = 0xc0 | (code >> 6);
        else {
            bytes[at++] = 0xe0 | (code >> 12);
            bytes[at++] = 0x80 | ((code >> 6) & 63);
        }
        bytes[at++] = 0x80 | (code & 63);
    }
    const size = at - w.at - 1;
    if (size > max)
        return false;
    bytes[w.at] = size;
    w.at = at;
    return true;
}
function writeText(w, value, max = Infinity) {
    if (typeof value !== "string")
        throw misfit(value, "a string");
    const len = value.length;
    if (len <= 64 && writeShortText(w, value, Math.min(max, 127)))
        return;
    const start = beginCounted(w);
    const size = utf8Encoder.encodeInto(value, reserve(w, 3 * len).subarray(start)).written;
    if (size > len && /\p{Cs}/u.test(value))
        throw invalid("a lone surrogate is not Unicode text");
    w.at += checkLen(size, max);
    endCounted(w, start);
}
function checkObject(value) {
    if (typeof value !== "object" || value === null)
        throw misfit(value, "an object");
}
function isList(value) {
    if (Array.isArray(value))
        return true;
    if (!ArrayBuffer.isView(value) || !("length" in value))
        return false;
    if (value.length === 0)
        viewOf(value);
    return true;
}
function readCount(r, memory, max = Infinity) {
    const start = r.at;
    const count = checkLen(readLen(r), max, start);
    charge(r, count * memory, start);
    descend(r, start);
    return count;
}
function writeCount(w, value, max = Infinity) {
    if (!isList(value))
        throw misfit(value, "an array");
    writeVarint(w, checkLen(value.length, max));
    descend(w);
    return value.length;
}
function firstRoom(count) {
    return Math.min(count, 1024);
}
const CUT_BODY = "truncated input: bytes are missing from the body";
function openBody(r) {
    const { at, end } = r;
    const len = readLen(r);
    if (len > end - r.at)
        throw new Fault("Truncated", CUT_BODY, at);
    r.end = r.at + len;
    return end;
}
function closeBody(r, outerEnd, step = "") {
    if (r.at < r.end)
        throw within(invalid("the body is longer than its fields", r.at), step);
    r.end = outerEnd;
}
function withinBody(error, step, start) {
    if (error instanceof Fault && error.kind === "Truncated") {
        if (error.reason !== CUT_BODY)
            return within(invalid("the body is shorter than its fields", start), step);
        error.kind = "Invalid";
        error.reason = "a body overruns the body around it";
    }
    return within(error, step);
}
function readVersion(r, oldest, hasUpgrade) {
    const start = r.at;
    const version = readU32(r);
    if (version === 0)
        throw invalid("invalid version 0", start);
    if (version >= oldest)
        return version;
    const need = hasUpgrade
        ? "the type's upgrade function, which only Rust can run"
        : "a schema that records defaults; write it again from the Rust type";
    throw new Fault("Unsupported", `reading version ${version} as ${oldest} needs ${need}`, start);
}
function readTail(r, version, readBy) {
    return { version, readBy, bytes: readByteArray(r, r.end - r.at) };
}
function writeVersion(w, tail, own) {
    if (tail === undefined) {
        writeVarint(w, own);
        return own;
    }
    try {
        checkObject(tail);
        checkBytes(tail.bytes);
        writeU32(w, tail.version);
        if (tail.readBy === own && tail.version > own)
            return tail.version;
        throw new Fault("Unsupported", `the tail was not read by version ${own} from a newer payload`);
    }
    catch (error) {
        throw within(error, ".$unknown");
    }
}
function read$Task(r) {
    const version = readVersion(r, 1);
    const outerEnd = openBody(r);
    let start = r.at;
    let step = "";
    try {
        step = ".id";
        start = r.at;
        const f0 = readU64(r);
        step = ".title";
        start = r.at;
        const f1 = readText(r);
        step = ".done";
        start = r.at;
        const f2 = readBool(r);
        step = "";
        const value = { id: f0, title: f1, done: f2 };
        if (version > 1)
            value.$unknown = readTail(r, version, 1);
        closeBody(r, outerEnd);
        return value;
    }
    catch (error) {
        throw withinBody(error, step, start);
    }
}
function write$Task(w, v) {
    checkObject(v);
    writeVersion(w, v.$unknown, 1);
    const start = beginCounted(w);
    let step = "";
    try {
        step = ".id";
        writeU64(w, v.id);
        step = ".title";
        writeText(w, v.title);
        step = ".done";
        writeBool(w, v.done);
        if (v.$unknown)
            writeRaw(w, v.$unknown.bytes);
    }
    catch (error) {
        throw within(error, step);
    }
    endCounted(w, start);
}
function read$seq_Task(r) {
    const count = readCount(r, 64);
    const list = new Array(firstRoom(count));
    let i = 0;
    try {
        for (; i < count; i++)
            list[i] = read$Task(r);
    }
    catch (error) {
        throw within(error, i);
    }
    r.depth++;
    return list;
}
function write$seq_Task(w, v) {
    const count = writeCount(w, v);
    let i = 0;
    try {
        for (; i < count; i++)
            write$Task(w, v[i]);
    }
    catch (error) {
        throw within(error, i);
    }
    w.depth++;
}
