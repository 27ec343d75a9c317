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
  await game.click("Levels");
  await game.find(/^1 of \d+ solved/);
});

test("a level is won by touch on a phone, and a second finger can brake", async (t) => {
  const game = await Game.open(t, browser, site, { viewport: { width: 844, height: 390 }, hasTouch: true, isMobile: true });
  await game.click("Levels");
  await game.click("The short way");
  const screen = await game.page.context().newCDPSession(game.page);
  const touch = async (type, ...touchPoints) => {
    await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
    await game.widgets();
  };
  const thumb = { id: 0, x: 380, y: 150 };
  const steer = async () => {
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ ...thumb, x: 300 }] });
    await touch("touchMove", thumb);
  };
  await steer();
  await until("speed", async () => (await game.readOut("speed")) > 0.2);
  await game.shoot("touch");
  const { x, y } = await game.find("brake");
  await touch("touchStart", thumb, { id: 1, x, y });
  await touch("touchEnd");
  await until("a stop", async () => (await game.readOut("speed")) < 0.05);
  await game.click("restart");
  await steer();
  await game.find("Solved");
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

test("every campaign replay gives the same hash as natively", async (t) => {
  const game = await Game.open(t, browser, site);
  assert.ok(replays.length >= 42);
  for (const replay of replays) {
    const level = replay.replace(".replay", "");
    const native = JSON.parse(propertime("run", level, "--replay", replay, "--until", "120", "--json"));
    const hash = await game.page.evaluate(async (texts) => (await import("./propertime.js")).hash(...texts, 120), [read(level), read(replay)]);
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
