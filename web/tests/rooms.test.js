import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { run, serve } from "./servers.js";
import { Game, PROGRAM, ROOT, launch, scratch, until } from "./support.js";

const browser = await launch();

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
  await game.find(/the server is shutting down. Connecting again/);
  assert.equal(server.logged.trim().split("\n").map(JSON.parse).at(-1).message, "stopped");
});

test("a link to a new room asks what to open, and the room's seat outlasts a reload, a closed tab and a kill", async (t) => {
  const store = ["--store", join(scratch(t), "rooms")];
  const server = await serve(t, "127.0.0.1:0", store);
  const game = await Game.open(t, browser, `http://${server.host}/#together`);
  await game.find("Your name");
  await game.type("A", "Tab", "Control+a", "7", "a", "Enter");
  await game.find("Room 7a · players: 1");
  assert.match(game.page.url(), /#room=7a$/);

  const link = `http://${server.host}/#room=7b?fbclid=1`;
  const tab = await game.tab(link);
  await game.page.close();
  await tab.find(/^There is no such room yet/);
  await tab.click("Laser tag");
  const { x, y } = await tab.find("Password");
  await tab.clickAt(x + 200, y);
  await tab.type("p", "w", "Enter");
  await Promise.all([tab.find("Locked with a password"), tab.find("Points")]);
  await until("some age", async () => (await tab.readOut("own time")) > 8);
  await tab.reload();
  assert.ok((await tab.readOut("own time")) > 8);

  const context = tab.page.context();
  await tab.page.close();
  const reopened = await Game.openIn(context, `http://${server.host}/room/7b/`);
  const age = await reopened.readOut("own time");
  assert.ok(age > 8);
  await sleep(3000);
  server.kill("SIGKILL");
  await reopened.find(/^The connection has dropped/);
  await serve(t, server.host, store);
  await reopened.find(/^You have your ship and your score back/);
  assert.ok((await reopened.readOut("own time")) > age);
  await reopened.find("Locked with a password");
});

test("a tab that gets no frames and no timers keeps its connection", async (t) => {
  const server = await serve(t);
  const freezable = () => {
    for (const name of ["requestAnimationFrame", "setTimeout", "setInterval"]) {
      const original = window[name].bind(window);
      window[name] = (...words) => (window.isFrozen ? 0 : original(...words));
    }
  };
  const game = await Game.open(t, browser, `http://${server.host}/room/7b`, { initScript: freezable });
  await game.find("Your name");
  await game.type("A", "Enter");
  await game.find("Room 7b · players: 1");
  await game.page.evaluate(() => (window.isFrozen = true));
  await sleep(14_000);
  assert.equal(await server.metric("connections"), 1);
  assert.doesNotMatch(server.logged, /connection closed/);
});

test("nginx ends TLS and keeps each room on one of two servers, also while that one restarts", async (t) => {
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
  const fly = async () => {
    const fleets = rooms.map((room) => run(t, PROGRAM, ["bots", room, "--players", "3", "--seconds", "2", "--json"], { SSL_CERT_FILE: join(folder, "authority.pem") }));
    await Promise.all(fleets.map((fleet) => once(fleet, "close")));
    await until("the rooms to close", async () => (await servers[1].metric("rooms")) === 0);
    return fleets.filter((fleet) => /^{"connected":3,"dropped":0,.*}\n$/.test(fleet.said + fleet.logged)).length;
  };
  const opened = (server) => server.logged.split("room opened").length - 1;
  assert.equal(await fly(), rooms.length);
  const [first, second] = servers.map(opened);
  assert.ok(first > 0 && second > 0 && first + second === rooms.length, `${first} and ${second}`);

  servers[0].kill("SIGKILL");
  await once(servers[0], "close");
  assert.equal(await fly(), second);
  const restarted = await serve(t, servers[0].host);
  assert.equal(await fly(), rooms.length);
  assert.deepEqual([opened(restarted), opened(servers[1])], [first, 3 * second]);
});
