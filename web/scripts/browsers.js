// Runs a script beside the built page in Chromium, Firefox or WebKitGTK. It reports by itself, so no browser needs a driver.
// On Debian this needs chromium, firefox-esr, webkit2gtk-driver, xvfb and xauth. FIREFOX and WEBKIT name other programs.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { machine, tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { PAGE, launch } from "../tests/browser.js";

const FIREFOX = process.env.FIREFOX ?? "firefox";
const WEBKIT = process.env.WEBKIT ?? `/usr/lib/${machine()}-linux-gnu/webkit2gtk-4.1/MiniBrowser`;
/** Only a page that hangs should run into this. */
const PATIENCE_MS = 900_000;

/** Runs in the browser, beside a frame with the page. `script` gets the way to wait for an element of it, and `input`. */
async function report(script, input) {
  const find = async (selector, words = /^/) => {
    for (;;) {
      const elements = [...document.querySelector("iframe").contentDocument.querySelectorAll(selector)];
      const found = elements.find((element) => words.test(element.title + element.textContent));
      if (found) return found;
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  };
  await fetch("/", { method: "POST", body: await script(find, input).catch(String) });
}

/**
 * Runs a program and all its children in an empty home folder, until `result` settles.
 * @param {(home: string) => string[]} command
 * @param {Promise<string>} result
 */
async function run(command, result) {
  const home = mkdtempSync(join(tmpdir(), "guzhi-"));
  const [program, ...options] = command(home);
  const child = spawn(program, options, { env: { ...process.env, HOME: home }, detached: true, stdio: "ignore" });
  const exit = once(child, "exit");
  try {
    return await Promise.race([result, exit.then(([code]) => `${command(home).join(" ")} exited with ${code}`)]);
  } finally {
    if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid);
    await exit.catch(() => {});
    rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  }
}

/** @type {Record<string, (address: string, result: Promise<string>) => Promise<string>>} */
const BROWSERS = {
  async chromium(address, result) {
    const browser = await launch();
    try {
      await (await browser.newPage()).goto(address);
      return await result;
    } finally {
      await browser.close();
    }
  },
  firefox: (address, result) => run((home) => [FIREFOX, "--headless", "--profile", home, address], result),
  webkit: (address, result) => run(() => ["xvfb-run", "--auto-servernum", WEBKIT, address], result),
};

/** The browsers that the command line names, or else all. */
export const NAMES = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BROWSERS);

/**
 * What `script` returns in the browser, or why it returned nothing.
 * @param {string} name
 * @param {Function} script
 * @param {unknown} [input] Anything that JSON holds.
 */
export async function inBrowser(name, script, input = null) {
  if (!Object.hasOwn(BROWSERS, name)) return `not one of ${Object.keys(BROWSERS).join(", ")}`;
  const frame = `<meta charset="utf-8"><iframe src="/guzhi.html" width="1200" height="800"></iframe><script>(${report})(${script}, ${JSON.stringify(input)})</script>`;
  const server = createServer(async (request, response) => {
    if (request.method === "POST") server.emit("result", await text(request));
    response
      .writeHead(200, { "content-type": "text/html" })
      .end(request.url === "/guzhi.html" ? readFileSync(PAGE) : frame);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  setTimeout(() => server.emit("result", "no answer"), PATIENCE_MS).unref();
  const result = once(server, "result").then(([words]) => words);
  return BROWSERS[name](`http://127.0.0.1:${server.address().port}/`, result)
    .catch((error) => error.message)
    .finally(() => server.close());
}
