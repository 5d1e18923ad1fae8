// Errors. The generator copies each declaration of these files that a schema needs, and only the
// comments of the public ones.

/** Bytes that are not a value of the type, a value that does not fit it, or a limit. */
export class PacklineError extends Error {
  override readonly name = "PacklineError";
  readonly kind: ErrorKind;
  /** The message without its place. */
  readonly reason: string;
  /** Where the bad item starts in the input; `undefined` when encoding. */
  readonly offset: number | undefined;
  /** The way to the item, such as `orders[3].id`. */
  readonly path: string;

  constructor(kind: ErrorKind, reason: string, offset?: number, path = "") {
    super(reason + (offset === undefined ? "" : ` at byte ${offset}`) + (path && `, in ${path}`));
    this.kind = kind;
    this.reason = reason;
    this.offset = offset;
    this.path = path;
  }
}

export type ErrorKind =
  "Truncated" | "Invalid" | "TrailingBytes" | "LimitExceeded" | "Unsupported" | "Checksum";

/** An error on its way out, which gathers its path. Unlike an `Error`, it records no stack. */
export class Fault {
  kind: ErrorKind;
  reason: string;
  offset: number;
  path = "";

  constructor(kind: ErrorKind, reason: string, offset = 0) {
    this.kind = kind;
    this.reason = reason;
    this.offset = offset;
  }
}

export function invalid(reason: string, offset?: number): Fault {
  return new Fault("Invalid", reason, offset);
}

export function truncated(offset: number): Fault {
  return new Fault("Truncated", "truncated input", offset);
}

export function overLimit(limit: string, offset: number): Fault {
  return new Fault("LimitExceeded", `the value exceeds ${limit}`, offset);
}

/** For a value that is not what its type demands. */
export function misfit(value: unknown, expected: string): Fault {
  let found = String(typeof value);
  if (typeof value === "string") found = JSON.stringify(value.slice(0, 40));
  else if (Array.isArray(value)) found = `an array of ${value.length}`;
  else if (value instanceof Date) found = "a Date";
  else if (typeof value === "bigint") found = `${value}n`;
  else if (Object(value) !== value) found = String(value);
  return invalid(`expected ${expected}, found ${found}`);
}

/** Puts a step at the front of the path: `.name`, or an index. */
export function within(error: unknown, step: string | number): unknown {
  if (error instanceof Fault) {
    error.path = (typeof step === "number" ? `[${step}]` : step) + error.path;
  }
  return error;
}

/** What the caller gets for `error`. Encoding has no `offset`. */
export function published(error: unknown, offset?: number): unknown {
  if (error instanceof Fault) {
    const path = error.path.replace(/^\./, "");
    return new PacklineError(
      error.kind,
      error.reason,
      offset === undefined ? offset : error.offset,
      path,
    );
  }
  // The engine's own limits, on the stack and on sizes. Firefox has the second name.
  if (error instanceof Error && /^(Range|Internal)Error$/.test(error.name)) {
    return new PacklineError("LimitExceeded", error.message, offset);
  }
  return error;
}
