// Measures the built page: `node web/scripts/measure.js [start] [candidates] [library] [collection] [proof] [speed] [memory]`.
// `proof` needs Linux and `PROOF=FILE`, `speed` needs `cargo build --release -p guzhi`, and `memory` Linux and ten minutes.

import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { PAGE, SCREENS, launch, library, program, visit } from "../tests/browser.js";

const OPENING = "c3 d5 f4 g6 h8 j9 k11 m12 l4 e12 b9 n7".split(" ");

function spread(numbers, unit, digits = 0) {
  const sorted = numbers.toSorted((one, other) => one - other).map((number) => number.toFixed(digits));
  return `median ${sorted[sorted.length >> 1]}${unit}, from ${sorted[0]} to ${sorted.at(-1)} in ${sorted.length}`;
}

/** Runs in the page: clicks an element, and times it until a frame with `wanted` has been drawn. */
async function timeClick([target, wanted]) {
  const frame = () => new Promise(requestAnimationFrame);
  const start = performance.now();
  document.querySelector(target).click();
  do await frame();
  while (!document.querySelector(wanted));
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - start;
}

async function renderers(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  return processInfo.filter(({ type }) => type === "renderer");
}

async function cpuSeconds(browser) {
  return (await renderers(browser)).reduce((sum, { cpuTime }) => sum + cpuTime, 0);
}

async function peakMegabytes(browser) {
  const peak = ({ id }) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))[1] * 1024;
  return (Math.max(...(await renderers(browser)).map(peak)) / 1e6).toFixed();
}

/** Times clicks by the clock, and by the CPU time of the page's thread, which other load disturbs less. */
async function stopwatch(page) {
  const [session, byClock, byCpu] = [await page.context().newCDPSession(page), [], []];
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const cpuTime = async () =>
    1000 * (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime").value;
  return {
    async click(target, wanted) {
      const before = await cpuTime();
      byClock.push(await page.evaluate(timeClick, [target, wanted]));
      byCpu.push((await cpuTime()) - before);
    },
    text: () => `${spread(byClock, " ms")}; CPU ${spread(byCpu, " ms")}`,
  };
}

const MEASURES = {
  async start(browser) {
    const times = [];
    for (let round = 0; round < 9; round++) {
      const page = await browser.newPage(SCREENS.desktop);
      await page.addInitScript(`window.clicked = new Promise(function poll(resolve) {
        if (!document.querySelector("[data-cell]")) return setTimeout(poll, 5, resolve);
        const drawn = (${timeClick})(["[data-cell=h8]", ".stone"]);
        const taken = performance.now();
        drawn.then(() => resolve([taken, performance.now()]));
      })`);
      await page.goto(pathToFileURL(PAGE).href);
      const moments = await page.evaluate(() => window.clicked);
      times.push([...moments, 1000 * Math.max(...(await renderers(browser)).map(({ cpuTime }) => cpuTime))]);
      await page.close();
    }
    for (const [index, event] of [
      "the first click taken",
      "its stone drawn",
      "that, in its process's CPU time",
    ].entries()) {
      const column = times.map((pair) => pair[index]);
      console.log(`from opening to ${event}: ${spread(column, " ms")}`);
    }
  },

  async candidates(browser) {
    const me = await visit(browser, "desktop");
    await me.tab("Study");
    for (const [cells, pause] of [
      [OPENING.slice(0, 6), 400],
      [OPENING.slice(6), 3500],
    ]) {
      const times = [];
      for (const cell of cells) {
        await sleep(pause);
        times.push(await me.page.evaluate(timeClick, [`[data-cell=${cell}]`, ".markers .best"]));
      }
      console.log(`first candidates, ${pause} ms after the last move: ${spread(times, " ms")}`);
    }
  },

  async library(browser) {
    const me = await visit(browser, "desktop");
    await me.open("large.lib", library(180));
    await me.stones(1);
    const watch = await stopwatch(me.page);
    for (let step = 0; step < 30; step++) {
      for (const target of [".next-moves .row", ".next-moves li:nth-child(30) .row", ".tree .move:nth-of-type(2)"]) {
        await watch.click(target, ".stone");
      }
    }
    console.log(`a step in a library of 40,545 nodes, with analysis on: ${watch.text()}`);
  },

  async collection(browser) {
    const me = await visit(browser, "desktop");
    const moves = Array.from(
      { length: 40 },
      (_, index) => `;${"BW"[index % 2]}[${"aceg"[index % 4]}${"acdfgijlmo"[index >> 2]}]`,
    );
    const game = (_, index) => `(;SZ[15]PB[Ann]PW[Player ${index}]RE[B+R]${moves.join("")})`;
    const watch = await stopwatch(me.page);
    for (let round = 0; round < 9; round++) {
      await me.press("Open");
      await me.page.locator("dialog textarea").fill(Array.from({ length: 300 }, game).join("\n"));
      await watch.click("dialog .primary", ".panel .shelf li:nth-child(300)");
      await me.tab("Play");
    }
    console.log(`listing 300 games of 40 moves, with a player's results: ${watch.text()}`);
  },

  async proof(browser) {
    if (!process.env.PROOF) return console.log("no proof is checked, as PROOF names none");
    const me = await visit(browser, "desktop", undefined, { settings: { isAnalysing: false } });
    await me.press("Open");
    const before = await cpuSeconds(browser);
    await me.page.locator("input[type=file]").setInputFiles(process.env.PROOF);
    await me.page.getByText("Checked:").waitFor({ timeout: 600_000 });
    const seconds = ((await cpuSeconds(browser)) - before).toFixed(1);
    console.log(
      `opening and checking the proof: CPU ${seconds} s, at most ${await peakMegabytes(browser)} MB resident`,
    );
  },

  /** By CPU time, so that other load matters less. The page's includes its compiling and drawing. */
  async speed(browser) {
    const me = await visit(browser, "desktop");

    const ratios = [];
    await me.press("Settings");
    for (let round = 0; round < 3; round++) {
      const native = execFileSync("sh", ["-c", '"$0" bench; times', program("release/pbrain-guzhi")], {
        encoding: "utf8",
      });
      const [, minutes, seconds] = /(\d+)m([\d.]+)s \S+\n$/.exec(native);
      const before = await cpuSeconds(browser);
      await me.press("Measure the speed");
      await me.page.getByText("signature").waitFor({ timeout: 600_000 });
      ratios.push((60 * minutes + Number(seconds)) / ((await cpuSeconds(browser)) - before));
      console.log(
        `native: ${native.split("\n").slice(1, 3).join(", ")}; page: ${await me.page.locator(".bench").textContent()}`,
      );
    }
    console.log(`the page's speed over the native speed: ${spread(ratios, "", 2)}`);
  },

  /** A move every 25 s for five minutes, and then five minutes on one position. */
  async memory(browser) {
    const me = await visit(browser, "desktop");
    await me.press("Settings");
    await me.choose("Analysis of a position", { label: "No limit" });
    await me.press("Close");
    await me.tab("Study");
    for (const cell of OPENING) {
      await me.click(cell);
      await sleep(25_000);
    }
    await sleep(300_000);
    const depth = await me.page.locator(".busy").textContent();
    console.log(`the page's process peaked at ${await peakMegabytes(browser)} MB resident, and is at ${depth}`);
  },
};

console.log(`size: ${statSync(PAGE).size} bytes`);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(MEASURES)) {
  const browser = await launch();
  await MEASURES[name](browser).finally(() => browser.close());
}
