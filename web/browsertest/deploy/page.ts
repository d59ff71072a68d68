import { type ConnectOptions, connect, type Disconnect } from "@gaitnet/sdk";

/** Set by the bundler. */
declare const build: string;

const loads = Number(sessionStorage.getItem("loads")) + 1;
sessionStorage.setItem("loads", String(loads));

const query = new URLSearchParams(location.search);
const token = async () => (await fetch("token")).text();
const usual: ConnectOptions = {
  server: query.get("server") ?? ".",
  wasm: "game.wasm",
  room: query.get("room") ?? "cave",
  token: query.has("guest") ? undefined : token,
  transport: (["ws", "wt"] as const).find((kind) => kind === query.get("transport")),
};
const join = (options: Partial<ConnectOptions>) => connect({ ...usual, ...options });
const expose = (values: object) => void Object.assign(globalThis, values);

expose({ loads, script: build, join, token });
join(query.has("ask") ? { onNewBuild: (reload) => expose({ reload }) } : {}).then(
  (game) => expose({ game }),
  (why: Disconnect) => expose({ refusal: why.reason }),
);
