// Finds and reads what a game names, in a page or in Node.

import { Disconnect } from "./disconnect.js";
import { request } from "./http.js";
import { retry } from "./retry.js";

/** The little of Node that is used. It is not imported, so that a bundler for the browser finds nothing to resolve. */
interface Node {
  getBuiltinModule?(name: "node:url"): { pathToFileURL(path: string): URL };
  getBuiltinModule?(name: "node:fs/promises"): {
    readFile(file: URL, options: { signal: AbortSignal }): Promise<Uint8Array<ArrayBuffer>>;
  };
}

const node = () => (globalThis as { process?: Node }).process;

/** Returns a server's address, which may be relative to the page. */
export function locateServer(server: string | URL): URL {
  try {
    const url = new URL(server, globalThis.location?.href);
    if (/^https?:$/.test(url.protocol)) return url;
  } catch {
    // It is explained below.
  }
  throw new Disconnect("unreachable", `the server "${server}" is not an http or https URL`);
}

/** Returns a file's address. Where there is no page, a text that is not a URL is a path. */
export function locateFile(file: string | URL): URL {
  const page = globalThis.location?.href;
  // One letter and a colon is a drive.
  const isPath = !page && typeof file === "string" && !/^[a-z][a-z\d+.-]+:/i.test(file);
  return (isPath && node()?.getBuiltinModule?.("node:url").pathToFileURL(file)) || new URL(file, page);
}

/** Reads a file that the game named. One that a server names goes to `request`, which never reads the disk. */
export function readFile(url: URL, signal: AbortSignal, cache?: RequestCache): Promise<Uint8Array<ArrayBuffer>> {
  const disk = url.protocol === "file:" ? node()?.getBuiltinModule?.("node:fs/promises") : undefined;
  return disk ? disk.readFile(url, { signal }) : retry(signal, () => request(url, { signal, cache }));
}
