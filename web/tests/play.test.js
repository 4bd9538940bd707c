import assert from "node:assert/strict";
import { scenario } from "./suite.js";

scenario("a first click starts a game, with undo, a hint and resigning", async (me) => {
  await me.click("h8");
  await me.stones(2);
  assert.deepEqual(await me.cells("last move"), await me.cells("White"));
  await me.press("Hint");
  await me.sees(/Hint: [a-o]\d+/);
  const [hint] = await me.cells("hint");
  await me.click(hint);
  await me.stones(4);
  await me.press("Undo");
  await me.marks("Black", "h8");
  await me.press("Resign");
  await me.sees("White wins by resignation");
  assert.match(String(await me.save(/^SGF/)), /PB\[Human\]PW\[Guzhi level 3\]RE\[W\+R\]\n;B\[hh\]\n;W\[..\]\)/);
});

scenario("Guzhi opens as Black under every rule, at every level and on any size", async (me) => {
  const rules = ["freestyle", "standard", "renju", "caro8", "caro9"];
  const sizes = [
    [5, 5],
    [20, 20],
    [26, 9],
  ];
  await me.press("I play White");
  for (const [index, opponent] of "1 2 3 4 5 6 7 8 9 10 article".split(" ").entries()) {
    const [rule, [width, height]] = [rules[index % 5], sizes[index % 3]];
    await me.choose("Opponent", opponent);
    await me.choose("Rule", rule);
    await me.choose("Width", String(width));
    await me.choose("Height", String(height));
    await me.press("Start");
    await me.stones(1);
    assert.equal(await me.page.getByRole("gridcell").count(), width * height);
    if (index % 2 === 0)
      assert.match(String(await me.save(/^SGF/)), new RegExp(`RU\\[${rule}\\]PB\\[Guzhi (level )?${opponent}\\]`));
    await me.press("New game");
  }
});

scenario("a foul is marked and refused, and the five is marked", async (me) => {
  await me.read("guzhi.html#guzhi=1&rule=renju&moves=f8a1g8a3h9a5h10a7c12o1d12o3e12o5f12o7");
  await me.tab("Play");
  await me.marks("foul", "h8");
  await me.click("h8");
  await me.sees("h8 is a foul for Black.");
  await me.click("g12");
  await me.sees("You win!");
  await me.marks("winning row", "c12 d12 e12 f12 g12");
  await me.press("Review this game");
  await me.page.locator(".graph").waitFor();
});

scenario("Guzhi plays on from a position and makes its five", async (me) => {
  await me.read("a1 h8 a3 i8 a5 j8 a7 k8 g8");
  await me.press("Play from here");
  await me.press("I play Black");
  await me.sees("Guzhi wins");
  await me.marks("winning row", "h8 i8 j8 k8 l8");
});

/** Does something legal at each step of the opening, until play is free. */
async function negotiate(me) {
  const near = "h8 h9 i9 g7 i8 g9 h7".split(" ");
  const far = Array.from({ length: 28 }, (_, index) => "ab"[index % 2] + (1 + (index >> 1)));
  const status = me.page.locator(".status");
  for (;;) {
    await status.filter({ hasNotText: "thinking" }).waitFor();
    const text = await status.textContent();
    const taken = [...(await me.cells("Black")), ...(await me.cells("White"))];
    const thirdWay = me.button(/Add two stones|Offer 10 moves/);
    if (text === "Your move") return;
    if (text.startsWith("Choose")) await me.touch((await thirdWay.count()) ? thirdWay : me.button("Take White"));
    else if (text.startsWith("How many")) await me.press("2");
    else if (text.startsWith("Pick")) await me.click((await me.cells("on offer"))[0]);
    else if (/^Offer|outside/.test(text)) await me.click(far.shift());
    else if (text.startsWith("Set")) await me.click(near.find((cell) => !taken.includes(cell)));
  }
}

scenario("every opening rule is played to its end", async (me) => {
  for (const [index, rule] of "pro swap2 rif swap soosorv8 taraguchi10 yamaguchi longpro".split(" ").entries()) {
    await me.choose("Opening", rule);
    const opens = (index % 2 === 0) !== me.hasTouch;
    await me.press(opens ? /I open|I play Black/ : /Guzhi opens|I play White/);
    await me.press("Start");
    await negotiate(me);
    const ruleOfPlay = /pro|swap/.test(rule) ? "standard" : "renju";
    assert.match(
      String(await me.save(/^SGF/)),
      new RegExp(`RU\\[${ruleOfPlay}\\].*OPENING\\[${rule} (\\S+ ){2,}`, "s"),
    );
    await me.press("New game");
  }
});

scenario("a stone outside its zone is refused, and an opening survives a reload", async (me) => {
  await me.choose("Opening", "rif");
  await me.click("a1");
  await me.sees("The opening rule does not allow a1.");
  await me.click("h8 h9");
  await me.reload();
  await me.sees("Set stone 3 (Black) within the central 5×5");
  await me.press("Undo");
  await me.marks("White", "");
});

scenario("a move can be made to need two taps", async (me) => {
  await me.press("Settings");
  await me.touch(me.page.getByRole("switch", { name: /twice/ }));
  await me.press("Close");
  await me.click("h8 i9");
  await me.marks("tap again", "i9");
  await me.click("i9");
  await me.marks("Black", "i9");
});
