import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Game, PHONE, files, launch, propertime, serveSite, until } from "./support.js";

const [browser, site] = [await launch(), await serveSite()];
const CRUISING = `format = 1
text = "Cruise ({cruise}), and brake ({brake})."
[player]
[[object]]
id = "buoy"
label = "the buoy"
position = [-8, 0]
radius = 2
[[goal]]
position = [900, 0]`;
// The screen's middle is the player, and 13 pixels are a metre.
const [BUOY, AHEAD] = [[318, 195], [530, 195]];
const tap = (at) => [["touchStart", at], ["touchEnd"]];

/** Where the game has put the inputs so far. */
async function inputs(game) {
  await game.click("Share");
  const replay = (await game.download("Replay file")).toString();
  await game.click("Close");
  return [...replay.matchAll(/tau = [^,]*, (\w+)/g)].map((input) => input[1]);
}

test("on a level with cruising, each gesture has one meaning", async (t) => {
  const [level] = files(t, { "level.toml": CRUISING });
  const game = await Game.open(t, browser, propertime("link", level, "--site", site).trim(), PHONE);
  const opening = (await game.widgets()).map((widget) => widget.text);
  await game.shoot("phone");

  await game.touch(...tap(BUOY));
  await game.find("the buoy");
  await game.click("Close");
  assert.ok(opening.includes("brake") && opening.includes("Cruise (double tap), and brake (“brake” button)."));

  // A pinch halves the scale, which brings the buoy to here. Safari reports it as a gesture too.
  await game.touch(["touchStart", [322, 120]], ["touchStart", [322, 120], [522, 120]], ["touchMove", [372, 120], [472, 120]]);
  await game.page.evaluate(() => document.getElementById("game").dispatchEvent(Object.assign(new Event("gesturechange"), { scale: 0.5 })));
  await game.widgets();
  await game.touch(["touchEnd"]);
  await game.touch(...tap([376, 195]));
  await game.find("the buoy");

  await game.touch(["touchStart", AHEAD]);
  await sleep(900);
  await game.touch(["touchEnd"]);
  assert.deepEqual(await inputs(game), []);
  await game.click("▶ Run");
  await until("the route's end", async () => (await game.readOut("own time")) > 2.5 && (await game.readOut("speed")) === 0);

  await game.touch(["touchStart", [400, 150]], ["touchMove", [480, 150]]);
  await game.touch(["touchEnd"]);
  assert.deepEqual([...new Set(await inputs(game))], ["route", "thrust"]);

  await game.click("restart");
  await game.touch(...tap(AHEAD), ...tap(AHEAD));
  await until("a cruise", async () => (await game.readOut("speed")) === 0.6);
});

test("a level is won by touch, and a second finger can brake", async (t) => {
  const game = await Game.open(t, browser, site, PHONE);
  await game.click("Levels");
  await game.click("The short way");
  const thumb = [380, 150];
  const steer = () => game.touch(["touchStart", [300, 150]], ["touchMove", thumb]);
  await steer();
  await until("speed", async () => (await game.readOut("speed")) > 0.2);
  await game.shoot("touch");
  const { x, y } = await game.find("brake");
  await game.touch(["touchStart", thumb, [x, y]]);
  await game.touch(["touchEnd"]);
  await until("a stop", async () => (await game.readOut("speed")) < 0.05);
  await game.click("restart");
  await steer();
  await game.find("Solved");
});
