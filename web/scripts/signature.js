// Holds the built page's bench to the pinned signature in each of the three WebAssembly compilers:
// `node web/scripts/signature.js [chromium] [firefox] [webkit]`. `browsers.js` says what it needs.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../tests/browser.js";
import { NAMES, inBrowser } from "./browsers.js";

const PINNED = readFileSync(join(ROOT, ".ci/bench-signature"), "utf8").trim();

async function bench(find) {
  (await find("button", /^(Settings|设置)/)).click();
  (await find("button", /Measure the speed|测试引擎速度/)).click();
  return (await find(".bench", /[0-9a-f]{16}$/)).textContent;
}

for (const name of NAMES) {
  const words = await inBrowser(name, bench);
  const isRight = words.endsWith(PINNED);
  console.log(`${name}: ${words}${isRight ? "" : `, but the pinned signature is ${PINNED}`}`);
  if (!isRight) process.exitCode = 1;
}
