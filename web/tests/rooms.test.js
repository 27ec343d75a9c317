import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { Game, PROGRAM, ROOT, SITE, launch, scratch, until } from "./support.js";

const browser = await launch();

function run(t, program, words, env = {}) {
  const child = Object.assign(spawn(program, words, { env: { ...process.env, ...env } }), { said: "", logged: "" });
  child.stdout.on("data", (text) => (child.said += text));
  child.stderr.on("data", (text) => (child.logged += text));
  t.after(() => child.kill());
  return child;
}

async function serve(t, address = "127.0.0.1:0") {
  const server = run(t, PROGRAM, ["serve", "--listen", address, "--site", SITE]);
  const [host] = await until("the server", () => server.said.match(/127\.0\.0\.1:\d+/));
  const metric = async (name) => Number((await (await fetch(`http://${host}/metrics`)).text()).match(`\npropertime_${name} (.*)`)[1]);
  return Object.assign(server, { host, metric });
}

test("a native client and a browser play in one room, and a reload keeps the ship", async (t) => {
  const server = await serve(t);
  const screen = run(t, "Xvfb", ["-displayfd", "1", "-noreset", "-screen", "0", "720x480x24"]);
  const env = { DISPLAY: `:${await until("a display", () => screen.said.trim())}`, XDG_DATA_HOME: scratch(t), WAYLAND_DISPLAY: "" };
  const xdotool = (...words) => execFileSync("xdotool", words, { env: { ...process.env, ...env }, encoding: "utf8", timeout: 60_000 });
  run(t, PROGRAM, ["join", `ws://${server.host}/room/7b`, "--name", "Desk", "--mode", "race"], env);
  await until("the native client", async () => (await server.metric("rooms")) === 1);

  const game = await Game.open(t, browser, `http://${server.host}/room/7b`, { viewport: { width: 900, height: 620 } });
  await game.find("Your name");
  await game.page.keyboard.type("Tab");
  await game.click("Join");
  await Promise.all([game.find("Race"), game.find("Desk"), game.find("▶ Tab")]);
  await game.shoot("room");

  // The native player flies, and so the browser sees its clock fall behind.
  const lag = async () => {
    const [desk, tab] = await Promise.all([game.readOut("Desk", / s$/), game.readOut("▶ Tab", / s$/)]);
    return tab - desk;
  };
  const before = await until("both ages", async () => [await lag()].find(Number.isFinite)?.toString());
  xdotool("search", "--sync", "--name", "Proper Time", "windowfocus", "mousemove", "700", "400", "keydown", "w");
  await until("the lag", async () => (await lag()) > Number(before) + 4);

  const age = await game.readOut("own time");
  await game.reload();
  await game.find("Room 7b · players: 2");
  assert.ok((await game.readOut("own time")) > age);

  server.kill("SIGTERM");
  assert.deepEqual(await once(server, "close"), [0, null]);
  await game.find(/Connecting again/);
  assert.equal(server.logged.trim().split("\n").map(JSON.parse).at(-1).message, "stopped");
});

test("a room shows its lock, and a reload after a restart of the server does not open it unlocked", async (t) => {
  const server = await serve(t);
  const game = await Game.open(t, browser, `http://${server.host}/room/7b`);
  await game.find("Your name");
  await game.type("A", "Tab", "Tab", "p", "w", "Enter");
  await game.find("Locked with a password");
  await game.page.goto("about:blank");
  server.kill("SIGTERM");
  await once(server, "close");
  const restarted = await serve(t, server.host);
  await game.page.goBack();
  await game.loaded();
  await game.find(/^This room had a password/);
  assert.equal(await restarted.metric("rooms"), 0);
  await game.click("Join");
  await game.find(/^Open to anyone/);
});

test("nginx ends TLS and keeps each room on one of two servers", async (t) => {
  const [folder, servers] = [scratch(t), [await serve(t), await serve(t)]];
  const openssl = (words) => execFileSync("openssl", words.split(" "), { cwd: folder, stdio: "pipe" });
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1";
  openssl(`${request} -subj /CN=authority -keyout authority.key -out authority.pem`);
  openssl(`${request} -subj /CN=server -keyout key.pem -out certificate.pem -CA authority.pem -CAkey authority.key -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1`);
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const front = `127.0.0.1:${probe.address().port}`;
  await once(probe.close(), "close");
  const shipped = readFileSync(join(ROOT, "deploy/nginx.conf"), "utf8")
    .replace("127.0.0.1:8081", servers[0].host)
    .replace("127.0.0.1:8082", servers[1].host)
    .replace("listen 443", `listen ${front}`)
    .replaceAll("/etc/ssl/propertime", folder);
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${folder};`).join(" ");
  writeFileSync(join(folder, "nginx.conf"), `daemon off; master_process off; pid ${folder}/pid; error_log stderr notice; events {} http { access_log off; ${paths}\n${shipped} }`);
  const nginx = run(t, "nginx", ["-e", "stderr", "-c", join(folder, "nginx.conf")], { PATH: `${process.env.PATH}:/usr/sbin` });
  await until("nginx", () => nginx.logged.includes("nginx/"));

  const rooms = Array.from({ length: 20 }, (_, number) => `wss://${front}/room/class-${number}`);
  const fleets = rooms.map((room) => run(t, PROGRAM, ["bots", room, "--players", "3", "--seconds", "2", "--json"], { SSL_CERT_FILE: join(folder, "authority.pem") }));
  await Promise.all(fleets.map((fleet) => once(fleet, "close")));
  for (const fleet of fleets) assert.match(fleet.said + fleet.logged, /^{"connected":3,"dropped":0,.*}\n$/);
  const opened = servers.map((server) => server.logged.split("room opened").length - 1);
  assert.ok(opened[0] > 0 && opened[1] > 0 && opened[0] + opened[1] === rooms.length, `${opened}`);
});
