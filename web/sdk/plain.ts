// A game's values, each after its kind. wasm/plain.go is the twin of this file.

import { type Reader, Writer } from "./wire.js";

const Kind = { none: 0, bool: 1, number: 2, text: 3, bytes: 4, list: 5, record: 6 } as const;
const maxDepth = 32;
/** Far more than any payload that a game can declare. */
const maxBytes = 1 << 20;

const scratch = new Writer();

/** Encodes a value, which is valid until the next call. It throws on what no game could declare. */
export function encodePlain(value: unknown): Uint8Array {
  scratch.take();
  write(scratch, value, 0);
  return scratch.take();
}

function write(w: Writer, value: unknown, depth: number): void {
  if (depth > maxDepth) throw new RangeError("the value is nested too deeply, or contains itself");
  const size = typeof value === "string" || value instanceof Uint8Array ? value.length : 0;
  if (w.length + size > maxBytes) throw new RangeError("the value is far too large");

  if (value === undefined || value === null) w.numbers(Kind.none);
  else if (typeof value === "boolean") w.numbers(Kind.bool, Number(value));
  else if (typeof value === "number") w.numbers(Kind.number, value);
  else if (typeof value === "string") {
    w.numbers(Kind.text);
    w.text(value);
  } else if (value instanceof Uint8Array) {
    w.numbers(Kind.bytes);
    w.bytes(value);
  } else if (Array.isArray(value)) {
    w.numbers(Kind.list, value.length);
    for (const item of value) write(w, item, depth + 1);
  } else if (typeof value === "object") {
    const fields = Object.entries(value);
    w.numbers(Kind.record, fields.length);
    for (const [key, field] of fields) {
      w.text(key);
      write(w, field, depth + 1);
    }
  } else throw new TypeError(`a ${typeof value} cannot be sent`);
}

/** Reads a value. */
export function readPlain(r: Reader): unknown {
  switch (r.number()) {
    case Kind.bool:
      return r.flag();
    case Kind.number:
      return r.number();
    case Kind.text:
      return r.text();
    case Kind.bytes:
      return r.bytes();
    case Kind.list:
      return r.list(readPlain);
    case Kind.record:
      return Object.fromEntries(r.list(() => [r.text(), readPlain(r)]));
    default:
      return undefined;
  }
}
