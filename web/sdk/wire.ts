// The encoding shared with package wasm: a number is a little-endian float64,
// and bytes are their length and then themselves.

import type { Vec3 } from "./types.js";

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Builds a request. */
export class Writer {
  #bytes = new Uint8Array(4096);
  #view = new DataView(this.#bytes.buffer);
  #length = 0;

  get length(): number {
    return this.#length;
  }

  numbers(...values: number[]): void {
    this.#reserve(8 * values.length);
    for (const value of values) {
      this.#view.setFloat64(this.#length, value, true);
      this.#length += 8;
    }
  }

  bytes(bytes: Uint8Array): void {
    this.numbers(bytes.length);
    this.append(bytes);
  }

  /** Adds what is encoded already. */
  append(bytes: Uint8Array): void {
    this.#reserve(bytes.length);
    this.#bytes.set(bytes, this.#length);
    this.#length += bytes.length;
  }

  text(text: string): void {
    this.bytes(encoder.encode(text));
  }

  /** Returns what was written, which is valid until the next write, and starts afresh. */
  take(): Uint8Array {
    const written = this.#bytes.subarray(0, this.#length);
    this.#length = 0;
    return written;
  }

  #reserve(extra: number): void {
    if (this.#length + extra <= this.#bytes.length) return;
    const grown = new Uint8Array(Math.max(this.#length + extra, 2 * this.#bytes.length));
    grown.set(this.#bytes);
    this.#bytes = grown;
    this.#view = new DataView(grown.buffer);
  }
}

/** Reads a reply. */
export class Reader {
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  #offset = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  number(): number {
    this.#offset += 8;
    return this.#view.getFloat64(this.#offset - 8, true);
  }

  byte(): number {
    return this.#view.getUint8(this.#offset++);
  }

  flag(): boolean {
    return this.number() !== 0;
  }

  vec3(): Vec3 {
    return { x: this.number(), y: this.number(), z: this.number() };
  }

  /** Returns a copy, because the next reply reuses the buffer. */
  bytes(): Uint8Array<ArrayBuffer> {
    const length = this.number();
    this.#offset += length;
    return this.#bytes.slice(this.#offset - length, this.#offset);
  }

  text(): string {
    return decoder.decode(this.bytes());
  }

  /** Reads a count, and then that many items. */
  list<T>(item: (reader: Reader) => T): T[] {
    const items: T[] = [];
    for (let left = this.number(); left > 0; left--) items.push(item(this));
    return items;
  }
}
