// Starts the game's server and other programs on this machine, for the length of one test.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { PROGRAM, SITE, until } from "./support.js";

export function run(t, program, words, env = {}) {
  const child = Object.assign(spawn(program, words, { env: { ...process.env, ...env } }), { said: "", logged: "" });
  child.stdout.on("data", (text) => (child.said += text));
  child.stderr.on("data", (text) => (child.logged += text));
  t.after(() => child.kill());
  return child;
}

export async function serve(t, address = "127.0.0.1:0", options = ["--no-store"]) {
  const server = run(t, PROGRAM, ["serve", "--listen", address, "--site", SITE, ...options]);
  const [host] = await until("the server", () => server.said.match(/127\.0\.0\.1:\d+/));
  const metric = async (name) => Number((await (await fetch(`http://${host}/metrics`)).text()).match(`\npropertime_${name} (.*)`)[1]);
  return Object.assign(server, { host, metric });
}

/** Passes connections on to `host`, with this many milliseconds of delay each way. Returns its own address. */
export async function delayed(t, host, delay) {
  const relay = (from, to) => {
    from.setNoDelay().on("data", (bytes) => setTimeout(() => to.write(bytes), delay));
    from.on("error", () => {}).on("close", () => setTimeout(() => to.end(), delay));
    t.after(() => from.destroy());
  };
  const proxy = createServer((client) => {
    const server = connect(Number(host.split(":")[1]), "127.0.0.1");
    relay(client, server);
    relay(server, client);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close());
  return `127.0.0.1:${proxy.address().port}`;
}
