import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { delayed, serve } from "./servers.js";
import { Game, ROOT, launch, propertime, scratch, until } from "./support.js";

const VIEWPORT = { width: 1200, height: 600 };
/** With a steady camera the pilot is in the middle, and the level's range of 24 m reaches to the top. */
const ahead = (metres) => [VIEWPORT.width / 2 + (metres * VIEWPORT.height) / 48, VIEWPORT.height / 2];

async function open(t, address) {
  const initScript = () => (localStorage["propertime/save.toml"] ??= 'format = 1\noptions = ["steady-camera"]');
  const game = await Game.open(t, await launch(), address, { viewport: VIEWPORT, initScript });
  await game.find("Your name");
  return game;
}

/** Lays a waypoint so many metres to the right, and sets its speed with these keys. */
async function lay(game, metres, speed, ...nudges) {
  await game.type(speed);
  await game.page.mouse.click(...ahead(metres), { button: "right" });
  await game.widgets();
  await game.type(...nudges);
}

async function start(first, second) {
  await first.click(/^Ready/);
  await second.find(/ is ready\.$/);
  await second.type("Enter");
}

test("two browsers win a twin puzzle through 200 ms of delay, a reload and a killed server", async (t) => {
  const folder = scratch(t);
  const store = ["--store", join(folder, "rooms")];
  const server = await serve(t, "127.0.0.1:0", store);
  const ada = await open(t, `http://${await delayed(t, server.host, 100)}/room/7b`);
  await ada.page.keyboard.type("Ada");
  await ada.click("Twin puzzles for two");
  await ada.shoot("together-lobby");
  await ada.click("Join");
  await ada.click("Copy the link");
  await ada.shoot("together-invite");
  const bob = await open(t, await ada.page.evaluate(() => navigator.clipboard.readText()));
  await bob.type("B", "o", "b", "Enter");
  await ada.find("Bob, the twin");

  await ada.type("Escape");
  await ada.shoot("together-menu");
  await ada.click("The blue hour");
  await bob.find(/^Ada asks to go on to/);
  await bob.click(/^Agree/);
  await Promise.all([ada, bob].map((game) => game.find("The blue hour")));

  const quarter = ["3", ...Array(5).fill(",")];
  await lay(ada, 37, ...quarter);
  await lay(ada, 1, "9");
  await lay(ada, 37, ...quarter);
  await bob.type(...Array(9).fill("n"), ...Array(5).fill("."));
  await lay(bob, 37, ...quarter);
  await Promise.all([ada, bob].map((game) => game.find("Forecast: Solved")));
  await bob.clickAt(...ahead(20));
  await ada.widgets();
  await ada.shoot("together-plans");

  await start(ada, bob);
  await until("the clocks", async () => (await bob.readOut("world time")) > 4);
  await bob.reload();
  await start(ada, bob);
  await until("the clocks", async () => (await ada.readOut("world time")) > 14);
  await ada.shoot("together-playing");
  server.kill("SIGKILL");
  await Promise.all([ada, bob].map((game) => game.find(/Connecting again/)));
  const killedAt = await ada.readOut("world time");
  await serve(t, server.host, store);
  await Promise.all([ada, bob].map((game) => game.find(/^Ready/)));
  assert.ok((await ada.readOut("world time")) > killedAt - 4);
  await start(bob, ada);

  for (const game of [ada, bob]) {
    await game.find("Solved");
    await until("the best time", () => game.page.evaluate(() => localStorage["propertime/save.toml"].includes("the-blue-hour")));
  }
  await bob.shoot("together-won");
  await bob.click("Share");
  writeFileSync(join(folder, "won.replay.toml"), await bob.download("Replay file"));
  writeFileSync(join(folder, "won.toml"), readFileSync(join(ROOT, "levels/06-acceleration/5.2-the-blue-hour.toml")));
  assert.equal(JSON.parse(propertime("verify", join(folder, "won.toml"), "--json")).levels[0].solved, true);

  await bob.type("Escape");
  await ada.click(/^Next level/);
  await bob.find(/^Ada asks to go on to/);
  await bob.page.close();
  await ada.click("Take both twins");
  await ada.find(/^Switch to the twin/);
});
