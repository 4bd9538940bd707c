import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { ROOT, program, visit } from "./browser.js";
import { browser, once, scenario } from "./suite.js";

scenario(
  "the keyboard alone plays and steps",
  async (me) => {
    const type = (keys) => me.type(keys);
    await type("2");
    while (!(await me.page.evaluate(() => document.activeElement.role === "gridcell"))) await type("Tab");
    await type("Enter ArrowUp ArrowRight Space");
    assert.match(await me.cell("i9").getAttribute("aria-label"), /^i9, White, move 2, last move$/);
    await type("Escape ArrowLeft");
    await me.marks("White", "");
    await me.click("g7");
    await type("ArrowUp");
    await me.marks("White", "i9");
    await type("Home");
    await me.stones(0);
  },
  { only: "desktop" },
);

scenario("the board flips and turns, and a click still finds its stone", async (me) => {
  await me.choose("Height", "9");
  await me.tab("Study");
  const corner = me.page.getByRole("gridcell").first();
  for (const [action, name] of [
    ["Flip the board", "a1"],
    ["Turn the board", "a9"],
    ["Flip the board", "o9"],
    ["Turn the board", "a9"],
  ]) {
    await me.press(action);
    assert.equal(await corner.getAttribute("data-cell"), name);
  }
  await me.click("c2");
  const [cell, stone] = await Promise.all(
    [me.cell("c2"), me.page.locator(".stone circle").nth(1)].map((one) => one.boundingBox()),
  );
  assert(Math.hypot(cell.x - stone.x, cell.y - stone.y) < cell.width / 10);
});

scenario(
  "the language and the theme follow the browser, can be changed, and are kept",
  async (me) => {
    const theme = () => me.page.locator("html").getAttribute("data-theme");
    await me.sees("新对局");
    assert.equal(await theme(), "dark");
    await me.press("EN");
    await me.press("Light theme");
    await me.reload();
    await me.sees("New game");
    assert.equal(await theme(), "light");
  },
  { locale: "zh-CN", colorScheme: "dark" },
);

scenario("every tab fits the screen, and every control has a name", async (me) => {
  await me.read("h8 h9 j10");
  for (const name of ["Play", "Study", "Review", "Games", "Scoring"]) {
    await me.tab(name);
    assert.equal(await me.page.evaluate(() => document.documentElement.scrollWidth), me.page.viewportSize().width);
    assert.doesNotMatch(
      await me.page.locator("body").ariaSnapshot(),
      /- (button|combobox|textbox|switch|gridcell|img)( \[|:|$)/m,
    );
  }
  await me.page.setViewportSize({ width: 667, height: 375 });
  assert.equal(await me.page.evaluate(() => document.documentElement.scrollWidth), 667);
});

once("a line that is cut, or ends before its five, says so", async (me) => {
  const texts = await me.page.evaluate(async () => {
    const [{ render }, { lineSteps }] = await Promise.all([import("#view/dom.js"), import("#view/lines.js")]);
    return [[17], [3], [null, 2]].map(([mate, most]) => {
      render(document.body, lineSteps("black", { line: ["a1", "b2", "c3"], mate }, null, most));
      return document.body.textContent;
    });
  });
  assert.deepEqual(texts, ["a1b2c3…", "a1b2c3", "a1b2…"]);
});

scenario("a crashed worker is replaced, with the game intact", async (me) => {
  await me.click("h8");
  await me.stones(2);
  const [worker] = me.page.workers();
  await worker.evaluate(() => {
    self.onmessage = () => {
      throw new Error("a staged crash");
    };
  });
  await me.click("a1");
  await me.stones(4);
  await me.marks("Black", "a1 h8");
  assert(me.page.workers().some((other) => other !== worker));
  me.faults.splice(0, Infinity, ...me.faults.filter((fault) => !fault.includes("a staged crash")));
});

test("the engine gives the native bench signature", async () => {
  const me = await visit(browser, "desktop");
  await me.press("Settings");
  await me.press("Measure the speed");
  await me.page.getByText("signature").waitFor({ timeout: 600_000 });
  const signature = (await me.page.locator(".bench").textContent()).split(" ").at(-1);
  assert.equal(signature, readFileSync(join(ROOT, ".ci/bench-signature"), "utf8").trim());
  await me.context.close();
});

test("guzhi analyse --html has the same board and review", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "guzhi-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const open = (moves, screen) => {
    const file = join(folder, `${screen}.html`);
    execFileSync(program("debug/guzhi"), ["analyse", moves, "--nodes", "2000", "--html", file]);
    return visit(browser, screen, pathToFileURL(file).href);
  };
  const game = await open("h8 a1 i8 b1 j8 c1 k8 d1 o15 e1", "desktop");
  await game.stones(10);
  await game.press(/^9\. o15/);
  await game.marks("Missed win", "o15");
  await game.touch(game.page.locator(".better .step").first());
  assert.match((await game.cells("last move")).join(), /^(g8|l8)$/);

  await game.press("中文");
  await game.sees("白方连五获胜");
  await game.sees("规则暂按无禁手");

  const position = await open("h8 a1 i8 b1 j8 c1 k8 d1", "phone");
  await position.sees("White threatens to win by VCF.");
  await position.marks("Wins in 1", "g8 l8");
  assert.deepEqual([...game.faults, ...position.faults], []);
});
