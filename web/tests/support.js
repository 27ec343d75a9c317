// Serves the built site on this machine, and works the game in Chromium with real input events.

import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = join(fileURLToPath(new URL(".", import.meta.url)), "../..");
export const SITE = join(ROOT, "site");
export const PROGRAM = join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "debug/propertime");
const TYPES = { ".html": "text/html", ".js": "text/javascript" };
const PATIENCE = Number(process.env.PATIENCE ?? 90_000);

export const propertime = (...words) => execFileSync(PROGRAM, words, { encoding: "utf8", maxBuffer: 1 << 28 });

export async function launch(flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]) {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: [...flags, "--disable-quic"] });
  after(() => browser.close());
  return browser;
}

/** From a folder below the root, as most hosts have it. */
export async function serveSite() {
  const server = createServer((request, response) => {
    const name = request.url.replace("/games/", "") || "index.html";
    readFile(join(SITE, name)).then(
      (bytes) => response.writeHead(200, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" }).end(bytes),
      () => response.writeHead(404).end(),
    );
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  after(() => server.close());
  return `http://127.0.0.1:${server.address().port}/games/`;
}

export async function until(what, look) {
  for (const end = Date.now() + PATIENCE; Date.now() < end; await sleep(60)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`gave up waiting for ${what}`);
}

export class Game {
  /** In a browser profile of its own. */
  static async open(test, browser, address, options = {}) {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ viewport: { width: 1100, height: 700 }, locale: "en-GB", permissions, ...options });
    test.after(() => context.close());
    const game = Object.assign(new Game(), { page: await context.newPage(), hasTouch: options.hasTouch });
    await game.page.goto(address);
    await game.loaded();
    return game;
  }

  async loaded() {
    await this.page.waitForSelector("#cover", { state: "hidden", timeout: PATIENCE });
  }

  async reload() {
    await this.page.reload();
    await this.loaded();
  }

  /** Once the game has drawn two more frames. */
  widgets() {
    return this.page.evaluate(async () => {
      const { widgets } = await import(new URL("propertime.js", document.querySelector("script[src]").src));
      for (let frame = 0; frame < 3; frame++) {
        widgets();
        await new Promise(requestAnimationFrame);
      }
      return JSON.parse(widgets());
    });
  }

  find(text) {
    const fits = (widget) => (text instanceof RegExp ? text.test(widget.text) : widget.text === text);
    return until(text, async () => (await this.widgets()).filter(fits).sort((a, b) => a.y - b.y)[0]);
  }

  /** The number that stands to the right of a name. */
  async readOut(name, form = /^\d/) {
    const label = await this.find(name);
    const isBeside = (widget) => Math.abs(widget.y - label.y) < 6 && widget.x > label.x && form.test(widget.text);
    return parseFloat((await this.widgets()).find(isBeside)?.text);
  }

  async clickAt(x, y) {
    await (this.hasTouch ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
    await this.widgets();
  }

  async click(text) {
    await this.find(text);
    const { x, y } = await this.find(text);
    await this.clickAt(x, y);
  }

  async drag(...points) {
    for (const [index, [x, y]] of points.entries()) {
      await this.page.mouse.move(x, y);
      if (index === 0) await this.page.mouse.down();
      await this.widgets();
    }
    await this.page.mouse.up();
    await this.widgets();
  }

  /** Keeps a picture if SCREENSHOTS names a folder. */
  async shoot(name) {
    if (process.env.SCREENSHOTS) await this.page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  }
}
