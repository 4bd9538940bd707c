// The report on one player of the open collection. Each game's review is stored, so it goes on where it stopped.

import { collection, showGame } from "#app/collection.js";
import { depthOf, startExercise } from "#app/exercise.js";
import { review } from "#app/reviews.js";
import { amend } from "#app/shelf.js";
import { listRow, playerName } from "#app/summaries.js";
import { apply } from "#app/work.js";
import { button, card, dot, note, select } from "#view/controls.js";
import { h, redraw } from "#view/dom.js";
import { badge, moveTitle } from "#view/review.js";
import { counted, openingName, percent, t } from "#view/words.js";

/** As a quick review. */
const MILLISECONDS = 100;
const MOST_PLAYERS = 100;
const MOST_ROWS = 30;

/**
 * @typedef {object} Report
 * @property {NonNullable<typeof collection>} of
 * @property {[string, number][]} players
 * @property {number} covered
 * @property {string} player Empty for both sides.
 * @property {number[]} games
 * @property {number} done
 * @property {boolean} isRunning
 * @property {PlayerSummary} summary
 */

/** @type {Report | null} */
let report = null;

/**
 * @param {NonNullable<typeof collection>} of
 * @param {Pick<Report, "players" | "covered" | "player" | "isRunning">} terms
 * @returns {Report}
 */
function begin(of, { players, covered, player, isRunning }) {
  const games = [...of.games.start_report(player || undefined)];
  return { of, players, covered, player, isRunning, games, done: 0, summary: JSON.parse(of.games.report()) };
}

function current() {
  if (!collection || report?.of === collection) return collection && report;
  const { players, covered } = JSON.parse(collection.games.players());
  const terms = collection.entry.report ?? { player: players[0]?.[0] ?? "", isRunning: false };
  return (report = begin(collection, { players, covered, ...terms }));
}

/**
 * @param {Report} mine
 * @param {{ player: string, isRunning: boolean }} terms
 */
function setTerms(mine, terms) {
  report = terms.player === mine.player ? Object.assign(mine, terms) : begin(mine.of, { ...mine, ...terms });
  amend(mine.of.entry, { report: terms });
}

/** @returns {Task | null} */
export function reportTask() {
  const mine = current();
  if (!mine?.isRunning || mine.done === mine.games.length) return null;
  const { games, entry } = mine.of;
  const start = async (/** @type {AbortSignal} */ signal) => {
    for (const index of mine.games.slice(mine.done)) {
      const desk = games.desk(index);
      const [lineKey, sgf] = [JSON.parse(desk.view()).line_key, desk.line_sgf()];
      desk.free();
      const moves = await review({ lineKey, milliseconds: MILLISECONDS, skipped: 0 }, sgf, signal);
      signal.throwIfAborted();
      games.add_review(index, JSON.stringify(moves));
      Object.assign(mine, { done: mine.done + 1, summary: JSON.parse(games.report()) });
      redraw();
    }
  };
  return { key: `report ${entry.id} ${entry.encoding} ${mine.player}`, start };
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
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      titles.map((title) => h("th", { scope: "col" }, title)),
    ),
  );
  const rows = [...total("black"), ...total("white"), ...openings.slice(0, MOST_ROWS)];
  return h("div", { class: "scroll" }, h("table", { class: "offers results" }, head, h("tbody", {}, rows.map(row))));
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
      .slice(0, 8)
      .join(", ") + (same.length > 8 ? " …" : "");
  const facts = [counted(same.length, "time", "次"), t(`games ${games}`, `第 ${games} 局`), `−${percent(first.loss)}`];
  return h("li", {}, listRow([moveTitle(first), " ", badge(first)], facts, open));
}

/** @param {Report} mine */
function findings({ summary: { accuracy, repeated_errors, missed_wins }, done }) {
  const firsts = repeated_errors.flatMap((same) => same.slice(0, 1));
  /** @type {(heading: string, label: string, errors: PlacedVerdict[]) => Tag} */
  const section = (heading, label, errors) =>
    h(
      "div",
      { class: "spread" },
      h("h2", {}, heading),
      button(label, () => practise(errors), { kind: "primary", disabled: !errors.length }),
    );
  return (
    done > 0 && [
      accuracy !== null &&
        h("p", {}, h("b", { class: "figure" }, `${Math.round(100 * accuracy)}%`), t(" accuracy", " 准确率")),
      section(
        t(`Missed wins: ${missed_wins.length}`, `漏杀：${missed_wins.length} 处`),
        t("Solve them", "逐题解答"),
        missed_wins,
      ),
      section(
        t(`Errors that come back: ${firsts.length}`, `重复的问题手：${firsts.length} 处`),
        t("Retry them", "逐题重下"),
        firsts,
      ),
      h("ul", { class: "rows scroll repeated" }, repeated_errors.slice(0, MOST_ROWS).map(repeatedRow)),
    ]
  );
}

export function reportCard() {
  const mine = current();
  if (!mine) return null;
  const { players, covered, player, isRunning, games, done, summary, of } = mine;
  /** @type {[string, string][]} */
  const names = players.slice(0, MOST_PLAYERS).map(([name, count]) => [name, `${playerName(name)} (${count})`]);
  const progress = t(`${done} of ${counted(games.length, "game", "")} reviewed`, `已复盘 ${done} / ${games.length} 局`);
  const label = isRunning ? t("Pause", "暂停") : t("Find the errors", "查找问题手");
  return card(
    t("Report", "报告"),
    h(
      "div",
      { class: "pair" },
      select(t("Report on", "报告对象"), player, [...names, ["", t("Both sides", "双方")]], (player) =>
        setTerms(mine, { player, isRunning: false }),
      ),
      done < games.length &&
        button(label, () => setTerms(mine, { player, isRunning: !isRunning }), { kind: isRunning ? "" : "primary" }),
    ),
    isRunning || done > 0
      ? h(
          "div",
          {},
          h("p", { class: "note", role: "status" }, progress),
          done < games.length && h("progress", { "aria-label": progress, max: games.length, value: done }),
        )
      : note(
          t(
            "Guzhi reviews each game while this tab is open, and gathers the wins that were missed and the errors that come back.",
            "停留在此页时，Guzhi 会逐局复盘，汇总漏掉的杀棋和反复出现的问题手。",
          ),
        ),
    covered < of.entry.count &&
      note(t(`The report covers the first ${covered} games.`, `报告只包含前 ${covered} 局。`)),
    findings(mine),
    resultsTable(summary.openings),
  );
}
