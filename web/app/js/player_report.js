// The report on one player of the open collection. Each game's review is stored, so it goes on where it stopped.

import { collection, showGame } from "#app/collection.js";
import { showNews } from "#app/engine.js";
import { depthOf, startExercise } from "#app/exercise.js";
import { listRow } from "#app/lists.js";
import { review } from "#app/reviews.js";
import { amend } from "#app/shelf.js";
import { playerName } from "#app/summaries.js";
import { apply } from "#app/work.js";
import { button, card, dot, note, progressBar, select, table } from "#view/controls.js";
import { h } from "#view/dom.js";
import { badge, moveTitle } from "#view/review.js";
import { counted, openingName, percent, t } from "#view/words.js";
import { Report } from "#wasm";

/** As a quick review. */
const MILLISECONDS = 100;
const MOST_ROWS = 30;
const MOST_GAME_NUMBERS = 8;

/**
 * @typedef {object} State
 * @property {NonNullable<typeof collection>} of
 * @property {Report} report
 * @property {boolean} isRunning
 * @property {ReportProgress} progress
 * @property {PlayerSummary | null} summary It is made when it is drawn, as stored reviews come faster than drawings.
 */

/** @type {State | null} */
let state = null;

function current() {
  if (!collection || state?.of === collection) return collection && state;
  const terms = collection.entry.report;
  const report = new Report(collection.games, terms?.player);
  report.read_on();
  return (state = { of: collection, report, isRunning: terms?.isRunning ?? false, ...news(report) });
}

/** @param {Report} report */
function news(report) {
  return { progress: /** @type {ReportProgress} */ (JSON.parse(report.progress())), summary: null };
}

/**
 * @param {State} mine
 * @param {{ player: string, isRunning: boolean }} terms
 */
function setTerms(mine, terms) {
  if (terms.player !== mine.progress.player) {
    mine.report.choose(terms.player);
    mine.report.read_on();
  }
  Object.assign(mine, { isRunning: terms.isRunning }, news(mine.report));
  amend(mine.of.entry, { report: terms });
}

/** @param {State} mine */
function hasWork({ progress, isRunning }) {
  return progress.reading || (isRunning && progress.reviewed < progress.games);
}

/**
 * Reads the next part of the file, or reviews the next game.
 * @param {State} mine
 * @param {AbortSignal} signal
 */
async function advance({ report, progress }, signal) {
  const desk = progress.reading ? undefined : report.next_game();
  if (!desk) {
    // Clicks and drawings get their turn.
    await new Promise((resolve) => setTimeout(resolve));
    signal.throwIfAborted();
    return report.read_on();
  }
  const [lineKey, sgf] = [desk.line_key(), desk.line_sgf()];
  desk.free();
  const moves = await review({ lineKey, milliseconds: MILLISECONDS, skipped: 0 }, sgf, signal);
  signal.throwIfAborted();
  report.add_review(JSON.stringify(moves));
}

/** @returns {Task | null} */
export function reportTask() {
  const mine = current();
  if (!mine || !hasWork(mine)) return null;
  const start = async (/** @type {AbortSignal} */ signal) => {
    while (hasWork(mine)) {
      await advance(mine, signal);
      Object.assign(mine, news(mine.report));
      showNews();
    }
  };
  return { key: `report ${mine.of.serial} ${mine.isRunning} ${mine.progress.player}`, start };
}

/** @param {PlacedVerdict[]} errors */
function practise(errors) {
  startExercise(errors.map((error) => ({ error, prepare: () => showGame(error.index - 1, "review") })));
}

/** @param {PlayerSummary["openings"]} openings */
function resultsTable(openings) {
  const total = (/** @type {Colour} */ colour) => {
    const own = openings.filter((row) => row.colour === colour);
    const sum = (/** @type {"wins" | "draws" | "losses" | "unfinished"} */ key) =>
      own.reduce((sum, row) => sum + row[key], 0);
    return own.length
      ? [
          {
            opening: "all",
            colour,
            wins: sum("wins"),
            draws: sum("draws"),
            losses: sum("losses"),
            unfinished: sum("unfinished"),
          },
        ]
      : [];
  };
  const name = (/** @type {string} */ opening) => {
    if (opening === "all") return h("b", {}, t("All games", "全部对局"));
    return /^[DI]/.test(opening)
      ? openingName(opening)
      : opening.replace(/(\d)(?=[a-z])/g, "$1 ") || t("Other", "其他");
  };
  const row = (/** @type {typeof openings[0]} */ { opening, colour, wins, draws, losses, unfinished }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, dot(colour), name(opening)),
      [wins + draws + losses + unfinished, wins, draws, losses].map((count) => h("td", {}, count)),
    );
  const titles = [t("Opening", "开局"), t("Games", "局数"), t("Won", "胜"), t("Drawn", "和"), t("Lost", "负")];
  const rows = [...total("black"), ...total("white"), ...openings.slice(0, MOST_ROWS)];
  const more = openings.length - MOST_ROWS;
  return [
    h("div", { class: "scroll" }, table("offers results", titles, rows.map(row))),
    more > 0 &&
      note(
        t(
          `All games also has ${counted(more, "rarer opening", "")}.`,
          `另有 ${more} 种较少见的开局，只计入“全部对局”。`,
        ),
      ),
  ];
}

/** @param {PlacedVerdict[]} same */
function repeatedRow(same) {
  const [first] = same;
  if (!first) return null;
  const open = () => {
    showGame(first.index - 1, "review");
    apply({ do: "go", depth: depthOf(first) });
  };
  const games =
    same
      .map(({ index }) => index)
      .slice(0, MOST_GAME_NUMBERS)
      .join(", ") + (same.length > MOST_GAME_NUMBERS ? " …" : "");
  const facts = [counted(same.length, "time", "次"), t(`games ${games}`, `第 ${games} 局`), `−${percent(first.loss)}`];
  return h("li", {}, listRow([moveTitle(first), " ", badge(first)], facts, open));
}

/** @param {PlayerSummary} summary */
function findings({ accuracy, repeated_errors, missed_wins }) {
  const firsts = repeated_errors.flatMap((same) => same.slice(0, 1));
  /** @type {(heading: string, label: string, errors: PlacedVerdict[]) => Tag} */
  const section = (heading, label, errors) =>
    h(
      "div",
      { class: "spread" },
      h("h2", {}, heading),
      button(label, () => practise(errors), { kind: "primary", disabled: !errors.length }),
    );
  return [
    accuracy !== null &&
      h("p", {}, h("b", { class: "figure" }, `${Math.round(100 * accuracy)}%`), t(" accuracy", " 准确率")),
    section(
      t(`Missed wins: ${missed_wins.length}`, `漏杀：${missed_wins.length} 处`),
      t("Solve them", "逐题解答"),
      missed_wins,
    ),
    section(
      t(`Repeated errors: ${firsts.length}`, `重复的问题手：${firsts.length} 处`),
      t("Retry them", "逐题重下"),
      firsts,
    ),
    h("ul", { class: "rows scroll repeated" }, repeated_errors.slice(0, MOST_ROWS).map(repeatedRow)),
  ];
}

/**
 * @param {string} text
 * @param {number} done
 * @param {number} all
 */
function progressView(text, done, all) {
  return h("div", {}, h("p", { class: "note", role: "status" }, text), done < all && progressBar(text, done, all));
}

/** @param {string} query The players whose names it has are offered first. */
export function reportCard(query) {
  const mine = current();
  if (!mine) return null;
  const [heading, { player, reading, reviewed, games, unsound }, { isRunning }] = [
    t("Report", "报告"),
    mine.progress,
    mine,
  ];
  if (reading) {
    const [done, all] = reading;
    return card(
      heading,
      progressView(t(`Reading the games… ${done} of ${all}`, `正在读取对局… ${done} / ${all}`), done, all),
    );
  }
  const summary = (mine.summary ??= /** @type {PlayerSummary} */ (JSON.parse(mine.report.summary())));
  /** @type {[string, string][]} */
  const names = JSON.parse(mine.report.players(query)).map((/** @type {[string, number]} */ [name, count]) => [
    name,
    `${playerName(name)} (${count})`,
  ]);
  const progress = t(`${reviewed} of ${counted(games, "game", "")} reviewed`, `已复盘 ${reviewed} / ${games} 局`);
  const label = isRunning ? t("Pause", "暂停") : t("Find the errors", "查找问题手");
  return card(
    heading,
    h(
      "div",
      { class: "pair" },
      select(t("Report on", "报告对象"), player, [...names, ["", t("Both sides", "双方")]], (player) =>
        setTerms(mine, { player, isRunning: false }),
      ),
      reviewed < games &&
        button(label, () => setTerms(mine, { player, isRunning: !isRunning }), { kind: isRunning ? "" : "primary" }),
    ),
    isRunning || reviewed > 0
      ? progressView(progress, reviewed, games)
      : note(
          t(
            "Guzhi reviews each game while this tab is open, and gathers the wins that were missed and the errors that come back. To find a player who is not offered, search for the name.",
            "停留在此页时，Guzhi 会逐局复盘，汇总漏掉的杀棋和反复出现的问题手。列表中没有的棋手，可先搜索其名字。",
          ),
        ),
    unsound > 0 &&
      note(t(`Not reviewed, as broken: ${counted(unsound, "game", "")}.`, `有 ${unsound} 局棋谱有误，不参与复盘。`)),
    reviewed > 0 && findings(summary),
    resultsTable(summary.openings),
  );
}
