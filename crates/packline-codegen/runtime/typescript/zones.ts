// Times in a zone. Rust reads one only if the zone has that offset at that instant.

import type { Cursor } from "./cursor.ts";
import { invalid, misfit } from "./error.ts";
import { type OffsetTime, readOffsetTime, writeOffsetTime } from "./meanings.ts";
import { readText, writeText } from "./text.ts";

/** `zone` is an IANA name, or empty for a fixed offset. */
export interface ZonedTime extends OffsetTime {
  zone: string;
}

/** What each decoded time was. It is written back unchecked, since its writer may know newer rules. */
const decodedTimes = /* @__PURE__ */ new WeakMap<ZonedTime, ZonedTime>();

export function readZonedTime(r: Cursor): ZonedTime {
  const value = { ...readOffsetTime(r), zone: readText(r) };
  decodedTimes.set(value, { ...value });
  return value;
}

export function writeZonedTime(w: Cursor, value: ZonedTime): void {
  writeOffsetTime(w, value);
  const { secs, offset, zone } = value;
  if (typeof zone !== "string") throw misfit(zone, "the name of a time zone");
  const decoded = decodedTimes.get(value);
  const isAsDecoded = decoded?.secs === secs && decoded.offset === offset && decoded.zone === zone;
  if (isAsDecoded || zone === "") {
    writeText(w, zone);
    return;
  }
  const fixed = parseOffset(zone);
  const actual = fixed ?? offsetIn(zone, secs);
  if (actual === undefined) throw misfit(zone, "the IANA name of a zone that has this time");
  if (actual !== offset) {
    throw invalid(`the zone ${zone} has the offset ${actual} at that time, not ${offset}`);
  }
  writeText(w, fixed === undefined ? zone : "");
}

/** The seconds of `+02:00`, `+0200`, `+02` or `-00:53:28`. */
function parseOffset(text: string): number | undefined {
  const parts = /^([+-])(\d\d)(?::?([0-5]\d)(?::?([0-5]\d))?)?$/.exec(text);
  if (!parts) return undefined;
  const [, sign, hours, minutes = 0, seconds = 0] = parts;
  return (sign === "-" ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
}

const zoneFormats = /* @__PURE__ */ new Map<string, Intl.DateTimeFormat>();

/** The seconds by which `zone` is ahead of UTC at `secs`, if the engine knows. */
function offsetIn(zone: string, secs: bigint): number | undefined {
  const name = zone.toLowerCase();
  if (name === "etc/unknown") return 0;
  // Engines also know names that IANA does not have, such as PST.
  const isShort = /^[a-z]{3}$/.test(name) && !/[cemw]et|[ehm]st|gmt|prc|ro[ck]|uct|utc/.test(name);
  if (isShort || /^systemv\/|pacific-new|east-sask/.test(name)) return undefined;
  try {
    const options = { timeZone: zone, timeZoneName: "longOffset" as "long" };
    const format = zoneFormats.get(name) ?? new Intl.DateTimeFormat("en-US", options);
    zoneFormats.set(name, format);
    return parseOffset(format.format(Number(secs) * 1000).split("GMT")[1] || "+00");
  } catch {
    return undefined;
  }
}
