// Runs each scenario on a desktop from disk and on a phone from a server. With EVERY_SETTING=1, also the other way round.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch, serve, visit } from "./browser.js";

const SETTINGS = [
  ["desktop", "disk"],
  ["phone", "server"],
  ["desktop", "server"],
  ["phone", "disk"],
].slice(0, process.env.EVERY_SETTING ? 4 : 2);

export let browser;
let server;
before(async () => ([browser, server] = await Promise.all([launch(), serve()])));
after(() => Promise.all([browser?.close(), server?.close()]));

/** Live analysis would keep a core busy in every test, so those that need it turn it on. */
const QUIET = { isAnalysing: false, reviewMilliseconds: 100 };

/** A scenario also fails by any console error or network request. */
export function scenario(name, act, { only, settings, ...others } = {}) {
  const options = { settings: { ...QUIET, ...settings }, ...others };
  for (const [screen, origin] of SETTINGS.filter(([screen]) => screen === (only ?? screen))) {
    test(`${name} (${screen}, ${origin})`, async () => {
      const person = await visit(browser, screen, origin === "server" ? server.address : undefined, options);
      try {
        await act(person);
      } finally {
        await person.context.close();
        person.faults.forEach((fault) => console.error(fault));
      }
      assert.deepEqual(person.faults, []);
    });
  }
}

/** For what does not depend on the screen. */
export function once(name, act, options) {
  scenario(name, act, { only: "desktop", ...options });
}
