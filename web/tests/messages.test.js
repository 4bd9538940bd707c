import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./browser.js";
import { once } from "./suite.js";

once("each phrase that the page translates is still in the library, and has the same facts in Chinese", async (me) => {
  const sources = ["src", "study/src", "tools/src", "web/wasm/src"].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true })
      .filter((name) => name.endsWith(".rs"))
      .map((name) => readFileSync(join(ROOT, folder, name), "utf8")),
  );
  const source = sources.join("\n");
  const phrases = await me.page.evaluate(async () => (await import("#view/messages.js")).PHRASES);
  for (const [english, chinese] of phrases) {
    const pieces = english.replace(/^The (opener|responder) /, "").split("{}");
    for (const piece of pieces) assert(source.includes(piece.trim().replace(/\.$/, "")), english);
    assert.equal(chinese.split(/\{\d?\}/).length, pieces.length, english);
  }
});
