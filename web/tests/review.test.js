import assert from "node:assert/strict";
import { once, scenario } from "./suite.js";

/** Black overlooks its five at move 9. The first eight are dealt, so that no other move is judged. */
const MISSED_FIVE =
  "(;SZ[15]PB[Ann]PW[Bo]DEALT[8];B[hh];W[ao];B[ih];W[bo];B[jh];W[co];B[kh];W[do](;B[oa];W[eo])(;B[aa]))";

async function review(me, text) {
  await me.read(text);
  await me.tab("Review");
  await me.button("Retry the errors").first().waitFor();
}

/** Runs in the page. Any review after so many never reaches the worker. */
function allowReviews(count) {
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (message) {
    if (!message.job?.includes('"job":"review"') || count-- > 0) postMessage.call(this, message);
  };
}

function retry(me, colour) {
  return me.touch(me.page.getByRole("group", { name: colour }).getByRole("button"));
}

scenario("a review shows progress, the players, the graph, and each error's better line and refutation", async (me) => {
  await me.page.evaluate(() => {
    const note = () => window.shown.add(document.querySelector("progress")?.value);
    window.shown = new Set();
    new MutationObserver(note).observe(document.body, { subtree: true, childList: true, attributes: true });
  });
  await review(me, MISSED_FIVE);
  assert(await me.page.evaluate(() => [...window.shown].some((count) => count > 0 && count < 10)));
  assert.match(
    await me.page.getByRole("group", { name: "Black" }).textContent(),
    /^Ann1% accuracy0 inaccuracies0 mistakes1 blunder/,
  );
  assert.match(await me.page.getByRole("group", { name: "White" }).textContent(), /^Bo100% accuracy/);
  assert.deepEqual((await me.page.locator(".verdicts td:nth-child(2)").allTextContents()).slice(8), ["0.0%", "0.0%"]);

  const { width, height } = await me.page.locator(".graph").boundingBox();
  await me.touch(me.page.locator(".graph"), { position: { x: 0.9 * width, y: height / 2 } });
  await me.marks("Missed win", "o15");
  await me.sees("Black's win rate falls from 100.0% to 0.0%.");
  await me.touch(me.page.locator(".refutation .step"));
  await me.marks("last move", "e1");
  await me.press("Close the line");

  const [ring] = await me.cells("better move");
  await me.click(ring);
  await me.marks("Black", `h8 i8 j8 k8 ${ring}`);
  assert.deepEqual(await me.page.locator(".line-card .step").allTextContents(), [ring]);
  await me.type("Escape");
  await me.marks("last move", "o15");

  await me.touch(me.page.locator(".better .step"));
  await me.press("Keep");
  await me.marks("Missed win", "o15");
  await me.tab("Study");
  await me.comment.fill("Too quick");
  await me.tab("Review");
  const annotated = String(await me.download("Annotated SGF"));
  assert.match(annotated, /\(;B\[oa\]C\[Too quick\nWin rate 0\.0%: a missed win.*\(;B\[aa\]\)\n\(;B\[[gl]h\]\)/s);

  await me.choose("From move", { label: "9" });
  await me.page.waitForFunction(() => document.querySelectorAll(".verdicts tbody tr").length === 2);
});

once("a retry hides its answer, names a foul, and plays a win out against a defence", async (me) => {
  // Either end of the three wins, and c5 would make two threes.
  await review(me, "(;SZ[15]RU[renju]AB[hh][ih][jh][cl][cm][dk][ek]AW[oa][oc][oe][ma][mc][ka][ia]PL[B];B[oo];W[gh])");
  await retry(me, "Black");
  await me.sees("Black played o1. Find the forced win.");
  assert.doesNotMatch(await me.page.locator(".panel").textContent(), /[gk]8/);
  await me.marks("better move", "");
  await me.click("c5");
  await me.sees("c5 is a foul for Black: a double three.");
  await me.click("o1");
  await me.sees("o1 is the game's move.");
  for (const [first, ends] of [
    ["g8", ["f8", "k8"]],
    ["k8", ["g8", "l8"]],
  ]) {
    await me.click(first);
    await me.sees(/White defends with [a-o]\d+\. Go on\./);
    const white = await me.cells("White");
    await me.click(ends.find((cell) => !white.includes(cell)));
    await me.sees("1 of 1 · 1 solved");
    await me.press("Done");
    await me.press("Forward");
    await me.press("Retry");
  }
  await me.press("Show the answer");
  await me.sees(/The answer is [gk]8: Wins in 3/);
});

once("no move in a lost position is praised", async (me) => {
  await review(me, "h8 a1 i8 a8 j8 a15 k8 o1");
  await me.sees("White was lost already, whatever it played.");
  await me.press("Back");
  await me.click("g8");
  await me.sees("This line is only being tried.");
  assert.doesNotMatch(await me.page.locator(".panel").textContent(), /Well done/);
});

once(
  "a collection is searched, outlasts a photo and a reload, and its report resumes and gives puzzles",
  async (me) => {
    const mirrored = "(;SZ[15]PB[Ann]PW[Cy]DEALT[8];B[hh];W[aa];B[ih];W[ba];B[jh];W[ca];B[kh];W[da];B[oo];W[ea])";
    const other = (_, index) => `(;SZ[15]PB[P${index}]PW[Q${index}]DT[2026-05-01]RE[B+R];B[hh])`;
    const third = "(;SZ[15]PB[Di]PW[Ann]DEALT[1];B[aa])";
    await me.open("club.sgf", [MISSED_FIVE, mirrored, third, ...Array.from({ length: 297 }, other)].join("\n"));
    const rows = me.page.locator(".panel .shelf .entry");
    await me.sees("club.sgf · 300 games");
    assert.equal(await rows.count(), 300);
    await me.page.getByRole("textbox", { name: /^Search/ }).fill("q296 2026");
    assert.deepEqual(await rows.allTextContents(), [
      "300. P296 – Q296Black wins by resignation · 1 move · 2026-05-01 · Freestyle",
    ]);

    const photo = Buffer.from(Array.from({ length: 30_000 }, (_, index) => (index * index * 31 + index) % 251));
    await me.drop("a.jpg", Buffer.concat([Buffer.from("ffd8ffe000104a464946", "hex"), photo]));
    await me.sees("a.jpg cannot be opened: it is no game record");
    await me.page.getByRole("row", { name: "All games 2 0 0 2" }).waitFor();
    await me.page.evaluate(allowReviews, 2);
    await me.press("Find the errors");
    await me.sees("2 of 3 games reviewed");
    // A read waits for the reviews to be stored. After the reload, only the third may be searched.
    await me.page.evaluate(async () => (await import("#app/storage.js")).readEntries());
    await me.page.addInitScript(allowReviews, 1);
    await me.reload();
    await me.sees("3 of 3 games reviewed");
    await me.sees("2 times · games 1, 2");
    await me.press("Solve them");
    await me.sees("Find the forced win.");
    await me.click("l8");
    await me.sees("Well done! l8 wins.");
    await me.press("Done");
    await me.sees("Missed wins: 1");
    assert.match((await me.recent(1))[0], /^club\.sgf300 games/);
  },
);

once("a report reads a file of any length, and the oldest reviews make way for new ones", async (me) => {
  const game = (_, index) => `(;SZ[15]PB[Ann]PW[P${index}]RE[B+R];B[hh])`;
  await me.open("large.sgf", Array.from({ length: 2100 }, game).join(""));
  await me.page.getByRole("row", { name: "All games 2100 2100 0 0" }).waitFor();
  await me.page.getByRole("textbox", { name: /^Search/ }).fill("p2099");
  await me.choose("Report on", "P2099");
  await me.page.getByRole("row", { name: "All games 1 0 0 1" }).waitFor();

  const kept = await me.page.evaluate(async () => {
    const [{ MOST_REVIEWS, keepReview, keptReview }, { changeStores }] = await Promise.all([
      import("#app/review_store.js"),
      import("#app/storage.js"),
    ]);
    await changeStores((_, contents) => {
      for (let age = 0; age < MOST_REVIEWS; age++) contents.put("", ["reviewed", age, `old ${age}`]);
      for (const key of ["old 0", "old 1"]) contents.put([], ["review", key]);
    });
    await keepReview("new", []);
    return Promise.all(["old 0", "old 1", "new"].map(async (key) => Boolean(await keptReview(key))));
  });
  assert.deepEqual(kept, [false, true, true]);
});
