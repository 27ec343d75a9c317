import assert from "node:assert/strict";
import { test } from "node:test";
import { Game, files, launch, serveSite, until } from "./support.js";

const [browser, site] = [await launch(), await serveSite()];
const FILES = {
  "a.toml": "format = 1\ntitle = 'Mine'\n[player]\nmass = 1\n[[goal]]\nposition = [9, 0]\n",
  "a.replay.toml": "format = 1\ninput = [{ tau = 0, cruise = [1, 0], speed = 8 }]\n",
};

test("a level and its replay open in either order, in play and in the editor", async (t) => {
  const paths = files(t, FILES);
  for (const [screen, shown] of [["Levels", "Solved"], ["Editor", /^It wins/]]) {
    for (const order of [paths, paths.toReversed()]) {
      const game = await Game.open(t, browser, site);
      await game.click(screen);
      for (const path of order) await game.drop(path);
      await game.find(shown);
      await game.page.close();
    }
  }
});

test("a mass is typed key by key, and each file is saved by a click of its own", async (t) => {
  const game = await Game.open(t, browser, site);
  await game.click("Editor");
  await game.drop(...files(t, FILES));
  await game.click("Forget");
  await game.click("Undo");
  await game.find(/^It wins/);
  await game.click("▶ Try it");
  await game.page.mouse.move(900, 350);
  await game.page.keyboard.down("w");
  await game.find("Solved");
  await game.page.keyboard.up("w");
  await game.type("Escape");
  await game.clickAt(...(await game.widgets()).filter((widget) => widget.text === "Player").map(({ x, y }) => [x, y]).sort((a, b) => b[0] - a[0])[0]);
  const { x, y } = await game.find("mass");
  await game.clickAt(x + 100, y);
  await game.type("0", "Backspace", ..."0.25");
  const downloads = [];
  game.page.on("download", (file) => downloads.push(file.suggestedFilename()));
  assert.match((await game.download("Save")).toString(), /mass = 0\.25\n/);
  await game.find(/solution not saved/);
  assert.deepEqual(downloads, ["mine.toml"]);
  assert.match((await game.download("Save solution")).toString(), /thrust/);
  assert.ok(!(await game.shows(/not saved/)));
});

test("a win in a second tab keeps the language of the first", async (t) => {
  const first = await Game.open(t, browser, site);
  const second = await first.tab(site);
  await second.click("Levels");
  await second.click("The short way");
  await first.click("Settings");
  await first.click("한국어");
  assert.equal(await first.page.evaluate(() => document.documentElement.lang), "ko");
  await second.page.mouse.move(900, 350);
  await second.page.keyboard.down("w");
  const stored = () => second.page.evaluate(() => localStorage["propertime/save.toml"]);
  await until("the win", async () => (await stored()).includes("the-short-way"));
  assert.match(await stored(), /language = "ko"/);
});

test("two tabs each keep their own work in the editor", async (t) => {
  const first = await Game.open(t, browser, `${site}#editor`);
  const tabs = [[first, "Ball", "Object: ball"], [await first.tab(`${site}#editor`), "Goal", "Goal 1"]];
  for (const [tab, tool] of tabs) {
    await tab.click(tool);
    await tab.clickAt(600, 300);
  }
  for (const [tab, , made] of tabs) {
    await tab.reload();
    await tab.find("In this level");
    assert.ok(await tab.shows(new RegExp(made)), made);
  }
});
