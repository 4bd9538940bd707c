// The live search of the position on the board.

import { run } from "#app/engine.js";
import { isOpen, positionKey, showLine } from "#app/position.js";
import { change, settings } from "#app/settings.js";
import { view } from "#app/work.js";
import { toggle } from "#view/controls.js";
import { h } from "#view/dom.js";
import { balance, candidateMarkers, candidateRows, planMarkers } from "#view/lines.js";
import { t } from "#view/words.js";

// Someone who steps through a game leaves each position soon, so a search starts as short slices that need no
// stopping. The table carries each slice's work to the next.
const SLICE_MILLISECONDS = 110;
const SLICES = 16;

/** A book is saved with the values of so many positions. */
const MOST_REMEMBERED = 2000;

/** @type {{ key: string, latest?: Analysis, isDone?: boolean, pointedAt?: Cell | undefined }} */
let state = { key: "" };
/** @type {Map<string, { position: Diagram } & Analysis>} The deepest analysis of each position of this visit. */
const remembered = new Map();

export function analysedPositions() {
  return [...remembered.values()];
}

/**
 * @param {Diagram} position
 * @param {Analysis} analysis
 */
function remember(position, analysis) {
  const key = JSON.stringify(position);
  if (analysis.is_proven || analysis.depth >= (remembered.get(key)?.depth ?? 0))
    remembered.set(key, { position, ...analysis });
  if (remembered.size > MOST_REMEMBERED) remembered.delete(remembered.keys().next().value ?? "");
}

function current() {
  const key = `${positionKey()} ${settings.candidates} ${settings.analysisSeconds}`;
  if (state.key !== key) state = { key };
  return state;
}

/** @param {(cell: Cell) => boolean} isRefuted Tells the moves that are proven to lose, whatever the search's estimate. */
function candidates(isRefuted = () => false) {
  const found = (settings.isAnalysing && current().latest?.candidates) || [];
  const corrected = found.map((candidate) => {
    const [cell] = candidate.line;
    return cell && candidate.mate === null && isRefuted(cell) ? { ...candidate, win_rate: 0, line: [cell] } : candidate;
  });
  return corrected.sort((one, other) => other.win_rate - one.win_rate);
}

/**
 * Whether `one` has a proof that `other` lacks, or a shorter one.
 * @param {Solution} one
 * @param {Solution | undefined} other
 */
export function provesMore(one, other) {
  return one.mate !== null && Math.abs(one.mate) < Math.abs(other?.mate ?? Infinity);
}

/**
 * A proof stands until a shorter one is found. Otherwise the deeper search wins, as each slice counts from 1 again.
 * @param {typeof state} mine
 * @param {Analysis} news
 */
function keepBetter(mine, news) {
  const { latest } = mine;
  if (latest && provesMore(latest.forced_win, news.forced_win)) return;
  const isDeeper = news.depth >= (latest?.depth ?? 0);
  if (isDeeper || news.is_proven || provesMore(news.forced_win, latest?.forced_win)) mine.latest = news;
}

/** The most that is known of the position on the board. */
export function latestAnalysis() {
  return current().latest;
}

/**
 * Takes in what the solver's job found for the position on the board.
 * @param {Analysis} news
 */
export function addAnalysis(news) {
  keepBetter(current(), news);
}

/** @returns {Task | null} */
export function analysisTask() {
  const [mine, { position }] = [current(), view];
  const hear = (/** @type {Analysis} */ news) => {
    keepBetter(mine, news);
    remember(position, mine.latest ?? news);
  };
  const start = async (/** @type {AbortSignal} */ signal) => {
    for (const milliseconds of [...Array(SLICES).fill(SLICE_MILLISECONDS), 1000 * settings.analysisSeconds]) {
      const result = await run("analyse", { position, lines: settings.candidates, milliseconds }, signal, hear);
      hear(result);
      if (result.is_proven) break;
    }
    mine.isDone = true;
  };
  return settings.isAnalysing && isOpen() && !mine.isDone ? { key: `analyse ${mine.key}`, start } : null;
}

export function analysisMarkers() {
  const pointedAt = candidates().find(({ line }) => line[0] === current().pointedAt);
  return pointedAt
    ? planMarkers({ colour: view.position.to_move, cells: pointedAt.line })
    : candidateMarkers(candidates());
}

export function switchAnalysis() {
  current().pointedAt = undefined;
  change({ isAnalysing: !settings.isAnalysing });
}

/** @param {(cell: Cell) => boolean} [isRefuted] */
export function analysisView(isRefuted) {
  const [{ latest: found, isDone }, { to_move }] = [current(), view.position];
  const rows = candidates(isRefuted);
  const rate = rows[0]?.win_rate;
  const blacks = rate === undefined ? null : to_move === "black" ? rate : 1 - rate;
  const final = view.outcome && (view.outcome.winner ? Number(view.outcome.winner === "black") : 0.5);
  const depth = settings.isAnalysing && found && t(`depth ${found.depth}`, `深度 ${found.depth}`);
  const isBusy = settings.isAnalysing && isOpen() && !isDone;
  return [
    h(
      "div",
      { class: "spread" },
      toggle(t("Analysis", "实时分析"), settings.isAnalysing, switchAnalysis),
      h("span", { class: `note ${isBusy ? "busy" : ""}` }, depth),
    ),
    settings.isAnalysing && balance(final ?? blacks),
    settings.isAnalysing &&
      h(
        "div",
        { class: "reserved", style: `--rows: ${settings.candidates}` },
        candidateRows(rows, to_move, showLine, (cell) => (current().pointedAt = cell)),
      ),
  ];
}
