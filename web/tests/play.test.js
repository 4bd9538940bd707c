import assert from "node:assert/strict";
import { once, scenario } from "./suite.js";

scenario("a first click starts a game, with taking back, a hint and resigning", async (me) => {
  await me.click("h8");
  await me.stones(2);
  assert.deepEqual(await me.cells("last move"), await me.cells("White"));
  await me.press("Hint");
  await me.sees(/Hint: [a-o]\d+/);
  const [hint] = await me.cells("hint");
  await me.click(hint);
  await me.stones(4);
  await me.press("Take back");
  await me.marks("Black", "h8");
  await me.press("Resign");
  await me.sees("White wins by resignation");
  assert.match(
    String(await me.save(/^SGF/)),
    /PB\[Human\]PW\[Guzhi level 3\]RE\[W\+R\]DT\[[\d-]+\]\n;B\[hh\]\n;W\[..\]\)/,
  );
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
  await me.sees("h8 is a foul for Black: a double three.");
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
  await me.press("Undo");
  await me.stones(9);
  assert.match((await me.recent(2)).join(), /White wins with five in a row/);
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
    await me.hasInView(status, me.page.locator(".panel button").first());
    if (text === "Your move") return;
    if (text.startsWith("Choose")) await me.touch((await thirdWay.count()) ? thirdWay : me.button("Take White"));
    else if (text.startsWith("How many")) await me.press("2");
    else if (text.startsWith("Pick")) await me.click((await me.cells("on offer"))[0]);
    else if (/^Offer|outside/.test(text)) await me.click(far.shift());
    else if (text.startsWith("Set")) await me.click(near.find((cell) => !taken.includes(cell)));
  }
}

scenario("every opening rule is played to its end, with each question in view", async (me) => {
  if (me.hasTouch) await me.page.setViewportSize({ width: 360, height: 640 });
  for (const [index, rule] of "pro swap2 rif swap soosorv8 taraguchi10 yamaguchi longpro".split(" ").entries()) {
    const ruleOfPlay = /pro|swap/.test(rule) ? "standard" : "renju";
    await me.choose("Rule", ruleOfPlay);
    await me.choose("Opening", rule);
    const opens = (index % 2 === 0) !== me.hasTouch;
    await me.press(opens ? /I open|I play Black/ : /Guzhi opens|I play White/);
    await me.press("Start");
    await negotiate(me);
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
  await me.sees("Set black stone 3 within the central 5×5");
  await me.press("Take back");
  await me.marks("White", "");
});

scenario("a move can be made to need two taps", async (me) => {
  await me.press("Settings");
  await me.touch(me.page.getByRole("switch", { name: /twice/ }));
  await me.press("Close");
  await me.click("h8 i9");
  await me.marks("tap again", "i9");
  await me.sees("Tap i9 again to play it.");
  await me.click("i9");
  await me.marks("Black", "i9");
  await me.sees("Your move");
  await me.click("i9");
  await me.sees("i9 is occupied.");
  await me.marks("tap again", "");
});

scenario("the status and the next action are in view through a game and a retry", async (me) => {
  for (const viewport of me.hasTouch
    ? [
        { width: 360, height: 640 },
        { width: 390, height: 664 },
      ]
    : [{ width: 1280, height: 680 }]) {
    const check = (action, status = ".status") =>
      me.hasInView(me.page.locator(status), me.button(action), me.cell("a15"), me.cell("o1"));
    await me.page.setViewportSize(viewport);
    await check("Start");
    await me.read("h8 a1 i8 b1 j8 c1 k8 d1");
    await me.hasInView(me.comment, me.page.locator(".tree .move").first());
    await me.press("Play from here");
    await check("I play Black");
    await me.press("I play Black");
    await check("Resign");
    await me.click("o15");
    await me.page.locator(".banner", { hasText: "Guzhi wins" }).waitFor();
    await check("Review this game");
    await me.press("Review this game");
    await me.touch(me.page.getByRole("group", { name: "Black" }).getByRole("button"));
    await check("Show the answer", ".prompt");
    await me.click("o1");
    await me.sees("o1 loses");
    await check("Show the answer", ".prompt");
    await me.click("g8");
    await me.sees("Well done!");
    await check("Done", ".prompt");
    await me.tab("Play");
    await me.press("Rematch");
    await me.stones(1);
    await check("Resign");
    await me.press("New game");
  }
});

once("a chosen rule outlasts an opening rule and a paste, and names outlast another size", async (me) => {
  const rule = () => me.page.getByRole("combobox", { name: /^Rule|is assumed/ }).inputValue();
  await me.choose("Opening", "swap2");
  await me.sees("The rule is now Standard (exactly five), as usual with Swap2.");
  await me.sees("That player may instead add two stones");
  await me.choose("Rule", "renju");
  await me.choose("Opening", "swap");
  await me.sees("Tournaments play it with the rule Standard");
  assert.equal(await rule(), "renju");
  await me.tab("Study");
  await me.page.getByRole("textbox", { name: "Black" }).fill("Ann");
  await me.choose("Width", "19");
  assert.equal(await me.page.getByRole("textbox", { name: "Black" }).inputValue(), "Ann");
  await me.read("h8 i9");
  assert.equal(await rule(), "renju");
});
