// The lab in a browser: addresses, screen readers and embedding.

import assert from "node:assert/strict";
import { createServer } from "node:http";
import { test } from "node:test";
import { Game, launch, propertime, serveSite, until } from "./support.js";

const [browser, site] = [await launch(), await serveSite()];
const LINK = propertime("link", "twin-paradox", "--set", "speed=0.5", "--site", site).trim();
const says = (page, id, pattern) => until(pattern, async () => pattern.test(await page.textContent(id)));

test("a lesson opens at its settings, works by keys, tells a screen reader, and keeps its address", async (t) => {
  const game = await Game.open(t, browser, LINK);
  await says(game.page, "#announcement", /home has aged: 16\.00 yr/);
  await game.shoot("lab");
  const entries = await game.page.evaluate(() => history.length);
  await until("the slider", async () => (await game.type("Tab"), /^speed: .*slider/.test(await game.page.textContent("#control"))));
  await game.type("ArrowRight", "PageDown");
  await until("the address", () => game.page.url().includes("at-step"));
  assert.equal(new URL(game.page.url()).hash, "#lab=twin-paradox&speed=0.502&at-step=2");
  assert.equal(await game.page.evaluate(() => history.length), entries);
  await game.reload();
  await says(game.page, "#announcement", /^Whose now/);
  await game.click("Share");
  assert.match((await game.download("Handout as SVG")).toString(), /0\.502c/);
});

test("a lesson runs in a frame of a course page on another site, and leaves that page alone", async (t) => {
  const html = `<!doctype html><div style="height: 2000px"></div><iframe src="${LINK.replace("&", "&amp;")}" width="1000" height="640"></iframe>`;
  const course = createServer((_, response) => response.writeHead(200, { "Content-Type": "text/html" }).end(html));
  await new Promise((listening) => course.listen(0, "127.0.0.1", listening));
  const page = await browser.newPage({ viewport: { width: 1100, height: 700 }, locale: "en-GB" });
  t.after(() => page.close().then(() => course.close()));
  await page.goto(`http://localhost:${course.address().port}/`);
  const entries = await page.evaluate(() => history.length);
  const frame = await until("the frame", () => page.frames().find((frame) => frame.url().startsWith(site)));
  await frame.waitForSelector("#cover", { state: "hidden" });
  assert.equal(await page.evaluate(() => scrollY), 0);
  await page.locator("iframe").scrollIntoViewIfNeeded();
  await says(frame, "#announcement", /home has aged: 16\.00 yr/);
  await frame.click("canvas", { position: { x: 900, y: 20 } });
  await page.keyboard.press("Escape");
  await page.keyboard.press("PageDown");
  await says(frame, "#announcement", /^Whose now/);
  assert.equal(await page.evaluate(() => history.length), entries);
});
