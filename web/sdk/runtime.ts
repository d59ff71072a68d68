// Loads a game's WebAssembly and starts a copy of it.

/** Sends one request to the Go client. The reply is valid until the next call. */
export type Call = (request: Uint8Array) => Uint8Array;

/** What Go's wasm_exec.js defines. */
interface GoRuntime {
  env: Record<string, string>;
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

const globals = globalThis as { Go?: new () => GoRuntime; gaitReady?: (call: Call) => void };

/** Fetches and compiles the game, with the wasm_exec.js beside it unless the page has loaded one. */
export async function compile(wasm: URL, signal: AbortSignal): Promise<WebAssembly.Module> {
  const support = globals.Go ? undefined : import(/* @vite-ignore */ new URL("wasm_exec.js", wasm).href);
  // A room takes only its own build, so a cached copy is checked first.
  const [response] = await Promise.all([fetch(wasm, { signal, cache: "no-cache" }), support]);
  if (!response.ok) throw new Error(`${wasm} answered ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** Starts a copy of the game, and returns the function that its `wasm.Main` offers. */
export async function start(module: WebAssembly.Module): Promise<Call> {
  if (!globals.Go) throw new Error("wasm_exec.js did not define Go");
  const go = new globals.Go();
  const instance = await WebAssembly.instantiate(module, go.importObject);

  // Go runs main until it blocks before run returns, so the global lives for this one turn.
  let offered: Call | undefined;
  globals.gaitReady = (call) => {
    offered = call;
  };
  void go.run(instance);
  delete globals.gaitReady;
  if (!offered) throw new Error("the game's main function must call wasm.Main without waiting first");
  return offered;
}
