import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import Ajv from "ajv";
import { parse } from "smol-toml";
import { Game, ROOT, launch, propertime, serveSite, until } from "./support.js";

const [browser, site] = [await launch(), await serveSite()];
const files = readdirSync(join(ROOT, "levels"), { recursive: true }).map((name) => join(ROOT, "levels", name));
const replays = files.filter((path) => path.endsWith(".replay.toml"));
const read = (path) => readFileSync(path, "utf8");

test("a level is won with the mouse and keys, and the progress outlasts a reload", async (t) => {
  const game = await Game.open(t, browser, site);
  await game.shoot("title");
  await game.click("Levels");
  await game.click("The short way");
  await game.page.mouse.move(900, 350);
  await game.page.keyboard.down("w");
  await game.find("Solved");
  await game.shoot("solved");
  await game.reload();
  await game.find("Solved");
  await game.type("Escape");
  await game.click("Levels");
  await game.find(/^1 of \d+ solved/);
});

test("a hidden tab pauses, and comes back without a jump", async (t) => {
  const game = await Game.open(t, browser, site);
  await game.click("Play");
  await game.page.keyboard.press("p");
  await until("the clock", async () => (await game.readOut("own time")) > 0.2);
  // A headless browser never hides a tab, so the page is told as a browser would tell it.
  const setHidden = (hidden) =>
    game.page.evaluate((hidden) => {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);
  await setHidden(true);
  const before = await game.readOut("own time");
  await sleep(1200);
  await setHidden(false);
  await game.find(/^Paused/);
  assert.equal(await game.readOut("own time"), before);
});

test("leaving the browser's window pauses and lets go of the keys, and thrust ends the pause", async (t) => {
  const game = await Game.open(t, browser, site);
  await game.click("Levels");
  await game.click("The short way");
  await game.page.mouse.move(900, 350);
  await game.page.keyboard.down("w");
  await until("speed", async () => (await game.readOut("speed")) > 0.05);
  // A headless window never loses the focus. As after an Alt-Tab, the canvas stays the active element.
  await game.page.evaluate(() => dispatchEvent(new Event("blur")));
  await game.find(/^Paused/);
  const speed = await game.readOut("speed");
  await game.type("p", "m", "m");
  assert.equal(await game.readOut("speed"), speed);
  await game.type("p");
  await game.find(/^Paused/);
  await game.page.keyboard.down("s");
  await until("less speed", async () => (await game.readOut("speed")) < speed);
});

test("Ctrl with a key does nothing in play, and letting go of it drops no key", async (t) => {
  const game = await Game.open(t, browser, site);
  await game.click("Levels");
  await game.click("The short way");
  await game.page.mouse.move(900, 350);
  await game.page.keyboard.down("w");
  await game.widgets();
  await game.type("Control+c");
  await game.find("Solved");
  assert.doesNotMatch(await game.page.evaluate(() => localStorage["propertime/save.toml"]), /contacts/);
});

test("a reload, Back and Forward all come back to the play", async (t) => {
  const game = await Game.open(t, browser, site);
  await game.click("Levels");
  await game.click("The short way");
  await game.page.mouse.move(900, 350);
  await game.page.keyboard.down("w");
  await until("the clock", async () => (await game.readOut("own time")) > 0.5);
  await game.type("p");
  await game.page.keyboard.up("w");
  const state = async () => (await game.find(/^Paused/), [await game.readOut("own time"), await game.readOut("speed")]);
  const before = await state();
  await game.reload();
  assert.deepEqual(await state(), before);
  await game.page.goBack();
  await game.find(/^0 of \d+ solved/);
  await game.page.goForward();
  assert.deepEqual(await state(), before);
  await game.page.mouse.move(901, 350);
  await game.page.keyboard.down("w");
  await game.find("Solved");
  await game.page.goBack();
  await game.find(/^1 of \d+ solved/);
});

test("every campaign replay gives the same hash as natively", async (t) => {
  const game = await Game.open(t, browser, site);
  assert.ok(replays.length >= 42);
  for (const replay of replays) {
    const level = replay.replace(".replay", "");
    const native = JSON.parse(propertime("run", level, "--replay", replay, "--until", "240", "--json"));
    const hash = await game.page.evaluate(async (texts) => (await import("./propertime.js")).hash(...texts, 240), [read(level), read(replay)]);
    assert.deepEqual([level, native.outcome?.fate, hash], [level, "won", native.hash]);
  }
});

test("where there is WebGPU the game plays on it", async (t) => {
  const flags = ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--enable-unsafe-swiftshader"];
  const software = ["webgpu-adapter", "vulkan", "angle"].map((part) => `--use-${part}=swiftshader`);
  const game = await Game.open(t, await launch([...flags, ...software]), site);
  assert.ok(await game.page.evaluate(() => document.getElementById("game").getContext("webgpu") !== null));
  await game.click("Play");
  await game.find(/^The clocks start/);
});

test("with neither WebGPU nor WebGL2 the page says so", async () => {
  const page = await (await launch(["--disable-gpu", "--disable-3d-apis"])).newPage();
  await page.goto(site);
  await page.getByText("needs WebGPU or WebGL2").waitFor({ timeout: 90_000 });
  assert.ok(await page.evaluate(() => document.querySelector("progress").position === 1));
});

test("the schema accepts every shipped level, and refuses a key of another device", () => {
  const accepts = new Ajv({ strict: false }).compile(JSON.parse(propertime("schema")));
  for (const level of files.filter((path) => path.endsWith(".toml") && !replays.includes(path))) {
    assert.ok(accepts(parse(read(level))), `${level}: ${JSON.stringify(accepts.errors)}`);
  }
  assert.ok(!accepts(parse("format = 1\nobject = [{ id = 'a', device = 'door', zone = 1 }]")));
  assert.ok(!accepts(parse("format = 1\nplayer.velocity = ['fast', 0]")));
});
