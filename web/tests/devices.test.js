import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Game, launch, serveSite, until } from "./support.js";

const SOFTWARE = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
const [browser, site] = [await launch(), await serveSite()];

test("lost graphics get a message, and a reload that comes back to the level", async (t) => {
  const game = await Game.open(t, browser, site);
  await game.click("Play");
  await game.page.evaluate(() => document.getElementById("game").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext());
  await game.page.getByText("has taken the graphics away").waitFor();
  await Promise.all([game.page.waitForEvent("load"), game.page.getByText("Load it again").click()]);
  await game.loaded();
  await game.find(/^The clocks start/);
});

test("sound comes on though the first key was Esc", async (t) => {
  const page = await (await launch([...SOFTWARE, "--autoplay-policy=document-user-activation-required"])).newPage();
  t.after(() => page.close());
  // The page reports on itself, because any script that the test ran in it would count as a gesture.
  await page.addInitScript(() => {
    let sound;
    globalThis.AudioContext = class extends AudioContext {
      constructor(options) {
        sound = super(options);
      }
    };
    setInterval(() => console.log(`state: ${document.getElementById("cover")?.hidden && (sound?.state ?? "ready")}`), 100);
  });
  let said = "";
  page.on("console", (message) => message.text().startsWith("state") && (said = message.text()));
  const state = (wanted) => until(wanted, () => said === `state: ${wanted}`);
  await page.goto(site);
  await state("ready");
  await page.keyboard.down("Escape");
  await state("suspended");
  await page.keyboard.up("Escape");
  await sleep(500);
  assert.equal(said, "state: suspended");
  await page.mouse.click(20, 20);
  await state("running");
});

test("a gamepad that is plugged in at a still screen is noticed", async (t) => {
  const game = await Game.open(t, browser, site);
  await game.click("Play");
  await game.find(/^The clocks start/);
  await sleep(1500);
  // Looking at the widgets would draw a frame, so this looks at whether the game asks for the pad.
  await game.page.evaluate(() => {
    const buttons = Array.from({ length: 17 }, () => ({ pressed: false, value: 0 }));
    globalThis.pad = { id: "pad", index: 0, connected: true, mapping: "standard", axes: [0, 0, 0, 0], buttons, polls: 0 };
    navigator.getGamepads = () => (globalThis.pad.polls++, [globalThis.pad]);
    dispatchEvent(new Event("gamepadconnected"));
  });
  await until("a look at the pad", () => game.page.evaluate(() => globalThis.pad.polls > 5));
  await game.page.evaluate(() => (globalThis.pad.axes[0] = 1));
  await until("speed", async () => (await game.readOut("speed")) > 0.05);
  await game.find(/left stick/);
});
