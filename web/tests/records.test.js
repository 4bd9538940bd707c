import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { library, visit } from "./browser.js";
import { browser, once, scenario } from "./suite.js";

/** Each holds h8 h9 j10. */
const FILES = {
  "a.sgf": "\ufeff(;SZ[15]\r\n;B[hh];W[hg];B[jf])",
  "a.psq": "Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n8,9,0\r\n10,10,0\r\n",
  "a.rec": "first\nsecond\n7,7,10\n7,8,20\n9,9,30\n0\n",
  "a.lib": Buffer.from(`\xffRenLib\xff\x03\x04${"\xff".repeat(10)}\x78\x00\x68\x00\x5a\x40`, "latin1"),
  "a.sav": "15\n15\n3\n7 7\n6 7\n5 9\n",
  "a.bdt": "Cup=[one,two,+,8889AA,,,]\n",
  "a.txt": '[Event "?"]\n[Black "one"]\n[White "two"]\n[GameType "61,15"]\n\n1. h8 h9 2. j10 1-0\n',
  "a.rif": '<database><games><game id="7" black="1" white="2"><move>h8 h9 j10</move></game></games></database>',
  "all.rif.gz": gzipSync("<database><games><game><move>h8 h9 j10</move></game></games></database>"),
};

scenario("every format opens", async (me) => {
  for (const [name, contents] of Object.entries(FILES)) {
    await me.open(name, contents);
    await me.marks("Black", "h8 j10");
    await me.marks("White", "h9");
    await me.press("New board");
    await me.stones(0);
  }
  await me.open("a.png", Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"));
  await me.sees("it is no game record");
});

scenario(
  "a record is dropped or pasted",
  async (me) => {
    await me.drop("a.sgf", FILES["a.sgf"]);
    await me.marks("Black", "h8 j10");
    await me.page.getByLabel("Comment").fill("https://www.gomocalc.com/#/a1b2");
    await me.page.keyboard.press("ControlOrMeta+A");
    await me.page.keyboard.press("ControlOrMeta+C");
    await me.tab("Study");
    await me.page.keyboard.press("ControlOrMeta+V");
    await me.marks("Black", "a1");
  },
  { only: "desktop" },
);

scenario("bad input gets its cause and loses nothing", async (me) => {
  await me.read("h8 i9");
  await me.read("h8 h8");
  await me.sees("move 2 is on h8, which is occupied");
  assert.equal(await me.page.locator("dialog textarea").inputValue(), "h8 h8");
  await me.press("Close");
  await me.open("cut.sgf", "(;SZ[15];B[hh]");
  await me.sees(/cut\.sgf cannot be opened: SGF, line 1: .* is missing/);
  await me.press("Close");
  await me.page.evaluate(() => (location.hash = "#guzhi=9&moves=a1"));
  await me.sees("reads only version 1");
  await me.reload();
  await me.marks("White", "i9");
});

scenario("a record's text stays text, in any encoding", async (me) => {
  const markup = "<img src=x onerror=alert(1)>";
  const gbk = Buffer.from(
    `(;SZ[15]PB[${markup}]PW[\xb9\xc0\xd6\xb5]GC[${markup}];B[hh]C[${markup}]LB[aa:<b>])`,
    "latin1",
  );
  await me.open(`${markup}.sgf`, gbk);
  await me.press(/^估值 GBK/);
  assert.equal(await me.page.getByRole("textbox", { name: "White" }).inputValue(), "估值");
  assert.equal(await me.page.getByLabel("Comment").inputValue(), markup);
  await me.marks("<b>", "a15");
  await me.press("Open");
  await me.sees(`${markup}.sgf`);
  assert.equal(await me.page.locator("img, svg b").count(), 0);
});

scenario("a game is picked from a collection, past a broken one", async (me) => {
  await me.open("three.txt", "h8 h9\nh8 h8\na1 b2 c3\n");
  await me.sees("game 2, line 2: move 2 is on h8");
  await me.press(/^3\. a1 b2 c3/);
  await me.marks("Black", "a1 c3");
  await me.press(/^1\. h8 h9/);
  await me.marks("Black", "h8");
});

scenario(
  "a game is saved as .psq and a picture, and its link opens elsewhere",
  async (me) => {
    await me.read("h8 h9 j10");
    await me.choose(/is assumed/, "renju");
    assert.match(String(await me.save(/^\.psq/)), /^Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n8,9,0\r\n10,10,0\r\n/);
    const picture = (await me.save(/^Picture/)).toString("base64");
    const [black, white] = await me.page.evaluate(async (picture) => {
      const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${picture}`)).blob());
      const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
      canvas.drawImage(image, 0, 0);
      // Beside the numbers on h8 and h9.
      return [0.486, 0.423].map((down) => canvas.getImageData(0.497 * image.width, down * image.height, 1, 1).data[2]);
    }, picture);
    assert(black < 100 && white > 200, `${black} ${white}`);

    await me.press("Save");
    await me.press("Copy the link");
    await me.sees("The link is copied.");
    const link = await me.page.evaluate(() => navigator.clipboard.readText());
    assert.equal(link, `${me.address}#guzhi=1&rule=renju&size=15x15&moves=h8h9j10`);
    const friend = await visit(browser, "desktop", link);
    await friend.sees("D3 Sosei");
    await friend.click("a1");
    await friend.reload();
    await friend.marks("White", "a1 h9");
    await friend.context.close();

    await me.press("Close");
    await me.press("Pass");
    await me.press("Save");
    await me.press(/^\.psq/);
    await me.sees("this game has passes");
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

scenario("work survives a reload, and what made way stays under Recent", async (me) => {
  await me.click("h8");
  await me.stones(2);
  await me.reload();
  await me.sees("Your move");
  await me.read("a1 b2 c3");
  await me.page.getByLabel("Comment").fill("kept");
  await me.reload();
  assert.equal(await me.page.getByLabel("Comment").inputValue(), "kept");
  await me.press("Open");
  await me.press("Delete Human – Guzhi level 3");
  await me.press("Undo the deletion");
  await me.press(/^Human – Guzhi level 3 2 moves/);
  await me.marks("Black", "h8");
  await me.sees("Your move");
});

scenario("what version 1 stored opens whole", async (me) => {
  const sample = JSON.parse(readFileSync(new URL("old/storage-1.json", import.meta.url)));
  await me.page.evaluate(async ({ local, ...stores }) => {
    Object.entries(local).forEach(([name, text]) => localStorage.setItem(name, text));
    const database = await new Promise(
      (resolve) => (indexedDB.open("guzhi").onsuccess = ({ target }) => resolve(target.result)),
    );
    const transaction = database.transaction(Object.keys(stores), "readwrite");
    Object.entries(stores).forEach(([name, item]) => transaction.objectStore(name).put(item, stores.entries.id));
    await new Promise((resolve) => (transaction.oncomplete = resolve));
    sessionStorage.clear();
  }, sample);
  await me.reload();
  await me.page.locator(".verdicts tbody tr").nth(4).waitFor();
  assert.equal(await me.page.locator("html").getAttribute("data-theme"), "dark");
  // The stored win rate, which no new search would give again.
  assert.match(await me.page.locator(".verdicts tbody tr").nth(3).textContent(), /86\.8%/);
  await me.press("中文");
  await me.sees("开局方保留 i10，打点为 i10 i9");
  await me.press("EN");
  await me.tab("Play");
  await me.sees("Renju · 15×15 · RIF");
  await me.sees("Level 5");
  await me.sees("wins by resignation");
  assert.match(String(await me.save(/^SGF/)), /OPENING\[rif h8 h9 j10 .* keep:.*C\[好棋\].*\(;W\[ao\]\)/s);
});

scenario("a library of 40,000 nodes is browsed, and kept", async (me) => {
  await me.open("large.lib", library(180));
  await me.marks("Black", "h8");
  assert.equal((await me.cells("in the record")).length, 224);
  await me.click("o1");
  await me.reload();
  await me.marks("White", "o1");
  assert.equal((await me.cells("in the record")).length, 180);
});

once(
  "a library in GBK asks for its encoding, which can be changed after a reload and holds for no other file",
  async (me) => {
    await me.open(
      "a.lib",
      Buffer.from(`\xffRenLib\xff\x03\x04${"\xff".repeat(10)}\x78\x48\xb9\xc0\xd6\xb5\x00\x00`, "latin1"),
    );
    await me.press(/Windows-1252/);
    assert.equal(await me.comment.inputValue(), "¹ÀÖµ");
    await me.reload();
    await me.press("Change the encoding");
    await me.press(/^估值 GBK/);
    assert.equal(await me.comment.inputValue(), "估值");
    await me.open("b.sgf", "(;SZ[15];B[hh];W[aa]C[好棋])");
    await me.stones(2);
    assert.equal(await me.comment.inputValue(), "好棋");
    await me.recent(2);
  },
);

once(
  "refusals and notes are in Chinese on the Chinese page",
  async (me) => {
    const refusals = {
      "(;SZ[15];B[hh];W[hh])": "SGF，第 1 行：第 2 手下在已有棋子的 h8",
      "(;SZ[15];B[hh]": "缺少 `)`，文本在对局中途结束",
      "h8 z9": "第 2 手在 15x15 棋盘之外",
      "https://www.renju.net/game/1": "renju.net 的链接不含着法",
    };
    for (const [text, cause] of Object.entries(refusals)) {
      await me.drop("a", text);
      await me.sees(cause);
    }
    await me.drop("a.sgf", "(;RU[chess];B[hh];B[ii])");
    await me.stones(2);
    await me.reload();
    for (const note of ["暂按 15x15", "无法识别它的规则 `chess`", "黑方连下了第 1 手和第 2 手"]) await me.sees(note);
  },
  { locale: "zh-CN" },
);

once("a book shows its values, and is saved with the record and the analysis", async (me) => {
  await me.read("h8 h9");
  await me.comment.fill("The direct opening");
  await me.type("Tab");
  await me.touch(me.page.getByRole("switch", { name: "Analysis" }));
  await me.page.locator(".candidates li").first().waitFor();
  await me.touch(me.page.getByRole("switch", { name: "Analysis" }));
  const book = await me.save(/^Book/);
  await me.read("h8");
  await me.open("broken.db", book.subarray(0, book.length - 9));
  await me.sees("it is damaged, or no .db file");
  await me.press("Close");
  await me.open("mine.db", book);
  await me.marks("book", "g8 h7 h9 i8");
  await me.click("g8");
  await me.reload();
  await me.sees("The direct opening");
  assert((await me.page.getByRole("gridcell", { name: /book \d+%/ }).count()) >= 5);
  await me.press("Close the book");
  await me.marks("book", "");
});
