import assert from "node:assert/strict";
import { certificate } from "./browser.js";
import { once, scenario } from "./suite.js";

scenario(
  "the best moves show on the board with their win rates, and a line is stepped through",
  async (me) => {
    await me.tab("Study");
    await me.click("c3 d5 f4");
    const longLine = me.page.locator(".candidates li").filter({ has: me.page.locator(".step:nth-child(3)") });
    await longLine.first().waitFor();
    assert.equal(await me.page.getByRole("gridcell", { name: /, \d+\.\d%$/ }).count(), 5);
    if (!me.hasTouch) {
      await longLine.locator(".rate").first().hover();
      await me.page.locator(".markers .plan").first().waitFor();
      await me.type("a");
      await me.page.mouse.move(0, 0);
      await me.marks("step", "");
      await me.stones(3);
      await me.type("a");
    }
    await me.touch(longLine.locator(".step").first());
    const [first, second] = await me.page.locator(".line-card .step").allTextContents();
    await me.marks("White", `d5 ${first}`);
    await me.press("Forward");
    await me.marks("last move", second);
    await me.press("Keep");
    await me.sees("5 / 5");
    await me.marks("Black", `c3 f4 ${second}`);
  },
  { settings: { isAnalysing: true } },
);

scenario("moves form a tree with comments", async (me) => {
  await me.tab("Study");
  await me.click("h8 h9 j10");
  await me.press("Back");
  await me.press("Back");
  await me.click("i9");
  await me.page.getByLabel("Comment").fill("The indirect opening");
  await me.press("Make main line");
  await me.press("Pass");
  await me.touch(me.page.locator(".branch.side").getByRole("button", { name: "h9" }));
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
  await me.stones(6);
  await me.press("White");
  await me.press("White to move");
  await me.press("Threat");
  await me.sees("Black threatens to win by VCF.");
  await me.press("Forced win");
  await me.sees("White has no win by fours or threats. A win by quieter moves was neither found nor ruled out.");
  await me.press("Defences");
  await me.sees("Every other move loses by force.");
  const left = [...(await me.cells("stops the threats")), ...(await me.cells("not refuted"))];
  assert.deepEqual(left.sort(), ["g8", "k8"]);
  // It goes on from what is known, and not from every move again.
  await me.press("Look longer");
  await me.page.getByText(/^[12] moves? left to check|^Every other move/).waitFor();
  await me.click("g8");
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
  { only: "desktop", settings: { isAnalysing: true, analysisSeconds: 86_400 } },
);

scenario("the article's view has the heat map, and a cell's lines, reply and cut", async (me) => {
  await me.read("h8 h9");
  await me.tab("Scoring");
  await me.sees("The article plays");
  assert((await me.page.locator(".heat rect").count()) < 20);
  await me.touch(me.page.getByText("How does it work?"));
  await me.page.getByRole("row", { name: "3 625 130 0" }).waitFor();
  await me.page.getByRole("link", { name: "五子棋思路" }).waitFor();
  assert.equal(await me.cell("i8").getAttribute("aria-label"), "i8, 180");
  await me.click("i8");
  await me.sees("Value = A − B = 180 − 200 = -20");
  await me.sees("Second cut: the search need not find the best reply.");
  const rows = await me.page.locator(".runs").first().locator("tr").allTextContents();
  assert.deepEqual(rows, ["Row2, open125", "Column1, open25", "Diagonal /1, open25", "Diagonal \\1, half open5"]);
  assert.equal((await me.cells("best reply")).length, 1);
  await me.press(/^Value/);
  assert.equal(await me.cell("i8").getAttribute("aria-label"), "i8, -20, chosen");
  await me.click("i8");
  await me.marks("Black", "h8 i8");
});

once("a comment, a link and Delete act on the line that is shown", async (me) => {
  await me.read("h8 a1 i8 a3 j8 g8 k9 a5 k10 c1");
  await me.press("Forced win");
  await me.touch(me.page.locator(".solver .step").nth(1));
  const [first, second] = await me.page.locator(".line-card .step").allTextContents();
  await me.press("Save");
  assert((await me.page.locator("dialog input").inputValue()).endsWith(`c1${first}${second}`));
  await me.press("Close");
  await me.type("Delete");
  await me.stones(11);
  await me.sees("White to move");
  await me.comment.fill("mine");
  await me.press("Back");
  assert.equal(await me.comment.inputValue(), "");
  assert.match(await me.sgf(), /;W\[co\]\n;B\[..\]C\[mine\]\)\n$/);

  await me.cell("h8").hover();
  await me.page.mouse.wheel(0, -100);
  await me.stones(9);
});

once("a threat and its line never become moves of the record", async (me) => {
  await me.read("h8 h9 i8 a1 j8");
  await me.press("Threat");
  await me.sees("Black threatens to win by VCF.");
  await me.click("k8");
  await me.marks("White", "h9 a1 k8");
  await me.press("Undo");
  await me.press("Defences");
  await me.touch(me.page.locator(".solver .step").first());
  await me.click("o15");
  await me.sees("This line is only being tried.");
  await me.type("Escape");
  await me.sees("Black threatens to win by VCF.");
  await me.click("k8");
  assert.match(await me.sgf(), /;B\[jh\]\n;W\[kh\]\)\n$/);
});

once(
  "a puzzle's answer is played and not set up, its stones can be corrected, and erasing gives the turn back",
  async (me) => {
    await me.tab("Study");
    await me.press("Black");
    await me.click("h8 i8 j8 c3");
    await me.press("Forced win");
    await me.sees("Black wins by VCF.");
    await me.click((await me.cells("step 1 of"))[0]);
    await me.sees("White to move");
    await me.press("First");
    await me.press("Erase");
    await me.click("c3");
    assert.match(await me.sgf(), /AB\[hh\]\[ih\]\[jh\]PL\[B\]\n;B\[[gk]h\]\)\n$/);
    await me.press("Last");
    await me.click((await me.cells("last move"))[0]);
    await me.page.getByRole("status").getByText("Black to move").waitFor();
  },
);

once("a picture has nothing of the engine's", async (me) => {
  await me.read("h8 a1 i8 a3 j8 a5");
  const plain = await me.save(/^Picture/);
  await me.press("Forced win");
  await me.sees("Black wins by VCF.");
  assert(plain.equals(await me.save(/^Picture/)));
});

once("an opening rule's table weighs the fifth moves, or says why it cannot", async (me) => {
  await me.read("guzhi.html#guzhi=1&rule=renju&moves=h8h9h6i9");
  await me.press("Weigh the choices");
  await me.sees("With 8 offers,");
  assert.equal(await me.page.locator(".offers tbody td").count(), 8);
  await me.read("guzhi.html#guzhi=1&rule=renju&moves=h8a1");
  await me.press("Weigh the choices");
  await me.sees("and a1 is not there");
});

scenario("a proof is checked, walked through with equal defences together, and played against", async (me) => {
  await me.open("threes.proof", certificate());
  await me.sees("Checked: Black wins within 4.");
  await me.hasInView(me.page.locator(".prompt"), me.button("Play against it"));
  const rows = await me.page.locator(".defences li").allTextContents();
  assert.deepEqual(rows, ["g8k8L4 → c6", "l8L4 → c2", "Any other moveL4 → k8"]);
  await me.marks("defence 1 of", "g8 k8");
  await me.press("k8");
  await me.marks("the proof's move", "c6");
  assert.match(String(await me.download("As SGF")), /AW\[kh\]PL\[B\].*\n;B\[cj\]/);
  await me.click("a1");
  await me.sees("The proof does not reach this position.");
  await me.press("Back to the proof");
  await me.press("Play c6");
  await me.press("First");

  await me.press("Play against it");
  await me.press("Hint");
  await me.marks("hint", "g8");
  await me.reload();
  await me.sees("The proof wins within 4 moves, whatever you play.");
  await me.click("l8");
  await me.marks("last move", "c2");
  await me.tab("Study");
  await me.press("Close the proof");
  await me.tab("Play");
  await me.click("c1");
  await me.sees("Open this game's proof again to go on.");
  await me.press("Open");
  await me.press(/^threes\.proof A proof/);
  await me.tab("Play");
  await me.sees("Guzhi wins");
  await me.marks("winning row", "c2 c3 c4 c5 c6");
  await me.press("Rematch");
  await me.stones(6);
  await me.sees("Your move");
});

once("a refused proof says where it breaks, even if a backup calls it checked", async (me) => {
  await me.drop("cut.proof", certificate().subarray(0, 20));
  await me.sees("cut.proof cannot be opened: byte 20: the file is cut short");
  await me.drop("a.part", "guzhi-unfinished-proof 1\n");
  await me.sees("it is an unfinished proof");
  await me.drop("bad.proof", certificate({ isSound: false }));
  await me.sees("This is no proof that Black wins: after l8 k8 and the reply g8, the strategy claims a five");
  await me.marks("defence", "");
  await me.press("Show where it breaks");
  await me.marks("White", "g8 l8");

  const backup = String(await me.save(/^Backup/)).replace('"kind":"proof"', '$&,"isChecked":true');
  await me.press("Close the proof");
  await me.drop("backup.json", backup);
  await me.sees("from the backup");
  await me.press("Open");
  await me.press(/^bad\.proof A proof/);
  await me.press("中文");
  await me.sees("下了 l8 k8 再应 g8 之后，证明声称可以成五");
});
