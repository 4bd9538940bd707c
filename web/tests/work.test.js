// No work is lost or altered.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { once } from "./suite.js";

const BEGINNER = { settings: { opponent: "1" } };

once(
  "two tabs never write over each other's moves or settings",
  async (me) => {
    for (const [index, cell] of ["a1", "o1", "a15"].entries()) {
      await me.click(cell);
      await me.stones(2 * index + 2);
    }
    const other = await me.secondTab();
    await other.press("Take back");
    await other.press("Take back");
    await other.click("o15");
    await other.stones(4);
    await other.choose("Opponent in the next game", "7");
    await me.press("Back");
    await me.press("Settings");
    await me.choose("Best moves shown", "2");
    await me.reload();
    await me.marks("Black", "a1 o1 a15");
    await me.sees("5 / 6");
    assert.equal(await me.page.getByRole("combobox").inputValue(), "7");
    await me.recent(2);
    const third = await me.secondTab();
    await third.marks("Black", "a1 o15");
  },
  BEGINNER,
);

once("a double click deletes one thing, which undo brings back even after a reload", async (me) => {
  for (const moves of ["a1", "b2", "h8 h9 j10"]) await me.read(moves);
  await me.button("Delete").dblclick();
  await me.stones(2);
  await me.type("Delete Delete");
  await me.stones(0);
  await me.reload();
  await me.type("Control+z Control+z Control+z");
  await me.stones(3);
  await me.press("Redo");
  await me.stones(2);

  await me.recent(3);
  await me.button("Delete b2").dblclick();
  await me.rows(2);
  await me.type("Home ArrowRight Delete Escape");
  await me.page.locator("dialog").waitFor({ state: "hidden" });
  await me.stones(2);
  await me.press("Undo");
  await me.sees("It is back under Recent.");
  await me.recent(3);
  await me.page.getByRole("textbox", { name: /^Search/ }).fill("B2");
  assert.match((await me.rows(1))[0], /^b21 move · Freestyle/);
});

once(
  "a double click on an opening's choice does not reach the button that takes its place",
  async (me) => {
    await me.choose("Opening", "swap2");
    await me.press("Guzhi opens");
    await me.press("Start");
    await me.sees(/^Guzhi set stones on/);
    await me.button("Add two stones").dblclick();
    await me.sees("Set white stone 4");
    await me.press("Take back");
    await me.button("Take Black").dblclick();
    await me.sees("Your move");
    await me.stones(4);
  },
  BEGINNER,
);

once(
  "a game keeps its level and its moves, whatever is chosen or studied later",
  async (me) => {
    await me.click("h8");
    await me.stones(2);
    await me.tab("Study");
    await me.click("a1 o1");
    await me.tab("Play");
    await me.press("Resign");
    await me.choose("Opponent in the next game", "10");
    const sgf = await me.sgf();
    assert.match(
      sgf,
      /PW\[Guzhi level 1\]RE\[W\+R\].*\n;B\[hh\]\n;W\[..\]\n\(;N\[end\]\)\n\(;B\[ao\]\n;W\[oo\]\)\)\n$/,
    );
    await me.tab("Study");
    await me.type("Delete");
    await me.sees("A game's own moves and rule stay as they were played.");
    await me.read(sgf);
    await me.sees("2 / 2");
  },
  BEGINNER,
);

once(
  "a new game says where the last one went, and can be undone",
  async (me) => {
    await me.click("h8");
    await me.stones(2);
    await me.press("New game");
    await me.sees("The last board is kept under Open > Recent.");
    await me.press("Undo");
    await me.stones(2);
    for (const cell of ["", "a1"]) {
      if (cell) await me.click(cell);
      await me.press("Resign");
      await me.press("New game");
    }
    await me.tab("Games");
    await me.press("My games against Guzhi");
    await me.sees("My games against Guzhi · 2 games");
  },
  BEGINNER,
);

once("lasting storage is asked for, and a backup brings every work back to an empty store", async (me) => {
  await me.page.evaluate(() => (navigator.storage.persist = () => (window.hasAsked = true)));
  await me.read("h8 h9\na1 b2");
  await me.read("c3");
  await me.comment.fill("kept");
  assert(await me.page.evaluate(() => window.hasAsked));
  const backup = await me.save(/^Backup/);
  const session = await me.context.newCDPSession(me.page);
  await session.send("Storage.clearDataForOrigin", { origin: "file://", storageTypes: "indexeddb" });
  await me.page.evaluate(() => sessionStorage.clear());
  await me.reload();
  await me.stones(0);
  await me.drop("cut.json", backup.subarray(0, 99));
  await me.sees("the backup is damaged");
  for (const file of [backup, backup, readFileSync(new URL("old/backup-2.json", import.meta.url))]) {
    await me.page.evaluate(async () => (await import("#app/toast.js")).dismiss());
    await me.drop("guzhi-backup.json", file);
    await me.sees("items from the backup");
  }
  await me.recent(4);
  await me.press(/^c3/);
  await me.stones(1);
  assert.equal(await me.comment.inputValue(), "kept");
});

once("a warning outlasts any passing message, and undo works without storage", async (me) => {
  await me.page.addInitScript(() => {
    indexedDB.open = () => {
      throw new Error("it is forbidden");
    };
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      post.call(this, message.job && !window.isMended ? { job: "nonsense" } : message);
    };
  });
  await me.reload();
  await me.click("h8");
  await me.sees("Guzhi cannot move");
  await me.click("a1");
  await me.sees("It is Guzhi's turn.");
  await me.sees("The engine failed twice");
  await me.sees("The browser does not keep this work");
  await me.page.evaluate(() => (window.isMended = true));
  await me.press("Try again");
  await me.stones(2);
  await me.press("Undo");
  await me.stones(0);
});

once("a browser without import maps is told so", async (me) => {
  await me.page.addInitScript(() => {
    HTMLScriptElement.supports = undefined;
    WebAssembly.compile = () => new Promise(() => {});
  });
  await me.page.reload();
  await me.sees("This page needs a newer browser");
});
