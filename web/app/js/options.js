// The dialog of settings, keys and the engine's speed.

import { showDialog } from "#app/dialog.js";
import { run } from "#app/engine.js";
import { change, settings } from "#app/settings.js";
import { button, note, select, toggle } from "#view/controls.js";
import { h } from "#view/dom.js";
import { t } from "#view/words.js";

/** As in `pbrain-guzhi bench`, so that the signatures can be compared. */
const BENCH_NODES = 200_000;
const DAY = 86_400;

/** @type {Jobs["bench"][2] | "running" | null} */
let bench = null;

/** @returns {Task | null} */
export function benchTask() {
  const start = async (/** @type {AbortSignal} */ signal) => {
    try {
      bench = await run("bench", { nodes: BENCH_NODES }, signal);
    } finally {
      if (bench === "running") bench = null;
    }
  };
  return bench === "running" ? { key: "bench", start } : null;
}

function keys() {
  const rows = [
    ["← → Home End", t("Step through the moves or a line", "逐手查看棋谱或变化")],
    ["↑ ↓", t("The other variations", "切换变化")],
    ["Tab, ← ↑ → ↓, Enter", t("Reach the board, choose a cell and play it", "进入棋盘，选点并落子")],
    ["Esc", t("Leave a line or the board", "退出变化或棋盘")],
    ["1 2 3 4 5", t("The tabs", "切换页面")],
    ["Ctrl+Z, Ctrl+Y", t("Undo, redo", "撤销、重做")],
    ["U, H", t("Take back, hint", "悔棋、提示")],
    ["A, W, T, D", t("Analysis, forced win, threat, defences", "实时分析、算杀、对方威胁、全部防点")],
    ["F, O, S", t("Flip, open, save", "翻转、打开、保存")],
  ];
  const row = (/** @type {string[]} */ [key, use]) =>
    h("tr", {}, h("th", { scope: "row" }, h("kbd", {}, key)), h("td", {}, use));
  return h("table", { class: "keys" }, h("tbody", {}, rows.map(row)));
}

function benchText() {
  if (bench === "running") return t("Measuring…", "正在测速…");
  const speed = bench && Math.round(bench.speed).toLocaleString("en");
  return bench && t(`${speed} nodes/s, signature ${bench.signature}`, `每秒 ${speed} 个节点，签名 ${bench.signature}`);
}

function sheet() {
  /** @type {[number, string][]} */
  const times = [
    [5, t("5 s", "5 秒")],
    [30, t("30 s", "30 秒")],
    [300, t("5 min", "5 分钟")],
    [DAY, t("No limit", "不限")],
  ];
  const counts = [1, 2, 3, 5, 8, 12].map((count) => /** @type {[number, string]} */ ([count, String(count)]));
  return [
    h(
      "div",
      { class: "pair" },
      select(t("Best moves shown", "候选点数量"), settings.candidates, counts, (count) =>
        change({ candidates: Number(count) }),
      ),
      select(t("Analysis of a position", "每个局面的分析时间"), settings.analysisSeconds, times, (time) =>
        change({ analysisSeconds: Number(time) }),
      ),
    ),
    toggle(t("In a game, tap a cell twice to play it", "对弈时点两次才落子"), settings.confirmsMoves, (confirmsMoves) =>
      change({ confirmsMoves }),
    ),
    keys(),
    h(
      "div",
      { class: "spread" },
      button(t("Measure the speed", "测试引擎速度"), () => (bench = "running"), { disabled: bench === "running" }),
      h("p", { class: "note bench", role: "status" }, benchText()),
    ),
    note(
      t("The engine runs on this device, and nothing is sent anywhere.", "引擎在本机运行，不会向任何地方发送数据。"),
    ),
  ];
}

export function showOptions() {
  showDialog({ title: () => t("Settings", "设置"), body: sheet });
}
