import assert from "node:assert/strict";
import { scenario } from "./suite.js";

scenario("the best moves show on the board with their win rates, and a line is stepped through", async (me) => {
  await me.tab("Study");
  await me.click("c3 d5 f4");
  const longLine = me.page.locator(".candidates li").filter({ has: me.page.locator(".step:nth-child(3)") });
  await longLine.first().waitFor();
  assert.equal(await me.page.getByRole("gridcell", { name: /, \d+\.\d%$/ }).count(), 5);
  // The lines hold still from the first click on.
  await me.touch(me.page.locator(".candidates .step").first());
  await me.touch(longLine.locator(".step").first());
  const [first, second] = await longLine.locator(".step").allTextContents();
  await me.marks("White", `d5 ${first}`);
  await me.press("Forward");
  await me.marks("last move", second);
  await me.press("Keep");
  await me.sees("5 / 5");
  await me.marks("Black", `c3 f4 ${second}`);
});

scenario("moves form a tree with comments", async (me) => {
  await me.tab("Study");
  await me.click("h8 h9 j10");
  await me.press("Back");
  await me.press("Back");
  await me.click("i9");
  await me.page.getByLabel("Comment").fill("The indirect opening");
  await me.press("Make main line");
  await me.press("Pass");
  await me.press("Variation h9");
  await me.marks("White", "h9");
  await me.press("Delete");
  await me.marks("in the record", "i9");
  await me.press("Undo");
  await me.press("Back");
  await me.marks("in the record", "h9 i9");
  await me.press(/^i9 The indirect/);
  assert.equal(await me.page.getByLabel("Comment").inputValue(), "The indirect opening");
  assert.match(
    String(await me.save(/^SGF/)),
    /;B\[hh\]\n\(;W\[ig\]C\[The indirect opening\]\n;B\[tt\]\)\n\(;W\[hg\]\n;B\[jf\]\)\)\n$/,
  );
});

scenario("a puzzle is set up, and the solver gives the win, the threat and every defence", async (me) => {
  await me.tab("Study");
  await me.press("Black");
  await me.click("h8 i8 j8 c3");
  await me.press("White");
  await me.click("i9 h7 j9");
  await me.press("Erase");
  await me.click("c3");
  await me.press("Forced win");
  await me.sees("Black wins by VCF.");
  await me.stones(9);
  await me.press("Close the line");
  await me.press("White to move");
  await me.press("Threat");
  await me.sees("Black threatens to win by VCF.");
  await me.press("Forced win");
  await me.sees("White has no win by fours or threats. A win by quieter moves was neither found nor ruled out.");
  await me.press("Defences");
  await me.sees("Every other move loses by force.");
  const left = [...(await me.cells("stops the threats")), ...(await me.cells("not refuted"))];
  assert.deepEqual(left.sort(), ["g8", "k8"]);
  await me.touch(me.page.locator(".solver [role=group]").getByRole("button", { name: "g8" }));
  await me.marks("White", "i9 h7 j9 g8");
});

scenario(
  "a win that only the search proves is a forced win too, and no move is said to stop it",
  async (me) => {
    await me.read("h10 j7 h7 i8 g7 i6 f8 g9 h9");
    await me.press("Forced win");
    await me.sees(/^White wins in \d+\.$/);
    await me.read("h10 j7 h7 i8 g7 i6 f8 g9 h9 h8");
    await me.press("Defences");
    await me.sees("There is no defence.");
    await me.marks("stops the threats", "");
  },
  { only: "desktop" },
);

scenario("a review shows progress, the graph and the missed win, which can be tried again", async (me) => {
  await me.read("h8 a1 i8 b1 j8 c1 k8 d1 o15 e1");
  await me.page.evaluate(() => {
    const note = () => window.shown.add(document.querySelector("progress")?.value);
    window.shown = new Set();
    new MutationObserver(note).observe(document.body, { subtree: true, childList: true, attributes: true });
  });
  await me.tab("Review");
  const retry = me.page
    .locator(".mistakes li", { hasText: /9\. o15\s*Missed win/ })
    .getByRole("button", { name: "Try again" });
  await retry.waitFor();
  assert(await me.page.evaluate(() => [...window.shown].some((count) => count > 0 && count < 10)));

  const { width, height } = await me.page.locator(".graph").boundingBox();
  await me.touch(me.page.locator(".graph"), { position: { x: 0.9 * width, y: height / 2 } });
  await me.marks("Missed win", "o15");
  assert.match((await me.cells("better move")).join(), /^(g8|l8)$/);
  await me.touch(retry);
  await me.sees("Black played o15. Find a better move.");
  await me.marks("better move", "");
  await me.click("o1");
  await me.sees("o1 is a mistake too");
  await me.click("g8");
  await me.sees("Well done! g8 keeps 100.0%.");
  await me.press("Show the answer");
  await me.stones(9);
  assert.match(String(await me.download("Annotated SGF")), /;B\[oa\]C\[Win rate 0\.0%: a missed win/);

  await me.reload();
  assert.equal(await retry.count(), 1);
});

scenario("the article's view has the heat map, and a cell's lines, reply and cut", async (me) => {
  await me.read("h8 h9");
  await me.tab("Article");
  await me.sees("The article plays");
  assert.equal(await me.page.locator(".heat rect").count(), 223);
  assert.equal(await me.cell("i8").getAttribute("aria-label"), "i8, 180");
  await me.click("i8");
  await me.sees("Value = 180 − 200 = -20");
  await me.sees(/Second cut: after the reply [a-o]\d+, 180 − \d+ cannot beat/);
  const rows = await me.page.locator(".runs").first().locator("tr").allTextContents();
  assert.deepEqual(rows, ["Row2, open125", "Column1, open25", "Diagonal /1, open25", "Diagonal \\1, half open5"]);
  assert.equal((await me.cells("best reply")).length, 1);
  await me.press(/^Value/);
  assert.equal(await me.cell("i8").getAttribute("aria-label"), "i8, -20, chosen");
  await me.click("i8");
  await me.marks("Black", "h8 i8");
});
