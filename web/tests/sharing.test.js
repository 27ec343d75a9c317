import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Game, ROOT, launch, propertime, serveSite } from "./support.js";

const [browser, site] = [await launch(), await serveSite()];
const TWINS = join(ROOT, "levels/01-moving/3-twins");

async function download(game, button) {
  const [file] = await Promise.all([game.page.waitForEvent("download", { timeout: 90_000 }), game.click(button)]);
  return readFileSync(await file.path());
}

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
  await game.click("Copy the link");
  await game.shoot("share");
  const link = await game.page.evaluate(() => navigator.clipboard.readText());
  assert.match((await download(game, "Level file")).toString(), /closed = true[^]*velocity = \["0\.\d+c", 0\][^]*\[\[goal\]\]/);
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
  const table = (await download(game, "Worldlines as CSV")).toString().trim().split("\n");
  assert.equal(`${table.join("\n")}\n`, propertime("worldlines", ...files, "--until", table.at(-1).split(",")[1]));
  assert.equal((await download(game, "View as PNG")).toString("latin1", 1, 4), "PNG");
  assert.match((await download(game, "Diagram as SVG")).toString(), /light cone/);
  assert.equal((await download(game, "Replay as GIF")).toString("latin1", 0, 6), "GIF89a");
});

test("a link that is cut off gets a message, and a dropped file is played", async (t) => {
  const game = await Game.open(t, browser, propertime("link", `${TWINS}.toml`, "--site", site).slice(0, 300));
  await game.find(/cut off or damaged/);
  await game.click("OK");
  const screen = await game.page.context().newCDPSession(game.page);
  const data = { items: [], files: [`${TWINS}.toml`], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) await screen.send("Input.dispatchDragEvent", { type, x: 100, y: 100, data });
  await game.find(/^The clocks start/);
});
