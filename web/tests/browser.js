// Opens the built page in Chromium, and acts on it as a person does.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PAGE = join(ROOT, "dist/guzhi.html");

/** The path of something that cargo has built. */
export function program(name) {
  return resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", name);
}

export const SCREENS = {
  desktop: { viewport: { width: 1360, height: 860 } },
  phone: { viewport: { width: 390, height: 664 }, isMobile: true, hasTouch: true },
};

/** `CHROMIUM` names the program, unless it is on the path. The headless shell needs a third less CPU time. */
export function launch() {
  const names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
  const paths = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? paths.find(existsSync);
  assert(executablePath, "Chromium is not on the path; install it, or set CHROMIUM");
  return chromium.launch({ executablePath });
}

export async function serve() {
  const html = readFileSync(PAGE);
  const server = createServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(html));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return { address: `http://127.0.0.1:${server.address().port}/guzhi.html`, close: () => server.close() };
}

/** Runs in the page. A message that passed with time could be gone before a busy machine looks at it. */
function keepToasts() {
  const { setTimeout } = window;
  window.setTimeout = (action, ...rest) => (action.name === "dismiss" ? 0 : setTimeout(action, ...rest));
}

/**
 * Runs in the page, and stores the settings just before its first read. If a page from disk touches `localStorage`
 * before it is parsed, Chromium sometimes drops all of it at the next reload.
 */
function presetSettings(text) {
  const { getItem } = Storage.prototype;
  Storage.prototype.getItem = function (name) {
    Storage.prototype.getItem = getItem;
    localStorage.setItem("guzhi-settings", text);
    return this.getItem(name);
  };
}

/** A fresh profile with the page open. `faults` gathers console errors and requests for anything else. */
export async function visit(browser, screen, address = pathToFileURL(PAGE).href, { settings, ...options } = {}) {
  const context = await browser.newContext({
    ...SCREENS[screen],
    locale: "en-GB",
    reducedMotion: "reduce",
    ...options,
  });
  // Only a page that hangs should run into this.
  context.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 90_000));
  await context.addInitScript(keepToasts);
  const faults = [];
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on("weberror", (error) => faults.push(error.error().stack));
  context.on("request", (request) => {
    const url = request.url().split("#")[0];
    if (url !== address.split("#")[0] && !/^(data|blob):/.test(url)) faults.push(`a request for ${url}`);
  });
  const person = new Person(await context.newPage(), screen === "phone");
  const script = settings && (await person.page.addInitScript(presetSettings, JSON.stringify(settings)));
  await person.page.goto(address);
  await script?.dispose();
  await person.ready();
  return Object.assign(person, { address, context, faults });
}

export class Person {
  constructor(page, hasTouch) {
    Object.assign(this, { page, hasTouch });
  }

  ready() {
    return this.page.getByRole("grid").waitFor();
  }

  async reload() {
    await this.page.reload();
    await this.ready();
  }

  /** The same profile in another tab. */
  async secondTab() {
    const other = new Person(await this.page.context().newPage(), this.hasTouch);
    await other.page.goto(this.page.url());
    await other.ready();
    return other;
  }

  /** Two quick taps on one spot would be a double tap, so a cancelled touch in a corner parts them. */
  async touch(locator, options) {
    if (!this.hasTouch) return locator.click(options);
    this.session ??= await this.page.context().newCDPSession(this.page);
    await Promise.all([
      this.session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 1, y: 1 }] }),
      this.session.send("Input.dispatchTouchEvent", { type: "touchCancel", touchPoints: [] }),
    ]);
    await locator.tap(options);
  }

  /** Asserts that each lies whole on the screen, with nothing over it and with no scrolling. */
  async hasInView(...locators) {
    const isInView = (element) => {
      const { left, right, top, bottom } = element.getBoundingClientRect();
      const isOnTop = (y) => element.contains(document.elementFromPoint((left + right) / 2, y));
      return left >= 0 && right <= innerWidth && isOnTop(top + 2) && isOnTop(bottom - 2);
    };
    for (const locator of locators)
      assert(await locator.evaluate(isInView), `out of view: ${await locator.textContent()}`);
  }

  async type(keys) {
    for (const key of keys.split(" ")) await this.page.keyboard.press(key);
  }

  get comment() {
    return this.page.getByRole("textbox", { name: "Comment" });
  }

  async sgf() {
    return String(await this.save(/^SGF/));
  }

  /** The rows under Recent. The dialog stays open. */
  async recent(count) {
    await this.press("Open");
    return this.rows(count);
  }

  async rows(count) {
    await this.page.waitForFunction((count) => document.querySelectorAll("dialog .entry").length === count, count);
    return this.page.locator("dialog .entry").allTextContents();
  }

  async drop(name, bytes) {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, bytes]) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(bytes)], name));
        return data;
      },
      [name, [...Buffer.from(bytes)]],
    );
    await this.page.dispatchEvent(".board", "drop", { dataTransfer });
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" });
  }

  press(name) {
    return this.touch(this.button(name).last());
  }

  tab(name) {
    return this.touch(this.page.locator("nav").getByRole("button", { name }));
  }

  choose(label, value) {
    return this.page
      .getByRole("combobox", { name: label, exact: typeof label === "string" })
      .last()
      .selectOption(value);
  }

  cell(name) {
    return this.page.locator(`[data-cell=${name}]`);
  }

  async click(cells) {
    for (const name of cells.split(" ")) await this.touch(this.cell(name));
  }

  sees(text) {
    return this.page.getByText(text).first().waitFor();
  }

  /** The cells whose spoken label has `words`, in alphabetical order. */
  cells(words) {
    const found = this.page.locator(`[role=gridcell][aria-label*=", ${words}"]`);
    return found.evaluateAll((cells) => cells.map((cell) => cell.dataset.cell).sort());
  }

  /** Waits until the cells with `words` in their label are exactly these. */
  async marks(words, expected) {
    const sorted = expected.split(" ").filter(Boolean).sort();
    const matches = ([words, sorted]) => {
      const cells = [...document.querySelectorAll(`[role=gridcell][aria-label*=", ${words}"]`)];
      return (
        cells
          .map((cell) => cell.dataset.cell)
          .sort()
          .join() === sorted.join()
      );
    };
    await this.page.waitForFunction(matches, [words, sorted]).catch(() => {});
    assert.deepEqual(await this.cells(words), sorted, words);
  }

  stones(count) {
    return this.page.waitForFunction((count) => document.querySelectorAll(".stone").length === count, count);
  }

  async read(text) {
    await this.press("Open");
    await this.page.locator("dialog textarea").fill(text);
    await this.press("Read the text");
  }

  async open(name, contents) {
    await this.press("Open");
    const chooser = this.page.waitForEvent("filechooser");
    await this.touch(this.page.locator("input[type=file]"));
    await (await chooser).setFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(contents) });
  }

  async download(label) {
    const download = this.page.waitForEvent("download");
    await this.press(label);
    return readFileSync(await (await download).path());
  }

  async save(label) {
    await this.press("Save");
    const contents = await this.download(label);
    await this.press("Close");
    return contents;
  }
}

/** A RenLib library of h8 with every second move, each with `replies` third moves. */
export function library(replies) {
  const [HAS_SIBLING, IS_LEAF, H8] = [0x80, 0x40, 0x78];
  const cells = Array.from({ length: 225 }, (_, index) => 16 * Math.floor(index / 15) + (index % 15) + 1);
  const others = (...taken) => cells.filter((cell) => !taken.includes(cell));
  const siblings = (list, flags, below) =>
    list.flatMap((cell, index) => [cell, flags | (index < list.length - 1 ? HAS_SIBLING : 0), ...below(cell)]);
  const tree = siblings(others(H8), 0, (second) => siblings(others(H8, second).slice(0, replies), IS_LEAF, () => []));
  return Buffer.from([...Buffer.from("\xffRenLib\xff\x03\x04", "latin1"), ...Array(10).fill(0xff), H8, 0, ...tree]);
}

/**
 * A certificate that Black wins with two open threes, though White is to move. It meets g8 and k8 with c6, l8 with c2,
 * and all else with k8. One that is not `isSound` overlooks l8.
 */
export function certificate({ isSound = true } = {}) {
  const cells = (names) => names.split(" ").map((name) => 15 * (name.slice(1) - 1) + name.charCodeAt(0) - 97);
  const stones = cells("h8 i8 j8 c3 c4 c5").flatMap((cell) => [cell, 0]);
  const nodes = cells("c6 c2 k8").flatMap((cell) => [cell, 0, 0]);
  const groups = [[3, 8, ...cells("g8 k8")], ...(isSound ? [[2, 0, ...cells("l8")]] : [])];
  const numbers = [15, 15, 0, 1, 6, ...stones, 3, ...nodes, 0, 1, groups.length, ...groups.flat()];
  return Buffer.concat([Buffer.from("guzhi-proof 1\n"), Buffer.from(numbers)]);
}
