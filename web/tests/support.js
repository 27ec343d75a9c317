// Serves the built site on this machine, and works the game in Chromium with real input events.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = join(fileURLToPath(new URL(".", import.meta.url)), "../..");
export const SITE = process.env.SITE ?? join(ROOT, "site");
export const PROGRAM = join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "debug/propertime");
/** A name for this machine that a browser does not trust as it does localhost, like a server on a school's network. */
export const CLASSROOM = "classroom.test";
export const PHONE = { viewport: { width: 844, height: 390 }, hasTouch: true, isMobile: true };
const TYPES = { ".html": "text/html", ".js": "text/javascript" };
const PATIENCE = Number(process.env.PATIENCE ?? 90_000);

export const propertime = (...words) => execFileSync(PROGRAM, words, { encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" });

export function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), "propertime-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Writes each text under its name, and returns the paths. */
export function files(t, texts) {
  const folder = scratch(t);
  return Object.entries(texts).map(([name, text]) => (writeFileSync(join(folder, name), text), join(folder, name)));
}

export async function launch(flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]) {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: [...flags, "--disable-quic", `--host-resolver-rules=MAP ${CLASSROOM} 127.0.0.1`] });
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
    if (options.initScript) await context.addInitScript(options.initScript);
    return Game.openIn(context, address, options.hasTouch);
  }

  static async openIn(context, address, hasTouch) {
    const game = Object.assign(new Game(), { page: await context.newPage(), hasTouch });
    await game.page.goto(address);
    await game.loaded();
    game.devtools = await context.newCDPSession(game.page);
    return game;
  }

  /** Another tab of the same profile. */
  tab(address) {
    return Game.openIn(this.page.context(), address);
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

  async shows(pattern) {
    return (await this.widgets()).some((widget) => pattern.test(widget.text));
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

  /** One key in each frame, as a person types. */
  async type(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.widgets();
    }
  }

  /** Each step is a kind of touch event and the fingers, as [x, y], that are down after it. */
  async touch(...steps) {
    // All at once, since a finger does not wait for a slow frame.
    const send = ([type, ...fingers]) => this.devtools.send("Input.dispatchTouchEvent", { type, touchPoints: fingers.map(([x, y], id) => ({ id, x, y })) });
    await Promise.all(steps.map(send));
    await this.widgets();
  }

  async drop(...paths) {
    const data = { items: [], files: paths, dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) await this.devtools.send("Input.dispatchDragEvent", { type, x: 100, y: 100, data });
    await this.widgets();
  }

  async download(button) {
    const [file] = await Promise.all([this.page.waitForEvent("download", { timeout: PATIENCE }), this.click(button)]);
    return readFile(await file.path());
  }

  /** Keeps a picture if SCREENSHOTS names a folder. */
  async shoot(name) {
    if (process.env.SCREENSHOTS) await this.page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  }
}
