import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { CLASSROOM, Game, ROOT, launch, propertime, serveSite } from "./support.js";

const [browser, site] = [await launch(), await serveSite()];
const TWINS = join(ROOT, "levels/01-moving/3-twins");

test("a level that is built in the editor is won from its link in a fresh page", async (t) => {
  const game = await Game.open(t, browser, site);
  await game.click("Editor");
  await game.click("Wall");
  for (const [x, y] of [[200, 150], [740, 150], [740, 520], [200, 520], [200, 150]]) await game.clickAt(x, y);
  await game.click("Shape");
  for (const [x, y] of [[260, 240], [380, 240], [380, 240]]) await game.clickAt(x, y);
  await game.drag([350, 240], [400, 240], [450, 240]);
  await game.shoot("editor");
  await game.click("Goal");
  await game.clickAt(660, 340);
  await game.reload();
  await game.find("Goal 1");
  await game.click("Share");
  await game.find(/^Which site should the link open/);
  await game.click("It is for this computer only");
  await game.click("Copy the link");
  await game.shoot("share");
  const link = await game.page.evaluate(() => navigator.clipboard.readText());
  assert.match((await game.download("Level file")).toString(), /closed = true[^]*velocity = \["0\.\d+c", 0\][^]*\[\[goal\]\]/);
  await game.page.close();

  const pupil = await Game.open(t, browser, link);
  await pupil.find("My level");
  await pupil.page.mouse.move(900, 350);
  await pupil.page.keyboard.down("w");
  await pupil.find("Solved");
});

test("a link from the command line opens at its moment, which exports as it does natively", async (t) => {
  const files = [`${TWINS}.toml`, "--replay", `${TWINS}.replay.toml`];
  const game = await Game.open(t, browser, propertime("link", ...files, "--tau", "0.6", "--site", site).trim());
  await game.find(/^A replay/);
  assert.equal(await game.readOut("own time"), 0.6);
  await game.click("Share");
  const table = (await game.download("Worldlines as CSV")).toString().trim().split("\n");
  assert.equal(`${table.join("\n")}\n`, propertime("worldlines", ...files, "--until", table.at(-1).split(",")[1]));
  assert.equal((await game.download("View as PNG")).toString("latin1", 1, 4), "PNG");
  assert.match((await game.download("Diagram as SVG")).toString(), />World frame</);
  assert.equal((await game.download("Replay as GIF")).toString("latin1", 0, 6), "GIF89a");
});

test("a link that is cut off gets a message, and a dropped file is played", async (t) => {
  const game = await Game.open(t, browser, propertime("link", `${TWINS}.toml`, "--site", site).slice(0, 300));
  await game.find(/cut off or damaged/);
  await game.click("OK");
  await game.drop(`${TWINS}.toml`);
  await game.find(/^The clocks start/);
});

test("on plain http the link is copied too, and can be saved as a file", async (t) => {
  const address = site.replace("127.0.0.1", CLASSROOM);
  const game = await Game.open(t, browser, address);
  assert.equal(await game.page.evaluate(() => isSecureContext), false);
  await game.click("Play");
  await game.click("Share");
  await game.click("Copy the link");
  await game.find("Copied");
  const reader = await game.page.context().newPage();
  await reader.goto(`${site}loader.js`);
  const copied = await reader.evaluate(() => navigator.clipboard.readText());
  assert.ok(copied.startsWith(`${address}#level=`), copied);
  await game.page.bringToFront();
  assert.equal((await game.download("Save it as a file")).toString().trim(), copied);
});

test("a link opens as mail encodes it", async (t) => {
  const game = await Game.open(t, browser, propertime("link", `${TWINS}.toml`, "--site", site).trim().replace("=", "%3D"));
  await game.find("Twins");
});
